import { expect, test } from './support/test';

test('shows what a step changed, forks from it, and switches back', async ({ chat, page }) => {
  const state = page.getByRole('region', { name: 'State' });
  const step = (text: string) => page.getByRole('radiogroup').getByText(text, { exact: true });
  await chat.open();
  await chat.ask('One');
  await chat.ask('Two');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await expect(state).toContainText('You said: Two');

  await step('You said: One').click();
  await expect(page.getByRole('region', { name: 'What changed' }).getByRole('paragraph')).toHaveText([
    /\+ ai\s*You said: One/,
  ]);
  await expect(state.getByRole('paragraph')).toHaveCount(2);

  await page.getByLabel('Message for the new branch').fill('Other');
  await chat.button('Fork here').click();
  await expect(state.getByRole('paragraph')).toContainText(['One', 'You said: One', 'Other', 'You said: Other']);
  await chat.settled();

  await page.reload();
  await expect(state).toContainText('You said: Other');
  await expect(state).not.toContainText('Two');
  await step('You said: Two').click();
  await chat.button('Switch to this branch').click();
  await expect(chat.button('Switch to this branch')).toBeHidden();
  await page.getByRole('link', { name: 'Open in Chat' }).click();
  await expect(chat.questions).toHaveText(['One', 'Two']);
});

test('makes a sample thread with three branches', async ({ chat, page }) => {
  await page.goto('/time-travel');
  await page.getByRole('button', { name: 'Make a sample thread' }).click();
  await expect(page.getByRole('region', { name: 'State' })).toContainText('sunny in Oslo');
  await chat.settled();
  const lanes = await page
    .locator('circle')
    .evaluateAll((dots) => new Set(dots.map((dot) => dot.getAttribute('cx'))).size);
  expect(lanes).toBe(3);
});

test("rewrites the agent's answer without a run", async ({ chat, page }) => {
  await chat.open();
  await chat.ask('One');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByRole('radiogroup').getByText('One', { exact: true }).click();
  await page.getByLabel('Write as the agent').check();
  await page.getByLabel('Message for the new branch').fill('My own answer');
  await chat.button('Fork here').click();
  await expect(page.getByRole('region', { name: 'What changed' })).toContainText('My own answer');
  await page.getByRole('link', { name: 'Open in Chat' }).click();
  await expect(chat.answers).toHaveText(['My own answer']);
  await expect(chat.group('Versions of the answer')).toHaveText('2/2');
  expect(await chat.runStatuses()).toEqual(['success']);
});
