import type { Page } from '@playwright/test';
import { expectAccessible, SIZES } from './support/accessible';
import { expect, test } from './support/test';

const row = (page: Page, id: number) => page.getByRole('row', { name: `Select order ${id}` });
const tick = (page: Page, id: number) => page.getByRole('checkbox', { name: `Select order ${id}` }).check();
const quantity = (page: Page) => page.getByRole('spinbutton', { name: 'Quantity' });
const stored = (page: Page) => page.evaluate(() => localStorage.getItem('demo-orders'));

test.beforeEach(({ page }) => page.goto('/orders'));

test('the agent opens an order, fills the form, and saves once the user approves', async ({ chat, page }) => {
  await chat.send('Set the quantity of order 1042 to 12');
  await expect(chat.group('Approval')).toContainText('Save this order');
  await expect(page).toHaveURL(/orders\/1042$/);
  await expect(quantity(page)).toHaveValue('12');
  expect(await stored(page)).toBeNull();
  await expectAccessible(page, 'orders-approval');

  await chat.button('Approve').click();
  await expect(chat.answers.last()).toContainText('Saved order 1042.');
  await chat.settled();
  await page.reload();
  await expect(row(page, 1042)).toContainText('12 × Office chair');
  await expect(chat.questions).toHaveText(['Set the quantity of order 1042 to 12']);
});

test('the agent creates an order, with what the user corrected before approving', async ({ chat, page }) => {
  await chat.send('Create an order of 3 whiteboards for Fjord Design');
  await expect(chat.group('Approval')).toBeVisible();
  await quantity(page).fill('4');
  await chat.button('Approve').click();
  await expect(row(page, 1049)).toContainText(/Fjord Design.*4 × Whiteboard.*€600/);
});

test('an approval saves no other order than the one that it names', async ({ chat, page }) => {
  await chat.ask('Which orders are overdue?', 'Tidewater Labs');
  await chat.send('Mark order 1043 as paid');
  await expect(chat.group('Approval')).toBeVisible();
  await chat.answers.getByRole('link', { name: '1041' }).click();
  await expect(page.getByRole('form', { name: 'Order 1041' })).toBeVisible();
  await quantity(page).fill('7');
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toContainText('The form of order 1043 is no longer open.');
  expect(await stored(page)).toBeNull();
});

test('the agent sees the filter and the selection, and deletes only with approval', async ({ chat, page }) => {
  await chat.ask('Which orders are overdue?', '2 orders are overdue, worth €2,810.');
  await tick(page, 1041);
  await chat.ask('Sum up the selected orders', '1 order is selected, worth €1,920.');

  await chat.send('Delete the selected orders');
  await chat.button('Reject').click();
  await chat.button('Reject').click();
  await expect(chat.answers.last()).toContainText('I stopped there.');
  await chat.settled();
  await expect(row(page, 1041)).toBeVisible();

  await chat.send('Delete the selected orders');
  await expect(chat.group('Approval')).toContainText('1041');
  await chat.button('Approve').click();
  await expect(chat.answers.last()).toContainText('Deleted order 1041.');
  await expect(page.getByRole('rowheader')).toHaveText(['1043']);
});

test("the second user sees nothing of the first's conversation", async ({ chat, page }) => {
  const secret = `Secret ${crypto.randomUUID()}`;
  const request = page.waitForRequest(/runs\/stream$/);
  await chat.ask(secret, 'I follow a script.');
  const thread = (await request).url().replace('/runs/stream', '');
  await tick(page, 1042);
  await chat.box.fill('An unsent draft');

  await page.getByRole('radio', { name: 'Support' }).check();
  await expect(chat.questions).toHaveCount(0);
  await expect(chat.box).toHaveValue('');
  await chat.ask('Sum up the selected orders', 'No order is selected.');
  await chat.button('Your threads').click();
  await expect(page.getByRole('dialog').getByRole('listitem').first()).toContainText('Sum up the selected orders');
  await expect(page.getByText(secret)).toHaveCount(0);

  const statusFor = async (token: string) =>
    (await page.request.get(thread, { headers: { authorization: `Bearer ${token}` } })).status();
  expect({
    owner: await statusFor('demo-token-sales'),
    other: await statusFor('demo-token-support'),
    stranger: await statusFor('unknown'),
  }).toEqual({ owner: 200, other: 404, stranger: 401 });

  await page.getByRole('radio', { name: 'Sales' }).check();
  await expect(chat.questions).toHaveText([secret]);
});

test('the table and the form work by hand on a phone, and pass axe', async ({ chat, page }) => {
  test.slow();
  await tick(page, 1046);
  await expectAccessible(page, 'orders-welcome');
  await page.setViewportSize(SIZES[1]!);
  await page.reload();
  await tick(page, 1046);
  await expect(chat.box).toBeHidden();
  await expectAccessible(page, 'orders-table');

  await page.setViewportSize(SIZES[1]!);
  await page.getByRole('link', { name: '1046' }).click();
  await quantity(page).fill('0');
  await expect(quantity(page)).toHaveAccessibleDescription('Enter a whole number from 1 to 999.');
  await expectAccessible(page, 'orders-form');
  await quantity(page).fill('3');
  await chat.button('Save').click();
  await expect(row(page, 1046)).toContainText('€450');
});
