import type { Page } from '@playwright/test';
import { expectAccessible } from './support/accessible';
import { startLink } from './support/link';
import { expect, test } from './support/test';

// They share one inbox.
test.describe.configure({ mode: 'default' });

const waiting = (page: Page) => page.getByRole('region', { name: 'Waiting for you' }).getByRole('article');
const activity = (page: Page) => page.getByRole('region', { name: 'Activity' }).getByRole('article');

test.beforeEach(async ({ page }) => {
  const found = await page.request.post('/api/threads/search', { data: { metadata: { graph_id: 'refunds' } } });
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

test('a decision that comes too late is not applied, and the page says so after its row has left', async ({
  context,
  page,
}) => {
  const other = await context.newPage();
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
      await expect(page.getByRole('alert').first()).toHaveText(/may be out of date.*Check your connection\.$/);
      link.up();
      await expect(page.getByRole('alert')).toHaveCount(0);
      await expect(waiting(page)).toHaveCount(3);
    } finally {
      link.close();
    }
  });
});
