import { AIMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import { Client } from '@langchain/langgraph-sdk';
import { FetchStreamTransport, type RunBody, type StreamEvent, StreamResourceError } from 'stream-resource';
import { SdkStreamTransport, toLangChainMessages } from 'stream-resource/langchain';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';

const KEY = 'secret-api-key';
const { signal } = new AbortController();
const hello = { messages: [{ role: 'user', content: 'Hi' }] };
type Limits = { idleMs?: number; maxEventBytes?: number };

const bodyFor = (assistant_id: string, configurable = {}): RunBody => ({
  assistant_id,
  input: hello,
  config: { configurable },
  metadata: {},
  multitask_strategy: 'reject',
  stream_mode: ['values', 'messages-tuple', 'custom'],
  stream_subgraphs: true,
  stream_resumable: true,
  on_disconnect: 'continue',
});

async function collect(stream: AsyncIterable<StreamEvent>, events: StreamEvent[] = []) {
  for await (const event of stream) events.push(event);
  return events;
}

async function failureOf(work: Promise<unknown>) {
  const error = await work.then(
    () => 'no failure',
    (problem) => problem,
  );
  expect(error).toBeInstanceOf(StreamResourceError);
  return error as StreamResourceError;
}

describe.each([
  [
    'FetchStreamTransport',
    (apiUrl: string, limits?: Limits) => new FetchStreamTransport({ apiUrl, headers: { 'x-api-key': KEY }, ...limits }),
  ],
  [
    'SdkStreamTransport',
    (apiUrl: string, limits?: Limits) => new SdkStreamTransport(new Client({ apiUrl, apiKey: KEY }), limits),
  ],
])('%s', (_, create) => {
  async function setUp(limits?: Limits) {
    const proxy = await startProxy({ prefix: '/agents/v1' });
    const transport = create(`${proxy.url}/`, limits);
    const thread = { threadId: crypto.randomUUID(), signal };
    const metadata = { graph_id: 'echo', test: thread.threadId };
    await transport.createThread({ ...thread, metadata });
    const onOpen = jest.fn();
    const run = (body = bodyFor('echo'), abort = signal) =>
      transport.stream({ ...thread, signal: abort, body, onOpen });
    return { proxy, transport, thread, metadata, onOpen, run };
  }

  it('streams a run, replays it from an event, and reads and writes what it stored', async () => {
    const { proxy, transport, thread, onOpen, run } = await setUp();
    const events = await collect(run(bodyFor('custom_events')));
    expect(events).toEqual(proxy.requests(ROUTES.startRun)[0].events);
    expect(events.filter(({ event }) => event === 'custom').map(({ data }) => data)).toEqual([
      { step: 1 },
      0,
      false,
      '',
      null,
      'last',
    ]);
    const [{ run_id: runId }] = await server.settled(thread.threadId);
    expect(onOpen.mock.calls).toEqual([[runId]]);
    const rest = await collect(transport.joinStream({ ...thread, runId, lastEventId: events[2].id!, onOpen }));
    expect(rest).toEqual(events.slice(3));
    expect(await transport.getRun({ ...thread, runId })).toMatchObject({ status: 'success' });
    expect(await transport.listRuns({ ...thread, limit: 10, status: 'running' })).toEqual([]);

    const history = await server.history(thread.threadId);
    const before = history[0].checkpoint.checkpoint_id!;
    expect(await transport.getHistory({ ...thread, limit: 1, before })).toEqual([history[1]]);
    const checkpointId = history[1].checkpoint.checkpoint_id!;
    expect((await transport.getState({ ...thread, checkpointId })).values).toEqual(history[1].values);
    await transport.updateState({ ...thread, values: { messages: [{ role: 'user', content: 'More' }] } });
    expect((await transport.getState(thread)).values['messages']).toHaveLength(3);
    expect(new Set(proxy.requests().map(({ headers }) => headers['x-api-key']))).toEqual(new Set([KEY]));
  });

  it("reads a graph's edges", async () => {
    const { transport } = await setUp();
    const { edges } = await transport.getGraph({ assistantId: 'loop', signal });
    expect(edges).toContainEqual({ source: '__start__', target: 'step', conditional: false });
  });

  it('creates a thread once, and finds, renames and deletes it', async () => {
    const { transport, thread, metadata } = await setUp();
    await transport.createThread({ ...thread, metadata: {} });
    await transport.updateThread({ ...thread, metadata: { title: 'New' } });
    expect(await transport.searchThreads({ metadata, limit: 5, offset: 0, signal })).toMatchObject([
      { thread_id: thread.threadId, metadata: { ...metadata, title: 'New' } },
    ]);
    await transport.deleteThread(thread);
    expect(await failureOf(transport.getState(thread))).toMatchObject({ code: 'not-found', status: 404 });
  });

  it('closes the request on abort, reports a busy thread, and cancels', async () => {
    const { proxy, transport, thread, onOpen, run } = await setUp();
    const abort = new AbortController();
    const reading = collect(run(bodyFor('long', { words: 2000, delayMs: 50 }), abort.signal)).catch(() => undefined);
    await eventually(() => onOpen.mock.calls.length > 0);
    abort.abort();
    await reading;
    await eventually(() => !proxy.requests(ROUTES.startRun)[0].open);
    expect((await failureOf(collect(run()))).code).toBe('busy');
    await transport.cancelRun({ ...thread, runId: onOpen.mock.calls[0][0], action: 'interrupt' });
    expect(await server.settled(thread.threadId)).toMatchObject([{ status: 'interrupted' }]);
  });

  it.each([
    ['a 503', { answer: { status: 503, headers: { 'retry-after': '2' } } }, { retryable: true, retryAfterMs: 2000 }],
    ['a 401', { answer: { status: 401, body: `Bad key ${KEY}` } }, { code: 'auth', retryable: false }],
    ['a web page', { answer: { status: 200, headers: { 'content-type': 'text/html' } } }, { code: 'protocol' }],
    ['a reset', { fault: 'reset' as const }, { code: 'network', retryable: true }],
  ])('makes one attempt at %s', async (_, rule, expected) => {
    const { proxy, transport, thread, run } = await setUp();
    proxy.on(ROUTES.any, { ...rule, times: Infinity });
    for (const request of [() => transport.getState(thread), () => collect(run())]) {
      const error = await failureOf(request());
      expect(error).toMatchObject(expected);
      expect(error.message).not.toContain(KEY);
    }
    expect(proxy.requests()).toHaveLength(3);
  });

  it.each(['reset', 'stall'] as const)('gives up a stream at a %s, and does not rejoin by itself', async (fault) => {
    const { proxy, thread, run } = await setUp({ idleMs: 1500 });
    proxy.on(ROUTES.startRun, { fault, afterEvents: 0 });
    const error = await failureOf(collect(run()));
    expect(error.code).toBe('network');
    expect(error.message.includes('silent')).toBe(fault === 'stall');
    expect(await server.settled(thread.threadId)).toHaveLength(1);
    expect(proxy.requests()).toHaveLength(2);
  });

  it('reads on past an event that is not JSON, and stops at one that is too large', async () => {
    const { proxy, run } = await setUp({ maxEventBytes: 100 });
    const body = `event: values\ndata: {oops\n\n: ping\r\nevent: custom\r\ndata: 1\r\n\r\nevent: values\ndata: "${'x'.repeat(200)}"\n\n`;
    proxy.on(ROUTES.startRun, { answer: { status: 200, headers: { 'content-type': 'text/event-stream' }, body } });
    const events: StreamEvent[] = [];
    expect((await failureOf(collect(run(), events))).code).toBe('limit');
    expect(events.map(({ data }) => data)).toEqual([undefined, 1]);
  });

  it('serves streamResource() through a lost response without doubling the run', async () => {
    const { proxy, transport } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'reset', forward: true });
    const agent = page().open({ assistantId: 'echo', transport });
    expect((await agent.submit(hello)).status).toBe('success');
    expect(agent.messages().map(({ text }) => text)).toEqual(['Hi', 'You said: Hi']);
    expect(await server.runs(agent.threadId())).toHaveLength(1);
  });
});

