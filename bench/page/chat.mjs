// What a user does in a chat, on any of the three pages. Each step checks what the page shows.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { marked } from 'marked';
import { THREAD_ID } from '../cpu/workloads.mjs';
import { LATEST, OLDEST } from './answers.mjs';
import { trace } from './tab.mjs';

/** @typedef {import('./tab.mjs').Tab} Tab */

/** Twice a model's usual token, which halves the benchmark's time. A page has as many frames a second to make. */
export const TOKEN_LENGTH = Number(process.env['BENCH_TOKEN_LENGTH'] ?? 8);
const FRAME_MS = 1000 / 60;
/** For what a page does after its last change, such as reading the thread again. */
const SETTLE_MS = 500;
const TYPED = 'and what about this';

/** The page's own helpers. They are installed before the trace starts. */
function installProbe() {
  const TAGS = ['h2', 'li', 'blockquote', 'pre', 'table', 'tr', 'td', 'strong', 'em', 'code', 'a'];
  const answers = () => document.querySelectorAll('sr-markdown, .answer');
  const probe = {
    count: () => answers().length,
    latest: () => [...answers()].at(-1),
    /** Whether the end of the latest answer is on screen. */
    isInView() {
      const latest = probe.latest();
      if (!latest?.checkVisibility({ contentVisibilityAuto: true })) return false;
      const { bottom } = latest.getBoundingClientRect();
      return bottom > 0 && bottom <= innerHeight;
    },
    /** @type {(root: Element) => string} */
    shapeOf(root) {
      const copy = /** @type {Element} */ (root.cloneNode(true));
      for (const bar of copy.querySelectorAll('.sr-code-bar')) bar.remove();
      return `${TAGS.map((tag) => copy.querySelectorAll(tag).length)} ${copy.textContent.replace(/\s/g, '')}`;
    },
    /** @type {(inFrame?: () => unknown) => Promise<unknown>} Gives the result once that frame is painted. */
    nextPaint: (inFrame) =>
      new Promise((resolve) =>
        requestAnimationFrame(() => {
          const result = inFrame?.();
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = () => resolve(result);
          port2.postMessage(null);
        }),
      ),
  };
  Object.assign(window, { probe });
}

/**
 * The mark `shown` is set once the latest answer is painted. The trace goes on until the whole thread is there.
 * @type {(tab: Tab, messages: Record<string, unknown>[]) => Promise<import('./tab.mjs').Trace>}
 */
export async function openThread(tab, messages) {
  const { page } = tab;
  await page.locator('textarea').waitFor();
  await page.evaluate(installProbe);
  await sleep(SETTLE_MS);
  const answers = messages.filter(({ type, content }) => type === 'ai' && content).length;
  return trace(tab, async () => {
    await page.evaluate(`void openThread('${THREAD_ID}')`);
    if (answers) {
      await page.evaluate(`(async () => {
        const isThere = () => probe.latest()?.textContent.includes('${LATEST}');
        while (!((await probe.nextPaint(isThere)) && probe.isInView()));
        performance.mark('shown');
      })()`);
    }
    await page.waitForFunction(`probe.count() >= ${answers}`, null, { polling: 250 });
    await sleep(SETTLE_MS);
  });
}

/** @type {(tab: Tab) => Promise<boolean>} */
export const findsOldest = ({ page }) => page.evaluate(`find('${OLDEST}', false, false, true)`);

/** @type {(text: string) => string[]} */
const tokensOf = (text) => text.match(new RegExp(`[^]{1,${TOKEN_LENGTH}}`, 'g')) ?? [];

/** @type {(tab: Tab) => Promise<import('./server.mjs').Run>} */
async function ask({ page, server }) {
  const [run] = await Promise.all([server.nextRun(), page.keyboard.press('Enter')]);
  return run;
}

/**
 * Traces from Enter until the answer is stored. The marks `tenth 0` to `tenth 10` divide its tokens.
 * @type {(tab: Tab, text: string, isPlain: boolean) => Promise<import('./tab.mjs').Trace>}
 */
export async function answer(tab, text, isPlain) {
  const { page } = tab;
  const tokens = tokensOf(text);
  const tenths = Array.from({ length: 10 }, (_, at) => Math.floor((tokens.length * at) / 10));
  /** @type {Promise<number>[]} */
  const lengths = [];
  const mark = () =>
    lengths.push(page.evaluate(`performance.mark('tenth ${lengths.length}'), probe.latest()?.textContent.length`));
  await page.locator('textarea').fill('Go on.');
  const traced = await trace(tab, async () => {
    const run = await ask(tab);
    await run.send(tokens, (at) => tenths.includes(at) && mark());
    mark();
    await Promise.all(lengths);
    run.finish();
    await sleep(SETTLE_MS);
    await page.evaluate('probe.nextPaint()');
  });

  const [, , early = 0, , , middle = 0, , , late = 0] = await Promise.all(lengths);
  assert(early < middle && middle < late, `${page.url()} did not show the answer as it came.`);
  const html = JSON.stringify(marked.parse(text));
  const [shown, expected] = isPlain
    ? ['probe.latest().textContent', JSON.stringify(text)]
    : ['probe.shapeOf(probe.latest())', `probe.shapeOf(new DOMParser().parseFromString(${html}, 'text/html').body)`];
  await page.waitForFunction(`${shown} === ${expected} && probe.isInView()`, null, { timeout: 10_000 }).catch(() => {
    throw new Error(`${page.url()} does not show the whole answer, with its end in view.`);
  });
  return traced;
}

/**
 * Types while an answer streams.
 * @type {(tab: Tab, text: string) => Promise<number>} The most frames from a key's press to the end of its paint.
 */
export async function typeDuring(tab, text) {
  const { page } = tab;
  await page.locator('textarea').fill('Go on.');
  const run = await ask(tab);
  await page.evaluate(`{
    window.delays = [];
    let pressed;
    addEventListener('keydown', ({ timeStamp }) => (pressed = timeStamp));
    addEventListener('input', async () => {
      const since = pressed;
      await probe.nextPaint();
      delays.push(performance.now() - since);
    });
  }`);
  await Promise.all([run.send(tokensOf(text)), sleep(SETTLE_MS).then(() => page.keyboard.type(TYPED, { delay: 90 }))]);
  run.finish();
  await page.waitForFunction(`delays.length === ${TYPED.length}`);
  assert.equal(await page.locator('textarea').inputValue(), TYPED);
  return Math.ceil(Math.max(.../** @type {number[]} */ (await page.evaluate('delays'))) / FRAME_MS);
}
