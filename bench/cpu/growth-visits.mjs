// What can grow outside a single run: the history, the input, the queue, and the threads of a page.
import { fakeFetch, state } from './fake-fetch.mjs';
import { ASKED, note, taskId, times } from './growth-workloads.mjs';
import { API_URL, injector, openPage, render, settle } from './viewer.mjs';
import { frames, QUESTION, RUN_ID, THREAD_ID } from './workloads.mjs';

/**
 * @typedef {import('./fake-fetch.mjs').Fetch} Fetch
 * @typedef {() => Promise<number>} Visit What is timed. Resolves to the size, if all has arrived.
 */

const { threadsResource } = await import('stream-resource/threads');

/** @type {(at: number) => { type: 'human', id: string, content: string }} */
const question = (at) => ({ type: 'human', id: `question-${at}`, content: `Question ${at}?` });

/** @type {(isDone: () => boolean) => Promise<void>} */
async function until(isDone) {
  while (!isDone()) await new Promise(setImmediate);
}

/**
 * A thread at rest, whose checkpoints are numbered from the oldest.
 * @type {(checkpoints: [parent: number | null, messages: unknown[]][]) => Fetch}
 */
function storedThread(checkpoints) {
  const texts = checkpoints.map(([parent, messages], id) =>
    JSON.stringify(state(String(id), parent === null ? null : String(parent), messages)),
  );
  return async (url, init) => {
    const { pathname } = new URL(String(url));
    if (!pathname.endsWith('/history')) return new Response(pathname.endsWith('/state') ? texts.at(-1) : '[]');
    const { limit, before = texts.length } = JSON.parse(String(init?.body));
    return new Response(`[${texts.slice(Math.max(0, before - limit), Number(before)).reverse()}]`);
  };
}

/** @type {(messages: import('./workloads.mjs').Message[]) => import('./workloads.mjs').Feed} */
function storing(messages) {
  const text = frames([
    ['metadata', { run_id: RUN_ID, attempt: 1 }],
    ['values', { messages }],
    ['end', { run_id: RUN_ID, status: 'success' }],
  ]);
  return { reads: [Buffer.from(text.join(''))], before: [], after: messages, answer: '' };
}

/** @type {Record<string, (size: number) => Visit>} */
export const VISITS = {
  checkpoints(size) {
    const fetch = storedThread(times(size, (at) => (at ? [at - 1, [...ASKED, note(0)]] : [null, []])));
    return async () => {
      const { agent } = openPage({ fetch, threadId: THREAD_ID });
      await settle();
      await until(() => !agent.hasMoreHistory());
      await settle();
      return agent.history().length;
    };
  },

  branches(size) {
    const answers = times(size, (at) => /** @type {[number, unknown[]]} */ ([1, [...ASKED, note(at)]]));
    const fetch = storedThread([[null, []], [0, ASKED], ...answers]);
    return async () => {
      const { agent } = openPage({ fetch, threadId: THREAD_ID });
      await settle();
      await until(() => agent.checkpoints().length === size + 2);
      await settle();
      return Math.max(...agent.messages().map((one) => agent.versions(one).branches.length));
    };
  },

  input(size) {
    const messages = times(size, question);
    const feed = storing(messages);
    const { agent } = openPage({ fetch: fakeFetch(() => feed, render) });
    return async () => {
      await agent.submit({ messages });
      await settle();
      return agent.messages().filter(({ delivery }) => delivery === 'done').length;
    };
  },

  // The graph keeps only its latest input, or the bytes would grow with the square of the sends.
  queue(size) {
    let started = 0;
    const { agent } = openPage({ fetch: fakeFetch(() => storing([question(started++)]), render) });
    return async () => {
      const outcomes = await Promise.all(times(size, (at) => agent.submit({ messages: [question(at)] })));
      return outcomes.filter(({ status }) => status === 'success').length;
    };
  },

  answers(size) {
    const tasks = times(size, (at) => ({ id: taskId(at), name: 'ask', interrupts: [{ id: `id-${at}`, value: at }] }));
    const feeds = [{ ...storing(ASKED), tasks }, storing([...ASKED, note(0)])];
    let started = 0;
    const { agent } = openPage({ fetch: fakeFetch(() => feeds[started++] ?? storing([]), render) });
    return async () => {
      await agent.submit({ messages: [QUESTION] });
      await agent.reload();
      const answers = agent.interrupts().map(({ id }) => [id, true]);
      const { status } = await agent.resumeAll(Object.fromEntries(answers));
      return status === 'success' && started === 2 ? answers.length : 0;
    };
  },

  unsent(size) {
    const { agent } = openPage({ fetch: () => new Promise(() => undefined) });
    return async () => {
      times(size, (at) => agent.submit({ messages: [question(at)] }));
      await agent.stop();
      await settle();
      return agent.unsent().filter(({ messages }) => messages.length === 1).length;
    };
  },

  threads(size) {
    const fetch = storedThread([
      [null, []],
      [0, [...ASKED, note(0)]],
    ]);
    return async () => {
      const agents = times(size, (at) => openPage({ fetch, threadId: taskId(at) }).agent);
      await settle();
      const count = agents.filter(({ messages }) => messages().length === 2).length;
      for (const { destroy } of agents) destroy();
      return count;
    };
  },

  list(size) {
    const rows = times(size, (at) => ({
      thread_id: taskId(at),
      status: 'idle',
      updated_at: new Date(2e12 - at * 1000).toISOString(),
      metadata: { title: `Thread ${at}` },
    }));
    /** @type {Fetch} */
    const fetch = async (_, init) => {
      const { offset, limit } = JSON.parse(String(init?.body));
      return Response.json(rows.slice(offset, offset + limit));
    };
    return async () => {
      const list = threadsResource({ apiUrl: API_URL, fetch, injector });
      await until(() => list.threads().length > 0);
      while (list.hasMore()) await list.loadMore();
      return list.threads().length;
    };
  },
};