it("uses the client's hook and fetch, and its timeout for all but streams", async () => {
  const proxy = await startProxy();
  const threadId = await server.createThread();
  const send = jest.fn((url: string, init: RequestInit) => fetch(url, init));
  const onRequest = jest.fn((_: URL, init: RequestInit) => ({
    ...init,
    headers: { ...init.headers, 'x-user': 'ada' },
  }));
  const transport = new SdkStreamTransport(
    new Client({ apiUrl: proxy.url, timeoutMs: 50, onRequest, callerOptions: { fetch: send } }),
    { idleMs: 100_000 },
  );
  proxy.on(ROUTES.startRun, { wait: () => sleep(150) });
  const events = await collect(transport.stream({ threadId, signal, body: bodyFor('echo'), onOpen: jest.fn() }));
  expect([events.at(-1)?.event, proxy.requests()[0].headers['x-user']]).toEqual(['end', 'ada']);
  proxy.on(ROUTES.getState, { fault: 'stall' });
  expect((await failureOf(transport.getState({ threadId, signal }))).code).toBe('network');
  onRequest.mockImplementation(() => {
    throw new Error('Signed out');
  });
  expect((await failureOf(transport.getState({ threadId, signal }))).code).toBe('auth');
  expect(send).toHaveBeenCalledTimes(2);
});

