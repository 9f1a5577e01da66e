// A built page in a fresh tab, and the tasks of its main thread.
import { execFileSync } from 'node:child_process';
import { servePage } from './server.mjs';

/**
 * @typedef {import('@playwright/test').Browser} Browser
 * @typedef {{ page: import('@playwright/test').Page, server: import('./server.mjs').PageServer }} Tab
 * @typedef {{ name: string, pid: number, tid: number, ts: number, tdur?: number, args?: { src_func?: string } }} TraceEvent
 *
 * @typedef {object} Trace Times are the thread's own, so they leave out what it waits for a core.
 * @property {(from?: string, to?: string) => number} ms Of the tasks that start between two marks, or of all.
 * @property {number} longestMs
 * @property {number} frames
 */

const TASK = 'ThreadControllerImpl::RunTask';
const FRAME = 'ScheduledActionSendBeginMainFrame';
const built = new Set();

/** @type {(build: string) => string} */
function folderOf(build) {
  if (!built.has(build) && !process.env['BENCH_SKIP_BUILD'])
    execFileSync(process.execPath, ['node_modules/@angular/cli/bin/ng.js', 'build', 'bench-page', '-c', build]);
  built.add(build);
  return `dist/bench-page/${build}/browser`;
}

/**
 * @template Result
 * @param {Browser} browser
 * @param {{ name: string, messages: unknown[], build?: string }} what
 * @param {(tab: Tab) => Promise<Result>} use
 * @returns {Promise<Result>}
 */
export async function withTab(browser, { name, messages, build = 'zoneless' }, use) {
  const server = await servePage(folderOf(build), messages);
  const page = await browser.newPage();
  try {
    page.setDefaultTimeout(120_000);
    await page.goto(`${server.url}/?${name}`);
    const result = await use({ page, server });
    const [error] = await page.pageErrors();
    if (error) throw error;
    return result;
  } finally {
    await page.close();
    server.close();
  }
}

/** @type {(tab: Tab, work: () => Promise<unknown>) => Promise<Trace>} */
export async function trace({ page }, work) {
  const browser = /** @type {Browser} */ (page.context().browser());
  // Not the categories of DevTools, which have Chromium count the page's elements in each frame.
  await browser.startTracing(page, { categories: ['toplevel', 'blink.user_timing'] });
  await page.evaluate(() => void performance.mark('start'));
  await work();
  await page.evaluate(() => void performance.mark('end'));
  /** @type {TraceEvent[]} */
  const events = JSON.parse((await browser.stopTracing()).toString()).traceEvents;

  /** @type {(mark: string) => TraceEvent} */
  function eventOf(mark) {
    const event = events.find(({ name }) => name === mark);
    if (!event) throw new Error(`The trace lacks the mark "${mark}".`);
    return event;
  }

  const main = eventOf('start');
  const tasks = events.filter(({ name, pid, tid }) => name === TASK && pid === main.pid && tid === main.tid);
  if (!tasks.some(({ tdur }) => tdur)) throw new Error('The trace holds no tasks with a thread time.');
  return {
    longestMs: tasks.reduce((longest, { tdur = 0 }) => Math.max(longest, tdur), 0) / 1000,
    frames: tasks.filter(({ args }) => args?.src_func === FRAME).length,
    ms(from = 'start', to = 'end') {
      const [start, end] = [eventOf(from).ts, eventOf(to).ts];
      return tasks.reduce((sum, { ts, tdur = 0 }) => sum + (ts >= start && ts < end ? tdur : 0), 0) / 1000;
    },
  };
}
