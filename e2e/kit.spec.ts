// The components with their default theme, in a production build under a strict policy with Trusted Types.
import { readFileSync } from 'node:fs';
import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

const PICTURE = readFileSync('docs/images/demo.png');
const png = (name: string, buffer: Buffer = PICTURE) => ({ name, mimeType: 'image/png', buffer });

test('highlights code and draws math, each loaded at first need, and copies', async ({ chat, context, page }) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  const copied = () => page.evaluate(() => navigator.clipboard.readText());
  await chat.openKit();
  await expectAccessible(page, 'welcome');
  const scripts: string[] = [];
  page.on('request', (request) => request.resourceType() === 'script' && scripts.push(request.url()));
  await chat.ask('Hello');
  expect(scripts).toEqual([]);

  await chat.ask('Some code', 'the Angular guide');
  await expect(chat.answers.locator('.hljs-keyword')).toHaveText(['const', 'const']);
  await expectAccessible(page, 'code');
  await chat.button('Copy code').click();
  await expect.poll(copied).toBe('const count = signal(1);\nconst double = computed(() => count() * 2);');
  await chat.button('Copy').last().click();
  await expect.poll(copied).toMatch(/^## Signals/);

  const loaded = scripts.length;
  await chat.ask('A formula', 'or even $6');
  await expect(chat.answers.locator('math')).toHaveCount(3);
  expect(scripts.length).toBeGreaterThan(loaded);
  await expectAccessible(page, 'math');
});

test('keeps a selection while the answer goes on, and shows no half-written bold', async ({ chat, page }) => {
  await chat.openKit();
  await chat.startStory();
  const flashes = await chat.answers.evaluateHandle((answer) => {
    const seen: string[] = [];
    const check = () => answer.textContent.includes('*') && seen.push(answer.textContent);
    new MutationObserver(check).observe(answer, { subtree: true, childList: true, characterData: true });
    getSelection()!.selectAllChildren(answer.querySelector('strong')!);
    return seen;
  });
  await chat.expectWholeStory();
  expect(await page.evaluate(() => String(getSelection()))).toBe('Day 1.');
  expect(await flashes.jsonValue()).toEqual([]);
});

test('what the reader unfolds stays in view', async ({ chat, page }) => {
  await chat.openKit({
    graph: 'echo',
    thread: await chat.seed('Long', [{ role: 'user', content: 'word '.repeat(5000) }]),
  });
  await page.getByRole('main').getByRole('button', { name: 'Show more' }).click();
  await expect(chat.button('Jump to latest')).toBeVisible();
  await expect(chat.button('Show less')).not.toBeInViewport();
});

test('cancels one queued message at a double click', async ({ chat, page }) => {
  const queue = page.getByRole('list', { name: 'Queued messages' }).getByRole('listitem');
  await chat.openKit({ graph: 'long', knobs: '{"words":3000,"delayMs":100}' });
  for (const text of ['Go', 'First', 'Second', 'Third']) await chat.send(text);
  await chat.button('Cancel: Second').dblclick({ delay: 80 });
  await expect(queue).toHaveText([/First/, /Third/]);
  await expectAccessible(page, 'queue');
  await chat.button('Stop').click();
  await expect(page.getByText('Not sent')).toHaveCount(2);
  await expectAccessible(page, 'stopped');
});

test('shows a broken image, a file and a citation, and rates with the id of the run', async ({ chat, page }) => {
  await chat.openKit({ graph: 'content' });
  await chat.ask('media', 'The answer is 42.');
  // This graph's image is no real PNG.
  await expect(chat.button('Download Image')).toBeVisible();
  await expect(chat.answers.getByRole('link', { name: /^Source 1/ })).toHaveAttribute('href', 'https://example.com/42');
  const [download] = await Promise.all([page.waitForEvent('download'), chat.button('Download File').click()]);
  expect(readFileSync(await download.path(), 'utf8')).toBe('file');

  await chat.button('Good answer').click();
  const [run] = await (await page.request.get(`${process.env['KIT_URL']}api/threads/${chat.threadId}/runs`)).json();
  await expect(page).toHaveTitle(`up ${run.run_id}`);
  await expectAccessible(page, 'media');
});

