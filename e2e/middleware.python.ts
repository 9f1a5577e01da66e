// The demo's Chat on Python's HumanInTheLoopMiddleware. `npm run e2e:python` runs it.
import { expect, test } from './support/test';

// The stand-in cannot search for assistants, so the page goes without its picker. It also refuses the mode `lifecycle`.
test.use({ expectedErrors: /status of (40[45]|422)/ });

test.beforeEach(async ({ chat, page }) => {
  await chat.open();
  await chat.send('Email ada@example.com');
  await expect(chat.group('Approval')).toContainText('ada@example.com');
  await chat.settled();
  const { tasks } = await (await page.request.get(`/api/threads/${chat.threadId}/state`)).json();
  expect(tasks[0].interrupts[0].value).toHaveProperty('action_requests');
  await page.reload();
});

test.afterEach(async ({ chat, page }) => {
  await chat.settled();
  await page.reload();
  await expect(chat.group('Tool send_email')).toBeVisible();
  await expect(chat.group('Approval')).toHaveCount(0);
  expect(await chat.runStatuses()).toEqual(['success', 'success']);
});

test('approves a call after a refresh', async ({ chat }) => {
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
});

test('edits a call after a refresh', async ({ chat, page }) => {
  await chat.button('Edit').click();
  await page.getByLabel('subject').fill('Tea');
  await chat.button('Approve with changes').click();
  await expect(chat.answers.last()).toHaveText('Sent "Tea" to ada@example.com.');
});

test('rejects a call after a refresh', async ({ chat, page }) => {
  await chat.button('Reject').click();
  await page.getByLabel('Reason').fill('Not today');
  await chat.button('Reject').click();
  await expect(chat.answers.last()).toHaveText(/^That did not go ahead: .*Not today$/);
});
