import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import { startLink } from './support/link';
import { expect, test } from './support/test';

// They share one inbox.
test.describe.configure({ mode: 'default' });

const waiting = (page: Page) => page.getByRole('region', { name: 'Waiting for you' }).getByRole('article');
const activity = (page: Page) => page.getByRole('region', { name: 'Activity' }).getByRole('article');

test.beforeEach(async ({ page }) => {
  const found = await page.request.post('/api/threads/search', {
    data: { metadata: { graph_id: 'refunds' }, limit: 100 },
  });
  for (const { thread_id } of await found.json()) await page.request.delete(`/api/threads/${thread_id}`);
  await page.goto('/inbox');
  await expect(page.getByText('Nothing needs your approval.')).toBeVisible();
});

test('background runs come to wait, and are approved, edited or rejected in place', async ({ page }) => {
  const [broken, wrong, twice] = ['broken', 'wrong size', 'twice'].map((hasText) => waiting(page).filter({ hasText }));
  await page.getByRole('button', { name: 'Simulate three requests' }).click();
  await expect(waiting(page).getByRole('group', { name: 'Approval' })).toHaveCount(3);

  await broken!.getByRole('button', { name: 'Approve' }).click();
  await expect(page.getByRole('heading', { name: 'Waiting for you' })).toBeFocused();
  await expect(activity(page)).toHaveText([/broken.*Done.*Refunded \d+ euros/s]);
  await expectAccessible(page, 'demo-inbox');

  await wrong!.getByRole('button', { name: 'Edit' }).click();
  await wrong!.getByLabel('euros').fill('-50');
  await page.keyboard.press('Enter');
  await expect(wrong!.getByLabel('euros')).toHaveAccessibleDescription('Enter more than 0.');
  await wrong!.getByLabel('euros').fill('5');
  await wrong!.getByRole('button', { name: 'Approve with changes' }).click();
  await expect(activity(page).filter({ hasText: 'wrong size' })).toContainText('Refunded 5 euros');

  await twice!.getByRole('button', { name: 'Reject' }).click();
  await twice!.getByLabel('Reason').fill('Paid back already');
  await twice!.getByRole('button', { name: 'Reject' }).click();
  await expect(activity(page).filter({ hasText: 'twice' })).toContainText(/No refund.*Paid back already/);
  await expect(waiting(page)).toHaveCount(0);
});

test("another tab's requests appear, and leave when it decides them", async ({ context, page }) => {
  const other = await context.newPage();
  await other.goto('/inbox');
  await other.getByRole('button', { name: 'Simulate three requests' }).click();
  await expect(waiting(page)).toHaveCount(3);
  await waiting(page).filter({ hasText: 'twice' }).getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason').fill('Half a thought');

  await waiting(other).filter({ hasText: 'broken' }).getByRole('button', { name: 'Approve' }).click();
  await expect(waiting(page).filter({ hasText: 'broken' })).toHaveCount(0);
  await expect(waiting(page)).toHaveCount(2);
  await expect(activity(page)).toHaveText([/broken.*Refunded/s]);
  await expect(page.getByLabel('Reason')).toHaveValue('Half a thought');
});

test('a decision that comes too late is not applied, and its row stays to say so', async ({
  baseURL,
  browser,
  page,
}) => {
  // Another device, since a tab of the same browser hears of the decision at once.
  const other = await browser.newPage({ baseURL });
  await other.goto('/inbox');
  await other.getByRole('button', { name: 'Simulate three requests' }).click();
  await expect(waiting(page).getByRole('group', { name: 'Approval' })).toHaveCount(3);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  await page.route('**/threads/search', (route) => released.then(() => route.continue()));

  await waiting(other).filter({ hasText: 'broken' }).getByRole('button', { name: 'Reject' }).click();
  await waiting(other).filter({ hasText: 'broken' }).getByRole('button', { name: 'Reject' }).click();
  await expect(activity(other)).toHaveText([/broken.*No refund/s]);
  await waiting(page).filter({ hasText: 'broken' }).getByRole('button', { name: 'Approve' }).click();
  release();
  await expect(activity(page)).toHaveText([/broken.*No refund/s]);
  await expect(page.getByRole('alert').filter({ hasText: /already decided "Order.*broken"/ })).toBeVisible();
  await other.close();
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource: net::ERR_/ });

  test('says when the server is away, and recovers by itself', async ({ baseURL, page }) => {
    const link = await startLink(baseURL!);
    try {
      await page.goto(`${link.origin}/inbox`);
      await page.getByRole('button', { name: 'Simulate three requests' }).click();
      await expect(waiting(page).getByRole('group', { name: 'Approval' })).toHaveCount(3);
      link.down();
      await expect(page.getByRole('alert').first()).toHaveText(/may be out of date.*Check your connection/);
      link.up();
      await expect(page.getByRole('alert')).toHaveCount(0);
      await expect(waiting(page)).toHaveCount(3);
    } finally {
      link.close();
    }
  });
});

