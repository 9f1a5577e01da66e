// The three clients, behind one interface.
import { createParser } from 'eventsource-parser';
import { loadApplication } from './application.mjs';
import { QUESTION } from './workloads.mjs';

/**
 * @typedef {{ content?: unknown, delivery?: string, tool_calls?: { args: unknown }[] }} Shown
 * @typedef {{ run(): Promise<unknown>, last(): Shown | undefined, count(): number, step?(): unknown }} Client
 * @typedef {(fetch: import('./fake-fetch.mjs').Fetch, workload: import('./workloads.mjs').Workload) => Promise<Client>} CreateClient
 */

const API_URL = 'http://127.0.0.1';

/** @type {CreateClient} */
async function ours(fetch, { readsAll, intercepted }) {
  let interceptions = 0;
  const { library, injector } = await loadApplication(
    intercepted ? (request, next) => (interceptions++, next(request)) : undefined,
  );
  const agent = library.streamResource({ assistantId: 'agent', apiUrl: API_URL, fetch, injector });
  return {
    async run() {
      await agent.submit({ messages: [QUESTION] });
      if (intercepted && !interceptions) throw new Error('No request passed the interceptor.');
    },
    count: () => agent.messages().length,
    step: () => /** @type {{ step?: number }} */ (agent.value()).step,
    last() {
      const last = agent.messages().at(-1);
      if (readsAll && last) void [agent.toolCalls(), agent.history(), agent.versions(last)];
      return last;
    },
  };
}

/** @type {CreateClient} */
async function peer(fetch) {
  const { Client } = await import('@langchain/langgraph-sdk');
  const { StreamOrchestrator } = await import('@langchain/langgraph-sdk/ui');
  const client = new Client({ apiUrl: API_URL, apiKey: null, callerOptions: { fetch } });
  const orchestrator = new StreamOrchestrator(
    { assistantId: 'agent' },
    { getClient: () => client, getAssistantId: () => 'agent', getMessagesKey: () => 'messages' },
  );
  orchestrator.trackStreamMode('messages-tuple');
  return {
    run: () => orchestrator.submit({ messages: [QUESTION] }),
    count: () => orchestrator.messages.length,
    last: () => orchestrator.messages.at(-1),
  };
}

/**
 * The least that any client must do: frame the events, parse each, and append to a string.
 * @type {CreateClient}
 */
async function floor(fetch) {
  const shown = { content: '' };
  let count = 0;
  const parser = createParser({
    onEvent({ event, data }) {
      const parsed = JSON.parse(data);
      if (event === 'messages') shown.content += parsed[0].content || parsed[0].tool_call_chunks[0].args;
      else if (event === 'values') count = parsed.messages.length;
    },
  });
  return {
    async run() {
      const reader = (await fetch(`${API_URL}/runs/stream`)).body?.getReader();
      const decoder = new TextDecoder();
      for (let bytes; (bytes = (await reader?.read())?.value);) parser.feed(decoder.decode(bytes, { stream: true }));
    },
    count: () => count,
    last: () => shown,
  };
}

export const CLIENTS = { ours, peer, floor };
