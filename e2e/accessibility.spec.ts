import type { Locator } from '@playwright/test';
import { expectAccessible, SIZES } from './support/accessible';
import { expect, test } from './support/test';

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
  await expectAccessible(page, 'demo-welcome');
  await chat.ask('Some code', 'the Angular guide');
  await chat.ask('Think', '5 cents');
  await chat.send('Email Ada');
  await expect(chat.button('Approve')).toBeVisible();
  await expectAccessible(page, 'demo-approval');
});

test('a form of questions passes axe', async ({ chat, page }) => {
  await chat.open();
  await chat.send('Book a table');
  await page.getByLabel('Inside').check();
  await expectAccessible(page, 'demo-questions');
});

test('Time travel passes axe', async ({ chat, page }) => {
  await chat.open();
  await chat.ask('Weather in Oslo', 'sunny');
  await page.getByRole('link', { name: 'Checkpoints' }).click();
  await expect(page.getByRole('region', { name: 'State' })).toBeVisible();
  await page.getByText('Edit the state and jump to a node').click();
  await expectAccessible(page, 'demo-time-travel');
});

test('the thread list opens on a phone, and closes on a choice or Escape', async ({ chat, page }) => {
  await page.setViewportSize(SIZES[1]!);
  await chat.open();
  await expect(chat.button('New thread')).toBeHidden();
  await chat.button('Threads').click();
  await expect(chat.box).toBeHidden();
  await chat.button('New thread').click();
  await expect(chat.box).toBeVisible();
  await expect(chat.button('Threads')).toBeFocused();

  await chat.button('Threads').click();
  await chat.button('New thread').focus();
  await page.keyboard.press('Escape');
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
      for (const region of new Set(regions)) if (region?.textContent.trim()) speak(region.textContent.trim());
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
  });

  await chat.ask('Think', '5 cents');
  await chat.send('Think');
  await chat.ask('My time zone?', 'Your browser says');
  await expect
    .poll(() => spoken)
    .toEqual(['The ball costs 5 cents.', 'The ball costs 5 cents.', 'Your browser says: Europe/Oslo']);
});
