// Bytes of a 50-step run on a 1,000-message thread, with and without snapshots, through the built package on the real
// server. Fails if lean mode needs more than a tenth.
import { deepStrictEqual } from 'node:assert';
import { startAgentServer } from '../tools/servers/agent-server.mjs';
import { loadApplication } from './cpu/application.mjs';
import { row } from './table.mjs';

/** @typedef {{ messages: import('stream-resource').BaseMessage[], count: number, log: string[] }} State */
/** @typedef {{ requests: number, bytes: number }} Traffic */

const MESSAGES = 1000;
const STEPS = 50;
const MOST_SHARE = 0.1;
const SENTENCE = 'A message of ordinary length, such as a short question or the start of an answer to one.';

const { library, injector } = await loadApplication();
const { appendList, stateChannels, sumNumbers } = await import('stream-resource/channels');

/** @type {(url: string, body: object) => Promise<Record<string, string>>} */
async function post(url, body) {
  const headers = { 'content-type': 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

/** @type {(apiUrl: string) => Promise<string | undefined>} */
async function seedThread(apiUrl) {
  const { thread_id } = await post(`${apiUrl}/threads`, {});
  const messages = Array.from({ length: MESSAGES }, (_, at) => ({
    role: at % 2 ? 'assistant' : 'user',
    content: `${at}. ${SENTENCE}`,
  }));
  // One step brings the count to 0, where the graph stops.
  await post(`${apiUrl}/threads/${thread_id}/runs/wait`, { assistant_id: 'loop', input: { messages, count: -1 } });
  return thread_id;
}

/**
 * A `fetch` that adds the body of every request and response to `traffic`.
 * @type {(traffic: Traffic) => typeof fetch}
 */
const counting = (traffic) => async (url, init) => {
  traffic.requests++;
  traffic.bytes += Buffer.byteLength(String(init?.body ?? ''));
  const response = await fetch(url, init);
  const counter = new TransformStream({
    transform(chunk, controller) {
      traffic.bytes += chunk.byteLength;
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body?.pipeThrough(counter), response);
};

/**
 * Opens the thread and runs it. All of that counts, from the restore to the final check.
 * @type {(apiUrl: string, streamMode?: 'updates') => Promise<Traffic>}
 */
async function measure(apiUrl, streamMode) {
  const traffic = { requests: 0, bytes: 0 };
  /** @type {import('stream-resource').StreamResourceRef<State>} */
  const agent = library.streamResource({
    apiUrl,
    assistantId: 'loop',
    threadId: await seedThread(apiUrl),
    config: { configurable: { steps: STEPS } },
    channels: stateChannels({ count: sumNumbers, log: appendList }),
    streamMode,
    fetch: counting(traffic),
    injector,
  });
  const { status, error } = await agent.submit({ messages: [{ role: 'user', content: 'Go' }] });
  const { messages, count } = agent.value();
  deepStrictEqual(
    [status, error ?? agent.error(), messages.length, count],
    ['success', undefined, MESSAGES + 1, STEPS],
  );
  agent.destroy();
  return traffic;
}

const server = await startAgentServer();
try {
  const usual = await measure(server.url);
  const lean = await measure(server.url, 'updates');
  /** @type {(traffic: Traffic) => string[]} */
  const cells = ({ requests, bytes }) => [
    String(requests),
    bytes.toLocaleString('en-US'),
    `${((100 * bytes) / usual.bytes).toFixed(1)}%`,
  ];
  row(
    true,
    `Opening ${MESSAGES.toLocaleString('en-US')} messages and running ${STEPS} steps`,
    'Requests',
    'Bytes',
    'Share',
  );
  row(true, '---', '---', '---', '---');
  row(true, 'Default', ...cells(usual));
  row(lean.bytes <= MOST_SHARE * usual.bytes, 'Lean mode', ...cells(lean));
} finally {
  await server.stop();
}
