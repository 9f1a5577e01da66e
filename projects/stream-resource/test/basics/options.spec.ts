import { ApplicationRef, effect, inject, InjectionToken, Injector, signal } from '@angular/core';
import { provideStreamResource, streamResource, StreamResourceError } from 'stream-resource';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { FakeTransport, say, snapshot, token } from './fake-transport';

const question = { type: 'human', id: 'h1', content: 'Hi' };
const texts = (agent) => agent.messages().map(({ text }) => text);
const tick = (app) => app.injector.get(ApplicationRef).tick();

function open(options = {}) {
  const app = page();
  const transport = new FakeTransport();
  return { app, transport, agent: app.open({ assistantId: 'agent', transport, throttle: false, ...options }) };
}

describe('streamResource()', () => {
  it.each([undefined, {}, { assistantId: '' }])('throws at once for the options %j', (options) => {
    expect(() => page().open(options)).toThrow(/needs an assistantId.*langgraph\.json/);
  });

  it('needs an injection context or an injector, and ends with that injector', async () => {
    const transport = new FakeTransport();
    expect(() => streamResource({ assistantId: 'agent' })).toThrow(/injection context.*injector option/);
    const injector = Injector.create({ providers: [], parent: page().injector });
    const agent = streamResource({ assistantId: 'agent', transport, injector });
    injector.destroy();
    expect(await agent.submit(say('Hi'))).toEqual({ status: 'stopped' });
    expect(transport.requests).toEqual([]);
  });

  it('goes from idle through loading to resolved, with every member detached', async () => {
    const { agent, transport } = open();
    const { submit, value, messages, status, isLoading, snapshot: state, hasValue, runId, threadId, destroy } = agent;
    expect([state(), threadId(), hasValue()]).toEqual([{ status: 'idle', value: { messages: [] } }, null, true]);
    const outcome = submit(say('Hi'));
    expect([status(), isLoading()]).toEqual(['loading', true]);
    await transport.send({ event: 'metadata', data: { run_id: 'r1' } }, snapshot({ messages: [question] }), token('A'));
    expect([runId(), texts(agent)]).toEqual(['r1', ['Hi', 'A']]);
    expect(value().messages).toBe(messages());
    expect(state().value).toBe(value());

    await transport.send(snapshot({ messages: [question, { type: 'ai', id: 'a1', content: 'A' }] }), null);
    expect(await outcome).toEqual({ status: 'success', runId: 'r1' });
    expect([status(), isLoading(), runId()]).toEqual(['resolved', false, null]);
    destroy();
    expect(texts(agent)).toEqual(['Hi', 'A']);
  });

  it('lets an effect call its methods without tracking anything', async () => {
    const [config, threadId] = [signal({ tags: ['a'] }), signal(undefined)];
    const { app, agent, transport } = open({ config, threadId });
    const run = jest.fn(() => {
      agent.switchThread(null);
      void agent.stop();
      void agent.submit(say('Hi'));
    });
    app.create(() => effect(run));
    tick(app);
    await transport.send(snapshot({ messages: [question] }), token('A'), null);
    config.set({ tags: ['b'] });
    threadId.set(null);
    tick(app);
    expect([run.mock.calls.length, transport.requests.length, app.errors]).toEqual([1, 1, []]);
  });
});

describe('precedence', () => {
  async function requestOf(providers, options) {
    const fetch = jest.fn(async () => new Response('', { status: 400 }));
    await page(providers)
      .open({ fetch, ...options })
      .submit(say('Hi'));
    const [url, { headers }] = fetch.mock.calls[0];
    return [url, headers['x-from']];
  }
  const provider = provideStreamResource({
    apiUrl: '/provider',
    headers: { 'x-from': 'provider' },
    assistants: { writer: { apiUrl: '/writer' } },
  });

  it.each([
    [[], { assistantId: 'writer' }, ['/api/threads', undefined]],
    [[provider], { assistantId: 'constructor' }, ['/provider/threads', 'provider']],
    [[provider], { assistantId: 'writer' }, ['/writer/threads', 'provider']],
    [[provider], { assistantId: signal('writer'), apiUrl: undefined }, ['/writer/threads', 'provider']],
    [[provider], { assistantId: 'writer', apiUrl: ' own/ ', headers: { 'x-from': 'own' } }, ['own/threads', 'own']],
  ])('is the call, the assistant, the provider, the default (%#)', async (providers, options, expected) => {
    expect(await requestOf(providers, options)).toEqual(expected);
  });

  it('merges reconnect field by field', async () => {
    const transport = {
      async *stream() {
        yield { event: 'metadata', data: { run_id: 'r1' } };
        throw new StreamResourceError('network', 'The connection was reset.');
      },
      async *joinStream() {
        yield { event: 'end', data: { status: 'success' } };
      },
    };
    const app = page([provideStreamResource({ reconnect: { giveUpMs: 0 } })]);
    const agent = app.open({ assistantId: 'agent', transport, reconnect: { maxDelayMs: 1, giveUpMs: undefined } });
    expect((await agent.submit(say('Hi'))).error?.message).toContain('out of reach');
  });

  it("runs the provider's function in an injection context", async () => {
    const URL = new InjectionToken('url', { factory: () => '/injected' });
    const providers = [provideStreamResource(() => ({ apiUrl: inject(URL) }))];
    expect(await requestOf(providers, { assistantId: 'writer' })).toEqual(['/injected/threads', undefined]);
  });
});

