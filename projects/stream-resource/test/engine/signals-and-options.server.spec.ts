import { signal } from '@angular/core';
import { FetchStreamTransport, provideStreamResource } from 'stream-resource';
import { expectInStep, idle, posts, record, say, setUp, streaming, tab, texts, token } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { afterTurn } from './support';

describe('error.source', () => {
  it("keeps a run's error in front of a failed page of history and a refused call", async () => {
    const { proxy, ref } = await afterTurn('throws');
    const error = ref.error();
    proxy.on(ROUTES.history, { times: Infinity, answer: { status: 500 } });
    await ref.loadMoreHistory();
    await ref.setBranch('nowhere');
    expect((await ref.submit(null, { resume: 1 })).error?.source).toBe('call');
    expect([ref.error(), error?.source]).toEqual([error, 'run']);
  });

  it.each([
    ['history', (ref) => ref.loadMoreHistory(), (ref) => ref.loadMoreHistory()],
    ['call', (ref) => ref.setBranch('nowhere'), (ref) => ref.setBranch('')],
    ['restore', (ref) => ref.reload(), (ref) => ref.retry()],
  ])('is %s, and goes when that call next succeeds', async (source, fail, succeed) => {
    const { proxy, ref } = await afterTurn('echo');
    const mend = proxy.on(ROUTES.any, { times: Infinity, answer: { status: 500 } });
    await fail(ref);
    expect(ref.error()?.source).toBe(source);
    mend();
    await succeed(ref);
    expect([ref.error(), posts(proxy).length]).toEqual([undefined, 1]);
  });

  it('is cancel for a stop that fails', async () => {
    const { proxy, ref } = await setUp({ words: 200 });
    proxy.on(ROUTES.cancelRun, { answer: { status: 403 } });
    void ref.submit(say('go'));
    await streaming(ref);
    await ref.stop();
    expect(ref.error()?.source).toBe('cancel');
    await ref.stop();
    expect(ref.error()).toBeUndefined();
  });
});

it('gives one version and no error on a transport without history', async () => {
  const transport = Object.assign(new FetchStreamTransport({ apiUrl: agentUrl() }), { getHistory: undefined });
  const ref = page().open({ assistantId: 'echo', transport });
  for (const prompt of ['one', 'two']) {
    await ref.submit(say(prompt));
    expect([ref.versions(ref.messages()[1]).branches.length, ref.error()]).toEqual([1, undefined]);
  }
});

it.each([
  [0, ['one', 'You said: one']],
  [2, ['one', 'You said: one', 'two', 'You said: two']],
])('regenerates the turn at %i where two messages have one id', async (at, expected) => {
  const threadId = await server.createThread();
  for (const content of ['one', 'two']) {
    await server.startRun(threadId, 'no_ids', { input: { messages: [{ role: 'user', content, id: 'same' }] } });
    await server.settled(threadId);
  }
  const { ref } = await setUp({ assistantId: 'no_ids', threadId });
  await idle(ref);
  await ref.regenerate(ref.messages()[at]);
  expect([texts(ref), await server.texts(threadId)]).toEqual([expected, expected]);
});

it('closes the tool calls at which a fork starts', async () => {
  const { ref, threadId } = await afterTurn('tools', { closeToolCalls: true });
  const { checkpoint } = await eventually(() => ref.history().find(({ next }) => next[0] === 'tools') ?? false);
  await ref.submit(say('instead'), { checkpoint });
  expect((await server.messages(threadId)).slice(0, 5).map(({ type }) => type)).toEqual([
    'human',
    'ai',
    'tool',
    'tool',
    'human',
  ]);
});

it('keeps breakpoints after a browser tool', async () => {
  const { ref } = await setUp({ assistantId: 'browser_tools', browserTools: { get_location: () => 'Oslo' } });
  expect((await ref.submit(say('where'), { interruptAfter: ['tools'] })).status).toBe('interrupted');
  expect(texts(ref)).toEqual(['where', '', 'Oslo']);
});

