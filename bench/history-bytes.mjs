// The bytes that edit() and versions() fetch on a thread of 50 turns, from the real server. Run `npm run build` first.
import { setTimeout as sleep } from 'node:timers/promises';
import { startAgentServer } from '../tools/servers/agent-server.mjs';
import { loadApplication } from './cpu/application.mjs';
import { row } from './table.mjs';

/** @typedef {import('stream-resource').BaseMessage} Message */
/** @typedef {{ requests: number, bytes: number, open: number }} Traffic */

const TURNS = 50;
/** With its echo, this brings the state to about 70 kB. */
const PROMPT = 'x'.repeat(440);
/** The library asks for the next page as soon as it has read one. */
const QUIET_MS = 300;
const config = { configurable: { delayMs: 0 } };
const input = { messages: [{ role: 'user', content: PROMPT }] };

const server = await startAgentServer();

/** @type {(path: string, body?: object) => Promise<string>} */
async function request(path, body) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(server.url + path, body && init);
  if (!response.ok) throw new Error(`${path} answered ${response.status}.`);
  return response.text();
}

/**
 * A new page with the thread restored, and what it fetches from then on.
 * @type {(threadId: string | null) => Promise<{ agent: import('stream-resource').StreamResourceRef, traffic: Traffic }>}
 */
async function open(threadId) {
  const { library, injector } = await loadApplication();
  const traffic = { requests: 0, bytes: 0, open: 0 };
  /** @type {(url: string, init: RequestInit) => Promise<Response>} */
  async function counted(url, init) {
    traffic.requests++;
    traffic.open++;
    try {
      const response = await fetch(url, init);
      const body = await response.arrayBuffer();
      traffic.bytes += body.byteLength;
      return new Response(body, response);
    } finally {
      traffic.open--;
    }
  }
  const options = { assistantId: 'echo', apiUrl: server.url, threadId, config, fetch: counted, injector };
  const agent = library.streamResource(options);
  await agent.reload();
  return { agent, traffic: Object.assign(traffic, { requests: 0, bytes: 0 }) };
}

/** @type {() => Promise<string>} */
async function threadOfOurs() {
  const { agent } = await open(null);
  for (let turn = 0; turn < TURNS; turn++) await agent.submit(input);
  if (agent.messages().length !== 2 * TURNS) throw agent.error() ?? new Error('Some turns are missing.');
  return String(agent.threadId());
}

/** @type {() => Promise<string>} */
async function threadOfAnotherClient() {
  const threadId = JSON.parse(await request('/threads', {})).thread_id;
  for (let turn = 0; turn < TURNS; turn++) {
    await request(`/threads/${threadId}/runs/wait`, { assistant_id: 'echo', input, config });
  }
  return threadId;
}

/** @type {(bytes: number) => string} */
const kB = (bytes) => `${Math.round(bytes / 1000).toLocaleString('en')} kB`;

/** @type {(name: string, threadId: string, at: number) => Promise<void>} */
async function edit(name, threadId, at) {
  const { agent, traffic } = await open(threadId);
  const kept = agent.messages().slice(0, at).length;
  const { error } = await agent.edit(/** @type {Message} */ (agent.messages().at(at)), PROMPT);
  row(!error && agent.messages().length === kept + 2, name, String(traffic.requests), kB(traffic.bytes));
}

/**
 * Reads the versions of `messages().slice(from, to)` on a new page, and checks the most that any of them has.
 * @type {(name: string, threadId: string, range: [from?: number, to?: number], most: number) => Promise<void>}
 */
async function measure(name, threadId, range, most) {
  const { agent, traffic } = await open(threadId);
  const messages = agent.messages().slice(...range);
  /** @type {() => number} */
  const count = () => Math.max(...messages.map((message) => agent.versions(message).branches.length));
  for (let seen = -1; traffic.open || seen < traffic.requests; await sleep(QUIET_MS)) {
    seen = traffic.open ? -1 : traffic.requests;
    count();
  }
  row(count() === most && !agent.error(), name, String(traffic.requests), kB(traffic.bytes));
}

try {
  const [ours, other, theirs] = await Promise.all([threadOfOurs(), threadOfOurs(), threadOfAnotherClient()]);
  const state = await request(`/threads/${ours}/state`);
  const history = await request(`/threads/${ours}/history`, { limit: 1000 });
  console.log(`${TURNS} turns: ${kB(state.length)} of state, ${kB(history.length)} of history, uncompressed.\n`);
  row(true, 'After a refresh', 'Requests', 'Fetched');
  await measure('Never forked: the versions of all messages', ours, [], 1);
  await edit('Editing the last question', ours, -2);
  await measure('Then the versions of all messages', ours, [], 2);
  await edit('Editing the first question', other, 0);
  await measure('Then the versions of all messages', other, [], 2);
  await edit('Editing the middle question', ours, TURNS);
  await measure('Then the versions of all messages', ours, [], 2);
  await edit("Editing the first question of another client's thread", theirs, 0);
  await measure('Then the versions of all messages', theirs, [], 2);
  await (await open(ours)).agent.updateState({ messages: [] });
  await measure('After an updateState(): the versions of all messages', ours, [], 2);
} finally {
  await server.stop();
}
