import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  deliveries,
  expectInStep,
  gate,
  idle,
  posts,
  record,
  running,
  say,
  setUp,
  sized,
  statuses,
  streaming,
  tab,
  texts,
  token,
} from './harness';

describe('one send is one run', () => {
  it.each([
    ['a 504', { forward: true, answer: { status: 504 } }],
    ['a reset before the headers', { forward: true, fault: 'reset' }],
    ['silence before the headers', { forward: true, fault: 'stall' }],
    ['a cut before the run is named', { hideHeaders: ['content-location'], afterEvents: 0 }],
  ])('after %s, the run is found by its key', async (name, rule) => {
    const { proxy, ref } = await setUp({ reconnect: { idleMs: name.startsWith('silence') ? 1500 : 20_000 } });
    proxy.on(ROUTES.startRun, rule);
    const outcome = await ref.submit(say('go'));
    const runs = await server.runs(ref.threadId());
    expect([runs.length, posts(proxy).length]).toEqual([1, 1]);
    expect(outcome).toEqual({ status: 'success', runId: runs[0].run_id });
    await expectInStep(ref);
  });

  it("does not take another's run for its own, and sends again only on retry()", async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo', threadId: await server.seed('echo', 'old') });
    proxy.on(ROUTES.startRun, { answer: { status: 504 } });
    expect(await ref.submit(say('new'))).toMatchObject({ status: 'error', error: { status: 504, retryable: true } });
    expect([posts(proxy).length, deliveries(ref)]).toEqual([1, ['done', 'done', 'failed']]);
    const { key } = ref.messages()[2];
    await Promise.all([ref.retry(), ref.retry()]);
    await expectInStep(ref);
    expect([texts(ref), ref.messages()[2].key]).toEqual([['old', 'You said: old', 'new', 'You said: new'], key]);
  });

  it('looks again on retry() where the first search failed too', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { forward: true, fault: 'reset' });
    const mend = proxy.on(ROUTES.listRuns, { times: Infinity, fault: 'reset' });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'network' } });
    mend();
    expect(await ref.retry()).toMatchObject({ status: 'success' });
    expect(posts(proxy)).toHaveLength(1);
    await expectInStep(ref);
  });

  it('creates one thread when the answer to its creation is lost', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    proxy.on(ROUTES.createThread, { forward: true, fault: 'reset' });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'network' } });
    await ref.retry();
    await expectInStep(ref);
    expect(proxy.requests(ROUTES.createThread).map(({ body }) => body.thread_id)).toEqual(
      Array(2).fill(ref.threadId()),
    );
  });
});

describe('stop()', () => {
  it('settles the view at once, cancels on the server, and keeps the part through the next turn', async () => {
    const { ref } = await setUp({ words: 3000 });
    const outcome = ref.submit(say('go'));
    await streaming(ref);
    const part = answer(ref);
    const stopped = ref.stop();
    expect([ref.isLoading(), ref.connection(), deliveries(ref)]).toEqual([false, 'idle', ['done', 'stopped']]);
    expect(await outcome).toMatchObject({ status: 'stopped' });
    await stopped;
    await ref.submit(say('again'), { config: { configurable: { words: 2 } } });
    expect(await statuses(ref.threadId())).toEqual(['interrupted', 'success']);
    expect(texts(ref)).toEqual(['go', part, 'again', 'w0 w1']);
  });

  it.each(['has been joined', 'is still being looked for'])(
    'cancels after a refresh, when the run %s',
    async (when) => {
      const { proxy, ref: before, page } = await running();
      page.close();
      const { ref } = tab(proxy, { threadId: before.threadId() });
      if (when === 'has been joined') await streaming(ref);
      await ref.stop();
      expect(await statuses(ref.threadId())).toEqual(['interrupted']);
      expect([ref.isLoading(), ref.error(), texts(ref)[0]]).toEqual([false, undefined, 'go']);
    },
  );

  it.each([
    ['its headers', {}],
    ['its first event', { hideHeaders: ['content-location'] }],
    ['its key', { forward: true, fault: 'reset' }],
  ])('cancels a run that is named later, by %s', async (_, rule) => {
    const { proxy, ref } = await setUp({ words: 3000 });
    const request = gate();
    proxy.on(ROUTES.startRun, { wait: request.wait, ...rule });
    void ref.submit(say('go'));
    await eventually(() => posts(proxy).length === 1);
    const stopped = ref.stop();
    expect(ref.isLoading()).toBe(false);
    request.open();
    await stopped;
    expect(await statuses(ref.threadId())).toEqual(['interrupted']);
    expect([texts(ref), ref.isLoading()]).toEqual([['go'], false]);
  });

  it('reports a cancel that fails, and retry() repeats the cancel', async () => {
    const { proxy, ref } = await setUp({ words: 3000 });
    const mend = proxy.on(ROUTES.cancelRun, { times: Infinity, answer: { status: 500 } });
    void ref.submit(say('go'));
    await streaming(ref);
    await ref.stop();
    expect(ref.error()).toMatchObject({ status: 500, message: expect.stringContaining('could not be cancelled') });
    mend();
    await ref.retry();
    expect([await statuses(ref.threadId()), ref.error(), posts(proxy).length]).toEqual([['interrupted'], undefined, 1]);
  });

  it('is no error when the run has just ended, and shows what it stored', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: token('w5') });
    void ref.submit(say('go'));
    await streaming(ref);
    await server.settled(ref.threadId());
    await ref.stop();
    await expectInStep(ref);
  });

  it('holds against a transport that ignores its abort signal', async () => {
    const [rest, ended] = [gate(), gate()];
    const onCustomEvent = jest.fn();
    async function* stream() {
      yield { event: 'messages', data: [{ type: 'ai', id: 'a', content: 'w1 w2' }, {}] };
      await rest.wait();
      ended.open();
      yield { event: 'custom', data: 'late' };
      yield { event: 'values', data: { messages: [{ type: 'ai', id: 'b', content: 'late' }] } };
    }
    const { ref } = await setUp({ transport: { stream }, onCustomEvent });
    const outcome = ref.submit(say('go'));
    await streaming(ref);
    await ref.stop();
    const value = ref.value();
    rest.open();
    await ended.wait();
    await new Promise((resolve) => setTimeout(resolve));
    expect([await outcome, texts(ref)]).toEqual([{ status: 'stopped' }, ['go', 'w1 w2']]);
    expect(ref.value()).toBe(value);
    expect(onCustomEvent).not.toHaveBeenCalled();
  });

  it('in one tab ends the run in the other', async () => {
    const { proxy, ref } = await setUp({ words: 3000 });
    const outcome = ref.submit(say('go'));
    await streaming(ref);
    await tab(proxy, { threadId: ref.threadId() }).ref.stop();
    expect(await outcome).toMatchObject({ status: 'stopped' });
    expect([deliveries(ref), ref.error()]).toEqual([['done', 'stopped'], undefined]);
  });
});

