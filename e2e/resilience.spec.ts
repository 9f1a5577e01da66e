import { Chat } from './support/chat';
import { startLink } from './support/link';
import { expect, test } from './support/test';

const OUTAGE_MS = 30_000;

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource: net::ERR_/ });

  test('30 s offline in mid-answer ends with the whole answer', async ({ baseURL, chat, context, page }) => {
    const link = await startLink(baseURL!);
    try {
      await chat.open(link.origin);
      await chat.startStory();
      let loads = 0;
      page.on('load', () => loads++);

      link.down();
      await context.setOffline(true);
      await expect(page.getByRole('main').getByRole('alert')).toContainText('Reconnecting');
      const atCut = await chat.answers.innerText();
      await page.waitForTimeout(OUTAGE_MS);
      expect(await chat.answers.innerText()).toBe(atCut);
      expect(atCut).not.toContain('Day 20.');

      link.up();
      await context.setOffline(false);
      await chat.expectWholeStory();
      await expect(page.getByRole('alert')).toHaveCount(0);
      expect(loads).toBe(0);
    } finally {
      link.close();
    }
  });
});

test('a refresh in mid-answer and a second tab both follow the run to its end', async ({ chat, context, page }) => {
  await chat.open();
  await chat.startStory();
  await page.reload();
  const second = new Chat(await context.newPage());
  await second.page.goto(page.url());

  for (const tab of [chat, second]) await expect(tab.answers).toContainText('Day 1. The keeper');
  expect(await chat.runStatuses()).toEqual(['running']);
  for (const tab of [chat, second]) await tab.expectWholeStory();
});

test('Stop after a refresh cancels the run, and keeps the partial answer', async ({ chat, page }) => {
  await chat.open();
  await chat.startStory();
  await page.reload();
  await expect(chat.answers).toContainText('Day 1.');
  await chat.button('Stop').click();
  await expect(chat.answers).toHaveText([/Day 1\..*Stopped/s]);
  await expect.poll(() => chat.runStatuses()).toEqual(['interrupted']);

  await chat.ask('Hello');
  await expect(chat.answers).toHaveText([/Day 1\..*Stopped/s, 'You said: Hello']);
});
