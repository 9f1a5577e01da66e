import { expect, test } from './support/test';

test.beforeEach(({ chat }) => chat.open());

test.describe('an approval', () => {
  test.beforeEach(async ({ chat }) => {
    await chat.send('Email ada@example.com');
    await expect(chat.group('Approval')).toContainText('ada@example.com');
    await chat.settled();
  });

  test('survives a refresh, and does not come back once approved', async ({ chat, page }) => {
    await page.reload();
    await chat.button('Approve').click();
    await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
    await chat.settled();
    await page.reload();
    await expect(chat.group('Tool send_email')).toContainText('Done');
    await expect(chat.group('Approval')).toHaveCount(0);
  });

  test('can be edited', async ({ chat, page }) => {
    await chat.button('Edit').click();
    await page.getByLabel('subject').fill('Tea');
    await chat.button('Approve with changes').click();
    await expect(chat.answers.last()).toHaveText('Sent "Tea" to ada@example.com.');
  });

  test('can be rejected with a reason', async ({ chat, page }) => {
    await chat.button('Reject').click();
    await page.getByLabel('Reason').fill('Not today');
    await chat.button('Reject').click();
    await expect(chat.answers.last()).toHaveText('That did not go ahead: Not today');
  });
});

test('shows each sub-agent in its own card, and keeps it out of the chat', async ({ chat, page }) => {
  await chat.send('Plan a trip to Lisbon');
  // Text beside "Running" can only come from the sub-agent's own stream.
  await page.waitForFunction(() =>
    /Running.*Have lunch/s.test(document.querySelector('[aria-label$=food_agent]')?.textContent ?? ''),
  );
  await chat.settled();
  await expect(chat.group('Sub-agent ask_travel_agent')).toHaveText(/Done.*get around Lisbon.*beats any taxi/s);
  await expect(chat.group('Sub-agent ask_food_agent')).toHaveText(/Done.*eat in Lisbon.*for dinner/s);
  await expect(chat.answers).toHaveCount(2);
});

test('runs a tool in the browser without asking', async ({ chat }) => {
  await chat.ask('What is my time zone?', 'Your browser says: Europe/Oslo');
  await expect(chat.group('Tool get_time_zone')).toContainText('Done');
  await expect(chat.group('Approval')).toHaveCount(0);
});
