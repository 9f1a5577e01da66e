// `<sr-chat>` beside its peer and the floor, on the same bytes.
import { row } from '../table.mjs';
import { codeBlock, mixed, table, thread } from './answers.mjs';
import { answer, findsOldest, openThread, typeDuring } from './chat.mjs';
import { withTab } from './tab.mjs';

/**
 * @typedef {import('./tab.mjs').Browser} Browser
 * @typedef {import('./tab.mjs').Trace} Trace
 * @typedef {import('./tab.mjs').Tab & { opening: Trace, answer(text: string): Promise<Trace> }} Chat
 */

const LONG_THREAD = thread(2000);
const LONGEST_TASK_MS = 50;

/**
 * Opens the thread on each page in turn.
 * @template Result
 * @param {Browser} browser
 * @param {Record<string, unknown>[]} messages
 * @param {(chat: Chat) => Promise<Result>} use
 * @returns {Promise<Result[]>} Ours, the peer's and the floor's.
 */
async function race(browser, messages, use) {
  const results = [];
  for (const name of ['ours', 'peer', 'floor']) {
    const result = await withTab(browser, { name, messages }, async (tab) =>
      use({ ...tab, opening: await openThread(tab, messages), answer: (text) => answer(tab, text, name === 'floor') }),
    );
    results.push(result);
  }
  return results;
}

/** @type {(value: number) => string} */
const ms = (value) => `${Math.round(value).toLocaleString('en')} ms`;
/** @type {(value: number) => string} */
const times = (value) => value.toFixed(2);

/** @type {(name: string, figures: number[], format?: (figure: number) => string) => void} */
const show = (name, figures, format = ms) => row(true, name, ...figures.map(format), '');

/** @type {(name: string, figures: number[], most: number, format: (figure: number) => string) => void} */
function atMost(name, figures, most, format) {
  const [ours = Infinity] = figures;
  row(ours <= most, name, ...figures.map(format), `At most ${format(most)}`);
}

/** @type {(name: string, figures: number[]) => void} */
function thirdOfPeer(name, figures) {
  const [ours = Infinity, peer = 0] = figures;
  row(peer / ours >= 3, name, ...figures.map(ms), `${(peer / ours).toFixed(1)} times less than the peer (at least 3)`);
}

/** @type {(browser: Browser, name: string) => Promise<void>} */
async function mixedAnswer(browser, name) {
  const traces = await race(browser, [], (chat) => chat.answer(mixed(20_000)));
  const totals = traces.map((trace) => trace.ms());
  // A page that cannot keep up skips frames, which caps its time.
  const frames = traces.map((trace) => trace.frames);
  thirdOfPeer(name, totals);
  show('… frames that it made', frames, (count) => count.toLocaleString('en'));
}

/** @type {(browser: Browser, name: string, text: string) => Promise<void>} */
async function longBlock(browser, name, text) {
  const traces = await race(browser, [], (chat) => chat.answer(text));
  const totals = traces.map((trace) => trace.ms());
  const longest = traces.map(({ longestMs }) => longestMs);
  const growths = traces.map((trace) => trace.ms('tenth 9', 'tenth 10') / trace.ms('tenth 0', 'tenth 1'));
  show(name, totals);
  atMost('… its longest task', longest, LONGEST_TASK_MS, ms);
  atMost('… its last tenth, over its first', growths, 2, times);
}

/** @type {(browser: Browser, name: string) => Promise<void>} */
async function lateAnswer(browser, name) {
  const text = mixed(5000);
  const alone = await race(browser, [], async (chat) => (await chat.answer(text)).ms());
  const results = await race(browser, LONG_THREAD, async (chat) => ({
    total: (await chat.answer(text)).ms(),
    frames: await typeDuring(chat, mixed(2000)),
  }));
  const totals = results.map(({ total }) => total);
  const growths = totals.map((total, at) => total / (alone[at] ?? 0));
  const frames = results.map(({ frames }) => frames);
  show(name, totals);
  show('… in an empty chat', alone);
  atMost('… the one over the other', growths, 1.5, times);
  atMost('… frames until a typed key shows', frames, 2, String);
}

/** @type {(browser: Browser, name: string) => Promise<void>} */
async function opening(browser, name) {
  const results = await race(browser, LONG_THREAD, async (chat) => ({
    trace: chat.opening,
    isFound: await findsOldest(chat),
  }));
  const shown = results.map(({ trace }) => trace.ms('start', 'shown'));
  const totals = results.map(({ trace }) => trace.ms());
  const longest = results.map(({ trace }) => trace.longestMs);
  const found = results.map(({ isFound }) => (isFound ? 'Yes' : 'No'));
  thirdOfPeer(`${name}, until the latest show`, shown);
  show('… until all are in the page', totals);
  show('… its longest task', longest);
  row(!found.includes('No'), '… find-in-page reaches the oldest', ...found, 'Yes');
}

/** @type {[name: string, run: (browser: Browser, name: string) => Promise<void>][]} */
const RACES = [
  ['A 20 kB answer of mixed Markdown', mixedAnswer],
  ['A code block of 1,000 lines', (browser, name) => longBlock(browser, name, codeBlock(1000))],
  ['A table of 300 rows', (browser, name) => longBlock(browser, name, table(300))],
  ['A 5 kB answer after 2,000 messages', lateAnswer],
  ['Opening 2,000 messages', opening],
];

/** @type {(browser: Browser, only: string) => Promise<void>} */
export async function runRaces(browser, only) {
  row(true, 'Main-thread time', 'Ours', 'Peer', 'Floor', 'Target');
  for (const [name, run] of RACES.filter(([name]) => name.includes(only))) await run(browser, name);
}
