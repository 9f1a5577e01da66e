// One suite of the ref's behaviour: on the LangGraph server itself, on AG-UI's own adapter in front of it, and on the AI SDK.
import { pendingApprovals, provideStreamResource, sharedState, type StreamResourceOptions } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { aiSdk } from 'stream-resource/ai-sdk';
import { threadsResource } from 'stream-resource/threads';
import { startAgUiServer } from '../../../../tools/servers/ag-ui-server.mjs';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl, server } from '../support/server';
import { ask, MemoryStorage, rows, stream } from '../ag-ui/script';

let adapter: Awaited<ReturnType<typeof startAgUiServer>>;
let storage: MemoryStorage;
beforeAll(async () => (adapter = await startAgUiServer(agentUrl())));
afterAll(() => adapter.stop());
beforeEach(() => (storage = new MemoryStorage()));

const BACKENDS = {
  LangGraph: () => ({ apiUrl: agentUrl() }),
  'AG-UI': (graph: string) => ({ apiUrl: `${adapter.url}/${graph}`, protocol: agUi({ storage }) }),
  'AG-UI with standard interrupts': (graph: string) => ({
    apiUrl: `${adapter.url}/${graph}/standard`,
    protocol: agUi({ storage }),
  }),
  'the AI SDK': () => ({ apiUrl: `${adapter.url}/ai-sdk/chat`, protocol: aiSdk({ storage }) }),
};
type Backend = keyof typeof BACKENDS;

/** A page load. */
async function load(backend: Backend, assistantId: string, options: Partial<StreamResourceOptions> = {}) {
  const tab = page([provideStreamResource(BACKENDS[backend](assistantId))]);
  const agent = tab.open({ assistantId, ...options });
  await eventually(() => !agent.isLoading());
  return { agent, tab };
}

const lastText = ({ messages }: { messages(): { text: string }[] }) => messages().at(-1)?.text ?? '';

