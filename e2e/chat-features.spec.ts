// What the demo's Chat page adds to the kit.
import { expectAccessible } from './support/accessible';
import { STORY_DAYS } from './support/chat';
import { expect, test } from './support/test';

const PICTURE = { name: 'logo.png', mimeType: 'image/png' };

test.beforeEach(({ chat }) => chat.open());

test('keeps the chosen assistant and its threads over a reload, and over Back', async ({ chat, page }) => {
  const picker = page.getByRole('combobox', { name: 'Assistant' });
  const [plain, salty] = [`Plain ${Date.now()}`, `Salty ${Date.now()}`];
  await expect(picker.getByRole('option')).toHaveText(['General', 'Pirate', 'Support desk']);
  await chat.ask(plain);

  await picker.selectOption('Pirate');
  await expect(chat.questions).toHaveCount(0);
  await chat.ask(salty, 'Arr!');
  await page.reload();
  await expect(picker.locator(':checked')).toHaveText('Pirate');
  await expect(chat.questions).toHaveText([salty]);
  await expect(chat.button(salty)).toBeVisible();
  await expect(chat.button(plain)).toHaveCount(0);

  await chat.button('New thread').click();
  await expect(chat.questions).toHaveCount(0);
  await expect(picker.locator(':checked')).toHaveText('Pirate');
  await page.evaluate(() => history.go(-3));
  await expect(picker.locator(':checked')).toHaveText('General');
  await expect(chat.answers).toHaveText([`You said: ${plain}`]);
});

test('keeps the switch for sub-agents over a reload', async ({ page }) => {
  const inline = page.getByRole('switch', { name: 'Stream sub-agents inline' });
  await inline.check();
  await expect(page).toHaveURL(/inline/);
  await page.reload();
  await expect(inline).toBeChecked();
});

test('shows a pushed component and an attachment, also after a reload', async ({ chat, page }) => {
  const bars = page.getByRole('figure', { name: 'Sales by quarter' }).getByRole('paragraph');
  await chat.ask('Chart our sales', 'Sales doubled');
  await expect(bars).toHaveText([/Q1\s*120/, /Q2\s*180/, /Q3\s*150/, /Q4\s*240/]);
  const buffer = await page.getByRole('banner').locator('img').screenshot();
  await page.locator('input[type=file]').setInputFiles({ ...PICTURE, buffer });
  await chat.ask('What is this?', 'I got an image named logo.png.');

  await page.reload();
  await expect(bars).toHaveCount(4);
  await expect(chat.questions.getByRole('img', { name: PICTURE.name })).toBeVisible();
  await expectAccessible(page, 'demo-chart');
});

test('shares memories between the user, the agent and threads', async ({ chat, page }) => {
  const memories = page.getByRole('region', { name: 'Memories' });
  const [told, typed] = [`I like tea number ${Date.now()}`, `I live at number ${Date.now()}`];
  const stored = (method: string) =>
    page.waitForResponse((response) => response.url().includes('/store/') && response.request().method() === method);
  await chat.ask(`Remember that ${told}`, 'I will remember');
  await page.getByRole('button', { name: /^Memories/ }).click();
  await expect(memories).toContainText(told);
  await memories.getByLabel('New memory').fill(typed);
  await Promise.all([stored('PUT'), page.keyboard.press('Enter')]);
  await expectAccessible(page, 'demo-memories');
  await Promise.all([stored('DELETE'), chat.button(`Forget: ${told}`).click()]);

  await chat.button('New thread').click();
  await expect(chat.questions).toHaveCount(0);
  await chat.ask('What do you know about me?', typed);
  await expect(chat.answers).not.toContainText(told);
});

test('runs the same chat over AG-UI, and stays there over a reload', async ({ chat, page }) => {
  const protocol = page.getByRole('combobox', { name: 'Protocol' });
  const prompt = `Chart our sales ${Date.now()}`;
  await protocol.selectOption('AG-UI');
  await expect(page.getByRole('heading', { name: 'Talk to an AG-UI agent' })).toBeVisible();
  await expect(protocol).toBeFocused();
  const paths: string[] = [];
  page.on('request', (request) => request.method() === 'POST' && paths.push(new URL(request.url()).pathname));
  await chat.ask(prompt, 'Sales doubled');
  await chat.ask('My time zone?', 'Your browser says: Europe/Oslo');
  await chat.send('Email ada@example.com');
  await expect(chat.button('Approve')).toBeVisible();
  await chat.settled();

  await page.reload();
  await expect(protocol.locator(':checked')).toHaveText('AG-UI');
  await expect(page.getByRole('figure', { name: 'Sales by quarter' })).toHaveCount(1);
  await expect(page.getByRole('navigation', { name: 'Threads' }).getByRole('listitem')).toHaveText([prompt]);
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
  await chat.settled();
  expect(new Set(paths)).toEqual(new Set(['/ag-ui/chat_ag_ui']));
  await expectAccessible(page, 'demo-ag-ui');

  await protocol.selectOption('LangGraph');
  await expect(page.getByRole('heading', { name: 'Talk to a LangGraph agent' })).toBeVisible();
  await chat.ask('Hello');
  expect(await chat.runStatuses()).toEqual(['success']);
});