it('converts messages to LangChain instances that can be sent back', async () => {
  const app = page();
  const agent = app.open({ assistantId: 'tools', apiUrl: agentUrl() });
  await agent.submit({
    messages: [{ role: 'system', content: [{ type: 'text', text: 'Be brief.' }] }, ...hello.messages],
  });
  const before = JSON.stringify(agent.messages());
  const converted = toLangChainMessages(agent.messages());
  const classes = [SystemMessage, HumanMessage, AIMessage, ToolMessage, ToolMessage, AIMessage];
  expect(converted.map(({ constructor }) => constructor)).toEqual(classes);
  expect(converted.map(({ id, text }) => [id, text])).toEqual(agent.messages().map(({ id, text }) => [id, text]));
  expect((converted[2] as AIMessage).tool_calls?.[0]).toMatchObject({ name: 'add', args: { a: 2, b: 3 } });
  expect(converted[4]).toMatchObject({ status: 'error', tool_call_id: agent.toolCalls()[1].id });
  expect(JSON.stringify(converted)).not.toMatch(/"(key|delivery|origin)"/);
  (converted[2] as AIMessage).tool_calls![0].args['a'] = 9;
  expect(JSON.stringify(agent.messages())).toBe(before);

  const copy = app.open({ assistantId: 'echo', apiUrl: agentUrl() });
  await copy.submit({ messages: converted });
  expect((await server.texts(copy.threadId())).slice(0, 6)).toEqual(agent.messages().map(({ text }) => text));
});

it.each(['tools', 'subgraph_interrupt', 'interrupt_sibling', 'parallel_interrupts', 'subagents', 'throws'])(
  'replays a recording of %s as the server ran it',
  async (assistantId) => {
    const recordings: Promise<string>[] = [];
    const record = async (url: string, init: RequestInit) => {
      const response = await fetch(url, { ...init, signal: null });
      if (url.endsWith('/stream')) recordings.push(response.clone().text());
      return response;
    };
    const real = page().open({ assistantId, apiUrl: agentUrl(), fetch: record });
    const { status } = await real.submit(hello);

    const app = page([provideStreamResourceTesting()]);
    const played = app.open({ assistantId });
    const outcome = played.submit(hello);
    const run = await app.injector.get(StreamResourceTestingController).expectRun();
    await run.replay(`\uFEFF${(await recordings[0]).trim().replaceAll('\n', '\r\n')}`);
    const shown = (agent: typeof real) => [
      agent.messages().map(({ text, delivery }) => [text, delivery]),
      agent.interrupts(),
      agent.toolCalls().map((call) => call.status),
      agent.error()?.message,
    ];
    expect([(await outcome).status, shown(played)]).toEqual([status, shown(real)]);
  },
);