/** Starts a run as a webhook would, and waits until it asks. */
async function request(page: Page, order: number) {
  const metadata = { graph_id: 'refunds', title: `Order ${order}` };
  const { thread_id: id } = await (await page.request.post('/api/threads', { data: { metadata } })).json();
  const input = { messages: [{ role: 'user', content: `Order ${order}. Please refund it.` }] };
  await page.request.post(`/api/threads/${id}/runs/wait`, { data: { assistant_id: 'refunds', input } });
  return () =>
    page.request.post(`/api/threads/${id}/runs/wait`, {
      data: { assistant_id: 'refunds', command: { resume: { decisions: [{ type: 'approve' }] } } },
    });
}

test('keeps the longest wait first and its form open when over 20 wait, and reaches every row', async ({ page }) => {
  await request(page, 3000);
  await waiting(page).getByRole('button', { name: 'Edit' }).click();
  await page.getByLabel('euros').fill('5');
  const approvals = await Promise.all(Array.from({ length: 22 }, (_, at) => request(page, 3003 + 3 * at)));
  await expect(page.getByRole('heading', { name: 'Waiting for you 23' })).toBeVisible();
  await expect(waiting(page).first().getByLabel('euros')).toHaveValue('5');
  await expect(page.getByLabel('euros')).toBeFocused();

  await page.reload();
  await expect(waiting(page).first()).toContainText('Order 3000');
  await page.getByRole('button', { name: 'Show newer requests' }).click();
  await expect(waiting(page)).toHaveCount(23);

  await Promise.all(approvals.slice(0, 8).map((approve) => approve()));
  await expect(waiting(page)).toHaveCount(15);
  await page.getByRole('button', { name: 'Show older activity' }).click();
  await expect(activity(page)).toHaveCount(8);
});

test('says so in place when someone else decides while the user types', async ({ page }) => {
  const approve = await request(page, 3000);
  await waiting(page).getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason').fill('Half a thought');
  await approve();
  await expect(activity(page)).toHaveText([/Refunded/]);
  await expect(waiting(page).getByRole('alert')).toContainText('Someone else has already decided "Order 3000"');
  await expect(waiting(page).locator(':focus')).toContainText('Someone else');
  await expectAccessible(page, 'demo-inbox-overtaken');
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(waiting(page)).toHaveCount(0);
});

test.describe(() => {
  test.use({ expectedErrors: /Failed to load resource/ });

  test('shows an edit that failed to send, and says "sent" only once it is', async ({ page }) => {
    const announced = page.locator('app-announcer');
    await request(page, 3042);
    await waiting(page).getByRole('button', { name: 'Edit' }).click();
    await page.route('**/runs/stream', (route) => route.fulfill({ status: 400, body: 'No' }));
    await page.getByLabel('euros').fill('5');
    await page.keyboard.press('Enter');
    await expect(waiting(page)).toContainText('Not sent');
    await expect(page.getByLabel('euros')).toHaveValue('5');
    await expect(announced).toHaveText('');
    await expectAccessible(page, 'demo-inbox-unsent');
    await page.unroute('**/runs/stream');
    await page.getByRole('button', { name: 'Approve with changes' }).click();
    await expect(announced).toHaveText('Decision sent: Order 3042');
    await expect(activity(page)).toHaveText([/Refunded 5 euros/]);
  });
});
