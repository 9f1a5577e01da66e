import { PLATFORM_ID } from '@angular/core';
import { provideStreamResource, StreamResourceError, withLiveUpdates } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { TestServer } from '../../testing/src/test-server';
import { page } from '../support/page';
import { ask, scripted } from './support';

afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
});

/** Three open threads and a list, on a clock that the test moves. */
async function setUp(providers = [], features = [withLiveUpdates({ intervalMs: 1000 })]) {
  jest.useFakeTimers({ doNotFake: ['queueMicrotask'] });
  const server = new TestServer('messages', () => {});
  const [searches, states] = [jest.spyOn(server, 'searchThreads'), jest.spyOn(server, 'getState')];
  const app = page([provideStreamResource({ transport: server }, ...features), ...providers]);
  const agents = ['a', 'b', 'c'].map((threadId) => {
    server.addThread(threadId, {}).seed(ask('Hi'));
    return app.open({ assistantId: 'chat', threadId });
  });
  const list = app.create(() => threadsResource());
  const requestsIn = async (ms: number) => {
    searches.mockClear();
    await jest.advanceTimersByTimeAsync(ms);
    return searches.mock.calls.length;
  };
  await requestsIn(0);
  return { server, app, agents, list, searches, states, requestsIn };
}

function setVisibility(state: DocumentVisibilityState) {
  jest.spyOn(document, 'visibilityState', 'get').mockReturnValue(state);
  document.dispatchEvent(new Event('visibilitychange'));
}

it('makes two requests an interval, none in a hidden tab, and none once the page has gone', async () => {
  const { app, states, requestsIn } = await setUp();
  // Each state is fetched when it opens, and again once its version is known.
  expect([await requestsIn(10_000), states.mock.calls.length]).toEqual([20, 6]);
  setVisibility('hidden');
  expect(await requestsIn(60_000)).toBe(0);
  setVisibility('visible');
  expect(await requestsIn(0)).toBe(2);
  app.close();
  expect(await requestsIn(60_000)).toBe(0);
});

it('makes none for the threads that open in a hidden tab', async () => {
  setVisibility('hidden');
  const { searches } = await setUp();
  expect(searches.mock.calls.flatMap(([{ ids }]) => ids ?? [])).toEqual([]);
});

it('makes one for all threads, though their headers differ with each request', async () => {
  jest.useFakeTimers({ doNotFake: ['queueMicrotask', 'nextTick'] });
  const asked = [];
  const fetch = async (url, { body }) => {
    if (url.endsWith('/search')) asked.push(JSON.parse(body).ids);
    return Response.json(url.includes('/state') ? { values: {}, next: [], tasks: [] } : []);
  };
  const headers = () => ({ 'x-request-id': crypto.randomUUID() });
  const app = page([provideStreamResource({ fetch, headers, userKey: null }, withLiveUpdates({ intervalMs: 1000 }))]);
  for (const threadId of ['a', 'b', 'c']) app.open({ assistantId: 'chat', threadId });
  await jest.advanceTimersByTimeAsync(1500);
  expect(asked.at(-1)).toEqual(['a', 'b', 'c']);
});

it('asks about a thread only as its own user', async () => {
  jest.useFakeTimers({ doNotFake: ['queueMicrotask', 'nextTick'] });
  const asked = new Set();
  const fetch = async (url, { body, headers }) => {
    if (url.endsWith('/search')) asked.add(`${headers['x-user']}: ${JSON.parse(body).ids}`);
    return Response.json(url.includes('/state') ? { values: {}, next: [], tasks: [] } : []);
  };
  const app = page([provideStreamResource({ fetch }, withLiveUpdates({ intervalMs: 1000 }))]);
  for (const user of ['ann', 'bob']) {
    app.open({ assistantId: 'chat', threadId: `of-${user}`, userKey: user, headers: () => ({ 'x-user': user }) });
  }
  await jest.advanceTimersByTimeAsync(500);
  expect([...asked].filter((line) => line.includes(','))).toEqual([]);
  await jest.advanceTimersByTimeAsync(1000);
  expect([...asked].sort()).toEqual(['ann: of-ann', 'bob: of-bob']);
});

it('makes none in a server render', async () => {
  const { requestsIn } = await setUp([{ provide: PLATFORM_ID, useValue: 'server' }]);
  expect(await requestsIn(10_000)).toBe(0);
});

