import fc from 'fast-check';
import type { SearchRequest, ThreadInfo } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { page } from '../support/page';

type Move = { kind: 'add' | 'touch' | 'remove'; at: number };

/** Threads on a server that caps `limit` as Aegra does. `between` runs before each of its answers. */
function setUp(count: number, pageSize: number) {
  let clock = 0;
  const stamp = (id = `t${clock}`): ThreadInfo => ({ thread_id: id, status: 'idle', updated_at: String(clock++) });
  const stored = Array.from({ length: count }, () => stamp()).reverse();
  const move = ({ kind, at }: Move) => {
    const [taken] = kind === 'add' ? [] : stored.splice(at % stored.length, 1);
    if (kind !== 'remove') stored.unshift(stamp(taken?.thread_id));
  };
  const between = jest.fn();
  const transport = {
    stream: jest.fn(),
    searchThreads: async ({ offset, limit }: SearchRequest) => {
      between();
      return stored.slice(offset, offset + Math.min(limit, 100));
    },
  };
  const app = page();
  const list = app.create(() => threadsResource({ assistantId: 'chat', transport, pageSize }));
  const ids = () => list.threads().map(({ id }) => id);
  return { app, list, ids, move, between, top: (size: number) => stored.slice(0, size).map((row) => row.thread_id) };
}

const anyMove = (...kinds: Move['kind'][]) => fc.record({ kind: fc.constantFrom(...kinds), at: fc.nat(500) });

it('is the top of the list after each page, whatever has come or moved before it', async () => {
  const pages = fc.array(fc.array(anyMove('add', 'touch'), { maxLength: 5 }), { minLength: 1, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 1, max: 130 }), pages, async (pageSize, rounds) => {
      const { app, list, ids, move, top } = setUp(1000, pageSize);
      await list.reload();
      for (const [round, moves] of rounds.entries()) {
        moves.forEach(move);
        await list.loadMore();
        expect(ids()).toEqual(top((round + 2) * pageSize));
      }
      app.close();
    }),
    { seed: 7, numRuns: 60 },
  );
});

it('starts over when the list moves between two requests of one load', async () => {
  await fc.assert(
    fc.asyncProperty(anyMove('add', 'touch', 'remove'), fc.integer({ min: 1, max: 2 }), async (change, after) => {
      const { app, list, ids, move, between, top } = setUp(600, 250);
      await list.reload();
      const before = top(250);
      between.mockClear().mockImplementation(() => between.mock.calls.length === after + 1 && move(change));
      await list.reload();
      expect([before, top(250)]).toContainEqual(ids());
      app.close();
    }),
    { seed: 7, numRuns: 60 },
  );
});

it('takes two requests for a page deep in the list, and misses no thread after a delete above it', async () => {
  const { list, ids, move, between, top } = setUp(1000, 50);
  await list.reload();
  while (ids().length < 600) await list.loadMore();
  between.mockClear();
  await list.loadMore();
  expect(between).toHaveBeenCalledTimes(2);
  move({ kind: 'remove', at: 300 });
  await list.loadMore();
  expect(ids()).toEqual(top(700));
});

it('ends a load without repeats on a list that never holds still', async () => {
  const { list, ids, move, between } = setUp(600, 250);
  between.mockImplementation(() => move({ kind: 'add', at: 0 }));
  await list.reload();
  expect([new Set(ids()).size, list.hasMore()]).toEqual([250, true]);
  expect(ids()).toHaveLength(250);
});
