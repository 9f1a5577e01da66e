import { setImmediate as drainPromises } from 'node:timers/promises';
import { ApplicationRef, signal } from '@angular/core';
import { provideStreamResource } from 'stream-resource';
import { assistantsResource } from 'stream-resource/assistants';
import { storeResource } from 'stream-resource/store';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

/** A server that gives each user one row, named after them, and can hold its answers back. */
function setUp() {
  const user = signal<string | null>('ada');
  const requests: { method: string; user: string; signal: AbortSignal }[] = [];
  const server = { held: undefined as Promise<void> | undefined };
  const fetch = async (url: string, { method, headers, signal }) => {
    const name = headers['x-user'];
    requests.push({ method, user: name, signal });
    await server.held;
    const row = { thread_id: name, assistant_id: name, namespace: ['n'], key: name, value: {} };
    return Response.json(url.includes('/store/') ? { items: [row] } : [row]);
  };
  const app = page([provideStreamResource({ userKey: user, headers: () => ({ 'x-user': user() }), fetch })]);
  const hold = () => {
    let release!: () => void;
    server.held = new Promise((resolve) => (release = resolve));
    return release;
  };
  return { app, user, requests, hold, tick: () => app.injector.get(ApplicationRef).tick() };
}

const names = (list) => list.value().map((row) => row.id ?? row.key);

describe.each([
  ['threads', (options = {}) => threadsResource(options)],
  ['assistants', (options = {}) => assistantsResource(options)],
  ['store items', (options = {}) => storeResource({ namespace: ['n'], ...options })],
])('a list of %s', (_, create) => {
  it("drops the last user's rows before any effect runs, and aborts their request", async () => {
    const { app, user, requests, hold, tick } = setUp();
    const list = app.create(create);
    await eventually(() => names(list).join() === 'ada');
    const release = hold();
    void list.reload();
    await eventually(() => requests.length === 2);
    user.set('bob');
    expect([list.value(), list.snapshot(), list.hasMore()]).toEqual([[], { status: 'loading', value: [] }, false]);
    tick();
    expect([names(list), requests[1].signal.aborted]).toEqual([[], true]);
    release();
    await eventually(() => !list.isLoading());
    expect(names(list)).toEqual(['bob']);
  });

  it('shares nothing with a list of another key, and shows nothing once destroyed and signed out', async () => {
    const { app, user } = setUp();
    const own = app.create(create);
    const other = app.create(() => create({ userKey: 'eve', headers: { 'x-user': 'eve' } }));
    await eventually(() => expect([names(own), names(other)]).toEqual([['ada'], ['eve']]));
    own.destroy();
    user.set(null);
    expect([names(own), own.status(), names(other)]).toEqual([[], 'idle', ['eve']]);
  });
});

it.each([
  ['rename', () => threadsResource(), (list) => list.rename('ada', 'Mine')],
  ['delete', () => threadsResource(), (list) => list.delete('ada')],
  ['put', () => storeResource({ namespace: ['n'] }), (list) => list.put('secret', {})],
])('sends no %s that waited as the next user, even from a list that is gone', async (_, create, edit) => {
  for (const isDestroyed of [false, true]) {
    const { app, user, requests, hold, tick } = setUp();
    const list = app.create(create);
    await eventually(() => names(list).length > 0);
    const release = hold();
    const [, waiting] = [edit(list), edit(list)];
    await eventually(() => requests.length === 2);
    if (isDestroyed) list.destroy();
    user.set('bob');
    tick();
    expect(requests[1].signal.aborted).toBe(!isDestroyed);
    release();
    expect(await waiting).toBe(false);
    await drainPromises();
    expect(requests.filter(({ method }) => method !== 'POST').map((request) => request.user)).toEqual(['ada']);
    expect([list.error(), names(list).filter((name) => name !== 'bob')]).toEqual([undefined, []]);
  }
});
