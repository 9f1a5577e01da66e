// The components on AG-UI's own adapter, in front of the demo's graphs.
import { STORY_DAYS } from './support/chat';
import { expect, test } from './support/test';

test.beforeEach(({ page }) => page.goto(process.env['AG_UI_PAGE_URL']!));

test('chats, runs tools on both sides, and keeps versions over a refresh', async ({ chat, page }) => {
  await chat.ask('The weather in Oslo?', 'sunny in Oslo');
  await expect(chat.group('Tool get_weather')).toContainText('Done');
  await chat.ask('My time zone?', 'Your browser says: Europe/Oslo');
  await chat.button('Edit message').last().click();
  await page.getByLabel('Edited message').fill('Hello');
  await page.getByLabel('Edited message').press('Enter');
  await expect(chat.answers.last()).toHaveText('You said: Hello');
  await chat.settled();

  await page.reload();
  await expect(chat.questions).toHaveText(['The weather in Oslo?', 'Hello']);
  await expect(page.getByRole('navigation')).toContainText('The weather in Oslo?');
  await chat.button('Previous version').click();
  await expect(chat.answers.last()).toHaveText('Your browser says: Europe/Oslo');
});

test('takes an approval after a refresh', async ({ chat, page }) => {
  await chat.send('Email ada@example.com');
  await expect(chat.group('Approval')).toContainText('ada@example.com');
  await chat.settled();
  await page.reload();
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
  await expect(chat.group('Tool send_email')).toContainText('Done');
});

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
