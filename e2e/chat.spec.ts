import { expect, test } from './support/test';

test.beforeEach(({ chat }) => chat.open());

test('streams Markdown from a suggested prompt, and keeps it over a refresh', async ({ chat, page }) => {
  await expect(page.getByRole('banner')).toContainText('Scripted model');
  await page.getByRole('button', { name: 'Explain signals with code' }).click();
  await expect(chat.answers.getByRole('link')).toHaveAttribute('href', 'https://angular.dev/guide/signals');
  await chat.settled();

  await page.reload();
  await expect(chat.questions).toHaveText(['Explain signals with code']);
  await expect(chat.answers.getByRole('heading')).toHaveText('Signals in a nutshell');
  await expect(chat.answers.locator('pre')).toContainText('computed(() => count() * 2)');
  await expect(chat.answers.getByRole('row')).toHaveCount(4);
});

test('keeps HTML and script links as text, and loads no image', async ({ chat, page }) => {
  await chat.ask('Say something unsafe', 'A remote image');
  await expect(chat.answers).toContainText(`<script>document.title = 'unsafe'</script>`);
  await expect(chat.answers).toContainText('<img src="x" onerror=');
  await expect(chat.answers).toContainText('A script link');
  await expect(chat.answers.locator('script, img')).toHaveCount(0);
  await expect(chat.answers.getByRole('link')).toHaveText(['Image: A remote image']);
  await expect(page).toHaveTitle(/^Chat/);
});

test('folds the reasoning away', async ({ chat, page }) => {
  await chat.ask('Think through a riddle', 'The ball costs 5 cents.');
  await expect(page.getByText('A bat and a ball')).toBeHidden();
  await chat.answers.getByText('Reasoning').click();
  await expect(page.getByText('A bat and a ball')).toBeVisible();
});

test('edits, regenerates and walks the versions, also after a refresh', async ({ chat, page }) => {
  const [ofQuestion, ofAnswer] = [chat.group('Versions of the question'), chat.group('Versions of the answer')];
  await chat.ask('One');
  await chat.button('Regenerate').click();
  await expect(chat.answers).toHaveText([/Take 2\.\s*You said: One/]);
  await expect(ofAnswer).toHaveText('2/2');

  for (const [text, position] of [
    ['Two', '2/2'],
    ['Three', '3/3'],
  ] as const) {
    await chat.button('Edit message').click();
    await page.getByLabel('Edited message').fill(text);
    await chat.button('Save and send').click();
    await expect(chat.answers).toHaveText([`You said: ${text}`]);
    await expect(ofQuestion).toHaveText(position);
    await chat.settled();
  }

  await page.reload();
  await ofQuestion.getByLabel('Previous version').click();
  await expect(ofQuestion).toHaveText('2/3');
  await expect(chat.answers).toHaveText(['You said: Two']);
  await ofQuestion.getByLabel('Previous version').click();
  await expect(ofAnswer).toHaveText('2/2');
  await ofAnswer.getByLabel('Previous version').click();
  await expect(chat.answers).toHaveText(['You said: One']);

  await chat.ask('More');
  await page.reload();
  await expect(chat.answers).toHaveText(['You said: One', 'You said: More']);
});

test('queues messages, and keeps them and the partial answer after Stop', async ({ chat, page }) => {
  const queue = page.getByRole('list', { name: 'Queued messages' }).getByRole('listitem');
  await chat.startStory();
  await chat.send('Second');
  await chat.send('Third');
  await expect(queue).toContainText(['Second', 'Third']);
  await chat.button('Cancel: Second').click();
  await expect(queue).toHaveText([/Third/]);

  await chat.button('Stop').click();
  await expect(chat.answers).toHaveText([/Day 1\..*Stopped/s]);
  await expect(page.getByText('Not sent')).toBeVisible();
  await expect(chat.button('Retry')).toBeVisible();
  await expect.poll(() => chat.runStatuses()).toEqual(['interrupted']);
});

test('answers queued messages in order', async ({ chat }) => {
  await chat.send('Plan a trip to Rome');
  await chat.send('Second');
  await chat.ask('Third');
  await expect(chat.questions).toHaveText(['Plan a trip to Rome', 'Second', 'Third']);
  await expect(chat.answers).toContainText(['beats any taxi', 'You said: Second', 'You said: Third']);
});

