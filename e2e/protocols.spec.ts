// One journey through <sr-chat> on each protocol, with the default storage.
import { expect, test } from './support/test';

for (const protocol of ['langgraph', 'ag-ui', 'ai-sdk']) {
  test(`chats, takes an approval and an edit, and keeps all over reloads, on ${protocol}`, async ({ chat, page }) => {
    await page.goto(`${process.env['AG_UI_PAGE_URL']}?protocol=${protocol}`);
    await chat.ask('The weather in Oslo?', 'sunny in Oslo');
    await expect(chat.group('Tool get_weather')).toContainText('Done');

    await chat.send('Email ada@example.com');
    await expect(chat.group('Approval')).toContainText('ada@example.com');
    await chat.settled();
    await page.reload();
    await chat.button('Approve').click();
    await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
    await expect(chat.group('Tool send_email')).toContainText('Done');

    await chat.ask('My time zone?', 'Your browser says: Europe/Oslo');
    await chat.button('Edit message').last().click();
    await page.getByLabel('Edited message').fill('Hello');
    await page.getByLabel('Edited message').press('Enter');
    await expect(chat.answers.last()).toHaveText('You said: Hello');
    await chat.settled();

    await page.reload();
    await expect(chat.questions).toHaveText(['The weather in Oslo?', 'Email ada@example.com', 'Hello']);
    await expect(page.getByRole('navigation')).toContainText('The weather in Oslo?');
    await chat.button('Previous version').click();
    await expect(chat.answers.last()).toHaveText('Your browser says: Europe/Oslo');
  });
}

test('shows a rejected call as rejected, and rejoins a story after a reload, on ai-sdk', async ({ chat, page }) => {
  await page.goto(`${process.env['AG_UI_PAGE_URL']}?protocol=ai-sdk&graph=resumable`);
  await chat.send('Email ada@example.com');
  await expect(chat.group('Approval')).toBeVisible();
  await chat.send('A story instead');
  await chat.button('Send anyway').click();
  await expect(chat.answers.last()).toContainText('Day 1.');
  await page.reload();
  await expect(chat.answers.last()).toContainText('Day 20.');
  await expect(chat.group('Tool send_email')).toContainText('Rejected');
});
