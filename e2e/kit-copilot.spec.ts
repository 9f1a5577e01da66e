import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

const launcherOf = (page: Page) => page.getByRole('button', { name: /^Assistant/ });
const panelOf = (page: Page) => page.getByRole('dialog', { name: 'Assistant' });

function visit(page: Page, query: Record<string, string>) {
  return page.goto(`${process.env['KIT_URL']}?${new URLSearchParams({ owner: crypto.randomUUID(), ...query })}`);
}

test('works by keyboard, stays through navigation, and lists the threads', async ({ chat, page }) => {
  await visit(page, { copilot: 'popup' });
  await launcherOf(page).press('Enter');
  await expect(chat.box).toBeFocused();
  await expectAccessible(page, 'copilot-welcome');
  await expect(chat.box).toBeFocused();
  await chat.ask('Some code', 'the Angular guide');
  await chat.box.fill('Half a thought');
  await page.getByRole('link', { name: 'Customers' }).click();
  await expect(page.getByRole('heading', { name: 'Customers' })).toBeVisible();
  await expect(chat.box).toHaveValue('Half a thought');
  await expectAccessible(page, 'copilot-answer');

  await chat.button('New chat').press('Enter');
  await expect(chat.box).toBeFocused();
  await chat.ask('Hello');
  await chat.button('Your threads').press('Enter');
  await expect(panelOf(page).getByRole('listitem')).toHaveText(['Hello', 'Some code']);
  await expectAccessible(page, 'copilot-threads');
  await chat.button('Some code').press('Enter');
  await expect(chat.questions).toHaveText(['Some code']);
  await expect(chat.button('Tell me more')).toBeInViewport();
  await expect(chat.box).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(panelOf(page)).toBeHidden();
  await expect(launcherOf(page)).toBeFocused();
});

test('docks beside the page, right to left too, and marks what arrives while it is closed', async ({ chat, page }) => {
  const pageWidth = async () => (await page.getByRole('main').boundingBox())!.width;
  await visit(page, { copilot: 'docked' });
  await launcherOf(page).click();
  await expect.poll(pageWidth).toBe(1280 - 416);
  // The run starts only once the panel has closed.
  await page.route('**/runs/stream', async (route) => {
    await chat.button('Close').click();
    await route.continue();
  });
  await chat.send('Email Ada');
  await expect(launcherOf(page)).toHaveAccessibleName('Assistant: Waiting for you');
  await expect(launcherOf(page)).toBeFocused();
  expect(await pageWidth()).toBe(1280);
  await expectAccessible(page, 'copilot-mark');

  await launcherOf(page).click();
  await expect(chat.button('Approve')).toBeInViewport();
  await expectAccessible(page, 'copilot-docked');
  await page.evaluate(() => (document.documentElement.dir = 'rtl'));
  expect(await panelOf(page).boundingBox()).toMatchObject({ x: 0, width: 416 });
  await expectAccessible(page, 'copilot-rtl');
  await chat.button('Approve').click();
  await expect(launcherOf(page)).toHaveAccessibleName('Assistant: New answer');
});

test.describe('on a phone', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 390, height: 760 } });

  test('fills the screen, keeps the focus from the page behind, and raises no keyboard', async ({ chat, page }) => {
    await visit(page, { copilot: 'docked' });
    await launcherOf(page).tap();
    await expect(page.getByRole('region', { name: 'Conversation' })).toBeFocused();
    expect(await panelOf(page).boundingBox()).toEqual({ x: 0, y: 0, width: 390, height: 760 });
    await page.locator('nav a').first().focus();
    await expect(page.getByRole('region', { name: 'Conversation' })).toBeFocused();
    await chat.button('Close').tap();
    await expect(panelOf(page)).toBeHidden();

    await launcherOf(page).tap();
    // As the Back gesture does.
    await panelOf(page).evaluate((panel: HTMLDialogElement) => panel.close());
    await expect(launcherOf(page)).toHaveAttribute('aria-expanded', 'false');
  });
});
