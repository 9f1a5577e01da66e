// Reloads with real IndexedDB, Web Locks and BroadcastChannel.
import type { Page } from '@playwright/test';
import { Chat } from './support/chat';
import { expect, test } from './support/test';

/** Each with a graph that reads a document. */
const PROTOCOLS = { langgraph: 'canvas', 'ag-ui': 'shouts' };
const NOTES = { name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('Some notes') };

test.use({ expectedErrors: /ERR_INTERNET_DISCONNECTED|ERR_FAILED|404|beforeunload/ });

async function signIn(page: Page, name: string) {
  await page.getByLabel('User').fill(name);
  await page.getByLabel('User').blur();
}

for (const [protocol, documentGraph] of Object.entries(PROTOCOLS)) {
  const urlOf = (query: string) => `${process.env['AG_UI_PAGE_URL']}?outbox&protocol=${protocol}&${query}`;

  for (const [who, users] of [
    ['a guest', ''],
    ['a user', 'users'],
  ] as const) {
    test(`${protocol}: a reload keeps the draft, the queue, a stopped answer and unsent input of ${who}`, async ({
      chat,
      page,
    }) => {
      await page.goto(urlOf(users));
      await page.locator('input[type=file]').setInputFiles(NOTES);
      await expect(chat.button('Remove notes.txt')).toBeVisible();
      await chat.box.pressSequentially('Up to the last key');
      await page.reload();
      await expect(chat.box).toHaveValue('Up to the last key');
      await chat.button('Remove notes.txt').click();

      await chat.startStory();
      await chat.button('Stop').click();
      await chat.settled();
      const stopped = await chat.answers.innerText();
      await page.reload();
      await expect(chat.answers).toHaveText(stopped, { useInnerText: true });
      await expect(chat.box).toHaveValue('');

      await chat.send('Tell me a long story');
      await expect(chat.answers.nth(1)).toContainText('Day 1.');
      await chat.send('Queued');
      await expect(page.getByRole('list', { name: 'Queued messages' })).toContainText('Queued');
      await page.reload();
      await expect(chat.questions.last()).toHaveText('Queued');
      await expect(page.getByText('Not sent')).toHaveCount(1);
      await chat.settled();
      await page.reload();
      await expect(page.getByText('Not sent')).toHaveCount(1);
      await expect(page.getByText('You said: Queued')).toHaveCount(0);
      await chat.button('Send again').click();
      await expect(chat.answers.last()).toHaveText('You said: Queued');
    });

    test(`${protocol}: a reload saves the unsaved edit of ${who}`, async ({ chat, page }) => {
      await page.goto(urlOf(`${users}&graph=${documentGraph}`));
      await chat.ask('Hi', 'Read:');
      await page.getByLabel('Document').pressSequentially('unsaved');
      await page.reload();
      await expect(page.getByLabel('Document')).toHaveValue('unsaved');
      await expect(page.getByLabel('Saving')).toHaveText('Saved');
      await chat.ask('Read it', 'Read: unsaved');
    });
  }

  test(`${protocol}: a send whose response never came is there once after a reload`, async ({ chat, page }) => {
    await page.goto(urlOf(''));
    await chat.ask('One');
    let status = 0;
    const isRun = (url: URL) => /runs\/stream$|\/api\/chat$/.test(url.pathname);
    await page.route(isRun, async (route) => void (status = (await route.fetch()).status()));
    await chat.send('Two');
    await expect.poll(() => status).toBe(200);
    await page.reload();
    await expect(chat.questions).toHaveText(['One', 'Two']);
    // An AG-UI server keeps nothing, so there is no run to look up.
    await expect(page.getByText('Not sent')).toHaveCount(protocol === 'ag-ui' ? 1 : 0);
  });

  test(`${protocol}: the next user sees nothing, and an expired session loses nothing`, async ({ chat, page }) => {
    await page.goto(urlOf('users'));
    await chat.ask('A secret');
    await chat.box.fill('A secret draft');
    await signIn(page, '');
    await expect(chat.box).toHaveValue('');
    expect(await page.content()).not.toContain('secret');
    await signIn(page, 'alice');
    await expect(chat.box).toHaveValue('A secret draft');

    await signIn(page, 'bob');
    await page.reload();
    await chat.ask('From Bob');
    expect(await page.content()).not.toContain('secret');
    await signIn(page, 'alice');
    await expect(chat.questions).toHaveText(['A secret']);
    await expect(chat.box).toHaveValue('');
  });

  test(`${protocol}: a user's tabs show each other's turns, and one adopts what a closed tab has left`, async ({
    chat,
    page,
    context,
  }) => {
    await page.goto(urlOf('users'));
    await chat.ask('One');
    const other = new Chat(await context.newPage());
    await other.page.goto(urlOf('users'));
    await expect(other.questions).toHaveText(['One']);
    await Promise.all([chat.send('Two'), other.send('Three')]);
    for (const tab of [chat, other]) await expect(tab.answers).toHaveCount(3);
    await chat.box.fill('Left behind');
    await other.page.reload();
    await expect(other.answers).toHaveCount(3);
    await expect(other.box).toHaveValue('');
    await page.close();
    await expect(async () => {
      await other.page.reload();
      await expect(other.box).toHaveValue('Left behind', { timeout: 3000 });
    }).toPass();
  });
}
