import { ApplicationRef, signal } from '@angular/core';
import { provideStreamResource } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, isPython, itOnJs, server } from '../support/server';
import { say } from './fake-transport';

const texts = (agent) => agent.messages().map(({ text }) => text);
const settle = (app) => app.injector.get(ApplicationRef).whenStable();

describe('options on the real server', () => {
  it.each([
    [undefined, ['custom', 'messages', 'updates', 'values']],
    ['values', ['values']],
    ['messages', ['messages', 'values']],
    [
      ['values', 'custom'],
      ['custom', 'values'],
    ],
    [
      ['messages', 'tasks'],
      ['messages', 'tasks', 'values'],
    ],
  ])('streamMode %j brings %j and the same conversation', async (streamMode, expected) => {
    const proxy = await startProxy();
    const onCustomEvent = jest.fn();
    const agent = page().open({ assistantId: 'custom_events', apiUrl: proxy.url, streamMode, onCustomEvent });
    await agent.submit(say('Hi'));
    const events = new Set(proxy.requests(ROUTES.startRun)[0].events.map(({ event }) => event));
    expect(['custom', 'messages', 'tasks', 'updates', 'values'].filter((mode) => events.has(mode))).toEqual(expected);
    expect(texts(agent)).toEqual(['Hi', 'Events sent.']);
    const custom = expected.includes('custom') ? [{ step: 1 }, 0, false, '', null, 'last'] : [];
    expect(onCustomEvent.mock.calls.flat()).toEqual(custom);
    expect(agent.customEvent()).toBe(custom.at(-1));
  });

  it('sends every request through fetch, under the prefix of apiUrl, with fresh headers', async () => {
    const proxy = await startProxy({ prefix: '/a/b' });
    const send = jest.fn((url, init) => fetch(url, init));
    let count = 0;
    const headers = async () => ({ 'X-Count': String(++count), 'x-absent': undefined });
    const agent = page().open({ assistantId: 'echo', apiUrl: `${proxy.url}/`, fetch: send, headers, userKey: null });
    await agent.submit(say('Hi'));
    await agent.reload();
    const requests = proxy.requests();
    expect(texts(agent)).toEqual(['Hi', 'You said: Hi']);
    expect(send).toHaveBeenCalledTimes(requests.length);
    expect(new Set(requests.map(({ headers }) => headers['x-count'])).size).toBe(requests.length);
    expect(requests.filter(({ headers }) => 'x-absent' in headers)).toEqual([]);
  });

  // A Python server keeps the two as one: see servers/alike.
  itOnJs("merges a run's config and context over the ref's, as they stand at the call", async () => {
    const config = signal({ configurable: { user: 'nobody' } });
    const context = signal({ plan: 'free', region: 'eu' });
    const agent = page().open({ assistantId: 'config_report', apiUrl: agentUrl(), config, context });
    config.set({ configurable: { user: 'ada', tone: 'dry' } });
    await agent.submit(say('Hi'), { config: { configurable: { tone: 'warm' } }, context: { plan: 'pro' } });
    expect(agent.value().before).toEqual({
      configurable: { user: 'ada', tone: 'warm' },
      context: { plan: 'pro', region: 'eu' },
    });
  });

  it('stores threadMetadata on the thread and metadata on the run', async () => {
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl(), threadMetadata: signal({ team: 'blue' }) });
    const { runId } = await agent.submit(say('Hi'), { metadata: { source_page: 'home' } });
    expect((await server.request(`/threads/${agent.threadId()}`)).metadata).toMatchObject({ team: 'blue' });
    expect(await server.runs(agent.threadId())).toMatchObject([{ run_id: runId, metadata: { source_page: 'home' } }]);
  });

  it('finds the conversation under messagesKey', async () => {
    const agent = page().open({ assistantId: 'other_key', apiUrl: agentUrl(), messagesKey: 'chat' });
    expect(agent.value()).toEqual({ chat: [] });
    await agent.submit({ chat: say('Hi').messages });
    expect(texts(agent)).toEqual(['Hi', 'You said: Hi']);
    expect(agent.value().chat).toBe(agent.messages());
  });

  it('refuses an event past maxEventBytes', async () => {
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl(), maxEventBytes: 2000 });
    await agent.submit(say('x'.repeat(3000)));
    expect(agent.error()).toMatchObject({ code: 'limit', message: expect.stringContaining('maxEventBytes') });
    expect([agent.isLoading(), texts(agent)]).toEqual([false, ['x'.repeat(3000)]]);
  });
});

