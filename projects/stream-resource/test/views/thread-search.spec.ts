import { ApplicationRef, signal } from '@angular/core';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

/** Threads `Note 0`, `Note 1`, …, of which those at `rare` are about zebras. It ignores `status`, as an older transport does. */
function setUp(count: number, rare: number[], options = {}) {
  const stored = Array.from({ length: count }, (_, at) => ({
    thread_id: `t${at}`,
    status: rare.includes(at) ? 'error' : 'idle',
    metadata: { title: `${rare.includes(at) ? 'Zebra' : 'Note'} ${at}` },
  }));
  const onRequest = jest.fn();
  const searchThreads = async ({ offset, limit }) => (onRequest(), stored.slice(offset, offset + Math.min(limit, 100)));
  const app = page();
  const search = signal('');
  const list = app.create(() =>
    threadsResource({ transport: { stream: jest.fn(), searchThreads }, search, ...options }),
  );
  const type = (text: string) => {
    search.set(text);
    app.injector.get(ApplicationRef).tick();
  };
  const loaded = () => eventually(() => list.status() === 'resolved');
  return { list, onRequest, type, loaded, ids: () => list.threads().map(({ id }) => id) };
}

it('shows matches as they come, stops at 1,000 threads, and reads on with loadMore()', async () => {
  const { list, onRequest, type, loaded, ids } = setUp(1500, [5, 450, 1200]);
  await loaded();
  const seen = new Set<string>();
  onRequest.mockClear().mockImplementation(() => seen.add(ids().join()));
  type('zebra');
  expect([ids(), list.isLoading()]).toEqual([['t5'], true]);
  await loaded();
  expect([ids(), list.hasMore(), seen.has('t5,t450')]).toEqual([['t5', 't450'], true, true]);
  expect(onRequest).toHaveBeenCalledTimes(11);
  await list.loadMore();
  expect([ids(), list.hasMore()]).toEqual([['t5', 't450', 't1200'], false]);
});

it('stops at a page of matches, narrows without reading again, and goes back to the whole list', async () => {
  const { list, onRequest, type, loaded, ids } = setUp(1500, [5, 450]);
  type('note');
  await loaded();
  expect([ids().length, list.hasMore(), onRequest.mock.calls.length]).toEqual([20, true, 1]);
  type('zebra');
  await loaded();
  onRequest.mockClear();
  type('zebra 45');
  expect(ids()).toEqual(['t450']);
  await loaded();
  expect(onRequest).toHaveBeenCalledTimes(1);
  type('');
  await loaded();
  expect(ids()).toEqual(Array.from({ length: 20 }, (_, at) => `t${at}`));
});

it('asks nothing to search a list that it holds whole', async () => {
  const { onRequest, type, loaded, ids } = setUp(10, [3]);
  await loaded();
  type('zeb');
  expect([ids(), onRequest.mock.calls.length]).toEqual([['t3'], 1]);
});

it('filters by status itself where the transport does not', async () => {
  const { list, loaded, ids } = setUp(300, [5, 30], { status: 'error' });
  await loaded();
  expect([ids(), list.hasMore()]).toEqual([['t5'], true]);
  await list.loadMore();
  expect(ids()).toEqual(['t5', 't30']);
});
