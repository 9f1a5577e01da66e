import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

const items = (page: Page, name: string) => page.getByRole('region', { name, exact: true }).getByRole('listitem');
/** Of planner, web, papers, news and writer. */
const statuses = (page: Page) => page.locator('app-status-chip');

async function expectReport(page: Page, topic: string, sources = 3) {
  await expect(page.getByRole('region', { name: 'Report' })).toContainText(topic);
  await expect(page.getByRole('progressbar')).toHaveJSProperty('value', 100);
  await expect(items(page, 'Plan')).toHaveCount(3);
  for (const name of ['Sources', 'Findings']) await expect(items(page, name)).toHaveCount(sources);
  await expect(statuses(page)).toHaveText(Array(5).fill('Done'));
}

function allSearching(page: Page) {
  return page.waitForFunction(
    () => document.querySelectorAll('.node.running').length === 3 && document.querySelector('progress')?.value === 10,
  );
}

test('fills each panel as the graph runs, and takes a follow-up on the same thread', async ({ chat, page }) => {
  await page.goto('/research');
  await expect(chat.box).toBeVisible();
  await expectAccessible(page, 'demo-research-welcome');
  await Promise.all([allSearching(page), chat.button('Trees against city heat').click()]);
  await expectReport(page, 'Trees against city heat');
  const { threadId } = chat;

  await Promise.all([allSearching(page), chat.send('And in dry climates?')]);
  await expectReport(page, 'And in dry climates?', 6);
  await expect(chat.questions).toHaveText(['Trees against city heat', 'And in dry climates?']);
  expect(chat.threadId).toBe(threadId);
  await expectAccessible(page, 'demo-research');
});

test('keeps lean mode over a reload, also in mid-run', async ({ chat, page }) => {
  const lean = page.getByRole('switch', { name: 'Lean mode' });
  await page.goto('/research');
  await lean.check();
  await page.reload();
  await expect(lean).toBeChecked();

  const [request] = await Promise.all([page.waitForRequest('**/runs/stream'), allSearching(page), chat.send('Tides')]);
  expect(request.postDataJSON().stream_mode).not.toContain('values');
  await page.reload();
  await expectReport(page, 'Tides');
  await expect(lean).toBeChecked();
});

test('says what a stop has left undone, also after a reload, and continues', async ({ chat, page }) => {
  const progress = page.getByRole('region', { name: 'Progress' });
  async function expectStopped() {
    await expect(progress.getByRole('heading')).toHaveText('Stopped');
    await expect(statuses(page)).toHaveText(['Done', /Done|Stopped/, 'Stopped', /Done|Stopped/, 'Waiting']);
    await expect(chat.button('Continue')).toBeVisible();
  }
  await page.goto('/research');
  // From inside the page, as the slowest search takes under 2 s.
  const stopped = page.waitForFunction(() => {
    if (!document.querySelector('[aria-label=papers].running')) return false;
    document.querySelector<HTMLElement>('[data-action=stop]')!.click();
    return true;
  });
  await Promise.all([stopped, chat.send('Tides')]);
  await expectStopped();
  await page.reload();
  await expectStopped();
  await expectAccessible(page, 'demo-research-stopped');

  await chat.button('Continue').click();
  await expect(chat.box).toBeFocused();
  await expectReport(page, 'Tides');
  await expect(chat.questions).toHaveText(['Tides']);
});

test('stays on an older version over a reload', async ({ chat, page }) => {
  await page.goto('/research');
  await chat.send('Tides');
  await expectReport(page, 'Tides');
  await chat.settled();
  await chat.button('Edit message').click();
  await page.getByLabel('Edited message').fill('Winds');
  await page.keyboard.press('Enter');
  await expectReport(page, 'Winds');
  await chat.settled();
  await chat.button('Previous version').click();
  await expectReport(page, 'Tides');
  await expect(page).toHaveURL(/branch/);
  await page.reload();
  await expectReport(page, 'Tides');
  await expect(chat.questions).toHaveText(['Tides']);
});