test('runs the same chat over the AI SDK, and rejoins an answer after a reload', async ({ chat, page }) => {
  await page.getByRole('combobox', { name: 'Protocol' }).selectOption('AI SDK');
  await expect(page.getByRole('heading', { name: 'Talk to an AI SDK agent' })).toBeVisible();
  await chat.startStory();
  await page.reload();
  await expect(chat.answers.locator('strong')).toHaveText(STORY_DAYS);
  await chat.settled();
  await chat.send('Email ada@example.com');
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toHaveText('Sent "Lunch on Friday" to ada@example.com.');
  await chat.settled();
  await expectAccessible(page, 'demo-ai-sdk');
});

test('reads a text file, offers follow-ups, and shows the runs in the inspector', async ({ chat, page }) => {
  const followUps = chat.group('Suggested questions').getByRole('button');
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const file = { name: 'orders.csv', mimeType: 'application/vnd.ms-excel', buffer: Buffer.from('id,total\r\n7,12') };
  await page.locator('input[type=file]').setInputFiles(file);
  await chat.ask('Sum it up', 'orders.csv');
  await expect(chat.questions).toContainText('orders.csv');
  await expect(chat.questions).not.toContainText('id,total');
  await chat.button('Explain signals with code').click();
  await expect(followUps).toHaveText(['Chart our sales', 'Remember that I like tea']);

  await expect(inspector).toBeHidden();
  await page.getByRole('switch', { name: 'Inspector' }).check();
  await expect(inspector.locator('summary', { hasText: /^\s*Run / })).toHaveText([/Run 2: send/, /Run 1: send/]);
  await expectAccessible(page, 'demo-inspector');
});

for (const path of ['/chat', '/time-travel']) {
  test(`opens a thread with its own assistant from ${path}`, async ({ chat, page }) => {
    const picker = page.getByRole('combobox', { name: 'Assistant' });
    const title = `Salty ${crypto.randomUUID()}`;
    await picker.selectOption('Pirate');
    await expect(page).toHaveURL(/assistant/);
    await chat.ask(title, 'Arr!');
    await page.goto(path);
    await chat.button(title).click();
    if (path !== '/chat') await page.getByRole('link', { name: 'Open in Chat' }).click();
    await expect(picker.locator(':checked')).toHaveText('Pirate');
    await chat.send('More');
    await expect(chat.answers).toHaveText([/Arr!/, /Arr!/]);
  });
}

test('forgets one memory on a double click', async ({ chat, page }) => {
  const memories = page.getByRole('region', { name: 'Memories' });
  const items = ['a', 'b', 'c'].map((key) => ({ namespace: ['memories'], key, value: { text: key } }));
  const deleted: string[] = [];
  // The store is shared with the other tests, so this one has its own.
  await page.route('**/store/items/search', (route) =>
    route.fulfill({ json: { items: items.filter(({ key }) => !deleted.includes(key)) } }),
  );
  await page.route('**/store/items', (route) => {
    deleted.push(route.request().postDataJSON().key);
    return route.fulfill({ status: 204 });
  });
  await page.reload();
  await page.getByRole('button', { name: /^Memories/ }).click();
  await expect(memories.getByRole('listitem')).toHaveCount(3);
  await chat.button('Forget: a').dblclick({ delay: 100 });
  await expect(memories.getByRole('listitem')).toHaveText(['b', 'c']);
  expect(deleted).toEqual(['a']);
});

test('reaches the message box by a skip link', async ({ chat, page }) => {
  await expect(chat.box).toBeVisible();
  await page.keyboard.press('Tab');
  await expect(page.getByRole('link', { name: 'Skip to the message box' })).toBeFocused();
  await expectAccessible(page, 'demo-skip-link');
  await page.keyboard.press('Enter');
  await expect(chat.box).toBeFocused();
});
