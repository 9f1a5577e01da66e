import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  expectInStep,
  expectOnlyGrowth,
  idle,
  joins,
  posts,
  record,
  say,
  setUp,
  sized,
  streaming,
  tab,
  texts,
  token,
} from './harness';

const fromStart = ({ headers }) => void (headers['last-event-id'] = '-1');
const withoutId = ({ event, data }) => ({ event, data });

describe('a replay', () => {
  it.each([
    ['of everything', { rewriteRequest: fromStart }],
    ['of everything, without ids', { rewriteEvent: withoutId }],
    ['whose ids skip', { rewriteRequest: fromStart, rewriteEvent: (event) => ({ ...event, id: `${event.id * 7}-0` }) }],
    ['that sends each event twice', { rewriteEvent: (event) => [event, event] }],
  ])('%s doubles no text and no custom event', async (_, rule) => {
    const events = [];
    const { proxy, ref } = await setUp({
      assistantId: 'custom_events',
      config: { configurable: { events: ['a', 'a', 'b', 'a'] } },
      onCustomEvent: (data) => events.push(data),
    });
    proxy.on(ROUTES.startRun, { ...rule, fault: 'reset', afterEvents: ({ data }) => data === 'b' });
    proxy.on(ROUTES.joinRun, { ...rule, fault: 'reset', afterEvents: token('Events') });
    proxy.on(ROUTES.joinRun, rule);
    const shown = record(() => answer(ref));
    await ref.submit(say('go'));
    expect(joins(proxy)).toHaveLength(2);
    expect(events).toEqual(['a', 'a', 'b', 'a']);
    expectOnlyGrowth(shown);
    await expectInStep(ref);
  });

  it('as attempt 2 tells only the custom events that are new', async () => {
    const events = [];
    const { proxy, ref } = await setUp({
      assistantId: 'custom_events',
      config: { configurable: { events: ['a', 'b', 'a', 'c'] } },
      onCustomEvent: (data) => events.push(data),
    });
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: ({ data }) => data === 'b' });
    proxy.on(ROUTES.joinRun, {
      rewriteRequest: fromStart,
      rewriteEvent: (event) => (event.event === 'metadata' ? { ...event, data: { ...event.data, attempt: 2 } } : event),
    });
    await ref.submit(say('go'));
    expect(events).toEqual(['a', 'b', 'a', 'c']);
    await expectInStep(ref);
  });

  it('with nothing left in it ends with the state, under the same key', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { times: Infinity, rewriteEvent: () => null });
    const keys = record(() => ref.messages()[1]?.key);
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    await expectInStep(ref);
    expect([answer(ref), keys.length, joins(proxy).length]).toEqual([answerOf(20), 2, 1]);
  });
});