describe('threads on the real server', () => {
  const open = (options) => {
    const app = page([provideStreamResource({ apiUrl: agentUrl() })]);
    return { app, agent: app.open({ assistantId: 'echo', ...options }) };
  };

  it.each([
    ['gets the new id back', true],
    ['stays undefined', false],
  ])('keeps a new thread when the threadId signal %s', async (_, isFedBack) => {
    const proxy = await startProxy();
    const threadId = signal(undefined);
    const onThreadId = jest.fn((id) => isFedBack && threadId.set(id));
    const { app, agent } = open({ apiUrl: proxy.url, threadId, onThreadId });
    await settle(app);
    expect(proxy.requests()).toEqual([]);
    await agent.submit(say('One'));
    await agent.submit(say('Two'));
    expect(onThreadId.mock.calls).toEqual([[agent.threadId()]]);
    expect(await server.texts(agent.threadId())).toEqual(texts(agent));
    expect(texts(agent)).toHaveLength(4);
    // A Python server sends no `end`, so the state is fetched after each run.
    expect(proxy.requests(ROUTES.getState)).toHaveLength(isPython ? 2 : 0);
  });

  it('restores, switches with the signal and with switchThread(), and leaves the old run going', async () => {
    const [first, second] = await Promise.all([server.seed('echo', 'One'), server.seed('echo', 'Two')]);
    const threadId = signal(first);
    const { app, agent } = open({ threadId });
    await settle(app);
    await eventually(() => expect(texts(agent)).toEqual(['One', 'You said: One']));
    void agent.submit(say('Again'), { config: { configurable: { delayMs: 100 } } });
    await eventually(() => !!agent.runId());

    threadId.set(second);
    app.injector.get(ApplicationRef).tick();
    expect([agent.threadId(), agent.isThreadLoading(), texts(agent)]).toEqual([second, true, []]);
    await server.settled(first);
    await eventually(() => expect(texts(agent)).toEqual(['Two', 'You said: Two']));

    agent.switchThread(first);
    await eventually(() => expect(texts(agent).at(-1)).toBe('You said: Again'));
    agent.switchThread(null);
    expect([agent.threadId(), agent.status(), texts(agent)]).toEqual([null, 'idle', []]);
  });

  it('shows and sends nothing more after the logout that the manual gives', async () => {
    const { agent } = open({ assistantId: 'long' });
    const outcomes = [
      agent.submit(say('One'), { config: { configurable: { words: 2000 } } }),
      agent.submit(say('Two')),
    ];
    await eventually(() => agent.messages().length === 2);
    const threadId = agent.threadId();
    const stopped = agent.stop();
    agent.switchThread(null);
    await stopped;
    expect(await Promise.all(outcomes)).toMatchObject([{ status: 'stopped' }, { status: 'stopped' }]);
    expect([agent.threadId(), agent.queue(), texts(agent)]).toEqual([null, [], []]);
    expect(await server.settled(threadId)).toMatchObject([{ status: 'interrupted' }]);
  });

  it('finds an unknown thread missing, and creates it under that id', async () => {
    const threadId = crypto.randomUUID();
    const { agent } = open({ threadId });
    await eventually(() => agent.isThreadMissing());
    expect([agent.error(), agent.isLoading()]).toEqual([undefined, false]);
    await agent.submit(say('Hi'));
    expect(agent.isThreadMissing()).toBe(false);
    expect(await server.texts(threadId)).toEqual(['Hi', 'You said: Hi']);
  });
});
