// The same race over the AI SDK's UI message stream: what the clients are fed, and the clients.
import { createParser } from 'eventsource-parser';
import { loadApplication } from './application.mjs';
import { inBursts, QUESTION, RUN_ID, words } from './workloads.mjs';

/** @typedef {import('./clients.mjs').CreateClient} CreateClient */
/** @typedef {import('ai').UIMessage} UIMessage */

const URL = 'http://127.0.0.1/runs/stream';

/** @type {(count: number) => { id: string, role: 'user' | 'assistant', content: string }[]} */
const earlierMessages = (count) =>
  Array.from({ length: count }, (_, at) => ({
    id: `earlier-${at}`,
    role: at % 2 ? 'assistant' : 'user',
    content: words(at % 2 ? 60 : 10).join(''),
  }));

/** @type {(count: number) => UIMessage[]} */
const earlierUiMessages = (count) =>
  earlierMessages(count).map(({ id, role, content }) => ({ id, role, parts: [{ type: 'text', text: content }] }));

/** @type {(workload: import('./workloads.mjs').Workload) => import('./workloads.mjs').Feed} */
export function feedOf({ size, earlier = 0, bursts }) {
  const parts = words(size);
  const text = [
    { type: 'start', messageId: RUN_ID },
    { type: 'start-step' },
    { type: 'text-start', id: '0' },
    ...parts.map((delta) => ({ type: 'text-delta', id: '0', delta })),
    { type: 'text-end', id: '0' },
    { type: 'finish-step' },
    { type: 'finish' },
  ].map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`);
  text.push('data: [DONE]\n\n');
  const before = earlierMessages(earlier);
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
  const { aiSdk } = await import('stream-resource/ai-sdk');
  const agent = library.streamResource({ assistantId: 'agent', apiUrl: URL, protocol: aiSdk(), fetch, injector });
  if (earlier) await agent.updateState({ messages: earlierMessages(earlier) });
  return {
    run: () => agent.submit({ messages: [QUESTION] }),
    count: () => agent.messages().length,
    last: () => agent.messages().at(-1),
  };
}

/**
 * The class under the SDK's React, Vue and Angular clients, with a state that neither copies nor renders.
 * @type {CreateClient}
 */
async function peer(fetch, { earlier = 0 }) {
  const { AbstractChat, DefaultChatTransport } = await import('ai');
  /** @type {import('ai').ChatState<UIMessage>} */
  const state = {
    status: 'ready',
    error: undefined,
    messages: earlierUiMessages(earlier),
    pushMessage: (message) => void state.messages.push(message),
    popMessage: () => void state.messages.pop(),
    replaceMessage: (at, message) => void (state.messages[at] = message),
    snapshot: (value) => value,
  };
  /** @extends {AbstractChat<UIMessage>} */
  class Chat extends AbstractChat {}
  const chat = new Chat({ state, transport: new DefaultChatTransport({ api: URL, fetch }) });
  return {
    run: () => chat.sendMessage({ text: QUESTION.content }),
    count: () => state.messages.length,
    last() {
      const part = state.messages.at(-1)?.parts.at(-1);
      return { content: part?.type === 'text' ? part.text : '' };
    },
  };
}

/**
 * The least that any client must do: send the conversation, frame the events, parse each, and append to a string.
 * @type {CreateClient}
 */
async function floor(fetch, { earlier = 0 }) {
  const messages = [...earlierUiMessages(earlier), QUESTION];
  const shown = { content: '' };
  const parser = createParser({
    onEvent({ data }) {
      const chunk = data !== '[DONE]' && JSON.parse(data);
      if (chunk.type === 'text-delta') shown.content += chunk.delta;
    },
  });
  return {
    async run() {
      const reader = (await fetch(URL, { method: 'POST', body: JSON.stringify({ messages }) })).body?.getReader();
      const decoder = new TextDecoder();
      for (let bytes; (bytes = (await reader?.read())?.value);) parser.feed(decoder.decode(bytes, { stream: true }));
    },
    count: () => messages.length + 1,
    last: () => shown,
  };
}

export const CLIENTS = { ours, peer, floor };