describe.each(['LangGraph', 'AG-UI', 'the AI SDK'] as const)('on %s', (backend) => {
  const open = async (graph: string, options = {}) => (await load(backend, graph, options)).agent;

  it('streams turns, queues a send, and has them after a refresh', async () => {
    const agent = await open('chat');
    const outcomes = Promise.all([agent.submit(ask('Please think')), agent.submit(ask('Hello'))]);
    const { key } = await eventually(() => agent.messages().find(({ delivery }) => delivery === 'streaming') ?? null);
    expect(await outcomes).toMatchObject([{ status: 'success' }, { status: 'success' }]);
    expect(agent.messages()[1]).toMatchObject({ key, reasoning: expect.stringMatching(/^A bat.*half\.$/) });
    const expected = ['human: Please think', 'ai: The ball costs **5 cents**.', 'human: Hello', 'ai: You said: Hello'];
    expect(rows(agent)).toEqual(expected);
    expect(rows(await open('chat', { threadId: agent.threadId() }))).toEqual(expected);
  });

  it('pairs a tool call with its result', async () => {
    const agent = await open('chat');
    await agent.submit(ask('The weather in Oslo?'));
    expect(agent.toolCalls()).toMatchObject([
      {
        name: 'get_weather',
        args: { city: 'Oslo' },
        status: 'done',
        result: { text: 'It is 21 °C and sunny in Oslo.' },
      },
    ]);
    expect(agent.messages().map(({ type }) => type)).toEqual(['human', 'ai', 'tool', 'ai']);
  });

  it('stops an answer, keeps it in view and goes on without it', async () => {
    const agent = await open('chat');
    const outcome = agent.submit(ask('A long story'));
    await eventually(() => lastText(agent).includes('keeper'));
    await agent.stop();
    expect((await outcome).status).toBe('stopped');
    const isGraph = backend !== 'the AI SDK';
    if (isGraph) await server.settled(agent.threadId());
    await agent.submit(ask('Hello'));
    expect(agent.messages().map(({ delivery }) => delivery)).toEqual(['done', 'stopped', 'done', 'done']);
    const stored = isGraph
      ? await server.texts(agent.threadId())
      : (await open('chat', { threadId: agent.threadId() }))
          .messages()
          .filter(({ delivery }) => delivery === 'done')
          .map(({ text }) => text);
    expect(stored).toEqual(['A long story', 'Hello', 'You said: Hello']);
  });

  it('retries a failed run, also after a refresh', async () => {
    const first = await open('chat');
    expect((await first.submit(ask('Please fail'))).error).toMatchObject({ code: 'graph', retryable: true });
    expect(first.messages().map(({ delivery }) => delivery)).toEqual(['done', 'failed']);
    const agent = await open('chat', { threadId: first.threadId() });
    expect(agent.error()?.code).toBe('graph');
    expect((await agent.retry()).status).toBe('success');
    expect(rows(agent)).toEqual(['human: Please fail', 'ai: Take 2.\n\nIt worked this time.']);
  });

  it('edits, regenerates and switches between versions', async () => {
    const first = await open('chat');
    await first.submit(ask('One'));
    await first.submit(ask('Two'));
    await first.regenerate();
    expect(rows(first).slice(2)).toEqual(['human: Two', 'ai: Take 2.\n\nYou said: Two']);
    await first.edit(first.messages()[0]!, 'Uno');
    expect(rows(first)).toEqual(['human: Uno', 'ai: You said: Uno']);

    const agent = await open('chat', { threadId: first.threadId() });
    const versionsAt = (at: number) => agent.versions(agent.messages()[at]!);
    await eventually(() => expect(versionsAt(0)).toMatchObject({ index: 1, branches: { length: 2 } }));
    await agent.setBranch(versionsAt(0).branches[0]!);
    await eventually(() => expect(versionsAt(3)).toMatchObject({ index: 1, branches: { length: 2 } }));
    await agent.setBranch(versionsAt(3).branches[0]!);
    await agent.submit(ask('Three'));
    expect(rows(agent)).toEqual(['One', 'Two', 'Three'].flatMap((text) => [`human: ${text}`, `ai: You said: ${text}`]));
  });

  it('lists, renames and deletes threads', async () => {
    const metadata = { suite: crypto.randomUUID() };
    const { agent, tab } = await load(backend, 'chat', { threadMetadata: metadata });
    const list = tab.create(() => threadsResource({ assistantId: 'chat', metadata }));
    const titles = () => list.threads().map(({ title }) => title);
    await agent.submit(ask('First'));
    const first = agent.threadId()!;
    agent.switchThread(null);
    await agent.submit(ask('Second'));
    await eventually(() => expect(titles()).toEqual(['Second', 'First']));
    await list.delete(agent.threadId()!);
    await list.rename(first, 'Renamed');
    await list.reload();
    expect(titles()).toEqual(['Renamed']);
    agent.switchThread(first);
    await eventually(() => lastText(agent) === 'You said: First');
  });
});

describe.each(['LangGraph', 'AG-UI'] as const)('with interrupts and state, on %s', (backend) => {
  const open = async (graph: string, options = {}) => (await load(backend, graph, options)).agent;

  it('takes the answers to two questions one by one', async () => {
    const agent = await open('chat');
    await agent.submit(ask('Please book'));
    expect(agent.interrupts()).toHaveLength(2);
    const answer = () => agent.submit(null, { resume: (agent.interrupt()!.value as { choices: string[] }).choices[0] });
    expect([(await answer()).status, (await answer()).status]).toEqual(['interrupted', 'success']);
    expect(lastText(agent)).toMatch(/evening\? Friday.*sit\? Inside/s);
  });

  it('shares state with the agent', async () => {
    const { agent, tab } = await load(backend, 'shouts');
    tab.create(() => sharedState(agent, 'document')).set('my draft');
    await agent.submit(ask('shout'));
    expect([lastText(agent), agent.value()['document']]).toEqual(['Read: my draft', 'MY DRAFT']);
    expect((await open('shouts', { threadId: agent.threadId() })).value()['document']).toBe('MY DRAFT');
  });
});

