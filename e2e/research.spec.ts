import { expect, test } from './support/test';

test('fills each panel as the graph runs, and measures what lean mode saves', async ({ chat, page }) => {
  const items = (name: string) => page.getByRole('region', { name, exact: true }).getByRole('listitem');
  const traffic = chat.group('Bytes downloaded');
  const modes: string[][] = [];
  page.on(
    'request',
    (request) => request.url().endsWith('/runs/stream') && modes.push(request.postDataJSON().stream_mode),
  );
  async function expectResults() {
    await expect(page.getByRole('region', { name: 'Report' })).toContainText('Trees against city heat');
    await expect(page.getByRole('progressbar')).toHaveJSProperty('value', 100);
    for (const name of ['Plan', 'Sources', 'Findings']) await expect(items(name)).toHaveCount(3);
    for (const name of ['planner', 'web', 'papers', 'news', 'writer'])
      await expect(chat.group(name)).toContainText('Done');
  }

  await page.goto('/research');
  await Promise.all([
    page.waitForFunction(
      () => document.querySelectorAll('.node.running').length === 3 && document.querySelector('progress')?.value === 10,
    ),
    page.getByRole('button', { name: 'Trees against city heat' }).click(),
  ]);
  await expectResults();

  await chat.button('Compare with lean mode').click();
  await expect(page.getByRole('switch', { name: 'Lean mode' })).toBeChecked();
  await expect(traffic).toContainText(/Lean mode saved [1-9][\d,]* bytes/);
  await expectResults();
  expect(modes.map((list) => list.includes('values'))).toEqual([true, false]);

  await page.reload();
  await expectResults();
});
