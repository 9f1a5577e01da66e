import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

test.use({ expectedErrors: /Failed to load resource/ });

test('tells of a lost connection in plain words, and sends, edits or discards each message', async ({
  chat,
  context,
  page,
}) => {
  const unsent = (text: string) => page.locator('sr-user-message', { hasText: text });
  await chat.openKit({ graph: 'echo' });
  await chat.ask('Hello');
  await context.setOffline(true);
  for (const text of ['One', 'Two', 'Three']) {
    await chat.send(text);
    await expect(unsent(text)).toContainText('Not sent');
  }
  await expect(page.getByRole('main').getByRole('alert')).toHaveText(
    'The agent cannot be reached. Check your connection and try again.',
  );
  expect(await page.getByRole('main').innerText()).not.toMatch(/retry\(\)|apiUrl|CORS/);
  await expectAccessible(page, 'offline');

  await context.setOffline(false);
  await unsent('One').getByLabel('Discard').click();
  await unsent('Three').getByLabel('Send again').click();
  await expect(chat.answers).toHaveCount(2);
  await unsent('Two').getByLabel('Edit message').click();
  await page.getByLabel('Edited message').fill('Four');
  await chat.button('Save and send').click();
  await expect(chat.answers).toHaveText(['You said: Hello', 'You said: Three', 'You said: Four']);
  await expect(chat.questions).toHaveText(['Hello', 'Three', 'Four']);
});

test('a thread that does not exist passes axe', async ({ chat, page }) => {
  await chat.openKit({ thread: crypto.randomUUID() });
  await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible();
  await expectAccessible(page, 'not-found');
});

test('a rename or delete that fails shows at its row, and the thread stays', async ({ chat, context, page }) => {
  const thread = await chat.seed('Oldest', [{ role: 'user', content: 'Kept' }]);
  for (let at = 0; at < 24; at++) await chat.seed(`Thread ${at}`);
  await chat.openKit({ graph: 'echo', thread });
  const rows = page.getByRole('navigation').getByRole('listitem');
  const problem = rows.filter({ hasText: 'Oldest' }).getByRole('alert');
  await expect(rows).toHaveCount(20);
  await chat.button('Show more').click();
  await expect(rows).toHaveCount(25);
  await context.setOffline(true);

  await chat.button('Rename Oldest').click();
  await page.getByLabel('Thread title').fill('Newest');
  await page.keyboard.press('Enter');
  await expect(problem).toHaveText(/Could not rename/);
  await expect(problem).toBeInViewport();
  await chat.button('Rename Oldest').click();
  await expect(page.getByLabel('Thread title')).toHaveValue('Newest');
  await page.keyboard.press('Escape');
  await expect(chat.button('Rename Oldest')).toBeFocused();

  await chat.button('Delete Oldest').click();
  await chat.button('Delete').click();
  await expect(problem).toHaveText(/Could not delete/);
  await expect(problem).toBeInViewport();
  await expect(page.getByRole('alert')).toHaveCount(1);
  await expect(chat.questions).toHaveText(['Kept']);
  await expectAccessible(page, 'row-failure');
});

test('a confirmation names its thread, and closes when another opens', async ({ chat, page }) => {
  await chat.openKit({ graph: 'approval' });
  for (const text of ['First', 'Second']) {
    await chat.button('New thread').click();
    await chat.send(text);
    await expect(chat.button(`${text} Waiting for you`)).toBeVisible();
  }
  await chat.button('First Waiting for you').hover();
  await chat.button('Delete First').click();
  await expect(page.getByText('Delete “First” for good?')).toBeVisible();
  await expect(chat.button('Keep')).toBeFocused();
  await expectAccessible(page, 'confirm');
  await chat.button('Second Waiting for you').click();
  await expect(chat.button('Keep')).toBeHidden();
});
