import { ApplicationRef, type Resource, signal } from '@angular/core';
import { provideStreamResource } from 'stream-resource';
import { threadsResource, type ThreadsResourceOptions, type ThreadSummary } from 'stream-resource/threads';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';

const SEARCH = /search/;

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, wait: () => opened };
}

/** Threads `t0`, `t1`, … of a user of their own, the last one on top. */
async function setUp(count: number, assistantId = 'echo') {
  const proxy = await startProxy();
  const metadata = { user: crypto.randomUUID() };
  const add = async (title: string, own = {}) => {
    // The order is by the millisecond.
    await sleep(2);
    return server.createThread({ graph_id: assistantId, title, ...metadata, ...own });
  };
  const ids: string[] = [];
  for (let n = 0; n < count; n++) ids.push(await add(`t${n}`));
  const app = page([
    provideStreamResource({ assistants: { [assistantId]: { apiUrl: proxy.url, threadMetadata: metadata } } }),
  ]);
  const open = async (options: Partial<ThreadsResourceOptions> = {}) => {
    const list = app.create(() => threadsResource({ assistantId, metadata, ...options }));
    await eventually(() => list.status() !== 'idle' && !list.isLoading());
    return { list, titles: () => list.threads().map(({ title }) => title) };
  };
  return { proxy, metadata, add, ids, app, open };
}

const elsewhere = (method: string, id: string) =>
  fetch(`${agentUrl()}/threads/${id}`, {
    method,
    headers: { 'content-type': 'application/json' },
    body: '{"metadata":{}}',
  });

it('lists the threads of one assistant and filter, a page at a time', async () => {
  const { add, open } = await setUp(2);
  await add('', { title: undefined, thread_name: 'From Aegra' });
  await add('', { title: null });
  await add('Other graph', { graph_id: 'long' });
  await add('Other user', { user: 'someone else' });
  const { list, titles } = await open({ pageSize: 2 });
  const resource: Resource<ThreadSummary[]> = list;
  expect([titles(), list.hasMore(), resource.status()]).toEqual([['', 'From Aegra'], true, 'resolved']);
  const [first] = list.threads();
  const more = Promise.all([list.loadMore(), list.loadMore()]);
  expect([list.status(), list.isLoading(), titles().length]).toEqual(['reloading', true, 2]);
  await more;
  expect([titles(), list.hasMore()]).toEqual([['', 'From Aegra', 't1', 't0'], false]);
  expect(list.threads()[0]).toBe(first);
});

it('pages with no repeat and no gap while threads come, move and go', async () => {
  const { add, ids, open } = await setUp(8);
  const { list, titles } = await open({ pageSize: 2 });
  await add('new');
  await elsewhere('PATCH', ids[0]);
  await list.loadMore();
  expect(titles()).toEqual(['t0', 'new', 't7', 't6']);
  await Promise.all([elsewhere('DELETE', ids[7]), elsewhere('DELETE', ids[6])]);
  await list.loadMore();
  expect(titles()).toEqual(['t0', 'new', 't5', 't4', 't3', 't2']);
});

it('shows a new thread and its status as its run goes, without flicker', async () => {
  const { app, open } = await setUp(1, 'long');
  const { list } = await open();
  const agent = app.open({ assistantId: 'long', config: { configurable: { words: 2000, delayMs: 50 } } });
  const loading = new Set<boolean>();
  const rows = () => (loading.add(list.isLoading()), list.threads().map(({ title, status }) => `${title} ${status}`));
  void agent.submit({ messages: [{ role: 'user', content: 'Tell me' }] });
  await eventually(() => expect(rows()).toEqual(['Tell me busy', 't0 idle']));
  await agent.stop();
  await eventually(() => list.threads()[0].status !== 'busy');
  expect([list.threads()[0].id, [...loading]]).toEqual([agent.threadId(), [false]]);
});

it('renames and deletes at once, in every list and in the open chat', async () => {
  const { app, ids, open } = await setUp(3);
  const [{ list, titles }, other] = [await open({ pageSize: 2 }), await open()];
  const agent = app.open({ assistantId: 'echo', threadId: ids[2] });
  await eventually(() => !agent.isLoading());
  const edits = [list.rename(ids[1], 'First'), list.rename(ids[1], ' <b>Second</b> '), list.delete(ids[2])];
  expect(titles()).toEqual(['<b>Second</b>', 't0']);
  expect(await Promise.all(edits)).toEqual([true, true, true]);
  await eventually(() => expect(other.titles()).toEqual(['<b>Second</b>', 't0']));
  await eventually(() => agent.isThreadMissing());
  expect([await list.delete(ids[2]), list.hasMore(), list.error()]).toEqual([true, false, undefined]);
});