it('starts a new thread for a new assistant, though the signal holds the id that the old one made', async () => {
  const [assistantId, threadId] = [signal('echo'), signal<string | null>(null)];
  const { ref } = await setUp({ assistantId, threadId, onThreadId: threadId.set });
  await ref.submit(say('one'));
  await ref.submit(say('two'));
  assistantId.set('takes');
  await ref.submit(say('three'));
  expect([texts(ref), threadId()]).toEqual([['three', 'Take 1: three'], ref.threadId()]);
});

it('refuses a send while the assistantId signal is empty, and throws nothing', async () => {
  const assistantId = signal('');
  const { ref, page: app } = await setUp({ assistantId });
  expect((await ref.submit(say('early'))).error).toMatchObject({
    code: 'usage',
    message: expect.stringContaining('assistantId'),
  });
  await ref.stop();
  assistantId.set('echo');
  await ref.submit(say('now'));
  expect([texts(ref), app.errors]).toEqual([['now', 'You said: now'], []]);
});

it('isRunning is true for a run, and not for a restore or a write', async () => {
  const { proxy, threadId } = await afterTurn('steps');
  const { ref } = tab(proxy, { assistantId: 'steps', threadId });
  const seen = record(ref.isRunning);
  await idle(ref);
  await ref.updateState({ note: 'x' });
  expect(seen).toEqual([false]);
  await Promise.all([ref.submit(say('a')), ref.submit(say('b'))]);
  expect(seen).toEqual([false, true, false]);
});

it('onEvent gets each event once, over a rejoin and a second join', async () => {
  const events = [];
  const { proxy, ref } = await setUp({ words: 150, onEvent: (event) => events.push(event) });
  proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w1') });
  void ref.submit(say('go'));
  await streaming(ref);
  ref.disconnect();
  await ref.reload();
  await expectInStep(ref);
  const replay = proxy.requests(ROUTES.joinRun).at(-1).events;
  expect(events.map(({ event, id }) => [event, id])).toEqual(replay.map(({ event, id }) => [event, id]));
});

it.each([
  [{ 'x-team': 'blue' }, 1],
  [() => ({}), 1],
  [{ Authorization: 'own', 'x-team': 'blue' }, 0],
  [undefined, 0],
])("warns when the headers %p hide the provider's", async (headers, warnings) => {
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  const { url: apiUrl } = await startProxy();
  const ref = page([provideStreamResource({ apiUrl, headers: { authorization: 'app' }, userKey: null })]).open({
    assistantId: 'echo',
    headers,
  });
  ref.switchThread(null);
  expect(warn.mock.calls).toEqual(
    Array(warnings).fill([expect.stringContaining('replace those of provideStreamResource()')]),
  );
});

it.each(['userKey', 'apiUrl'])(
  'loads a thread that it created, and that the option names, after a change of %s',
  async (name) => {
    const options = { userKey: signal(null), apiUrl: signal(agentUrl()) };
    const threadId = signal(null);
    const ref = page().open({ assistantId: 'echo', threadId, onThreadId: threadId.set, ...options });
    await ref.submit(say('go'));
    await ref.reload();
    options[name].set(name === 'userKey' ? 'alice' : (await startProxy()).url);
    await ref.reload();
    expect([ref.threadId(), texts(ref)]).toEqual([threadId(), ['go', 'You said: go']]);
  },
);

it('runs no browser tool until the assistant is known', async () => {
  const { proxy, threadId } = await afterTurn('browser_tools');
  const [assistantId, get_location] = [signal(''), jest.fn(() => 'Oslo')];
  const { ref } = tab(proxy, { assistantId, threadId, browserTools: { get_location } });
  await ref.reload();
  assistantId.set('browser_tools');
  await eventually(() => texts(ref).at(-1) === 'Results: Oslo');
  expect([get_location.mock.calls.length, posts(proxy).length]).toEqual([1, 2]);
});
