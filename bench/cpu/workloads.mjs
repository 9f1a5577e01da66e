// What the clients are fed: the events of one run, shaped as the JS server sends them.

/**
 * @typedef {object} Workload
 * @property {'tokens' | 'arguments' | 'rows' | 'snapshots' | 'deltas' | 'appends'} kind `rows` are tool arguments that hold one long list. The last two are AG-UI's patches.
 * @property {'ag-ui' | 'ai-sdk'} [protocol] Whose events and peer they are, if not LangGraph's.
 * @property {number} size Tokens, bytes of arguments, or snapshots.
 * @property {number} [earlier] Messages that the thread already has.
 * @property {boolean} [bursts] Reads of 64 kB, in place of one event each.
 * @property {boolean} [messagesLast] In snapshots, another key stands before the messages.
 * @property {boolean} [intercepted] Requests pass an interceptor of `withHttpClient()`.
 * @property {boolean} [readsAll] The view also reads `toolCalls()`, `history()` and `versions()`.
 *
 * @typedef {Record<string, unknown>} Message
 * @typedef {{ reads: Uint8Array[], before: Message[], after: Message[], answer: string, tasks?: object[] | undefined }} Feed
 */

export const THREAD_ID = '0199c0de-0000-7000-8000-000000000001';
export const RUN_ID = '0199c0de-0000-7000-8000-000000000002';
export const QUESTION = { type: 'human', content: 'Go on.', id: 'question' };

const BURST_BYTES = 64 * 1024;
const PIECE_BYTES = 15;
const TASK = 'agent:0199c0de-0000-7000-8000-000000000003';
const WORDS = 'the state of a graph is merged by reducers — step after step, “as it streams” to every reader'.split(
  ' ',
);
const METADATA = {
  tags: [],
  ls_integration: 'langchain_chat_model',
  created_by: 'system',
  graph_id: 'agent',
  assistant_id: '0199c0de-0000-7000-8000-000000000004',
  run_attempt: 1,
  langgraph_version: '1.7.5',
  langgraph_plan: 'developer',
  langgraph_host: 'self-hosted',
  langgraph_api_url: 'http://127.0.0.1:2024',
  thread_id: THREAD_ID,
  run_id: RUN_ID,
  langgraph_step: 1,
  langgraph_node: 'agent',
  langgraph_triggers: ['branch:to:agent'],
  langgraph_path: ['__pregel_pull', 'agent'],
  langgraph_checkpoint_ns: TASK,
  checkpoint_ns: TASK,
  ls_model_type: 'chat',
  ls_provider: 'scripted',
  versions: { '@langchain/core': '1.5.1' },
};

/** @type {(count: number, from?: number) => string[]} */
export const words = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => `${WORDS[(from + at) % WORDS.length]} `);

/** @type {(type: string, id: string, fields: Message) => Message} */
export const message = (type, id, fields) => ({
  content: '',
  ...(type === 'ai' && { tool_calls: [], invalid_tool_calls: [] }),
  additional_kwargs: {},
  response_metadata: {},
  id,
  type,
  ...fields,
});

/** @type {(fields: Message, id?: string) => [string, unknown]} */
export const token = (fields, id = `run-${RUN_ID}`) => [
  'messages',
  [message('ai', id, { tool_call_chunks: [], ...fields }), METADATA],
];

/** @type {(events: [string, unknown][]) => string[]} */
export const frames = (events) =>
  events.map(([event, data], id) => `event: ${event}\ndata: ${JSON.stringify(data)}\nid: ${id}\n\n`);

/**
 * Turns of four messages: a question, a tool call, its result and an answer.
 * @type {(count: number) => Message[]}
 */
export const conversation = (count) =>
  Array.from({ length: count }, (_, at) => {
    const id = `0199c0de-0001-7000-8000-${String(at).padStart(12, '0')}`;
    const content = words(at % 4 === 3 ? 60 : 12, at).join('');
    if (at % 4 === 0) return message('human', id, { content });
    if (at % 4 === 2) return message('tool', id, { content, tool_call_id: `call-${at - 1}`, name: 'search' });
    if (at % 4 === 3) return message('ai', id, { content });
    return message('ai', id, { tool_calls: [{ id: `call-${at}`, name: 'search', args: { query: content } }] });
  });

/** @type {(workload: Workload) => Feed} */
export function feedOf({ kind, size, earlier = 0, bursts, messagesLast }) {
  const before = conversation(earlier);
  const asked = [...before, message('human', QUESTION.id, QUESTION)];
  const { events, stored, answer } =
    kind === 'tokens' ? tokens(size) : kind === 'snapshots' ? steps(size, asked, messagesLast) : call(kind, size);
  const after = [...asked, stored];
  const text = frames([
    ['metadata', { run_id: RUN_ID, attempt: 1 }],
    ['values', { messages: asked }],
    ...events,
    ['updates', { agent: { messages: [stored] } }],
    ['values', { messages: after }],
    ['end', { run_id: RUN_ID, status: 'success' }],
  ]);
  return {
    reads: bursts ? inBursts(Buffer.from(text.join(''))) : text.map((frame) => Buffer.from(frame)),
    before,
    after,
    answer,
  };
}

/** @typedef {{ events: [string, unknown][], stored: Message, answer: string }} Answer */

/** @type {(count: number) => Answer} */
function tokens(count) {
  const parts = words(count);
  const answer = parts.join('');
  return {
    events: parts.map((content) => token({ content })),
    stored: message('ai', `run-${RUN_ID}`, { content: answer }),
    answer,
  };
}

/** @type {(kind: Workload['kind'], bytes: number) => Answer} */
function call(kind, bytes) {
  const line = (/** @type {number} */ at) => `${words(7, at).join('')}"${at}"\n`;
  const count = Math.round(bytes / (kind === 'rows' ? 64 : 45));
  const lines = Array.from({ length: count }, (_, at) => line(at));
  const args =
    kind === 'rows' ? { rows: lines.map((text, n) => ({ n, text })) } : { path: 'notes.md', content: lines.join('') };
  const answer = JSON.stringify(args);
  const events = Array.from({ length: Math.ceil(answer.length / PIECE_BYTES) }, (_, at) => {
    const piece = answer.slice(at * PIECE_BYTES, (at + 1) * PIECE_BYTES);
    return token({
      tool_call_chunks: [{ ...(!at && { id: 'call', name: 'write' }), args: piece, index: 0, type: 'tool_call_chunk' }],
    });
  });
  return {
    events,
    stored: message('ai', `run-${RUN_ID}`, { tool_calls: [{ id: 'call', name: 'write', args }] }),
    answer,
  };
}

/** @type {(count: number, messages: Message[], messagesLast?: boolean) => Answer} */
function steps(count, messages, messagesLast) {
  /** @type {[string, unknown][]} */
  const events = Array.from({ length: count }, (_, step) => [
    'values',
    messagesLast ? { step, messages } : { messages, step },
  ]);
  const done = tokens(1);
  return { ...done, events: [...events, ...done.events] };
}

/** @type {(bytes: Uint8Array) => Uint8Array[]} */
export function inBursts(bytes) {
  return Array.from({ length: Math.ceil(bytes.length / BURST_BYTES) }, (_, at) =>
    bytes.subarray(at * BURST_BYTES, (at + 1) * BURST_BYTES),
  );
}