it('backs off through an outage, which only the list shows, and then catches up', async () => {
  const { server, agents, list, searches, requestsIn } = await setUp();
  searches.mockRejectedValue(new StreamResourceError('network', 'Offline'));
  await requestsIn(1000);
  expect([list.error()?.code, list.threads().length]).toEqual(['network', 3]);
  expect(await requestsIn(59_000)).toBeLessThan(15);
  expect([agents[0].error(), list.error()?.code]).toEqual([undefined, 'network']);
  server.startElsewhere('a', ask('Again')).end('success');
  searches.mockImplementation(TestServer.prototype.searchThreads.bind(server));
  await requestsIn(10_000);
  expect(list.error()).toBeUndefined();
  expect([agents[0].messages().length, list.threads()[0].id, await requestsIn(2000)]).toEqual([2, 'a', 4]);
});

it('shows no error for one lost request, and waits as long as the server asks', async () => {
  const { agents, list, searches, requestsIn } = await setUp();
  for (const agent of agents) agent.destroy();
  searches.mockRejectedValueOnce(new StreamResourceError('network', 'Offline'));
  expect([await requestsIn(1000), list.error()]).toEqual([2, undefined]);
  searches.mockRejectedValueOnce(new StreamResourceError('http', 'Later', { retryable: true, retryAfterMs: 30_000 }));
  expect([await requestsIn(30_000), list.error()]).toEqual([1, undefined]);
});

it('follows a server that ignores `ids`, and takes no unlisted thread for deleted', async () => {
  const { server, agents, searches, states, requestsIn } = await setUp();
  searches.mockImplementation(({ ids, ...request }) => TestServer.prototype.searchThreads.call(server, request));
  for (let other = 0; other < 30; other++) server.addThread(`other${other}`, {});
  server.startElsewhere('b', ask('Again')).end('success');
  await requestsIn(3000);
  expect([agents.map((agent) => agent.messages().length), states.mock.calls.length]).toEqual([[1, 2, 1], 4]);
});

it('leaves a run alone after disconnect(), until it has ended', async () => {
  const { server, agents, requestsIn } = await setUp();
  const run = server.startElsewhere('a', ask('Again'));
  await requestsIn(1000);
  expect(agents[0].isRunning()).toBe(true);
  agents[0].disconnect();
  await requestsIn(3000);
  expect(agents[0].isRunning()).toBe(false);
  run.step({ messages: [{ role: 'assistant', content: 'Done' }] });
  run.end('success');
  await requestsIn(1000);
  expect(agents[0].messages().at(-1).text).toBe('Done');
});

it('asks only while a row is busy, without the feature', async () => {
  const { server, list, requestsIn } = await setUp([], []);
  expect(await requestsIn(60_000)).toBe(0);
  const run = server.startElsewhere('a', ask('Again'));
  await list.reload();
  expect(await requestsIn(60_000)).toBeLessThan(12);
  run.end('success');
  await requestsIn(10_000);
  expect([list.threads()[0].status, await requestsIn(60_000)]).toEqual(['idle', 0]);
  expect(() => withLiveUpdates({ intervalMs: 0 })).toThrow('intervalMs is 0');
});

it('can be scripted', async () => {
  const { server, create, open } = scripted(provideStreamResource({}, withLiveUpdates()));
  const threadId = server.seedThread({ assistantId: 'chat' });
  const [agent, list] = [open({ threadId }), create(() => threadsResource())];
  await server.settle();
  const run = server.startRun(threadId, ask('From cron'));
  await server.poll();
  await run.sendTokens('Hel', 'lo');
  expect([agent.messages().map(({ text }) => text), list.threads()[0].status]).toEqual([
    ['From cron', 'Hello'],
    'busy',
  ]);
  await run.finish();
  expect(agent.isLoading()).toBe(false);
  server.verify();
});

it('shows a turn that ended while an older version was on screen', async () => {
  const { server, agents, requestsIn } = await setUp();
  const [agent] = agents;
  const thread = server.threads.get('a');
  const first = thread.head.checkpoint.checkpoint_id;
  for (const note of ['older', 'newer']) await agent.updateState({ note }, { checkpoint: first });
  await requestsIn(1500);
  await agent.setBranch((await server.getHistory({ threadId: 'a', limit: 2 }))[1].checkpoint.checkpoint_id);
  expect(agent.value().note).toBe('older');
  server.startElsewhere('a', ask('From a cron job')).end('success');
  await requestsIn(1500);
  await agent.setBranch('');
  expect(agent.messages().at(-1).text).toBe('From a cron job');
});
