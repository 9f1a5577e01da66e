import { withInterceptors } from '@angular/common/http';
import { signal } from '@angular/core';
import { provideStreamResource, withHttpClient } from 'stream-resource';
import { assistantsResource } from 'stream-resource/assistants';
import { storeResource, type StoreResourceOptions } from 'stream-resource/store';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { startProxy } from '../support/proxy';
import { itOnJs, server } from '../support/server';
import { ask } from './support';

const SEARCH = /store\/items\/search/;

async function setUp() {
  const proxy = await startProxy();
  const sign = (request, next) => next(request.clone({ setHeaders: { 'x-signed': 'yes' } }));
  const config = { apiUrl: proxy.url, headers: { 'x-team': 'blue' } };
  const app = page([provideStreamResource({ userKey: null, ...config }, withHttpClient(withInterceptors([sign])))]);
  const namespace = [crypto.randomUUID(), 'a/b ?#%é'];
  const open = async (options: Partial<StoreResourceOptions> = {}) => {
    const store = app.create(() => storeResource({ namespace, ...options }));
    await store.reload();
    return { store, keys: () => store.items().map(({ key }) => key) };
  };
  const stored = async () =>
    (await server.request('/store/items/search', { namespace_prefix: namespace })).items.map(({ key }) => key);
  return { proxy, app, namespace, open, stored };
}

itOnJs('lists assistants by name, a page at a time, with ids that a ref can use', async () => {
  const { app, proxy } = await setUp();
  const metadata = { team: crypto.randomUUID() };
  for (const [name, graph_id] of Object.entries({ Cleo: 'echo', Abe: 'echo', Bea: 'takes' })) {
    await server.request('/assistants', { graph_id, name, metadata, description: `${name} helps` });
  }
  const graphId = signal<string | undefined>(undefined);
  const list = app.create(() => assistantsResource({ metadata, graphId, pageSize: 2 }));
  const names = () => list.assistants().map(({ name }) => name);
  await list.reload();
  expect([names(), list.hasMore()]).toEqual([['Abe', 'Bea'], true]);
  await list.loadMore();
  expect([names(), list.hasMore()]).toEqual([['Abe', 'Bea', 'Cleo'], false]);
  graphId.set('takes');
  await list.reload();
  expect(list.assistants()).toMatchObject([{ name: 'Bea', graphId: 'takes', description: 'Bea helps', metadata }]);
  expect(proxy.requests()[0].headers).toMatchObject({ 'x-team': 'blue', 'x-signed': 'yes' });
  const agent = app.open({ assistantId: list.assistants()[0].id });
  await agent.submit(ask('Hi'));
  expect(agent.messages()[1].text).toBe('Take 1: Hi');
});

it('puts, pages, filters and deletes, with any characters in namespaces and keys', async () => {
  const { proxy, namespace, open, stored } = await setUp();
  const { store, keys } = await open({ pageSize: 2 });
  const odd = '../x?y=1&z#%';
  const first = store.put(odd, { kind: 'food' });
  expect(keys()).toEqual([odd]);
  const writes = [first, store.put('b', { kind: 'pet' }), store.put('c', { kind: 'food' }, [...namespace, 'below'])];
  expect(await Promise.all(writes)).toEqual([true, true, true]);
  await store.reload();
  expect([keys(), store.hasMore()]).toEqual([[odd, 'b'], true]);
  await store.loadMore();
  expect(store.items()[2]).toMatchObject({
    namespace: [...namespace, 'below'],
    createdAt: expect.stringMatching(/^2/),
  });
  expect((await open({ filter: { kind: 'food' } })).keys()).toEqual([odd, 'c']);
  const deletes = [store.delete('c', store.items()[2].namespace), store.delete(odd)];
  expect(keys()).toEqual(['b']);
  expect([await Promise.all(deletes), await stored()]).toEqual([[true, true], ['b']]);
  for (const { headers } of proxy.requests()) expect(headers).toMatchObject({ 'x-team': 'blue', 'x-signed': 'yes' });
});

it('shows what the agent has remembered once its run ends', async () => {
  const { app, namespace, open } = await setUp();
  const { store } = await open();
  await app.open({ assistantId: 'remembers', config: { configurable: { namespace } } }).submit(ask('I like tea'));
  await eventually(() => expect(store.items()).toMatchObject([{ key: 'said', value: { text: 'I like tea' } }]));
});

