import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  deliveries,
  expectInStep,
  gate,
  idle,
  posts,
  say,
  setUp,
  sized,
  statuses,
  streaming,
  tab,
  texts,
} from './harness';

const queued = (ref) => ref.queue().map(({ input }) => input.messages[0].content);
const turns = (...prompts) => prompts.flatMap((prompt) => [prompt, `You said: ${prompt}`]);

describe('the queue', () => {
  it('keeps the order of sends in one tick, on one new thread, and drops one that is cancelled', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    const outcomes = ['a', 'b', 'c'].map((prompt) => ref.submit(say(prompt)));
    expect([texts(ref), queued(ref)]).toEqual([['a'], ['b', 'c']]);
    ref.queue()[0].cancel();
    expect(queued(ref)).toEqual(['c']);
    expect((await Promise.all(outcomes)).map(({ status }) => status)).toEqual(['success', 'stopped', 'success']);
    expect([texts(ref), proxy.requests(ROUTES.createThread).length]).toEqual([turns('a', 'c'), 1]);
    await expectInStep(ref);
  });

  it('holds sends during a restore, behind the run that it finds', async () => {
    const [proxy, threadId, restore] = [await startProxy(), await server.createThread(), gate()];
    await server.startRun(threadId, 'long', { input: say('first'), ...sized(80) });
    proxy.on(ROUTES.getState, { wait: restore.wait });
    const { ref } = tab(proxy, { threadId, words: 1 });
    const outcomes = ['a', 'b'].map((prompt) => ref.submit(say(prompt)));
    await eventually(() => proxy.requests(ROUTES.getState).length > 0);
    expect([queued(ref), posts(proxy)]).toEqual([['a', 'b'], []]);
    restore.open();
    await Promise.all(outcomes);
    expect(texts(ref)).toEqual(['first', answerOf(80), 'a', 'w0', 'b', 'w0']);
    await expectInStep(ref);
  });

  it('keeps what waited in sight after a stop, and retry() sends it in order', async () => {
    const { proxy, ref } = await setUp({ words: 1 });
    void ref.submit(say('a'), sized(100));
    const outcomes = ['b', 'c'].map((prompt) => ref.submit(say(prompt)));
    await streaming(ref);
    await ref.stop();
    expect(await Promise.all(outcomes)).toEqual([{ status: 'stopped' }, { status: 'stopped' }]);
    expect([queued(ref), texts(ref).slice(2), deliveries(ref).slice(2)]).toEqual([
      [],
      ['b', 'c'],
      ['failed', 'failed'],
    ]);
    expect(posts(proxy)).toHaveLength(1);
    await ref.retry();
    expect(texts(ref)).toEqual(['a', answerOf(100), 'b', 'w0', 'c', 'w0']);
    await expectInStep(ref);
  });

  it('keeps what waited in sight after an error, and retry() sends it in order', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    proxy.on(ROUTES.startRun, { answer: { status: 401 } });
    const outcomes = await Promise.all(['a', 'b'].map((prompt) => ref.submit(say(prompt))));
    expect(outcomes.map(({ status }) => status)).toEqual(['error', 'stopped']);
    expect([texts(ref), deliveries(ref)]).toEqual([
      ['a', 'b'],
      ['failed', 'failed'],
    ]);
    await ref.retry();
    expect(texts(ref)).toEqual(turns('a', 'b'));
  });

  it("leaves it to the server to queue behind another tab's run that this one has not seen", async () => {
    const threadId = await server.createThread();
    const { proxy, ref } = await setUp({ threadId, words: 1 });
    await idle(ref);
    await server.startRun(threadId, 'long', { input: say('a'), ...sized(60) });
    const before = proxy.requests().length;
    await ref.submit(say('b'));
    expect(proxy.requests()[before].body).toMatchObject({ multitask_strategy: 'enqueue' });
    expect(texts(ref)).toEqual(['a', answerOf(60), 'b', 'w0']);
  });

  it('skips no approval', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'interrupt' });
    const [first, second] = ['a', 'b'].map((prompt) => ref.submit(say(prompt)));
    expect(await first).toMatchObject({ status: 'interrupted' });
    expect([queued(ref), ref.isLoading(), posts(proxy).length]).toEqual([['b'], false, 1]);
    await ref.submit(null, { resume: 'yes' });
    expect(await second).toMatchObject({ status: 'interrupted' });
    expect(texts(ref)).toEqual(['a', 'Proceed? "yes"', 'b']);
  });
});