it('takes back an edit that fails, keeps its rows through a failed load, and drops them when denied', async () => {
  const { proxy, ids, open } = await setUp(3);
  const { list, titles } = await open({ pageSize: 2 });
  proxy.on(/^(PATCH|DELETE)/, { answer: { status: 500 }, times: 2 });
  expect(await Promise.all([list.rename(ids[2], 'No'), list.delete(ids[1])])).toEqual([false, false]);
  expect([titles(), list.error()?.status, list.hasValue()]).toEqual([['t2', 't1'], 500, false]);
  proxy.on(SEARCH, { fault: 'reset' });
  await list.loadMore();
  expect([titles(), list.error()?.code, list.hasMore()]).toEqual([['t2', 't1'], 'network', true]);
  await list.loadMore();
  expect([titles(), list.error()]).toEqual([['t2', 't1', 't0'], undefined]);
  proxy.on(SEARCH, { answer: { status: 401 } });
  await list.reload();
  expect([titles(), list.snapshot()]).toMatchObject([[], { status: 'error', error: { code: 'auth' } }]);
});

it('lets no stale answer land, even where the abort is ignored', async () => {
  const { app, add, ids, metadata, open } = await setUp(2);
  await add('Theirs', { user: `${metadata.user}-2` });
  let held: ReturnType<typeof gate> | undefined;
  const late: (() => void)[] = [];
  const filter = signal(metadata);
  const { list, titles } = await open({
    metadata: filter,
    fetch: async (url, init) => {
      const hold = held;
      held = undefined;
      const response = await fetch(url, { ...init, signal: null });
      if (hold) await (late.push(hold.open), hold.wait());
      return response;
    },
  });
  held = gate();
  const reloaded = list.reload();
  await eventually(() => late.length === 1);
  await list.delete(ids[1]);
  late[0]();
  await reloaded;
  expect(titles()).toEqual(['t0']);

  filter.set({ ...metadata });
  app.injector.get(ApplicationRef).tick();
  expect(list.status()).toBe('resolved');
  held = gate();
  void list.reload();
  await eventually(() => late.length === 2);
  filter.set({ user: `${metadata.user}-2` });
  app.injector.get(ApplicationRef).tick();
  expect([titles(), list.status()]).toEqual([[], 'loading']);
  await eventually(() => !list.isLoading());
  late[1]();
  await sleep(30);
  expect(titles()).toEqual(['Theirs']);
});

it('names a wrong option or a missing transport member', async () => {
  const { app, open } = await setUp(0);
  expect(() => app.create(() => threadsResource({ assistantId: '' }))).toThrow('needs an assistantId');
  expect(() => app.create(() => threadsResource({ assistantId: 'a', pageSize: 0 }))).toThrow('pageSize is 0');
  expect(() => threadsResource({ assistantId: 'a' })).toThrow('injection context');
  const { list } = await open({ transport: { stream: jest.fn() } });
  expect(list.error()).toMatchObject({ code: 'usage', message: expect.stringContaining('searchThreads') });
});

it('asks nothing about an open thread that it has deleted, and a send starts it anew', async () => {
  const { proxy, ids, app, open } = await setUp(1);
  const { list } = await open();
  const agent = app.open({ assistantId: 'echo', threadId: ids[0] });
  await eventually(() => !agent.isLoading());
  const before = proxy.requests().length;
  await list.delete(ids[0]);
  expect([agent.isThreadMissing(), agent.isLoading(), agent.error()]).toEqual([true, false, undefined]);
  await list.reload();
  const about = proxy
    .requests()
    .slice(before)
    .filter(({ path }) => path.includes(ids[0]));
  expect(about.map(({ method }) => method)).toEqual(['DELETE']);

  await agent.submit({ messages: [{ role: 'user', content: 'Again' }] });
  expect((await server.texts(ids[0]))[0]).toBe('Again');
});