test('takes files by picker, paste and drop, refuses bad ones, and keeps them in an edit', async ({ chat, page }) => {
  const files = page.getByRole('list', { name: 'Attachments' }).getByRole('listitem');
  const transfer = (name: string) =>
    page.evaluateHandle((name) => {
      const data = new DataTransfer();
      data.items.add(new File(['%PDF'], name, { type: 'application/pdf' }));
      return data;
    }, name);
  await chat.openKit({ graph: 'echo' });
  await chat.box.fill('What are these?');
  const [picker] = await Promise.all([page.waitForEvent('filechooser'), chat.button('Attach files').click()]);
  const program = { name: 'run.exe', mimeType: 'application/x-msdownload', buffer: Buffer.from('MZ') };
  await picker.setFiles([png('demo.png'), png('huge.png', Buffer.alloc(5_000_001)), program]);
  await expect(page.getByRole('alert')).toHaveText(/huge.png is too large. The limit is 5 MB.\s*run.exe is of a type/);
  await expect(chat.box).toHaveValue('What are these?');
  await chat.box.evaluate(
    (box, clipboardData) => box.dispatchEvent(new ClipboardEvent('paste', { clipboardData })),
    await transfer('pasted.pdf'),
  );
  await page
    .getByRole('region', { name: 'Conversation' })
    .dispatchEvent('drop', { dataTransfer: await transfer('dropped.pdf') });
  await expect(files).toHaveText(['demo.png', 'pasted.pdf', 'dropped.pdf']);
  await expectAccessible(page, 'files');

  await chat.ask('What are these?');
  await chat.button('Edit message').click();
  await page.getByLabel('Edited message').fill('And now?');
  await expectAccessible(page, 'editing');
  await page.getByLabel('Edited message').press('Enter');
  await expect(chat.answers).toHaveText(['You said: And now?']);
  await chat.settled();
  await page.reload();
  await expect(chat.questions).toHaveText([/pasted.pdf\s*dropped.pdf\s*And now\?/]);
  await expect(chat.questions.getByRole('img')).toHaveAttribute(
    'src',
    `data:image/png;base64,${PICTURE.toString('base64')}`,
  );
  await expectAccessible(page, 'sent-files');
});

test('removes a file in an edit', async ({ chat, page }) => {
  await chat.openKit({ graph: 'echo' });
  const table = { name: 'sales.csv', mimeType: 'text/csv', buffer: Buffer.from('a,b') };
  await page.locator('input[type=file]').setInputFiles([png('demo.png'), table]);
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText(/demo.png\s*sales.csv/);
  await chat.ask('Look');
  await chat.button('Edit message').click();
  await expectAccessible(page, 'editing-files');
  await chat.button('Remove demo.png').click();
  await expect(page.getByLabel('Edited message')).toBeFocused();
  await page.keyboard.press('Enter');
  await expect(chat.group('Versions of the question')).toHaveText('2/2');
  await expect(chat.questions).toHaveText([/^\s*sales.csv\s*Look\s*$/]);
  await expect(chat.questions.getByRole('img')).toHaveCount(0);
});

test('opens the messages that were summarised', async ({ chat, page }) => {
  await chat.openKit({ graph: 'summarised' });
  for (const text of ['add', 'Two', 'Three', 'Four']) await chat.ask(text);
  await expect(chat.questions).toHaveText(['Three', 'Four']);
  await expectAccessible(page, 'summarised');
  await page.getByText('Earlier messages were summarised').click();
  await expect(chat.questions).toHaveText(['add', 'Two', 'Three', 'Four']);
  await expectAccessible(page, 'earlier');
});

test('a renamed thread keeps the focus as its row moves to the top', async ({ chat, page }) => {
  for (const title of ['Ants', 'Bees', 'Cats']) await chat.seed(title);
  await chat.openKit({ graph: 'echo' });
  await chat.button('Rename Ants').press('Enter');
  await expect(page.getByRole('navigation').getByRole('textbox')).toBeFocused();
  await page.keyboard.type('Wasps');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('navigation').getByRole('listitem')).toHaveText(['Wasps', 'Cats', 'Bees']);
  await expect(chat.button('Wasps')).toBeFocused();
});

test('sends what `upload` gives in place of the file', async ({ chat, page }) => {
  await page.route('**/upload', (route) => route.fulfill({ json: { url: 'https://files.test/1' } }));
  await chat.openKit({ graph: 'echo', upload: '' });
  await page.locator('input[type=file]').setInputFiles(png('demo.png'));
  await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('demo.png');
  await chat.ask('Look');
  await expect(chat.questions.getByRole('link', { name: 'demo.png' })).toHaveAttribute('href', 'https://files.test/1');
});

test('the composer grows, and keeps a draft for each thread', async ({ chat }) => {
  await chat.seed('Other');
  await chat.openKit({ graph: 'echo' });
  const height = async () => (await chat.box.boundingBox())!.height;
  const oneLine = await height();
  await chat.box.fill('1\n2\n3\n4');
  await expect.poll(height).toBeGreaterThan(oneLine * 2.5);
  await chat.button('Other').click();
  await expect(chat.box).toHaveValue('');
  await expect.poll(height).toBe(oneLine);
  await chat.button('New thread').click();
  await expect(chat.box).toHaveValue('1\n2\n3\n4');
});

test('shows the progress of a tool', async ({ chat, page }) => {
  await chat.openKit({ graph: 'progress', knobs: '{"stepMs":3000}' });
  await chat.send('Go');
  await expect(chat.group('Tool search').getByRole('progressbar')).toHaveAttribute('value', /^(0.5|1)$/);
  await expectAccessible(page, 'progress');
  await expect(chat.group('Tool search')).toContainText('Done');
});

