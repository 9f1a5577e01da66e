import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { answer, say, token } from './harness';

/** The timers and the listeners on `window` and `document` that have been added since, and are still there. */
function watchPage() {
  const timers = new Set();
  const listeners = [];
  for (const [set, clear] of [
    ['setTimeout', 'clearTimeout'],
    ['setInterval', 'clearInterval'],
  ]) {
    const [start, stop] = [window[set], window[clear]];
    jest.spyOn(window, set).mockImplementation((run, ms) => {
      const id = start(() => (set === 'setTimeout' && timers.delete(id), run()), ms);
      timers.add(id);
      return id;
    });
    jest.spyOn(window, clear).mockImplementation((id) => (timers.delete(id), stop(id)));
  }
  for (const target of [window, document]) {
    const calls = ['addEventListener', 'removeEventListener'].map((name) => jest.spyOn(target, name).mock.calls);
    listeners.push(calls);
  }
  const left = ([added, removed]) => added.filter(([a, b]) => !removed.some(([c, d]) => a === c && b === d));
  return () => ({ timers: timers.size, listeners: listeners.flatMap(left).length });
}

it('leaves no timer, listener or connection after 1,000 refs, while the page stays open', async () => {
  const [proxy, running, resting] = await Promise.all([startProxy(), server.createThread(), server.seed('echo', 'hi')]);
  const runId = await server.startRun(running, 'long', {
    input: say('go'),
    config: { configurable: { words: 600, delayMs: 100 } },
  });
  const as = (role, route) => (request) =>
    request.headers['x-user'].startsWith(role) && route.test(`${request.method} ${request.path}`);
  const always = { times: Infinity };
  proxy.on(as('run', ROUTES.joinRun), { ...always, fault: 'stall', afterEvents: token('w2') });
  proxy.on(as('backoff', ROUTES.joinRun), { ...always, answer: { status: 503, headers: { 'retry-after': '200' } } });
  proxy.on(as('outage', ROUTES.joinRun), { ...always, answer: { status: 503 } });
  proxy.on(as('restore', ROUTES.any), { ...always, wait: () => new Promise(() => undefined) });
  proxy.on(as('send', ROUTES.any), { ...always, wait: () => new Promise(() => undefined) });

  // A thread stays open while it has something to send, so the refs that send are in an app that is then destroyed.
  const [own, sending] = [page(), page()];
  // An app listens for the page's end from its first ref on.
  own.leave(own.open({ apiUrl: proxy.url, assistantId: 'long' }));
  await sleep(50);
  const count = watchPage();
  const connections = () => proxy.requests().filter(({ open }) => open).length;
  // Long enough that nothing ends by itself. Refs with the same headers share a thread, five to each.
  const reconnect = { idleMs: 600_000 };
  const open = (role, length, threadId, app = own) =>
    Array.from({ length }, (_, at) => {
      const headers = { 'x-user': `${role} ${Math.floor(at / 5)}` };
      return app.open({ apiUrl: proxy.url, assistantId: 'long', threadId, headers, reconnect });
    });
  const refs = {
    run: open('run', 100, running),
    backoff: [...open('backoff', 50, running), ...open('outage', 50, running)],
    restore: open('restore', 100, resting),
    rest: open('rest', 100, resting),
    unused: open('unused', 600, null),
  };
  const senders = [...open('send', 20, null, sending), ...open('run', 20, running, sending)];
  const outcomes = senders.map((ref) => ref.submit(say('waits')));
  await eventually(() => refs.run.every((ref) => answer(ref).includes('w2')));
  await eventually(() => refs.rest.every((ref) => !ref.isLoading()));
  await eventually(() => refs.backoff.every((ref) => ref.connection() === 'reconnecting'));
  await eventually(() => connections() >= 60);
  expect(refs.restore.every((ref) => ref.isThreadLoading())).toBe(true);
  expect(Math.min(count().timers, count().listeners)).toBeGreaterThanOrEqual(40);

  const all = Object.values(refs).flat();
  expect(all).toHaveLength(1000);
  all.forEach((ref, at) => (at % 2 ? ref.destroy() : own.leave(ref)));
  sending.close();
  expect(new Set((await Promise.all(outcomes)).map(({ status }) => status))).toEqual(new Set(['stopped']));
  await eventually(() => expect([count(), connections()]).toEqual([{ timers: 0, listeners: 0 }, 0]));
  expect([proxy.requests(ROUTES.cancelRun), own.errors]).toEqual([[], []]);
  await fetch(`${agentUrl()}/threads/${running}/runs/${runId}/cancel`, { method: 'POST' });
});