test('shows an error, and retries without doubling the message', async ({ chat, page }) => {
  await chat.send('Try something flaky');
  await expect(page.getByRole('alert')).toHaveText('The agent ran into a problem.');
  await page.getByText('Details').click();
  await expect(page.getByText('The model is overloaded')).toBeVisible();
  await chat.button('Retry').click();
  await expect(chat.answers.last()).toContainText('It worked this time.');
  await expect(chat.questions).toHaveCount(1);
  await expect(page.getByRole('alert')).toHaveCount(0);
});

test('lists, switches, renames and deletes threads', async ({ chat, page }) => {
  const title = `Thread ${Date.now()}`;
  const threads = page.getByRole('navigation', { name: 'Threads' });
  await chat.ask(title);
  await chat.button('New thread').click();
  await expect(chat.questions).toHaveCount(0);
  await chat.button(title).click();
  await expect(chat.questions).toHaveText([title]);

  await chat.button(`Rename ${title}`).click();
  await page.getByLabel('Thread title').fill(`Renamed ${title}`);
  await Promise.all([
    page.waitForResponse((response) => response.request().method() === 'PATCH'),
    page.keyboard.press('Enter'),
  ]);
  await page.reload();
  await page.getByRole('searchbox').fill(`renamed ${title}`);
  await expect(threads.getByRole('listitem')).toHaveText([`Renamed ${title}`]);

  const { threadId } = chat;
  await chat.button(`Delete Renamed ${title}`).click();
  await chat.button('Delete').click();
  await expect(threads).toContainText('No thread matches.');
  await expect(chat.questions).toHaveCount(0);
  await expect.poll(async () => (await page.request.get(`/api/threads/${threadId}`)).status()).toBe(404);
});

test('follows the answer until the reader scrolls up', async ({ chat, page }) => {
  const viewport = page.getByRole('region', { name: 'Conversation' });
  const top = () => viewport.evaluate((element) => element.scrollTop);
  const gap = () => viewport.evaluate((element) => element.scrollHeight - element.clientHeight - element.scrollTop);
  await page.setViewportSize({ width: 390, height: 480 });
  await chat.startStory();
  await expect.poll(top).toBeGreaterThan(100);
  await expect.poll(gap).toBeLessThan(2);

  await viewport.hover();
  await page.mouse.wheel(0, -10_000);
  await expect(chat.button('Jump to latest')).toBeVisible();
  await expect.poll(top).toBe(0);
  const gapBefore = await gap();
  await expect.poll(gap).toBeGreaterThan(gapBefore + 100);
  expect(await top()).toBe(0);

  await chat.button('Jump to latest').click();
  const topBefore = await top();
  await expect.poll(top).toBeGreaterThan(topBefore + 50);
  await expect.poll(gap).toBeLessThan(2);
});

test('has arrows back to the old answer after Regenerate and Stop', async ({ chat }) => {
  await chat.startStory();
  await chat.expectWholeStory();
  await chat.button('Regenerate').click();
  await expect(chat.answers).toContainText('Take 2.');
  await chat.button('Stop').click();
  await expect(chat.group('Versions of the answer')).toHaveText('2/2');
  await chat.group('Versions of the answer').getByLabel('Previous version').click();
  await expect(chat.answers).toContainText('Day 20.');
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test('New thread leaves a first message that failed', async ({ chat, context, page }) => {
    await expect(chat.box).toBeVisible();
    await context.setOffline(true);
    await chat.send('Hello');
    await expect(page.getByText('Not sent')).toBeVisible();
    await chat.button('New thread').click();
    await expect(chat.questions).toHaveCount(0);
    await expect(page.getByRole('main').getByRole('alert')).toHaveCount(0);
  });

  test('an unknown thread is "Not found"', async ({ page }) => {
    for (const id of [crypto.randomUUID(), 'no-such-id']) {
      await page.goto(`/chat?thread=${id}`);
      await expect(page.getByRole('heading', { level: 2 })).toHaveText(['Not found']);
    }
  });
});
