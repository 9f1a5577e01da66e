import { FetchStreamTransport, type StreamEvent, type StreamResourceOptions } from 'stream-resource';
import { appendList, stateChannels } from 'stream-resource/channels';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { type Logged, loggedChannels, type Reduced, reducedChannels, say, texts, watchWarnings } from './support';

const warnings = watchWarnings();

/** A ref on the real server that notes what it shows after each event. */
function watched<T extends object>(options: StreamResourceOptions<T>, apiUrl = agentUrl()) {
  const shown: { event: StreamEvent; value: Record<string, unknown>; keys: string[] }[] = [];
  class Watching extends FetchStreamTransport {
    override async *stream(request: Parameters<FetchStreamTransport['stream']>[0]) {
      for await (const event of super.stream(request)) {
        yield event;
        const value = { ...agent.value(), messages: texts(agent) };
        shown.push({ event, value, keys: agent.messages().map(({ key }) => key) });
      }
    }
  }
  const agent = page().open<T>({ transport: new Watching({ apiUrl }), throttle: false, ...options });
  const after = (name: string) => shown.filter(({ event }) => event.event === name);
  return { agent, shown, after };
}

const lean = <T extends object>(options: StreamResourceOptions<T>, apiUrl?: string) =>
  watched<T>({ streamMode: 'updates', ...options }, apiUrl);

