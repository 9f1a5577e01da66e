import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import { Chat } from './support/chat';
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
  await page.getByRole('button', { name: 'Make a sample thread' }).dblclick();
  await expect(page.getByRole('region', { name: 'State' })).toContainText('sunny in Oslo');
  await chat.settled();
  const lanes = await page
    .locator('circle')
    .evaluateAll((dots) => new Set(dots.map((dot) => dot.getAttribute('cx'))).size);
  expect([lanes, await chat.runStatuses()]).toEqual([3, ['success', 'success', 'success']]);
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

test('steps through a run one node at a time, across a refresh', async ({ chat, page }) => {
  const details = page.getByRole('region', { name: 'Checkpoint' });
  const stepThrough = page.getByRole('switch', { name: 'Step through' });
  const pausedBefore = async (node: string) => {
    await expect(details.getByText(/^Step \d/)).toContainText(`Next: ${node}`);
    await chat.settled();
  };
  await chat.open();
  await chat.ask('One');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await stepThrough.check();
  await page.getByLabel('Message for the new branch').fill('Weather in Oslo');
  await chat.button('Fork here').click();
  await pausedBefore('HumanInTheLoopMiddleware');

  await chat.button('Continue').click();
  await pausedBefore('tools');
  await expect(chat.button('Continue')).toBeFocused();
  await expect(details).not.toContainText('sunny');

  await page.reload();
  await pausedBefore('tools');
  await stepThrough.check();
  await chat.button('Continue').click();
  await pausedBefore('model_request');

  await stepThrough.uncheck();
  await chat.button('Continue').click();
  await pausedBefore('nothing');
  await expect(chat.button('Continue')).toBeDisabled();
  await expect(page.getByRole('region', { name: 'State' }).getByRole('paragraph').last()).toHaveText(/^ai.*sunny/);
});

test('steps from an earlier checkpoint to the end of a new branch', async ({ chat, page }) => {
  await chat.open();
  await chat.ask('One');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByRole('radiogroup').getByText('One', { exact: true }).click();
  await page.getByRole('switch', { name: 'Step through' }).check();
  await chat.button('Continue').click();
  await expect(page.getByRole('region', { name: 'State' })).toContainText('Take 2.');
  await expect(page.getByRole('status').last()).toHaveText(/^Paused. Next: HumanInTheLoopMiddleware/);
  await chat.button('Continue').click();
  await expect(page.getByRole('status').last()).toHaveText('The branch is ready.');
  await expect(chat.button('Continue')).toBeDisabled();
  await page.getByRole('link', { name: 'Open in Chat' }).click();
  await expect(chat.group('Versions of the answer')).toHaveText('2/2');
});

test("edits a tool's result and jumps to the model, on a new branch", async ({ chat, page }) => {
  await chat.open();
  await chat.ask('Weather in Oslo', 'sunny');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByText('Edit the state and jump to a node').click();
  await expect(page.getByLabel('New text')).toHaveValue('It is 21 °C and sunny in Oslo.');
  await page.getByLabel('New text').fill('It is snowing.');
  await page.getByRole('combobox', { name: 'Node' }).selectOption('model_request');
  await chat.button('Jump').dblclick();
  await expect(page.getByRole('region', { name: 'State' }).getByRole('paragraph').last()).toHaveText(/^ai.*snowing/);
  await chat.settled();

  await page.getByRole('link', { name: 'Open in Chat' }).click();
  await page.reload();
  await expect(chat.group('Tool get_weather')).toContainText('It is snowing.');
  await expect(chat.answers.last()).toHaveText('It is snowing.');
  await expect(chat.questions).toHaveCount(1);
  await expect(page.getByRole('main')).not.toContainText('sunny');

  await chat.group('Versions of the answer').getByLabel('Previous version').click();
  await expect(chat.group('Tool get_weather')).toContainText('It is 21 °C and sunny in Oslo.');
  await expect(chat.answers.last()).toHaveText('It is 21 °C and sunny in Oslo.');
  await expect(page.getByRole('main')).not.toContainText('snowing');
  expect(await chat.runStatuses()).toEqual(['success', 'success']);
});

