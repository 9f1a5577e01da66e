// One message makes the agent open a lazy page, fill its form, and ask before it saves.
import type { BrowserContext, Page } from '@playwright/test';
import { Chat } from './chat';
import { expect, test } from './test';

const PROMPT = 'new_order {}; fill_order {"customer":"Ada"}; save_order {}';

/** Records each run of a tool, with its tab. The first run of `held` never ends. */
async function watchTools(context: BrowserContext, held?: string) {
  const runs: { tool: string; page: Page }[] = [];
  await context.exposeBinding('gate', ({ page }, tool: string) => {
    const isHeld = tool === held && !runs.some((run) => run.tool === tool);
    runs.push({ tool, page });
    return isHeld ? new Promise(() => undefined) : undefined;
  });
  return { runs, names: () => runs.map(({ tool }) => tool) };
}

async function approve(chat: Chat) {
  await expect(chat.group('Approval')).toContainText('Save this order?');
  await chat.button('Approve').click();
}

const finished = (chat: Chat) => expect(chat.answers.last()).toContainText('Saved"]');

export function copilotJourneys(url: () => string) {
  test('navigates, fills the form, and saves once the user approves', async ({ chat, page, context }) => {
    const { names } = await watchTools(context);
    await page.goto(url());
    await chat.send(PROMPT);
    await expect(page.getByLabel('Customer', { exact: true })).toHaveValue('Ada');
    await expect(chat.group('Approval')).toBeVisible();
    expect(names()).toEqual(['new_order', 'fill_order']);
    await page.getByLabel('Customer', { exact: true }).fill('Grace');
    await approve(chat);
    await finished(chat);
    await expect(chat.answers.last()).toContainText('Grace');
    expect(names()).toEqual(['new_order', 'fill_order', 'save_order']);
  });

  test('runs each tool once, in its own tab, with a reload before each result is sent', async ({
    chat,
    page,
    context,
  }) => {
    const { runs, names } = await watchTools(context);
    await page.goto(url());
    await chat.send('Hello');
    await expect(chat.answers).toContainText(['results']);
    const other = new Chat(await context.newPage());
    await other.page.goto(url());
    await expect(other.questions).toHaveText(['Hello']);

    // The first request after each run of a tool carries its result, and never reaches the server.
    let lost = 0;
    await page.route(/runs\/stream$|copilot_ag_ui$/, (route) => (lost < runs.length ? void lost++ : route.continue()));
    await chat.send(PROMPT);
    for (const step of [1, 2]) {
      await expect.poll(() => lost).toBe(step);
      await page.reload();
    }
    await expect(chat.group('Approval')).toBeVisible();
    await page.reload();
    await approve(chat);
    await expect.poll(() => lost).toBe(3);
    await page.reload();

    await finished(chat);
    await finished(other);
    expect(names()).toEqual(['new_order', 'fill_order', 'save_order']);
    expect(runs.filter((run) => run.page !== page)).toEqual([]);
  });

  test('saves once when two tabs approve', async ({ chat, page, context }) => {
    const { names } = await watchTools(context);
    await page.goto(url());
    await chat.send(PROMPT);
    await expect(chat.group('Approval')).toBeVisible();
    const other = new Chat(await context.newPage());
    await other.page.goto(page.url());
    const buttons = await Promise.all([chat, other].map((tab) => tab.button('Approve').elementHandle()));
    await Promise.all(buttons.map((button) => button!.evaluate((element: HTMLElement) => element.click())));
    await finished(chat);
    await finished(other);
    expect(names().filter((name) => name === 'save_order')).toHaveLength(1);
  });

  test('asks before it runs a tool again that a reload has cut short', async ({ chat, page, context }) => {
    const { names } = await watchTools(context, 'fill_order');
    await page.goto(url());
    await chat.send(PROMPT);
    await expect.poll(names).toContain('fill_order');
    await page.reload();
    await expect(chat.button('Do it again')).toBeVisible();
    expect(names()).toEqual(['new_order', 'fill_order']);
    await chat.button('Do it again').click();
    await approve(chat);
    await finished(chat);
  });
}
