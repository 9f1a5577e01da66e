// What the views add to a token, and what an idle page asks of the real server. Fails if a target is missed.
import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { startAgentServer } from '../tools/servers/agent-server.mjs';
import { loadApplication } from './cpu/application.mjs';
import { fakeFetch } from './cpu/fake-fetch.mjs';
import { conversation, frames, message, QUESTION, RUN_ID, token, words } from './cpu/workloads.mjs';
import { row } from './table.mjs';

const RUNS = 5;
const MOST_COST = 2;
/** A changed turn means a new list of turns, and copying that is linear, as it is for `messages()`. */
const MOST_COST_OF_COPY = 4;
const OPEN_THREADS = 20;
const INTERVAL_MS = 500;
const INTERVALS = 10;

// Each open thread listens to the page, which here is a Node EventTarget.
setMaxListeners(0);
const { library, injector } = await loadApplication();
const ng = await import('@angular/core');
const { threadsResource } = await import('stream-resource/threads');

/**
 * A run that streams JSON as text, in a thread with a card and a document.
 * @type {(earlier: number, tokens: number) => import('./cpu/workloads.mjs').Feed}
 */
function feedOf(earlier, tokens) {
  const before = conversation(earlier);
  const asked = [...before, message('human', QUESTION.id, QUESTION)];
  const pieces = ['{"text": "', ...words(tokens), '"}'];
  const answer = pieces.join('');
  const after = [...asked, message('ai', `run-${RUN_ID}`, { content: answer })];
  const ui = [{ type: 'ui', id: 'card', name: 'card', props: {}, metadata: { id: QUESTION.id } }];
  const text = frames([
    ['metadata', { run_id: RUN_ID, attempt: 1 }],
    ['values', { messages: asked, ui, document: 'Draft' }],
    ...pieces.map((content) => token({ content })),
    ['values', { messages: after, ui, document: 'Draft' }],
    ['end', { run_id: RUN_ID, status: 'success' }],
  ]);
  return { reads: text.map((frame) => Buffer.from(frame)), before, after, answer };
}

/**
 * The CPU times, in microseconds, of reading the views after each token. Every token is published.
 * @type {(feed: import('./cpu/workloads.mjs').Feed, withTurns: boolean) => Promise<number[]>}
 */
async function readingTimes(feed, withTurns) {
  /** @type {number[]} */
  const times = [];
  let streamed = 0;
  const fetch = fakeFetch(
    () => feed,
    () => {
      const start = process.cpuUsage();
      for (const view of views) view();
      const { user, system } = process.cpuUsage(start);
      const text = output()?.['text'];
      // The reads before this are those of a snapshot, which does depend on the thread.
      if (typeof text !== 'string' || !text || agent.messages().at(-1)?.delivery !== 'streaming') return;
      times.push(user + system);
      streamed = text.length;
    },
  );
  const agent = library.streamResource({
    assistantId: 'a',
    apiUrl: 'http://127.0.0.1',
    fetch,
    injector,
    throttle: false,
  });
  const output = library.structuredOutput(agent, ({ node }) => node === 'agent');
  const [turns, cards] = [library.conversationTurns(agent), library.uiMessages(agent)];
  const doc = library.sharedState(agent, 'document');
  const views = [output, cards, doc, doc.conflict, ...(withTurns ? [turns] : [])];
  await agent.submit({ messages: [QUESTION] });
  assert.deepEqual(output(), JSON.parse(feed.answer));
  assert.ok(streamed > 0.99 * feed.answer.length, 'Too little of the answer showed as it streamed.');
  assert.deepEqual([turns().length, cards()[0]?.messageKey], [feed.before.length / 4 + 1, turns().at(-1)?.key]);
  agent.destroy();
  return times;
}

/** @type {(times: number[]) => number} */
const mean = (times) => times.reduce((sum, time) => sum + time) / times.length;