test('nests sub-agents and their tools under their call, and asks for their approval', async ({ chat, page }) => {
  await chat.openKit({ graph: 'deep' });
  await chat.send('Go');
  await expect(chat.group('Approval')).toContainText('Allow publish?');
  await expect(chat.group('Sub-agent researcher').getByRole('group', { name: 'Tool search' })).toContainText('Done');
  await expectAccessible(page, 'sub-agents');
  await chat.button('Approve').click();
  await expect(chat.group('Sub-agent writer').locator('[data-name=publish]')).toContainText('Done');
});

test('a double click on Approve decides one action', async ({ chat }) => {
  await chat.openKit({ graph: 'approval' });
  await chat.send('both');
  await chat.button('Approve').dblclick({ delay: 80 });
  await expect(chat.group('Approval')).toContainText(/2 of 2.*b@example.com/s);
  expect(await chat.runStatuses()).toHaveLength(1);
});

test('answers any other interrupt in the default form', async ({ chat, page }) => {
  await chat.openKit({ graph: 'interrupt' });
  await chat.send('Go');
  await page.getByLabel('Your answer').fill('By all means');
  await expectAccessible(page, 'question');
  await chat.button('Answer').click();
  await expect(chat.answers).toHaveText(['Proceed? "By all means"']);
});

test("builds the form from an interrupt's responseSchema", async ({ chat, page }) => {
  await chat.openKit({ graph: 'typed_question' });
  await chat.send('Go');
  await page.getByLabel('seats').fill('many');
  await chat.button('Answer').click();
  await expect(page.getByLabel('seats')).toHaveAccessibleDescription('Enter a number.');
  await page.getByLabel('seats').fill('4');
  await chat.button('Answer').click();
  await expect(chat.answers).toHaveText(['Seats: 4']);
});

test("shows the app's views of UI messages and interrupts", async ({ chat, page }) => {
  await chat.openKit({ graph: 'cards', views: '' });
  await chat.send('ask');
  await chat.button('Go ahead').click();
  await expect(chat.group('Questions')).toHaveCount(0);
  await expect(page.getByText(/^Chart of \w/)).toBeVisible();
});

test.describe(() => {
  test.use({ expectedErrors: /The view failed on purpose/ });

  test('a view that throws on its own state spoils only its card', async ({ chat, page }) => {
    await chat.openKit({ graph: 'tools', views: '' });
    await chat.ask('Go', 'Results');
    await chat.button('Count 0').click();
    await chat.button('Count 1').click();
    await expect(chat.group('Tool explode')).toContainText(/This could not be shown.*Failed/s);
    await expect(chat.group('Tool add')).toHaveText('The sum is 5');
    await expectAccessible(page, 'views');
    await chat.send('Again');
    await expect(chat.group('Tool add')).toHaveText(['The sum is 5', 'The sum is 5']);
  });
});

test('opens 2,000 messages at their end, and find-in-page reaches the oldest', async ({ chat, page }) => {
  const messages = Array.from({ length: 1000 }, (_, at) => [
    { role: 'user', content: `Question ${at}?` },
    { role: 'assistant', content: `**Answer** ${at}.` },
  ]);
  await chat.openKit({ graph: 'echo', thread: await chat.seed('Long', messages.flat()) });
  await expect(page.getByText('Answer 999.')).toBeInViewport();
  await expect(page.locator('sr-message')).toHaveCount(2000, { timeout: 90_000 });
  await expect(page.getByText('Answer 999.')).toBeInViewport();

  expect(await page.evaluate("find('Question 0?')")).toBe(true);
  await page.getByText('Question 0?').scrollIntoViewIfNeeded();
  await expect(page.locator('sr-turn').first().getByRole('button', { name: 'Regenerate' })).toBeVisible();
  await page.getByLabel('Jump to latest').click();
  await expect(page.getByText('Answer 999.')).toBeInViewport();
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, isMobile: true });

  test('every control is 44 px, right to left too, and nothing moves if the user asks so', async ({ chat, page }) => {
    await chat.openKit();
    await page.evaluate(() => (document.documentElement.dir = 'rtl'));
    await chat.ask('Some code', 'the Angular guide');
    await chat.ask('مرحبا بالعالم');
    await chat.button('Regenerate').last().click();
    await expect(chat.group('Versions of the answer')).toHaveText('2/2');
    await chat.send('Email Ada');
    await expect(chat.button('Approve')).toBeVisible();
    const small = await page
      .locator('button, summary, textarea, input:not([hidden])')
      .evaluateAll((all) =>
        all
          .filter((one) => Math.min(one.getBoundingClientRect().width, one.getBoundingClientRect().height) < 43.9)
          .map((one) => one.outerHTML),
      );
    expect(small).toEqual([]);
    await expectAccessible(page, 'rtl');

    await page.route('**/runs/stream', () => undefined);
    await chat.button('Approve').tap();
    await expect(page.getByRole('region', { name: 'Conversation' })).toBeFocused();
    await expect(page.getByRole('img', { name: 'Working…' })).toHaveCSS('animation-name', 'none');
    await page.emulateMedia({ reducedMotion: 'no-preference' });
    await expect(page.getByRole('img', { name: 'Working…' })).toHaveCSS('animation-name', 'sr-pulse');
  });
});
