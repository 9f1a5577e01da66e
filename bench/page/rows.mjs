// An app's own OnPush rows, without the kit: 1,000 messages on the page, and 100 tokens a second.
import { setTimeout as sleep } from 'node:timers/promises';
import { conversation, words } from '../cpu/workloads.mjs';
import { row } from '../table.mjs';
import { trace, withTab } from './tab.mjs';

const MESSAGES = 1000;
const TOKENS = words(500);
const LONGEST_TASK_MS = 50;

/** @type {[name: string, build: string, slowdown: number][]} */
const APPS = [
  ['Own rows, zoneless', 'zoneless', 1],
  ['Own rows, zone.js', 'zone', 1],
  ['Own rows, zoneless, CPU slowed 4 times', 'zoneless', 4],
];

/** @typedef {{ reads: number, ticks: number, streamingChecks: number, otherChecks: number, framesToFirstToken: number }} Counts */

/** @type {(tab: import('./tab.mjs').Tab, slowdown: number) => Promise<Counts & { longestMs: number }>} */
async function measure(tab, slowdown) {
  const { page, server } = tab;
  await page
    .locator('p')
    .nth(MESSAGES - 1)
    .waitFor();
  const [run] = await Promise.all([server.nextRun(), page.getByRole('button').click()]);
  await page.locator('p.done').nth(MESSAGES).scrollIntoViewIfNeeded();
  await page.evaluate('scrollTo(0, document.body.scrollHeight)');
  await sleep(500);
  await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: slowdown });
  await page.evaluate('for (const name in counts) counts[name] = 0');
  const { longestMs } = await trace(tab, () => run.send(TOKENS).then(() => sleep(500)));
  if ((await page.locator('.streaming').textContent()) !== `ai: ${TOKENS.join('')}`)
    throw new Error('The answer is not whole.');
  return { .../** @type {Counts} */ (await page.evaluate('counts')), longestMs };
}

/** @type {(browser: import('./tab.mjs').Browser, only: string) => Promise<void>} */
export async function runRows(browser, only) {
  const columns = ['Longest task', 'Frames to the first token', 'Reads', 'Change detections', 'Checks of its row'];
  row(true, 'App', ...columns, 'Checks of other rows');
  for (const [name, build, slowdown] of APPS.filter(([name]) => name.includes(only))) {
    const { longestMs, framesToFirstToken, reads, ticks, streamingChecks, otherChecks } = await withTab(
      browser,
      { name: 'rows', messages: conversation(MESSAGES), build },
      (tab) => measure(tab, slowdown),
    );
    // Each publish changes the streaming row, so a change detection that does not check it was one too many.
    const holds =
      (slowdown > 1 || longestMs <= LONGEST_TASK_MS) &&
      framesToFirstToken === 1 &&
      ticks <= streamingChecks &&
      !otherChecks;
    const counts = [framesToFirstToken, reads, ticks, streamingChecks, otherChecks];
    row(holds, name, `${longestMs.toFixed(1)} ms`, ...counts.map(String));
  }
}