describe('opening a thread', () => {
  it('joins its run from the first token, in a second tab and after a refresh', async () => {
    const { proxy, ref: first, page } = await setUp({ config: { configurable: { words: 40, delayMs: 100 } } });
    void first.submit(say('go'));
    await streaming(first);
    const [threadId, runId] = [first.threadId(), first.runId()];
    const second = tab(proxy, { threadId }).ref;
    page.close();
    const refreshed = tab(proxy, { threadId }).ref;
    const seen = [second, refreshed].map((ref) => ({
      ref,
      shown: record(() => answer(ref)),
      loading: record(ref.isLoading),
      runIds: record(ref.runId),
    }));
    for (const { ref, shown, loading, runIds } of seen) {
      await expectInStep(ref);
      expect([shown[1].trim(), shown.at(-1)]).toEqual(['w0', answerOf(40)]);
      expectOnlyGrowth(shown);
      expect([loading, runIds]).toEqual([
        [true, false],
        [null, runId, null],
      ]);
    }
    expect(posts(proxy)).toHaveLength(1);
  });

  it.each([
    ['as the server sends it', (event) => event],
    ['without checkpoint events', (event) => (event.event.startsWith('checkpoints') ? null : event)],
  ])('does not rewind a run of many steps while its replay catches up, %s', async (_, rewriteEvent) => {
    const [proxy, threadId] = [await startProxy(), await server.createThread()];
    proxy.on(ROUTES.joinRun, { rewriteEvent });
    await server.startRun(threadId, 'loop', {
      input: say('go'),
      config: { configurable: { steps: 20, delayMs: 100 } },
    });
    await eventually(async () => (await server.state(threadId)).values.count > 2);
    const { ref } = tab(proxy, { assistantId: 'loop', threadId });
    const counts = record(() => ref.value().count);
    await idle(ref);
    const first = counts[1];
    expect(first).toBeGreaterThan(2);
    expect(counts.slice(1)).toEqual(Array.from({ length: 21 - first }, (_, at) => first + at));
    expect(joins(proxy)[0].events.filter(({ event }) => event === 'values').length).toBeGreaterThan(20);
    expect(ref.value().log).toEqual((await server.state(threadId)).values.log);
  });

  it.each([
    ['quiet_tool', 'as the server sends it', (event) => event],
    ['slow_tool', 'as the server sends it', (event) => event],
    ['slow_tool', 'without checkpoint events', (event) => (event.event.startsWith('checkpoints') ? null : event)],
  ])('neither drops nor doubles a message of %s, %s', async (assistantId, _, rewriteEvent) => {
    const [proxy, threadId] = [await startProxy(), await server.createThread()];
    proxy.on(ROUTES.joinRun, { rewriteEvent });
    await server.startRun(threadId, assistantId, { input: say('go'), config: { configurable: { quietMs: 2000 } } });
    await eventually(async () => (await server.messages(threadId)).length > 1);
    const { ref } = tab(proxy, { assistantId, threadId });
    const lists = record(ref.messages);
    const args = record(() => JSON.stringify(ref.toolCalls().map((call) => call.args)));
    await expectInStep(ref);
    const keys = ref.messages().map(({ key }) => key);
    expect(joins(proxy)).toHaveLength(1);
    expect(lists[1].length).toBeGreaterThan(1);
    lists.forEach((list, at) => {
      expect(list.map(({ key }) => key)).toEqual(keys.slice(0, list.length));
      expect(list.length).toBeGreaterThanOrEqual(lists[at - 1]?.length ?? 0);
    });
    expect(args).toHaveLength(2);
  });

  it('finds a run that starts between the requests that look for it', async () => {
    const [proxy, threadId] = [await startProxy(), await server.createThread()];
    await server.startRun(threadId, 'long', { input: say('go'), after_seconds: 1, ...sized(100) });
    const started = () => eventually(async () => (await server.runs(threadId))[0].status !== 'pending');
    proxy.on(/status=pending/, { wait: started });
    const { ref } = tab(proxy, { threadId });
    await idle(ref);
    expect(texts(ref)).toEqual(['go', answerOf(100)]);
  });

  it('follows a run that waits behind the active one too', async () => {
    const [proxy, threadId] = [await startProxy(), await server.createThread()];
    await server.startRun(threadId, 'long', { input: say('one'), ...sized(100) });
    await server.startRun(threadId, 'long', { input: say('two'), multitask_strategy: 'enqueue', ...sized(5) });
    const { ref } = tab(proxy, { threadId });
    await expectInStep(ref);
    expect(texts(ref)).toEqual(['one', answerOf(100), 'two', answerOf(5)]);
  });
});

describe('joinStream()', () => {
  it('follows a run that began elsewhere, once however often it is asked, and does not replay it later', async () => {
    const threadId = await server.createThread();
    const { proxy, ref } = await setUp({ threadId });
    await idle(ref);
    const runId = await server.startRun(threadId, 'long', { input: say('go'), ...sized(100) });
    const shown = record(() => answer(ref));
    const outcomes = await Promise.all([ref.joinStream(runId), ref.joinStream(runId)]);
    outcomes.push(await ref.joinStream(runId));
    expect(outcomes).toEqual(Array(3).fill({ status: 'success', runId }));
    expectOnlyGrowth(shown);
    expect(joins(proxy)).toHaveLength(1);
    await expectInStep(ref);
    expect(await ref.joinStream(crypto.randomUUID())).toMatchObject({ error: { code: 'not-found' } });
  });
});