test("keeps a tool's result that is rewritten at the newest checkpoint", async ({ chat, page }) => {
  const tree = page.getByRole('radiogroup');
  await chat.open();
  await chat.ask('One');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByRole('switch', { name: 'Step through' }).check();
  await page.getByLabel('Message for the new branch').fill('Weather in Oslo');
  await chat.button('Fork here').click();
  for (const node of ['HumanInTheLoopMiddleware', 'tools']) {
    await expect(page.getByText(/^Step \d/)).toContainText(`Next: ${node}`);
    await chat.button('Continue').click();
  }
  await expect(tree).toContainText('sunny');
  await page.getByText('Edit the state and jump to a node').click();
  await page.getByLabel('New text').fill('It is snowing.');
  await chat.button('Jump').click();
  await expect(tree).toContainText(/ai\s*It is snowing/);
  await page.reload();
  await expect(tree).toContainText(/sunny.*snowing/s);
});

test('opens the branch of the selected checkpoint in Chat, and keeps it over a reload', async ({ chat, page }) => {
  await chat.open();
  await chat.ask('Old');
  await chat.button('Edit message').click();
  await page.getByLabel('Edited message').fill('New');
  await page.keyboard.press('Enter');
  await expect(chat.answers).toHaveText(['You said: New']);
  await chat.settled();
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByRole('radiogroup').getByText('Old', { exact: true }).click();
  await expectAccessible(page, 'demo-old-branch');

  await page.getByRole('link', { name: 'Open in Chat' }).click();
  await expect(chat.answers).toHaveText(['You said: Old']);
  await page.reload();
  await expect(chat.answers).toHaveText(['You said: Old']);
  await chat.ask('More');
  await expect(page).not.toHaveURL(/branch/);
  await page.reload();
  await expect(chat.questions).toHaveText(['Old', 'More']);
});

test("streams a fork's answer, and keeps what it had said when it is stopped", async ({ chat, page }) => {
  await chat.open();
  await chat.ask('One');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await page.getByRole('radiogroup').getByText('You said: One').click();
  await page.getByLabel('Message for the new branch').fill('Tell me a long story');
  await page.keyboard.press('Enter');
  await expect(chat.answers).toContainText('Day 1.');
  await chat.button('Stop').click();
  await expect(chat.answers).toHaveText([/Day 1\..*Stopped/s]);
  await expect(chat.answers).not.toContainText('Day 20.');
  await expect(page.getByRole('radiogroup')).toContainText('Tell me a long story');
  await expectAccessible(page, 'demo-fork');
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource: net::ERR_/ });

  test('keeps what was written as the agent while offline, until it is sent', async ({ chat, context, page }) => {
    const unsent = chat.group('Not sent');
    await chat.open();
    await chat.ask('One');
    await page.getByRole('link', { name: 'Checkpoints' }).click();
    await page.getByRole('radiogroup').getByText('One', { exact: true }).click();
    await page.getByLabel('Write as the agent').check();
    await context.setOffline(true);
    for (const text of ['First try', 'My own answer']) {
      await page.getByLabel('Message for the new branch').fill(text);
      await chat.button('Fork here').click();
      await expect(unsent.last()).toContainText(text);
    }
    await expectAccessible(page, 'demo-unsent');

    await context.setOffline(false);
    await unsent.filter({ hasText: 'First try' }).getByRole('button', { name: 'Discard' }).click();
    await expect(unsent).toHaveCount(1);
    await chat.button('Send again').click();
    await expect(page.getByRole('region', { name: 'State' }).getByRole('paragraph')).toHaveText([
      /One/,
      /My own answer/,
    ]);
    await expect(unsent).toBeHidden();
    await expect(page.getByRole('alert')).toHaveCount(0);
  });
});

const lastMessage = (page: Page) => page.getByRole('region', { name: 'State' }).getByRole('paragraph').last();
const livePanel = (page: Page) => page.getByRole('region', { name: 'Since the last checkpoint' });

async function openCheckpoints(chat: Chat, ...prompts: string[]) {
  await chat.open();
  for (const prompt of prompts) await chat.ask(prompt, prompt.split(' ').at(-1));
  await chat.page.getByRole('link', { name: 'Checkpoints' }).click();
  await expect(lastMessage(chat.page)).toContainText(prompts.at(-1)!.split(' ').at(-1)!);
}

async function jump(page: Page, text: string, message?: string) {
  await page.getByText('Edit the state and jump to a node').click();
  if (message) await page.getByLabel('Message to edit').selectOption(message);
  await page.getByLabel('New text').fill(text);
  await page.getByRole('button', { name: 'Jump' }).click();
}