describe('options', () => {
  it('switches when assistantId or apiUrl changes, and takes the defaults of the new assistant', async () => {
    const [assistantId, apiUrl] = [signal('a'), signal('/one')];
    const fetch = jest.fn(async () => new Response('', { status: 400 }));
    const assistants = { a: { initialValues: { a: 1 } }, b: { initialValues: { b: 2 } } };
    const app = page([provideStreamResource({ assistants, fetch })]);
    const agent = app.open({ assistantId, apiUrl });
    await agent.submit(say('Hi'));
    assistantId.set('b');
    tick(app);
    expect([agent.value(), agent.error()]).toEqual([{ messages: [], b: 2 }, undefined]);
    apiUrl.set('/two');
    await agent.submit(say('Hi'));
    expect(fetch.mock.calls.map(([url]) => url)).toEqual(['/one/threads', '/two/threads']);
  });

  it('shows initialValues under the keys that the state lacks, and never sends them', async () => {
    const initialValues = { messages: [{ role: 'assistant', content: 'Welcome' }], plan: [], count: 0 };
    const { agent, transport } = open({ initialValues });
    void agent.submit(say('Hi'));
    expect(texts(agent)).toEqual(['Welcome', 'Hi']);
    await transport.send(snapshot({ messages: [question], count: null }));
    expect(agent.value()).toMatchObject({ messages: [{ text: 'Hi' }], plan: [], count: null });
    expect(transport.requests[0].body.input).toEqual({ messages: [expect.objectContaining({ content: 'Hi' })] });
  });

  it('shows optimisticValues until the next snapshot, and passes the options of a run on', async () => {
    const { agent, transport } = open({ multitaskStrategy: 'reject' });
    const options = { interruptBefore: ['a'], interruptAfter: '*', durability: 'exit' };
    void agent.submit(say('Hi'), { ...options, optimisticValues: { phase: 'guess' } });
    expect(agent.value().phase).toBe('guess');
    await transport.send(snapshot({ messages: [question] }));
    expect(agent.value().phase).toBeUndefined();
    expect(transport.requests[0].body).toMatchObject({
      interrupt_before: ['a'],
      interrupt_after: '*',
      durability: 'exit',
      multitask_strategy: 'reject',
    });
  });

  it('shows the first token at once and the rest once per throttle, but the end at once', async () => {
    jest.useFakeTimers();
    try {
      const { agent, transport } = open({ throttle: undefined });
      const outcome = agent.submit(say('Hi'));
      await transport.send(snapshot({ messages: [question] }), token('a'));
      expect(texts(agent)).toEqual(['Hi', 'a']);
      await transport.send(token('b'), token('c'));
      jest.advanceTimersByTime(15);
      expect(texts(agent)).toEqual(['Hi', 'a']);
      jest.advanceTimersByTime(1);
      expect(texts(agent)).toEqual(['Hi', 'abc']);
      await transport.send(snapshot({ messages: [question, { type: 'ai', id: 'a1', content: 'abcd' }] }), null);
      await outcome;
      expect(texts(agent)).toEqual(['Hi', 'abcd']);
    } finally {
      jest.useRealTimers();
    }
  });

  it.each([
    [false, 'abc'],
    [3_600_000, 'a'],
  ])('with throttle %j shows %j of three tokens', async (throttle, shown) => {
    const { agent, transport } = open({ throttle });
    void agent.submit(say('Hi'));
    await transport.send(token('a'), token('b'), token('c'));
    expect(texts(agent)).toEqual(['Hi', shown]);
  });

  it('hides the streamed messages that showMessage refuses', async () => {
    const showMessage = jest.fn(() => false);
    const { agent, transport } = open({ showMessage });
    void agent.submit(say('Hi'));
    await transport.send(token('a'), token('b'));
    expect(texts(agent)).toEqual(['Hi']);
    expect(showMessage.mock.calls).toEqual([[expect.objectContaining({ node: 'agent', namespace: [] })]]);
  });

  it('calls back after the signals have changed, and gives what a callback throws to the ErrorHandler', async () => {
    const fail = (seen) => {
      throw seen;
    };
    const { app, agent, transport } = open({
      onThreadId: (id) => fail(id === agent.threadId()),
      onCustomEvent: () => fail(agent.customEvent()),
      onFinish: async ({ status }) => fail([status, agent.isLoading()]),
    });
    const outcome = agent.submit(say('Hi'));
    await transport.send({ event: 'custom', data: 0 }, snapshot({ messages: [question] }), null);
    expect((await outcome).status).toBe('success');
    await eventually(() => expect(app.errors).toEqual([true, 0, ['success', false]]));
  });

  it('names its signals after debugName', () => {
    const { messages } = open({ debugName: 'chat' }).agent;
    const [node] = Object.getOwnPropertySymbols(messages);
    expect(messages[node].debugName).toContain('chat.messages');
  });
});