/**
 * The middle half, since collecting the engine's own copies of a long thread falls on some of the reads.
 * @type {(times: number[]) => number}
 */
const typical = (times) => mean(times.sort((a, b) => a - b).slice(times.length / 4, (3 * times.length) / 4));

/** @type {(name: string, small: [number, number], large: [number, number], options?: { withTurns?: boolean, most?: number, average?: typeof mean }) => Promise<void>} */
async function compare(name, small, large, { withTurns = true, most = MOST_COST, average = typical } = {}) {
  const feeds = [feedOf(...small), feedOf(...large)];
  const least = [Infinity, Infinity];
  for (let run = 0; run < RUNS; run++) {
    for (const [at, feed] of feeds.entries())
      least[at] = Math.min(least[at] ?? 0, average(await readingTimes(feed, withTurns)));
  }
  const [before = 0, after = 0] = least;
  const cells = [...least.map((time) => `${time.toFixed(1)} µs`), `${(after / before).toFixed(2)} (${most})`];
  row(after / before <= most, name, ...cells);
}

/** @type {(apiUrl: string) => Promise<void>} */
async function countIdleRequests(apiUrl) {
  const traffic = { requests: 0, bytes: 0 };
  /** @type {(url: string, init: RequestInit) => Promise<Response>} */
  const counting = async (url, init) => {
    traffic.requests++;
    const response = await fetch(url, init);
    const { byteLength } = await response.clone().arrayBuffer();
    traffic.bytes += byteLength;
    return response;
  };
  const live = library.withLiveUpdates({ intervalMs: INTERVAL_MS });
  const page = ng.createEnvironmentInjector(
    [library.provideStreamResource({ apiUrl, fetch: counting }, live)],
    injector,
  );
  const seeds = Array.from({ length: OPEN_THREADS }, async () => {
    const seed = library.streamResource({ assistantId: 'echo', apiUrl, injector });
    await seed.submit({ messages: [{ role: 'user', content: 'Hi' }] });
    seed.destroy();
    return seed.threadId();
  });
  const threadIds = await Promise.all(seeds);
  // Until the page has let go of them.
  await sleep(2000);
  const agents = threadIds.map((threadId) => library.streamResource({ assistantId: 'echo', threadId, injector: page }));
  const list = threadsResource({ injector: page });
  while ([list, ...agents].some(({ isLoading }) => isLoading())) await sleep(10);
  await sleep(4 * INTERVAL_MS);

  Object.assign(traffic, { requests: 0, bytes: 0 });
  await sleep(INTERVALS * INTERVAL_MS);
  const { requests, bytes } = traffic;
  assert.ok(requests >= INTERVALS, 'The page has stopped asking.');
  assert.deepEqual([list.threads().length, agents.at(-1)?.messages().length], [OPEN_THREADS, 2]);
  const name = `${OPEN_THREADS} open threads and a list`;
  row(
    requests <= 2 * INTERVALS,
    name,
    (requests / INTERVALS).toFixed(1),
    `${(bytes / INTERVALS / 1000).toFixed(1)} kB`,
  );
  page.destroy();
}

row(true, 'Reading the views after a token', 'Before', 'After', 'Times (at most)');
await compare('Messages: 200 → 2,000', [200, 4000], [2000, 4000]);
await compare('Messages: 2,000 → 20,000, without turns', [2000, 4000], [20_000, 4000], { withTurns: false });
await compare('Messages: 2,000 → 20,000', [2000, 4000], [20_000, 4000], { most: MOST_COST_OF_COPY });
// Here the rare long reads are the cost.
await compare('Tokens of JSON: 4,000 → 40,000', [200, 4000], [200, 40_000], { average: mean });

console.log();
row(true, 'An idle page', 'Requests an interval (at most 2)', 'Bytes an interval');
const server = await startAgentServer();
try {
  await countIdleRequests(server.url);
} finally {
  await server.stop();
}
