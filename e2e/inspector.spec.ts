import { expectAccessible } from './support/accessible';
import { expect, test } from './support/test';

test('the inspector shows a run by keyboard, without its credentials', async ({ chat, page }) => {
  const inspector = page.getByRole('region', { name: 'Inspector' });
  const row = (text: string) => inspector.locator('summary', { hasText: new RegExp(`^\\s*${text}`) });
  await chat.openKit({ inspector: '', knobs: JSON.stringify({ region: 'north', apiKey: 'sk-0123456789' }) });
  await expect(inspector).toContainText('No runs yet');
  await chat.ask('Hello');
  await chat.send('Email Ada');
  await expect(row('Run ')).toHaveText([/Run 2: send, interrupted/, /Run 1: send, success/]);

  await row('Run 2').focus();
  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(row('Input')).toContainText('Hello');
  await row('Config').press('Space');
  await expect(inspector.locator('pre')).toContainText('"apiKey": "[hidden]"');
  await row('Events').press('Enter');
  await expect(row('values').first()).toBeVisible();
  await expect(inspector).not.toContainText('sk-0123456789');
  await expectAccessible(page, 'inspector');
});
