// What a thread that the browser keeps takes in memory and in storage, beside what it holds. Prints all three in bytes.
import { loadApplication } from './application.mjs';
import { words } from './workloads.mjs';

const [how, count] = [process.argv[2], Number(process.argv[3])];
const { library, injector } = await loadApplication();
const { agUi } = await import('stream-resource/ag-ui');

/** Only the length of each record is kept, so that the storage takes none of the memory that is measured. */
const lengths = new Map();
/** @type {Map<string, string>} */
const headers = new Map();
/** @type {import('stream-resource/ag-ui').ThreadStorage} */
const storage = {
  get: async (key) => headers.get(key),
  set: async (key, value) => lengths.set(key, value.length) && key.endsWith('/thread') && headers.set(key, value),
  del: async (key) => lengths.delete(key),
  keys: async () => [...lengths.keys()],
};

/**
 * Repeats the whole conversation in every run, as Strands and the LangGraph adapter do.
 * @type {(url: string, init: RequestInit) => Promise<Response>}
 */
async function fetch(_, init) {
  const { messages, runId } = JSON.parse(String(init.body));
  const answer = { id: runId, role: 'assistant', content: words(200).join('') };
  const events = [
    { type: 'RUN_STARTED' },
    ...words(200).map((delta) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: runId, delta })),
    { type: 'MESSAGES_SNAPSHOT', messages: [...messages, answer] },
    { type: 'RUN_FINISHED' },
  ];
  return new Response(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''));
}

// Without a document to stand for the browser, the library takes the page for a server render and stores nothing.
const defaultView = Object.assign(new EventTarget(), { performance });
Object.assign(injector.get((await import('@angular/core')).DOCUMENT), { defaultView });
/** @type {import('stream-resource').StreamResourceRef<{ messages: [], document: string }>} */
const agent = library.streamResource({ assistantId: 'agent', protocol: agUi({ storage }), fetch, injector });

/** @type {(times: number) => Promise<number>} */
async function heapAfter(times) {
  for (let at = 0; at < times; at++) {
    const { document = 'x'.repeat(50_000) } = agent.value();
    if (how === 'turns') await agent.submit({ messages: [{ role: 'user', content: `Question ${at}` }] });
    else await agent.updateState({ document: `${document.slice(0, 25_000)}word ${at} ${document.slice(25_000)}` });
  }
  await new Promise((resolve) => setTimeout(resolve, 50));
  globalThis.gc?.();
  return process.memoryUsage().heapUsed;
}

// The first few compile the code.
const before = await heapAfter(5);
const held = (await heapAfter(count - 5)) - before;
const stored = [...lengths.values()].reduce((sum, length) => sum + length, 0);
const messages = agent.messages()?.map(({ id, type, content }) => ({ id, type, content }));
console.log(JSON.stringify({ json: JSON.stringify({ ...agent.value(), messages }).length, held, stored }));
process.exit();