test('jumps from a message that is older than the loaded checkpoints', async ({ chat, page }) => {
  await openCheckpoints(chat, ...['Oslo', 'Rome', 'Lima', 'Bern'].map((city) => `Weather in ${city}`));
  await expect(chat.button('Load older checkpoints')).toBeVisible();
  await jump(page, 'It is snowing.', 'tool: It is 21 °C and sunny in Oslo.');
  await expect(page.getByRole('region', { name: 'State' }).getByRole('paragraph')).toHaveText([
    /Weather in Oslo/,
    /get_weather/,
    /^tool.*snowing/,
    /^ai.*snowing/,
  ]);
});

test("keeps a question's picture and text file when it is rewritten", async ({ chat, page }) => {
  await chat.open();
  await page.locator('input[type=file]').setInputFiles([
    { name: 'logo.png', mimeType: 'image/png', buffer: await page.getByRole('banner').locator('img').screenshot() },
    { name: 'a.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b') },
  ]);
  await expect(page.getByText('Uploading…')).toHaveCount(0);
  await chat.ask('What is this?', 'I got');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await jump(page, 'And now?');
  await expect(page.getByRole('region', { name: 'State' }).getByRole('paragraph')).toHaveText([
    /And now\?$/,
    /I got an image named logo.png and a file named a.csv/,
  ]);
});

test('shows a fork that waits for a run, and no live panel once the runs have ended', async ({ chat, page }) => {
  await openCheckpoints(chat, 'One');
  const box = page.getByLabel('Message for the new branch');
  await box.fill('Tell me a long story');
  await box.press('Enter');
  await expect(chat.answers).toContainText('Day 1.');
  await box.fill('Later');
  await box.press('Enter');
  await expect(chat.group('Queued')).toContainText('Later');
  await chat.button('Cancel').click();
  await chat.button('Stop').click();
  await expect(chat.answers).toHaveText([/Stopped/]);
  await box.fill('Two');
  await box.press('Enter');
  await expect(lastMessage(page)).toContainText('You said: Two');
  await expect(livePanel(page)).toBeHidden();
});

test('keeps the chosen checkpoint when another tab sends', async ({ chat, context, page }) => {
  await openCheckpoints(chat, 'One', 'Two');
  await page.getByRole('radiogroup').getByText('You said: One').click();
  const other = new Chat(await context.newPage());
  await other.page.goto(`/chat?thread=${chat.threadId}`);
  await expect(other.answers).toHaveCount(2);
  await other.ask('Three');
  await page.bringToFront();
  await expect(page.getByRole('radiogroup')).toContainText('You said: Three');
  await expect(livePanel(page)).toBeHidden();
  await expect(lastMessage(page)).toContainText('You said: One');
});

test.describe('when a request fails', () => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test('an unknown thread is not found', async ({ page }) => {
    await page.goto(`/time-travel?thread=${crypto.randomUUID()}`);
    await expect(page.getByRole('heading', { name: 'Not found' })).toBeVisible();
    await expectAccessible(page, 'demo-unknown-thread');
  });

  test("the sample goes into a new thread, and not into the user's", async ({ chat, page }) => {
    await chat.open();
    await chat.ask('Mine');
    const mine = chat.threadId;
    await page.route(`**/threads/${mine}/**`, (route) => route.fulfill({ status: 400, body: 'No' }));
    await page.goto(`/time-travel?thread=${mine}`);
    await expect(page.getByRole('heading', { name: 'Not loaded' })).toBeVisible();
    await page.unroute(`**/threads/${mine}/**`);
    await page.getByRole('button', { name: 'Make a sample thread' }).click();
    await expect(lastMessage(page)).toContainText('sunny in Oslo');
    await page.goto(`/chat?thread=${mine}`);
    await expect(chat.questions).toHaveText(['Mine']);
    expect(await chat.runStatuses()).toEqual(['success']);
  });

  test('a Jump that is sent again also runs the model', async ({ chat, context, page }) => {
    await openCheckpoints(chat, 'Weather in Oslo');
    await context.setOffline(true);
    await jump(page, 'It is snowing.');
    await expect(chat.group('Not sent')).toContainText('It is snowing.');
    await context.setOffline(false);
    await chat.button('Send again').click();
    await expect(lastMessage(page)).toHaveText(/^ai.*snowing/);
  });
});
