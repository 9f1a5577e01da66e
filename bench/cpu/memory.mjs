// The heap that a thread of 200 turns retains, `streamed` or `restored`, and what is left when it is closed. Prints JSON.
import { loadApplication } from './application.mjs';
import { installClock } from './clock.mjs';
import { fakeFetch } from './fake-fetch.mjs';
import { conversation, frames, RUN_ID, THREAD_ID, token } from './workloads.mjs';

const TURNS = 200;
const isRestored = process.argv[2] === 'restored';
const stored = conversation(TURNS * 4);
const { library, injector } = await loadApplication();
const advance = installClock();

/** @type {(turn: number) => import('./workloads.mjs').Feed} */
function feedOfTurn(turn) {
  const upTo = (/** @type {number} */ count) => stored.slice(0, turn * 4 + count);
  const answer = /** @type {{ id: string, content: string }} */ (stored[turn * 4 + 3]);
  const text = frames([
    ['metadata', { run_id: RUN_ID, attempt: 1 }],
    ['values', { messages: upTo(1) }],
    ['values', { messages: upTo(3) }],
    ...answer.content.split(/(?<= )/).map((content) => token({ content }, answer.id)),
    ['values', { messages: upTo(4) }],
    ['end', { run_id: RUN_ID, status: 'success' }],
  ]);
  return { reads: text.map((frame) => Buffer.from(frame)), before: [], after: [], answer: '' };
}

/**
 * The least of several readings, since one may count space that is only set aside for the next objects.
 * @type {() => Promise<number>}
 */
async function heap() {
  let least = Infinity;
  for (let pass = 0; pass < 12; pass++) {
    await new Promise(setImmediate);
    globalThis.gc?.();
    least = Math.min(least, process.memoryUsage().heapUsed);
  }
  return least;
}

/** @returns {Promise<number>} The heap while the thread is open. */
async function converse() {
  let turn = 0;
  const fetch = fakeFetch(
    () => feedOfTurn(turn),
    () => advance(10),
    stored,
  );
  const threadId = isRestored ? THREAD_ID : null;
  const agent = library.streamResource({ assistantId: 'agent', apiUrl: 'http://127.0.0.1', threadId, fetch, injector });
  while (agent.isThreadLoading()) await new Promise(setImmediate);
  for (; !isRestored && turn < TURNS; turn++) {
    await agent.submit({ messages: [/** @type {import('stream-resource').MessageInput} */ (stored[turn * 4])] });
  }
  if (agent.messages().length !== stored.length) throw new Error('The thread is not whole.');
  const open = await heap();
  agent.destroy();
  advance(1000);
  return open;
}

// The first threads pay for compiled code, which stays.
await converse();
await converse();
const empty = await heap();
const open = await converse();
const json = Buffer.byteLength(JSON.stringify({ messages: stored }));
console.log(JSON.stringify({ json, open: open - empty, closed: (await heap()) - empty }));
