// Rendering in Chromium: a production build with 1,000 messages on the page and 100 tokens a second.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium } from '@playwright/test';
import { chromiumOptions } from '../tools/chromium.mjs';
import { MESSAGES, servePage } from './page/server.mjs';
import { row } from './table.mjs';

const TOKENS = 500;
const LONGEST_TASK_MS = 50;

/**
 * @typedef {{ reads: number, ticks: number, streamingChecks: number, otherChecks: number, framesToFirstToken: number }} Counts
 * @typedef {{ name: string, pid: number, tid: number, dur?: number, args?: { name?: string } }} TraceEvent
 */

/** @type {(build: string, slowdown: number) => Promise<Counts & { longestMs: number }>} */
async function measure(build, slowdown) {
  const server = await servePage(`dist/bench-page/${build}/browser`);
  const page = await browser.newPage();
  try {
    await page.goto(server.url);
    await page
      .locator('p')
      .nth(MESSAGES - 1)
      .waitFor();
    await page.getByRole('button').click();
    await page.locator('p.done').nth(MESSAGES).scrollIntoViewIfNeeded();
    await page.evaluate('scrollTo(0, document.body.scrollHeight)');
    await sleep(500);
    await (await page.context().newCDPSession(page)).send('Emulation.setCPUThrottlingRate', { rate: slowdown });
    await page.evaluate('for (const name in counts) counts[name] = 0');
    await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
    const answer = await server.sendTokens(TOKENS);
    await sleep(500);
    /** @type {TraceEvent[]} */
    const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;
    if ((await page.locator('.streaming').textContent()) !== `ai: ${answer}`)
      throw new Error('The answer is not whole.');
    const mainThreads = events
      .filter(({ args }) => args?.name === 'CrRendererMain')
      .map(({ pid, tid }) => `${pid} ${tid}`);
    const tasks = events.filter(({ name, pid, tid }) => name === 'RunTask' && mainThreads.includes(`${pid} ${tid}`));
    if (!tasks.length) throw new Error('The trace holds no tasks.');
    const longestMs = tasks.reduce((longest, { dur = 0 }) => Math.max(longest, dur), 0) / 1000;
    return { .../** @type {Counts} */ (await page.evaluate('counts')), longestMs };
  } finally {
    await page.close();
    server.close();
  }
}

for (const build of ['zoneless', 'zone']) {
  execFileSync(process.execPath, ['node_modules/@angular/cli/bin/ng.js', 'build', 'bench-page', '-c', build]);
}
const browser = await chromium.launch(chromiumOptions());
try {
  const columns = ['Longest task', 'Frames to the first token', 'Reads', 'Change detections', 'Checks of its row'];
  row(true, 'App', ...columns, 'Checks of other rows');
  for (const [name, build, slowdown] of /** @type {const} */ ([
    ['Zoneless', 'zoneless', 1],
    ['zone.js', 'zone', 1],
    ['Zoneless, CPU slowed 4 times', 'zoneless', 4],
  ])) {
    const { longestMs, framesToFirstToken, reads, ticks, streamingChecks, otherChecks } = await measure(
      build,
      slowdown,
    );
    // Each publish changes the streaming row, so a change detection that does not check it was one too many.
    const holds =
      (slowdown > 1 || longestMs <= LONGEST_TASK_MS) &&
      framesToFirstToken === 1 &&
      ticks <= streamingChecks &&
      !otherChecks;
    row(
      holds,
      name,
      `${longestMs.toFixed(1)} ms`,
      ...[framesToFirstToken, reads, ticks, streamingChecks, otherChecks].map(String),
    );
  }
} finally {
  await browser.close();
}
