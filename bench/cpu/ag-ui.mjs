// The same race over AG-UI: what the clients are fed, and the clients.
import { createParser } from 'eventsource-parser';
import { loadApplication } from './application.mjs';
import { conversation, inBursts, QUESTION, RUN_ID, THREAD_ID, words } from './workloads.mjs';

/** @typedef {import('./clients.mjs').CreateClient} CreateClient */

const URL = 'http://127.0.0.1/runs/stream';

/** @type {(count: number) => import('@ag-ui/core').Message[]} */
const earlierMessages = (count) =>
  conversation(count).map((message) => {
    const [id, content, toolCallId] = [message['id'], message['content'], message['tool_call_id']].map(String);
    const [call] = /** @type {{ id: string, name: string, args: object }[]} */ (message['tool_calls'] ?? []);
    const fields = { id: id ?? '', content: content ?? '' };
    if (message['type'] === 'human') return { ...fields, role: 'user' };
    if (message['type'] === 'tool') return { ...fields, role: 'tool', toolCallId: toolCallId ?? '' };
    if (!call) return { ...fields, role: 'assistant' };
    const made = { name: call.name, arguments: JSON.stringify(call.args) };
    return { ...fields, role: 'assistant', toolCalls: [{ id: call.id, type: 'function', function: made }] };
  });

/** @type {(workload: import('./workloads.mjs').Workload) => import('./workloads.mjs').Feed} */
export function feedOf({ kind, size, earlier = 0, bursts }) {
  const parts = words(kind === 'tokens' ? size : 1);
  const run = { threadId: THREAD_ID, runId: RUN_ID };
  const deltas = words(kind === 'tokens' ? 0 : size).map((word, step) => [
    { op: 'replace', path: '/step', value: step + 1 },
    kind === 'appends'
      ? { op: 'add', path: '/rows/-', value: { word } }
      : { op: 'replace', path: '/rows/0/word', value: word },
  ]);
  const text = [
    { type: 'RUN_STARTED', ...run },
    { type: 'STATE_SNAPSHOT', snapshot: { step: 0, rows: [{ word: '' }] } },
    ...deltas.map((delta) => ({ type: 'STATE_DELTA', delta })),
    { type: 'TEXT_MESSAGE_START', messageId: RUN_ID, role: 'assistant' },
    ...parts.map((delta) => ({ type: 'TEXT_MESSAGE_CONTENT', messageId: RUN_ID, delta })),
    { type: 'TEXT_MESSAGE_END', messageId: RUN_ID },
    { type: 'RUN_FINISHED', ...run },
  ].map((event) => `data: ${JSON.stringify(event)}\n\n`);
  const before = conversation(earlier);
  const answer = parts.join('');
  return {
    reads: bursts ? inBursts(Buffer.from(text.join(''))) : text.map((frame) => Buffer.from(frame)),
    before,
    after: [...before, QUESTION, { content: answer }],
    answer,
  };
}

/** @type {CreateClient} */
async function ours(fetch, { earlier = 0 }) {
  const { library, injector } = await loadApplication();
  const { agUi } = await import('stream-resource/ag-ui');
  const agent = library.streamResource({ assistantId: 'agent', apiUrl: URL, protocol: agUi(), fetch, injector });
  if (earlier)
    await agent.updateState({
      messages: /** @type {{ role: string, content: string }[]} */ (earlierMessages(earlier)),
    });
  return {
    run: () => agent.submit({ messages: [QUESTION] }),
    count: () => agent.messages().length,
    step: () => /** @type {{ step?: number }} */ (agent.value()).step,
    last: () => agent.messages().at(-1),
  };
}

/** @type {CreateClient} */
async function peer(fetch, { earlier = 0 }) {
  const { HttpAgent } = await import('@ag-ui/client');
  const agent = new HttpAgent({ url: URL, fetch, initialMessages: earlierMessages(earlier) });
  return {
    run() {
      agent.addMessage({ id: QUESTION.id, role: 'user', content: QUESTION.content });
      return agent.runAgent();
    },
    count: () => agent.messages.length,
    step: () => agent.state.step,
    last: () => agent.messages.at(-1),
  };
}

/**
 * The least that any client must do: send the conversation, frame the events, parse each, and append to a string.
 * @type {CreateClient}
 */
async function floor(fetch, { earlier = 0 }) {
  const messages = [...earlierMessages(earlier), QUESTION];
  const shown = { content: '' };
  let step = 0;
  const parser = createParser({
    onEvent({ data }) {
      const { type, delta } = JSON.parse(data);
      if (type === 'TEXT_MESSAGE_CONTENT') shown.content += delta;
      else if (type === 'STATE_DELTA') step = delta[0].value;
    },
  });
  return {
    async run() {
      const reader = (await fetch(URL, { method: 'POST', body: JSON.stringify({ messages }) })).body?.getReader();
      const decoder = new TextDecoder();
      for (let bytes; (bytes = (await reader?.read())?.value);) parser.feed(decoder.decode(bytes, { stream: true }));
    },
    count: () => messages.length + 1,
    step: () => step,
    last: () => shown,
  };
}

export const CLIENTS = { ours, peer, floor };