describe('lean mode on the real server', () => {
  it.each(['review', 'a', 'b'])('agrees with the default after every step, asked in %s', async (askIn) => {
    const options = { assistantId: 'reducers', config: { configurable: { askIn } } };
    const [ours, usual] = [lean<Reduced>({ ...options, channels: reducedChannels }), watched<Reduced>(options)];
    const paused = await Promise.all(
      [ours, usual].map(async ({ agent, shown }) => {
        expect((await agent.submit({ ...say('Go'), items: ['input'] })).status).toBe('interrupted');
        const { length } = shown;
        const value = { ...agent.value(), messages: texts(agent) };
        expect((await agent.submit({ items: ['edit'], total: 100 }, { resume: true })).status).toBe('success');
        return { length, value };
      }),
    );
    expect(ours.after('values')).toEqual([]);
    expect(ours.shown[paused[0]!.length - 1]!.value).toEqual(paused[1]!.value);

    // A step ends with the last update before a snapshot.
    const reported = new Set<string>();
    const nodeOf = ({ event, data }: StreamEvent) => (event === 'updates' ? Object.keys(data as object)[0]! : '');
    const stepEnds = new Map<string, unknown>();
    for (const { event, value } of usual.shown) {
      if (/^[a-z]/.test(nodeOf(event))) reported.add(nodeOf(event));
      const name = [...reported].sort().join();
      if (event.event === 'values' && !stepEnds.has(name)) stepEnds.set(name, value);
    }
    reported.clear();
    const folded = new Map<string, unknown>();
    for (const { event, value } of ours.shown) {
      if (/^[a-z]/.test(nodeOf(event))) reported.add(nodeOf(event));
      if (!folded.has([...reported].sort().join())) folded.set([...reported].sort().join(), value);
    }
    // A resume's first snapshot ends no step.
    for (const half of ['b,c,start', 'a,c,start']) stepEnds.delete(half);
    expect(stepEnds.size).toBe(5);
    for (const [name, value] of stepEnds) expect([name, folded.get(name)]).toEqual([name, value]);
    expect(ours.agent.value().total).toBe(161);
    expect(warnings).toEqual([]);
  });

  it('asks for no snapshots, and fetches the state once', async () => {
    const proxy = await startProxy();
    const agent = page().open<Logged>({
      apiUrl: proxy.url,
      assistantId: 'loop',
      channels: loggedChannels,
      streamMode: 'updates',
    });
    await agent.submit(say('Go'));
    const modes: string[] = proxy.requests(ROUTES.startRun)[0]!.body.stream_mode;
    expect(modes.filter((mode) => mode !== 'lifecycle')).toEqual(['messages-tuple', 'updates', 'custom']);
    expect(proxy.requests(ROUTES.getState)).toHaveLength(1);
    expect(agent.value().count).toBe(50);
    expect(warnings).toEqual([]);
  });

  it('shows parallel nodes in arrival order until the check if the server keeps its graph to itself', async () => {
    const proxy = await startProxy();
    proxy.on(/^GET \/assistants\//, { answer: { status: 403 } });
    const { agent, after } = lean<Reduced>(
      {
        assistantId: 'reducers',
        channels: reducedChannels,
        config: { configurable: { delayMs: 100 } },
      },
      proxy.url,
    );
    await agent.submit(say('Go'));
    expect(after('updates').at(-1)!.value['items']).toEqual(['start', 'b', 'c', 'a']);
    expect(agent.value().items).toEqual(['start', 'a', 'b', 'c']);
    expect(warnings).toEqual([expect.stringMatching(/"items".*Only the order/)]);
    expect(agent.error()).toBeUndefined();
  });

  it.each(['an', 'no'])('lets a server that sends %s end win over a wrong reducer, and names its key', async (end) => {
    const proxy = await startProxy();
    if (end === 'no')
      proxy.on(ROUTES.anyStream, { times: Infinity, rewriteEvent: (event) => (event.event === 'end' ? null : event) });
    const { agent, after } = lean<Logged>(
      {
        assistantId: 'loop',
        channels: stateChannels<Logged>({ log: appendList }),
        config: { configurable: { steps: 3 } },
      },
      proxy.url,
    );
    await agent.submit(say('Go'));
    expect(after('updates').at(-1)!.value['count']).toBe(1);
    expect(agent.value().count).toBe(3);
    expect(agent.error()).toBeUndefined();
    expect(warnings).toEqual([expect.stringContaining('the reducer of "count" disagreed')]);
  });

  it.each([
    ['subgraph', ['Two', 'Child answer.', 'Parent done.']],
    ['new_id', ['Two', 'You said: Two']],
    ['no_ids', ['Two', 'You said: Two']],
    ['forgets', ['Two', 'You said: Two']],
    ['subagents', ['Two', '', 'Notes on cats.', 'Notes on dogs.', 'Results: Notes on cats. | Notes on dogs.']],
  ])('folds each message of %s once, under the key that it streamed with', async (assistantId, turn) => {
    const { agent, shown, after } = lean({ assistantId, channels: stateChannels() });
    if (assistantId === 'forgets') await agent.submit(say('One'));
    shown.length = 0;
    await agent.submit(say('Two'));
    const last = after('updates').at(-1)!;
    expect(last.value['messages']).toEqual(turn);
    expect(agent.messages().map(({ key }) => key)).toEqual(last.keys);
    expect(after('messages').at(-1)!.keys.at(-1)).toBe(last.keys.at(-1));
    expect(warnings).toEqual([]);
  });

  it("drops an internal model call with its node's update", async () => {
    const { agent, after } = lean({ assistantId: 'internal_call', channels: stateChannels() });
    await agent.submit(say('Hi'));
    expect(after('messages').at(-1)!.value['messages']).toEqual(['Hi', 'Private notes.', 'You said: Hi']);
    expect(after('updates')[0]!.value['messages']).toEqual(['Hi', 'You said: Hi']);
  });

  it("keeps a finished sibling's message through a resume on another page, and puts it in its place", async () => {
    const threadId = await server.seed('interrupt_sibling', 'Go');
    const { agent, shown } = lean({ assistantId: 'interrupt_sibling', channels: stateChannels(), threadId });
    await eventually(() => agent.interrupt());
    await agent.submit(null, { resume: 1 });
    for (const { value } of shown) {
      expect((value['messages'] as string[]).filter((text) => text.startsWith('Sibling'))).toHaveLength(1);
    }
    expect(shown.at(-1)!.value['messages']).toEqual(['Go', 'Proceed? 1', 'Sibling finished.']);
    expect(warnings).toEqual([]);
  });

  it("drops finished siblings' writes when new input discards their step", async () => {
    const config = { configurable: { askIn: 'a' } };
    const { agent, after } = lean<Reduced>({ assistantId: 'reducers', channels: reducedChannels, config });
    await agent.submit(say('One'));
    expect(agent.value().total).toBe(51);
    await agent.submit(say('Two'));
    expect(after('metadata')[1]!.value).toMatchObject({ items: ['start'], total: 1 });
    expect(warnings).toEqual([]);
  });

  it("starts an edit and a regeneration from their checkpoint's state", async () => {
    const threadId = await server.seed('steps', 'One', 'Two');
    const { agent, after } = lean<Logged>({ assistantId: 'steps', channels: loggedChannels, threadId });
    await eventually(() => texts(agent).length === 4);
    await agent.regenerate();
    await agent.edit(agent.messages()[0]!, 'Other');
    const turn = ['first', 'second', 'third'];
    expect(after('metadata').map(({ value }) => [value['log'], value['messages']])).toEqual([
      [turn, ['One', 'Note: none', 'Two']],
      [[], ['Other']],
    ]);
    expect(agent.value().log).toEqual(turn);
    expect(warnings).toEqual([]);
  });

  it('orders the parallel nodes that a fork starts with', async () => {
    const threadId = await server.seed('reducers', 'Go');
    const { checkpoint } = (await server.history(threadId)).find(({ next }) => next.length === 3)!;
    const { agent, after } = lean<Reduced>({ assistantId: 'reducers', channels: reducedChannels, threadId });
    await agent.submit(null, { checkpoint });
    expect(after('updates').at(-1)!.value['items']).toEqual(['start', 'a', 'b', 'c']);
    expect(warnings).toEqual([]);
  });

  it('continues from a breakpoint, and applies the update of a command once', async () => {
    const { agent, after } = lean<Logged>({ assistantId: 'steps', channels: loggedChannels });
    expect((await agent.submit(say('Go'), { interruptBefore: ['second'] })).status).toBe('interrupted');
    await agent.submit(null);
    await agent.submit(null, { command: { update: { log: ['edit'], note: 'set' }, goto: 'third' } });
    expect(after('updates').at(-1)!.value).toEqual({
      log: ['first', 'second', 'third', 'edit', 'third'],
      note: 'set',
      messages: ['Go', 'Note: none', 'Note: set'],
    });
    expect(warnings).toEqual([]);
  });

  it('retries a failed node without sending the input again', async () => {
    const { agent } = lean({ assistantId: 'fails_once', channels: stateChannels() });
    expect((await agent.submit(say('Hi'))).status).toBe('error');
    expect((await agent.retry()).status).toBe('success');
    expect(texts(agent)).toEqual(['Hi', 'You said: Hi']);
    expect(warnings).toEqual([]);
  });

  it('keeps what the user typed when the graph refuses the input', async () => {
    const { agent } = lean<Reduced>({ assistantId: 'reducers', channels: reducedChannels });
    // Our channel takes one item, and the graph's reducer needs a list.
    const outcome = await agent.submit({ ...say('Keep me'), items: 7 as never });
    expect(outcome.status).toBe('error');
    expect(agent.messages()).toMatchObject([{ text: 'Keep me', delivery: 'failed' }]);
    expect(agent.value().items ?? []).toEqual([]);
  });

  it('applies no update twice over a broken connection', async () => {
    const proxy = await startProxy();
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: 4 });
    // As a server that replays the run from its start.
    proxy.on(ROUTES.joinRun, { rewriteRequest: ({ headers }) => void (headers['last-event-id'] = '-1') });
    let release = () => {};
    proxy.on(ROUTES.getState, { wait: () => new Promise<void>((resolve) => (release = resolve)) });
    const config = { configurable: { steps: 20, delayMs: 40 } };
    const options = { assistantId: 'loop', channels: loggedChannels, streamMode: 'updates', config } as const;
    const agent = page().open<Logged>({ apiUrl: proxy.url, ...options });
    const outcome = agent.submit(say('Go'));
    await eventually(() => proxy.requests(ROUTES.getState).length === 1);
    const { log, count } = agent.value();
    expect(log).toEqual(Array.from({ length: count }, (_, at) => `step ${at + 1}`));
    expect(count).toBeGreaterThanOrEqual(3);
    release();
    await outcome;
    expect(agent.value().count).toBe(20);
  });

  it.each([
    ['fetches after the steps of a joined run', ['messages-tuple', 'updates'], true],
    ['takes the snapshots of a joined run that has them', ['values', 'messages-tuple', 'updates'], false],
  ])('%s', async (_, modes, fetches) => {
    const threadId = await server.createThread();
    const config = { configurable: { steps: 1000, delayMs: 100 } };
    await server.startRun(threadId, 'loop', { input: say('Go'), stream_mode: modes, config });
    await eventually(async () => (await server.state<Logged>(threadId)).values.count > 0);
    const proxy = await startProxy();
    const options = { assistantId: 'loop', channels: loggedChannels, streamMode: 'updates', threadId } as const;
    const agent = page().open<Logged>({ apiUrl: proxy.url, ...options });
    const shown = new Map<number, string[]>();
    await eventually(() => {
      const { count, log } = agent.value();
      if (count) shown.set(count, log);
      return shown.size >= 5;
    });
    // The restore makes one.
    expect(proxy.requests(ROUTES.getState).length > 1).toBe(fetches);
    await agent.stop();
    expect([...shown.keys()]).toEqual([...shown.keys()].sort((a, b) => a - b));
    for (const [count, log] of shown) expect(log).toEqual(Array.from({ length: count }, (_, at) => `step ${at + 1}`));
  });
});
