// The components on AG-UI's own adapter, in front of the demo's graphs.
import { STORY_DAYS } from './support/chat';
import { expect, test } from './support/test';

test.beforeEach(({ page }) => page.goto(process.env['AG_UI_PAGE_URL']!));

test('shares a document with the agent', async ({ chat, page }) => {
  await page.goto(`${process.env['AG_UI_PAGE_URL']}?graph=shouts`);
  await page.getByLabel('Document').fill('my draft');
  await chat.ask('Shout', 'Read: my draft');
  await expect(page.getByLabel('Document')).toHaveValue('MY DRAFT');
  await page.reload();
  await expect(page.getByLabel('Document')).toHaveValue('MY DRAFT');
});

test('stops an answer, and retries one that has failed', async ({ chat, page }) => {
  await chat.startStory();
  await chat.button('Stop').click();
  await expect(page.getByText('Stopped', { exact: true }).first()).toBeVisible();
  await chat.send('Please fail');
  await expect(page.getByRole('alert')).toBeVisible();
  await chat.button('Retry').click();
  await expect(chat.answers.last()).toContainText('It worked this time.');
  await expect(chat.questions).toHaveCount(2);
});

test('goes on with an answer while another thread is open', async ({ chat, page }) => {
  await chat.startStory();
  await chat.button('New thread').click();
  await chat.ask('Hello');
  await page.getByRole('navigation').getByText('Tell me a long story').click();
  await expect(chat.answers.locator('strong')).toHaveText(STORY_DAYS, { timeout: 90_000 });
});