it('disconnect() only stops listening, and reload() catches up', async () => {
  const { proxy, ref } = await setUp({ words: 100 });
  const outcome = ref.submit(say('go'));
  await streaming(ref);
  ref.disconnect();
  expect([ref.isLoading(), (await outcome).status]).toEqual([false, 'stopped']);
  await eventually(() => !posts(proxy)[0].open);
  const shown = record(() => texts(ref).join('|'));
  await ref.reload();
  await expectInStep(ref);
  expect(shown.filter((text, at) => at > 0 && !text.startsWith(shown[at - 1]))).toEqual([]);
  expect([answer(ref), await statuses(ref.threadId())]).toEqual([answerOf(100), ['success']]);
});

it('a send after disconnect() first joins the run, and waits behind it', async () => {
  const { proxy, ref } = await setUp({ words: 60 });
  void ref.submit(say('a'));
  await streaming(ref);
  ref.disconnect();
  const wait = jest.fn(() => server.runs(ref.threadId()));
  proxy.on(ROUTES.startRun, { wait });
  await ref.submit(say('b'), { config: { configurable: { words: 1 } } });
  expect(await wait.mock.results[0].value).toMatchObject([{ status: 'success' }]);
  expect(texts(ref)).toEqual(['a', answerOf(60), 'b', 'w0']);
  await expectInStep(ref);
});

describe('retry()', () => {
  it.each(['on the same page', 'after a refresh'])('repeats a failed node %s', async (where) => {
    const { proxy, ref: first } = await setUp({ assistantId: 'fails_once' });
    const { error } = await first.submit(say('go'));
    expect(error).toMatchObject({ code: 'graph', message: expect.stringContaining('The first try failed') });
    expect([answer(first), deliveries(first)]).toEqual(['one two three', ['done', 'failed']]);
    const ref =
      where === 'after a refresh' ? tab(proxy, { assistantId: 'fails_once', threadId: first.threadId() }).ref : first;
    await idle(ref);
    expect(await ref.retry()).toMatchObject({ status: 'success' });
    expect(texts(ref)).toEqual(['go', 'You said: go']);
    await expectInStep(ref);
  });

  it('repeats a resume, whose interrupt is pending meanwhile', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'interrupt' });
    await ref.submit(say('go'));
    proxy.on(ROUTES.startRun, { answer: { status: 429 } });
    expect(await ref.submit(null, { resume: false })).toMatchObject({ error: { status: 429 } });
    expect(ref.interrupt()?.value).toEqual({ question: 'Proceed?' });
    await ref.retry();
    expect([texts(ref), ref.interrupt()]).toEqual([['go', 'Proceed? false'], null]);
  });

  it('repeats a restore, and then the send that waited for it', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    const threadId = await server.seed('echo', 'old');
    proxy.on(ROUTES.getState, { answer: { status: 503 } });
    ref.switchThread(threadId);
    expect(await ref.submit(say('new'))).toMatchObject({ error: { status: 503 } });
    expect([texts(ref), deliveries(ref), ref.isLoading(), posts(proxy)]).toEqual([['new'], ['failed'], false, []]);
    await ref.retry();
    expect(texts(ref)).toEqual(['old', 'You said: old', 'new', 'You said: new']);
    await expectInStep(ref);
    await ref.retry();
    expect(posts(proxy)).toHaveLength(1);
  });
});

it('retry() joins a run that was lost, and does not continue the one that it replaced', async () => {
  const { proxy, ref } = await running();
  proxy.on(ROUTES.startRun, { afterEvents: 1, fault: 'stall' });
  const first = ref.runId();
  void ref.submit(say('again'), { multitaskStrategy: 'interrupt', ...sized(2) });
  await eventually(() => ![null, first].includes(ref.runId()));
  ref.disconnect();
  await ref.retry();
  expect([posts(proxy).length, texts(ref).slice(-2)]).toEqual([2, ['again', 'w0 w1']]);
});
