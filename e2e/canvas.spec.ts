import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import type { Chat } from './support/chat';
import { expect, test } from './support/test';

const editor = (page: Page) => page.getByRole('textbox', { name: 'Document' });
const conflict = (page: Page) => page.getByRole('region', { name: 'Conflict' });

async function expectSaved({ page }: Chat, text: RegExp) {
  await expect(editor(page)).toHaveValue(text);
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await page.reload();
  await expect(editor(page)).toHaveValue(text);
}

/** The run is held back until the user has typed, so that the agent cannot be first. */
async function typeDuringRun(chat: Chat) {
  await chat.page.route('**/runs/stream', async (route) => {
    await editor(chat.page).fill('My own words');
    await route.continue();
  });
  await chat.send('Add an FAQ');
  await expect(conflict(chat.page)).toContainText('## Questions');
  await chat.settled();
  await expect(editor(chat.page)).toHaveValue('My own words');
}

test.beforeEach(({ page }) => page.goto('/canvas'));

test("shows the plan and the sub-agents live, and adds to the user's text", async ({ chat, page }) => {
  const steps = page.getByRole('region', { name: 'Plan' }).getByRole('listitem');
  await editor(page).fill('Notes for the launch');
  await expectSaved(chat, /^Notes for the launch$/);
  await expect(chat.button('Continue')).toHaveCount(0);

  await chat.button('Draft a launch announcement').click();
  await Promise.all([
    expect(steps).toHaveText([/Running/, /Waiting/]),
    expect(chat.group(/editor/)).toContainText(/Running.*Lead with/s),
  ]);
  await expect(chat.group(/researcher/).getByRole('group', { name: 'Tool search_web' })).toContainText('Done');
  await expect(steps).toHaveText([/Done/, /Done/]);
  await chat.settled();
  await expect(page.getByRole('navigation', { name: 'Threads' })).toContainText('Draft a launch announcement');
  await page.getByRole('switch', { name: 'Preview' }).check();
  await expect(page.getByRole('region', { name: 'Preview' }).getByRole('heading')).toHaveText('Meet Lighthouse 2.0');
  await expectAccessible(page, 'demo-canvas');

  await page.getByRole('switch', { name: 'Preview' }).uncheck();
  await expectSaved(chat, /^Notes for the launch\n\n# Meet Lighthouse/);
});

test("a conflict ends with the user's text", async ({ chat, page }) => {
  await typeDuringRun(chat);
  await expectAccessible(page, 'demo-canvas-conflict');
  await chat.button('Keep mine').click();
  await expect(conflict(page)).toBeHidden();
  await expectSaved(chat, /^My own words$/);
});

test("a conflict ends with the agent's text", async ({ chat, page }) => {
  await typeDuringRun(chat);
  await chat.button('Take theirs').click();
  await expect(conflict(page)).toBeHidden();
  await expectSaved(chat, /^## Questions/);
});

test('keeps words that are not saved over a visit to another page, and a reload there', async ({ page }) => {
  // The thread is never created, however long the test takes.
  await page.route('**/api/threads', () => undefined);
  await editor(page).fill('A first line');
  await page.getByRole('link', { name: 'Inbox' }).click();
  await expect(page).toHaveURL(/inbox/);
  await page.reload();
  await page.unroute('**/api/threads');
  await page.goBack();
  await expect(editor(page)).toHaveValue('A first line');
});

test('has the draft, the queue and the unsaved document back after a reload', async ({ chat, page }) => {
  await chat.send('Draft a launch announcement');
  await expect(page).toHaveURL(/thread/);
  await expect(page.getByText('Update the plan').first()).toBeVisible();
  await chat.send('Add an FAQ');
  await editor(page).fill('My own words');
  await chat.box.fill('Half a thought');
  await page.reload();
  await expect(chat.box).toHaveValue('Half a thought');
  await expect(page.locator('sr-user-message', { hasText: 'Add an FAQ' })).toContainText('Not sent');
  await expect(conflict(page)).toBeVisible();
  await expect(editor(page)).toHaveValue('My own words');
});

test('makes an edited older version the current document on request', async ({ chat, page }) => {
  await chat.send('Add an FAQ');
  await expect(editor(page)).toHaveValue(/## Questions/);
  await chat.settled();
  await chat.button('Regenerate').click();
  await expect(chat.group('Versions of the answer')).toHaveText('2/2');
  await chat.settled();
  await chat.button('Previous version').click();
  await expect(page).toHaveURL(/branch/);
  await editor(page).fill('From the older one');
  await expect(page.getByRole('alert')).toContainText('older version');
  await expectAccessible(page, 'demo-canvas-older');
  await chat.button('Make it the current document').click();
  await expect(page).not.toHaveURL(/branch/);
  await expectSaved(chat, /^From the older one$/);
});

test("undo and redo bring no text from another thread's document", async ({ chat, page }) => {
  await editor(page).pressSequentially('First');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await expect(editor(page)).toBeFocused();
  await chat.button('New thread').click();
  await expect(editor(page)).toHaveValue('');
  await editor(page).pressSequentially('Second');
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  await page.evaluate(() => history.go(-2));
  await expect(editor(page)).toHaveValue('First');
  for (const keys of ['ControlOrMeta+z', 'ControlOrMeta+Shift+z']) {
    await editor(page).press(keys);
    expect(await editor(page).inputValue()).toBe('First');
  }
  await expectSaved(chat, /^First$/);
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test('offers no blank document in the place of one that failed to load', async ({ chat, page }) => {
    await editor(page).fill('Real text');
    await expectSaved(chat, /^Real text$/);
    await page.route('**/api/threads/**', (route) => route.abort());
    await page.reload();
    await expect(page.getByText('The document could not be loaded.')).toBeVisible();
    await expect(editor(page)).toHaveCount(0);
    await page.unroute('**/api/threads/**');
    await chat.button('Retry').click();
    await expect(editor(page)).toHaveValue('Real text');
  });
});
