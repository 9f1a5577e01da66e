import axe from 'axe-core';
import { expect as playwrightExpect } from '@playwright/test';

/** @typedef {import('@playwright/test').Page} Page */

export const expect = playwrightExpect.configure({ timeout: 60_000 });

/**
 * Opens a page, and fails if it logs an error or a warning, as a breach of its policy does.
 * @param {import('@playwright/test').Browser} browser
 * @param {{ url: string, screenshot: string }} options
 * @param {(page: Page) => Promise<void>} use
 * @returns {Promise<void>}
 */
export async function visit(browser, { url, screenshot }, use) {
  const page = await browser.newPage({ viewport: { width: 900, height: 800 } });
  /** @type {string[]} */
  const complaints = [];
  page.on('pageerror', (error) => complaints.push(String(error)));
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  try {
    await page.goto(url);
    await use(page);
    expect(complaints).toEqual([]);
  } catch (cause) {
    throw new Error(`${url} failed. See ${screenshot}.\n${complaints.join('\n')}`, { cause });
  } finally {
    await page.screenshot({ path: screenshot });
    await page.close();
  }
}

/**
 * @param {Page} page
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function send(page, text) {
  await page.locator('app-chat').getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

/**
 * @param {Page} page
 * @returns {import('@playwright/test').Locator}
 */
export function conversation(page) {
  return page.getByRole('region', { name: 'Conversation' });
}

/**
 * Has the generated chat stream, stop and ask for approval.
 * @param {Page} page
 * @returns {Promise<void>}
 */
export async function chat(page) {
  const log = conversation(page);
  const stop = page.getByRole('button', { name: 'Stop' });

  await send(page, 'Tell me a long story');
  await expect(log.locator('strong').first()).toHaveText('Day 1.');
  const { length } = await log.innerText();
  await expect.poll(async () => (await log.innerText()).length).toBeGreaterThan(length);
  await stop.click();
  await expect(log).toContainText('Stopped');
  await expect(log).not.toContainText('Day 20.');

  await send(page, '<b>Hi</b>');
  await expect(log).toContainText('You said: <b>Hi</b>');
  await expect(stop).toBeHidden();

  await send(page, 'Send an email to ada@example.com');
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  await page.evaluate(axe.source);
  expect(await page.evaluate("axe.run('app-chat', { preload: false }).then((all) => all.violations)")).toEqual([]);
  await page.getByRole('button', { name: 'Approve' }).click();
  await expect(log).toContainText('Sent "Lunch on Friday" to ada@example.com.');
  await expect(stop).toBeHidden();
}

/**
 * Has the chat of `--plain` ask for approval.
 * @param {Page} page
 * @returns {Promise<void>}
 */
export async function plainChat(page) {
  const plain = page.locator('app-plain');
  await plain.getByRole('textbox').fill('Send an email to bob@example.com');
  await page.keyboard.press('Enter');
  await plain.getByRole('button', { name: 'Approve' }).click();
  await expect(plain.getByRole('log')).toContainText('Sent "Lunch on Friday" to bob@example.com.');
}
