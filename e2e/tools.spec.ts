import { expectAccessible } from './support/accessible';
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
    await page.getByLabel('subject').clear();
    await chat.button('Approve with changes').click();
    await expect(page.getByLabel('subject')).toBeFocused();
    await expect(page.getByLabel('subject')).toHaveAccessibleDescription('This is required.');
    await expectAccessible(page, 'demo-edit');
    await page.getByLabel('subject').fill('Tea');
    await chat.button('Approve with changes').click();
    await expect(chat.answers.last()).toHaveText('Sent "Tea" to ada@example.com.');
  });

  test('can be rejected with a reason', async ({ chat, page }) => {
    await chat.button('Reject').click();
    await page.getByLabel('Reason').fill('Not today');
    await chat.button('Reject').click();
    await expect(chat.answers.last()).toContainText(/^That did not go ahead: .*Not today/);
    await expect(chat.group('Tool send_email')).toContainText(/Rejected.*Reason: Not today/s);
  });

  test('reads "Rejected" in plain words, also after a refresh', async ({ chat, page }) => {
    await chat.button('Reject').click();
    await chat.button('Reject').click();
    await expect(chat.answers.last()).toContainText('That did not go ahead');
    await chat.settled();
    await page.reload();
    await expect(chat.group('Tool send_email')).toContainText('Rejected');
    await expect(page.getByRole('main')).not.toContainText(/Failed|call_/);
  });

  test('is cancelled by a message only after a warning', async ({ chat, page }) => {
    await chat.send('Never mind');
    await expect(page.getByRole('alert')).toContainText('cancels its request');
    await expect(chat.box).toHaveValue('Never mind');
    await expectAccessible(page, 'demo-warning');
    await chat.button('Send anyway').click();
    await expect(chat.answers.last()).toHaveText('You said: Never mind');
    await expect(chat.group('Approval')).toHaveCount(0);
  });

  test.describe('offline', () => {
    test.use({ expectedErrors: /Failed to load resource: net::ERR_/ });

    test('sends no email when Approve fails, Reject fails and the user rejects again', async ({
      chat,
      context,
      page,
    }) => {
      const failure = page.getByRole('main').getByRole('alert');
      await context.setOffline(true);
      await chat.button('Approve').click();
      await expect(failure).toContainText('cannot be reached');
      await chat.button('Reject').click();
      await chat.button('Reject').click();
      await expect(chat.group('Approval')).toContainText('Not sent');
      await expect(failure).toContainText('cannot be reached');

      await context.setOffline(false);
      await chat.button('Reject').click();
      await expect(chat.answers.last()).toContainText('That did not go ahead');
      await chat.settled();
      await expect(failure).toHaveCount(0);
      const results = (await chat.storedMessages()).filter(({ type }) => type === 'tool');
      expect(results.map(({ content }) => content)).toEqual(['The user rejected this action.']);
      expect(await chat.runStatuses()).toHaveLength(2);
    });

    test('keeps an edit that failed to send', async ({ chat, context, page }) => {
      await context.setOffline(true);
      await chat.button('Edit').click();
      await page.getByLabel('subject').fill('Tea');
      await chat.button('Approve with changes').click();
      await expect(chat.group('Approval')).toContainText('Not sent');
      await expect(page.getByLabel('subject')).toHaveValue('Tea');
      await expect(chat.button('Retry')).toHaveCount(0);
      await context.setOffline(false);
      await page.getByLabel('subject').press('Enter');
      await expect(chat.answers.last()).toHaveText('Sent "Tea" to ada@example.com.');
    });
  });
});

test('shows each sub-agent in its own card, and keeps it out of the chat', async ({ chat, page }) => {
  await chat.send('Plan a trip to Lisbon');
  // Text beside "Running" can only come from the sub-agent's own stream.
  await page.waitForFunction(() =>
    /Running.*Have lunch/s.test(document.querySelector('[data-name$=food_agent]')?.textContent ?? ''),
  );
  await chat.settled();
  await expect(chat.group(/^Sub-agent.*travel_agent/)).toHaveText(/Done.*get around Lisbon.*beats any taxi/s);
  await expect(chat.group(/^Sub-agent.*food_agent/)).toHaveText(/Done.*eat in Lisbon.*for dinner/s);
  await expect(chat.answers).toHaveCount(2);
});

test('runs a tool in the browser without asking', async ({ chat }) => {
  await chat.ask('What is my time zone?', 'Your browser says: Europe/Oslo');
  await expect(chat.group('Tool get_time_zone')).toContainText('Done');
  await expect(chat.group('Approval')).toHaveCount(0);
});

test('answers two questions in one run, also after a refresh', async ({ chat, page }) => {
  await chat.send('Book a table for two');
  await expect(chat.group('Questions').getByRole('group')).toHaveCount(2);
  await chat.settled();
  await page.reload();

  await chat.group('Which evening?').getByLabel('Saturday').check();
  await chat.button('Answer').click();
  await expect(page.getByLabel('Inside')).toBeFocused();
  await page.getByLabel('On the terrace').check();
  await chat.button('Answer').click();
  await expect(chat.box).toBeFocused();
  await expect(chat.answers.last().getByRole('listitem')).toHaveText([
    'Which evening? Saturday',
    'Where to sit? On the terrace',
  ]);
  await chat.settled();
  expect(await chat.runStatuses()).toHaveLength(2);

  await page.reload();
  await expect(chat.answers.last()).toContainText('Your table is booked.');
  await expect(chat.group('Questions')).toHaveCount(0);
});

test('streams sub-agents inline when asked to', async ({ chat, page }) => {
  await page.getByRole('switch', { name: 'Stream sub-agents inline' }).check();
  await chat.send('Plan a trip to Lisbon');
  await page.waitForFunction(() =>
    [...document.querySelectorAll('sr-message > sr-markdown')].some(({ textContent }) =>
      /^Have lunch/.test(textContent),
    ),
  );
  await chat.settled();
  // The thread stores only their results.
  await expect(chat.answers).toHaveCount(2);
  await expect(chat.group(/^Sub-agent.*food_agent/)).toContainText('for dinner');
});