describe('a transport with only stream()', () => {
  async function afterOneTurn() {
    const opened = open();
    const outcome = opened.agent.submit(say('Hi'));
    await opened.transport.send(snapshot({ messages: [question, { type: 'ai', id: 'a1', content: 'A' }] }), null);
    await outcome;
    return opened;
  }

  it('keeps an answer that came as tokens alone, turn after turn', async () => {
    const { agent, transport } = open();
    for (const id of ['a1', 'a2']) {
      const outcome = agent.submit(say('Hi'));
      await transport.send(token({ id, content: id }), null);
      expect((await outcome).status).toBe('success');
    }
    expect(agent.messages()).toMatchObject(['Hi', 'a1', 'Hi', 'a2'].map((text) => ({ text, delivery: 'done' })));
    expect(transport.requests.map(({ threadId }) => threadId)).toEqual([agent.threadId(), agent.threadId()]);
  });

  it('joins tokens that name only their node, as in the manual', async () => {
    const { agent, transport } = open();
    const chunk = (content) => ({
      event: 'messages',
      data: [{ type: 'ai', id: 'a1', content }, { langgraph_node: 'n' }],
    });
    void agent.submit(say('Hi'));
    await transport.send(chunk('a'), chunk('b'));
    expect(texts(agent)).toEqual(['Hi', 'ab']);
  });

  it('pauses and resumes', async () => {
    const { agent, transport } = open();
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages: [question], __interrupt__: [{ id: 'i1', value: 'Sure?' }] }), null);
    expect((await outcome).status).toBe('interrupted');
    expect(agent.value()).not.toHaveProperty('__interrupt__');
    void agent.submit(null, { resume: false });
    await transport.send(null);
    expect(transport.requests[1].body.command.resume).toEqual({ i1: false });
  });

  it('stops by aborting the signal', async () => {
    const { agent, transport } = open();
    const outcome = agent.submit(say('Hi'));
    await transport.send(snapshot({ messages: [question] }), token('A'));
    await agent.stop();
    expect([(await outcome).status, transport.requests[0].signal.aborted]).toEqual(['stopped', true]);
    expect(agent.messages()[1]).toMatchObject({ text: 'A', delivery: 'stopped' });
  });

  it.each([
    ['reload()', 'getState', (agent) => agent.reload()],
    ['history()', 'getHistory', (agent) => agent.history()],
    ['loadMoreHistory()', 'getHistory', (agent) => agent.loadMoreHistory()],
    ['edit()', 'getHistory', (agent) => agent.edit(agent.messages()[0], 'Hello')],
    ['regenerate()', 'getHistory', (agent) => agent.regenerate()],
    ['updateState()', 'updateState', (agent) => agent.updateState({ count: 1 })],
    ['joinStream()', 'joinStream', (agent) => agent.joinStream('r2')],
  ])('fails %s with an error that names %s', async (_, member, use) => {
    const { agent } = await afterOneTurn();
    await use(agent);
    await eventually(() => !!agent.error());
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining(`${member}()`) });
    expect([agent.isLoading(), texts(agent).slice(0, 2)]).toEqual([false, ['Hi', 'A']]);
  });

  it('fails to restore a thread with an error that names getState', () => {
    const { agent } = open({ threadId: 'stored' });
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining('getState()') });
  });
});