describe.each(Object.keys(BACKENDS) as Backend[])('on %s', (backend) => {
  it.each([
    [{ type: 'approve' }, 'Sent "Lunch on Friday" to bob@example.com.'],
    [{ type: 'reject', message: 'Not now' }, 'Not now'],
  ] as const)('takes the decision %j after a refresh', async (decision, said) => {
    const { agent: first } = await load(backend, 'chat');
    expect((await first.submit(ask('Email bob@example.com'))).status).toBe('interrupted');
    const { agent } = await load(backend, 'chat', { threadId: first.threadId() });
    expect(agent.toolCalls()).toMatchObject([{ name: 'send_email', status: 'interrupted' }]);
    expect((await pendingApprovals(agent)()[0]!.decide([decision])).status).toBe('success');
    expect(lastText(agent)).toContain(said);
    expect([agent.interrupts().length, agent.messages().length]).toEqual([0, 4]);
  });

  it('runs a browser tool', async () => {
    const execute = jest.fn(() => 'Europe/Oslo');
    const { agent } = await load(backend, 'chat', {
      browserTools: { get_time_zone: { description: 'The zone.', execute } },
    });
    await agent.submit(ask('My time zone?'));
    await eventually(() => lastText(agent) === 'Your browser says: Europe/Oslo' && !agent.isLoading());
    expect(execute).toHaveBeenCalledTimes(1);
  });
});

describe('the adapter', () => {
  it('gets no message while its graph waits, since it would drop that', async () => {
    const { agent } = await load('AG-UI', 'chat');
    await agent.submit(ask('Email bob@example.com'));
    expect((await agent.submit(ask('Hello?'))).error?.code).toBe('busy');
    expect([agent.unsent().length, agent.interrupts().length]).toEqual([1, 1]);
  });

  it('keeps a message unsent and shows the question, when a stop came too late to prevent that', async () => {
    let isLate = true;
    // The graph reaches its interrupt, of which the page hears nothing.
    const fetch = async (url: string, init: RequestInit) => {
      const response = await globalThis.fetch(url, init);
      if (!isLate) return response;
      const [first] = (await response.text()).split('\n\n');
      isLate = false;
      return stream(new ReadableStream({ start: (body) => body.enqueue(new TextEncoder().encode(`${first}\n\n`)) }));
    };
    const { agent } = await load('AG-UI', 'chat', { fetch, onEvent: () => stopOnce() });
    let stopOnce = () => ((stopOnce = () => undefined), void agent.stop());
    expect((await agent.submit(ask('Email bob@example.com'))).status).toBe('stopped');

    expect((await agent.submit(ask('Hello?'))).error?.code).toBe('busy');
    await eventually(() => expect(agent.interrupts()).toMatchObject([{ blocksInput: true }]));
    expect(agent.unsent()).toHaveLength(1);
    await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }]);
    await agent.unsent()[0]!.retry();
    expect(lastText(agent)).toBe('You said: Hello?');
  });

  it('does not get a tool’s result twice after a stop', async () => {
    const onEvent = ({ data }) => data.delta === 'It' && agent.stop();
    const { agent } = await load('AG-UI', 'chat', { onEvent });
    expect((await agent.submit(ask('The weather?'))).status).toBe('stopped');
    await server.settled(agent.threadId());
    await agent.submit(ask('Again'));
    expect((await server.messages(agent.threadId())).filter(({ type }) => type === 'tool')).toHaveLength(1);
    expect(lastText(agent)).toBe('You said: Again');
  });
});

describe('the wrong kind of server', () => {
  it.each(['', '/runs/stream'])('is named when agUi() is given LangGraph’s "%s"', async (path) => {
    const agent = page().open({ assistantId: 'chat', apiUrl: agentUrl() + path, protocol: agUi() });
    expect((await agent.submit(ask('Hi'))).error?.message).toMatch(/LangGraph server.*protocol/);
  });

  it.each([
    ['LangGraph', () => agentUrl(), /LangGraph server.*protocol/],
    ['AG-UI', () => `${adapter.url}/chat`, /agUi\(\)/],
  ])('is named when aiSdk() is given %s’s', async (_, apiUrl, advice) => {
    const agent = page().open({ assistantId: 'chat', apiUrl: apiUrl(), protocol: aiSdk() });
    expect((await agent.submit(ask('Hi'))).error?.message).toMatch(advice);
  });

  it('is named when agUi() is missing', async () => {
    const agent = page().open({ assistantId: 'chat', apiUrl: `${adapter.url}/chat` });
    expect((await agent.submit(ask('Hi'))).error?.message).toMatch(/AG-UI.*agUi\(\)/);
  });
});