describe.each(['honours', 'ignores'])('on a server that %s the strategy', (kind) => {
  /** Also notes the runs that were active as each request arrived: a server that ignores the strategy would race them. */
  async function running(words) {
    const { proxy, ref } = await setUp({ words: 1 });
    const raced = [];
    const wait = async () =>
      raced.push(...(await server.runs(ref.threadId())).filter(({ status }) => /pending|running/.test(status)));
    const rewriteRequest = ({ body }) => kind === 'ignores' && (body.multitask_strategy = 'enqueue');
    proxy.on(ROUTES.startRun, { times: Infinity, wait, rewriteRequest });
    const first = ref.submit(say('a'), sized(words));
    await streaming(ref);
    return { proxy, ref, first, raced };
  }

  it('enqueue waits for the run', async () => {
    const { ref, raced } = await running(50);
    await ref.submit(say('b'), { multitaskStrategy: 'enqueue' });
    expect([texts(ref), raced]).toEqual([['a', answerOf(50), 'b', 'w0'], []]);
    await expectInStep(ref);
  });

  it('interrupt stops the run and keeps its part', async () => {
    const { ref, first, raced } = await running(3000);
    const part = answer(ref);
    await ref.submit(say('b'), { multitaskStrategy: 'interrupt' });
    expect([(await first).status, texts(ref), raced]).toEqual(['stopped', ['a', part, 'b', 'w0'], []]);
    expect(await statuses(ref.threadId())).toEqual(['interrupted', 'success']);
  });

  it('rollback erases the run', async () => {
    const { ref, first, raced } = await running(3000);
    await ref.submit(say('b'), { multitaskStrategy: 'rollback' });
    expect([(await first).status, texts(ref), raced]).toEqual(['stopped', ['b', 'w0'], []]);
    await expectInStep(ref);
  });

  it('reject fails the send, and keeps it for retry()', async () => {
    const { ref, first, raced } = await running(50);
    expect(await ref.submit(say('b'), { multitaskStrategy: 'reject' })).toMatchObject({ error: { code: 'busy' } });
    expect(ref.messages().find(({ text }) => text === 'b')?.delivery).toBe('failed');
    expect(await first).toMatchObject({ status: 'success' });
    await ref.retry();
    expect([texts(ref), raced]).toEqual([['a', answerOf(50), 'b', 'w0'], []]);
  });
});

describe("on a server that ignores the strategy, another tab's run that this one has not seen", () => {
  it.each([
    ['interrupt', 3000, ['interrupted', 'success'], ['a', 'b', 'w0']],
    ['rollback', 3000, ['success'], ['b', 'w0']],
    ['reject', 100, ['success'], ['b']],
  ])('is never raced by %s', async (multitaskStrategy, words, ends, shown) => {
    const threadId = await server.createThread();
    const { proxy, ref } = await setUp({ threadId, words: 1, multitaskStrategy });
    await idle(ref);
    await server.startRun(threadId, 'long', { input: say('a'), ...sized(words) });
    await eventually(async () => (await server.messages(threadId)).length > 0);
    const raced = [];
    proxy.on(ROUTES.startRun, {
      wait: async () => raced.push(...(await server.runs(threadId)).filter(({ status }) => status === 'running')),
      rewriteRequest: ({ body }) => (body.multitask_strategy = 'enqueue'),
    });
    await ref.submit(say('b'));
    expect([raced.length, await statuses(threadId), texts(ref)]).toEqual([0, ends, shown]);
  });
});
