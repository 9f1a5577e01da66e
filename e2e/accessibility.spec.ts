import type { Locator, Page } from '@playwright/test';
import axe from 'axe-core';
import { expect, test } from './support/test';

const SIZES = [
  { width: 1280, height: 800 },
  { width: 360, height: 720 },
];

/** In both themes and both widths. */
async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  for (const size of SIZES.toReversed()) {
    for (const colorScheme of ['dark', 'light'] as const) {
      await page.setViewportSize(size);
      await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
      const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
      const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      expect(found, `${colorScheme}, ${size.width} px`).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
    }
  }
}

async function tabTo(target: Locator, key = 'Tab') {
  await expect(target).toBeEnabled();
  for (let presses = 0; presses < 40; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await target.page().keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

test('Chat passes axe', async ({ chat, page }) => {
  await chat.open();
  await expect(chat.box).toBeVisible();
  await expectAccessible(page);
  await chat.ask('Some code', 'the Angular guide');
  await chat.ask('Think', '5 cents');
  await chat.send('Email Ada');
  await expect(chat.button('Approve')).toBeVisible();
  await expectAccessible(page);
});

test('a form of questions passes axe', async ({ chat, page }) => {
  await chat.open();
  await chat.send('Book a table');
  await page.getByLabel('Inside').check();
  await expectAccessible(page);
});

test('Research passes axe', async ({ page }) => {
  await page.goto('/research');
  await page.getByRole('button', { name: 'Heat pumps' }).click();
  await expect(page.getByRole('group', { name: 'Bytes downloaded' })).toBeVisible();
  await expectAccessible(page);
});

test('Time travel passes axe', async ({ chat, page }) => {
  await chat.open();
  await chat.ask('Weather in Oslo', 'sunny');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await expect(page.getByRole('region', { name: 'State' })).toBeVisible();
  await page.getByText('Edit the state and jump to a node').click();
  await expectAccessible(page);
});

test('the thread list opens on a phone, and closes on a choice', async ({ chat, page }) => {
  await page.setViewportSize(SIZES[1]!);
  await chat.open();
  await expect(page.getByRole('link', { name: 'New thread' })).toBeHidden();
  await chat.button('Threads').click();
  await expect(chat.box).toBeHidden();
  await page.getByRole('link', { name: 'New thread' }).click();
  await expect(chat.box).toBeVisible();
  await expect(chat.button('Threads')).toBeFocused();
});

test('works from the keyboard alone', async ({ chat, page }) => {
  const { keyboard } = page;
  await chat.open();
  await tabTo(chat.box);
  await keyboard.type('Email Ada\n');
  await tabTo(chat.button('Approve'), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(chat.box).toBeFocused();
  await expect(chat.answers.last()).toHaveText(/^Sent/);

  await tabTo(chat.button('Edit message'), 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(page.getByLabel('Edited message')).toBeFocused();
  await keyboard.press('ControlOrMeta+A');
  await keyboard.type('Hello\n');
  await expect(chat.answers).toHaveText(['You said: Hello']);

  const previous = chat.group('Versions of the question').getByLabel('Previous version');
  await tabTo(previous, 'Shift+Tab');
  await keyboard.press('Enter');
  await expect(chat.questions).toHaveText(['Email Ada']);
  await expect(previous).toBeFocused();

  await tabTo(page.getByRole('link', { name: 'Checkpoints' }), 'Shift+Tab');
  await keyboard.press('Enter');
  await tabTo(page.getByRole('radio', { checked: true }));
  const before = await page.getByRole('region', { name: 'Checkpoint' }).innerText();
  await keyboard.press('ArrowUp');
  await expect(page.getByRole('region', { name: 'Checkpoint' })).not.toHaveText(before, { useInnerText: true });
});

test('Enter does not send during IME composition, or with Shift', async ({ chat, context, page }) => {
  const input = await context.newCDPSession(page);
  await chat.open();
  await chat.box.focus();
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await input.send('Input.insertText', { text: '日本' });
  // As Safari does it: the key comes after the composition has ended.
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
  await page.keyboard.press('Shift+Enter');
  await page.keyboard.type('ok');
  await expect(chat.box).toHaveValue('日本\nok');

  await page.keyboard.press('Enter');
  await expect(chat.questions).toHaveText(['日本 ok']);
});

test('announces each finished answer once, and no token', async ({ chat, page }) => {
  const spoken: string[] = [];
  await chat.open();
  await expect(chat.box).toBeVisible();
  await page.exposeFunction('speak', (text: string) => spoken.push(text));
  await page.evaluate(() => {
    const { speak } = window as unknown as { speak(text: string): void };
    new MutationObserver((records) => {
      const regions = records.map(({ target }) =>
        (target instanceof Element ? target : target.parentElement)?.closest(
          '[aria-live], [role=status], [role=alert], [role=log]',
        ),
      );
      for (const region of new Set(regions)) if (region) speak(region.textContent.trim());
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });

  await chat.ask('Think', '5 cents');
  await chat.send('Think');
  await chat.ask('My time zone?', 'Your browser says');
  await expect
    .poll(() => spoken)
    .toEqual(['The ball costs 5 cents.', 'The ball costs 5 cents.', 'Your browser says: Europe/Oslo']);
});