it('takes back a write that fails, and names what the store would refuse', async () => {
  const { proxy, open, stored } = await setUp();
  const { store, keys } = await open();
  proxy.on(/^PUT/, { answer: { status: 500 } });
  expect([await store.put('a', {}), keys(), store.error()?.status]).toEqual([false, [], 500]);
  expect([await store.put('a', 'text' as never), store.error()?.message]).toEqual([
    false,
    expect.stringMatching(/obj/),
  ]);
  expect([await store.put('a', {}, ['a@b.c']), store.error()?.message]).toEqual([
    false,
    expect.stringMatching(/period/),
  ]);
  expect([await stored(), proxy.requests(/^PUT/).length]).toEqual([[], 1]);
});

it('waits for its namespace, skips items of the wrong shape, and ranks by a query', async () => {
  const { proxy, namespace, open } = await setUp();
  const chosen = signal<string[] | undefined>(undefined);
  const { store, keys } = await open({ namespace: chosen, query: ' tea ' });
  expect([keys(), proxy.requests()]).toEqual([[], []]);
  const good = { namespace, key: 'good', value: {}, score: 0.8 };
  const items = [null, { ...good, key: 1 }, { ...good, key: 'v', value: 'text' }, good];
  proxy.on(SEARCH, { answer: { status: 200, body: { items } }, times: Infinity });
  chosen.set(namespace);
  await store.reload();
  expect([store.items(), proxy.requests(SEARCH).at(-1).body.query]).toMatchObject([[good], 'tea']);
});

it('says so when the server has no index, no store or no assistants', async () => {
  const { app, proxy, open } = await setUp();
  await (await open()).store.put('a', { text: 'tea' });
  const unranked = await open({ query: 'coffee' });
  expect([unranked.keys(), unranked.store.error()?.message]).toEqual([
    [],
    expect.stringContaining('no search by query'),
  ]);
  proxy.on(/search/, { answer: { status: 404 }, times: Infinity });
  expect((await open()).store.error()?.message).toContain('The server has no store');
  const list = app.create(() => assistantsResource());
  await list.reload();
  expect(list.error()?.message).toContain('no search for assistants');
});

it('keeps a new item on a full page, with its latest value, until it is deleted', async () => {
  const { open, proxy } = await setUp();
  const filler = (await open()).store;
  await Promise.all(['a', 'b', 'c', 'd'].map((key) => filler.put(key, {})));
  const { store, keys } = await open({ pageSize: 2 });
  const refreshed = async (write: Promise<boolean>) => {
    await write;
    await sleep(50);
    await eventually(() => proxy.requests(SEARCH).every(({ open }) => !open));
    await sleep(50);
  };
  await refreshed(store.put('new', { take: 1 }));
  await refreshed(store.put('new', { take: 2 }));
  expect(store.items()).toMatchObject([{ key: 'new', value: { take: 2 } }, { key: 'a' }]);
  await store.loadMore();
  await store.loadMore();
  expect(keys()).toEqual(['new', 'a', 'b', 'c', 'd']);
  await refreshed(store.delete('new'));
  expect(keys()).toEqual(['a', 'b', 'c', 'd']);
});

it('reads each further page with one request, renews no TTL, and starts over if rows have moved', async () => {
  const { open, proxy } = await setUp();
  const other = (await open()).store;
  const all = Array.from({ length: 9 }, (_, at) => `key${at}`);
  await Promise.all(all.map((key) => other.put(key, {})));
  await other.reload();
  const { store, keys } = await open({ pageSize: 2 });
  const before = proxy.requests(SEARCH).length;
  await store.loadMore();
  await store.loadMore();
  expect(proxy.requests(SEARCH).slice(before)).toMatchObject([
    { body: { offset: 2, limit: 3, refresh_ttl: false } },
    { body: { offset: 4, limit: 3, refresh_ttl: false } },
  ]);
  expect(keys()).toEqual(all.slice(0, 6));
  await other.delete('key0');
  await store.loadMore();
  expect(keys()).toEqual(all.slice(1));
});

it("shows Aegra's matches, which have no score, under the namespace that was asked for", async () => {
  const { open, proxy, namespace } = await setUp();
  const items = [{ namespace: ['users', 'alice', ...namespace], key: 'drink', value: { text: 'tea' } }];
  proxy.on(SEARCH, { answer: { status: 200, body: { items } }, times: Infinity });
  expect((await open({ query: 'tea' })).store.items()).toMatchObject([{ namespace, key: 'drink' }]);
  const { store, keys } = await open();
  const stored = store.put('drink', { text: 'coffee' });
  expect(keys()).toEqual(['drink']);
  await stored;
});
