import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import {
  answerOf,
  deliveries,
  expectInStep,
  gate,
  idle,
  joins,
  posts,
  say,
  setUp,
  sized,
  statuses,
  tab,
  texts,
} from './harness';

describe('a send after a restore that failed', () => {
  async function failedRestore(assistantId: string, times: number) {
    const [proxy, threadId] = await Promise.all([startProxy(), server.seed(assistantId, 'first')]);
    proxy.on(ROUTES.getState, { answer: { status: 500 }, times });
    const { ref } = tab(proxy, { assistantId, threadId });
    await idle(ref);
    expect(ref.error()?.status).toBe(500);
    return { proxy, ref };
  }

  it('restores again, and waits behind the approval that it finds', async () => {
    const { proxy, ref } = await failedRestore('interrupt', 1);
    void ref.submit(say('second'));
    await idle(ref);
    expect([ref.interrupt()?.value, ref.queue().length, posts(proxy)]).toEqual([{ question: 'Proceed?' }, 1, []]);
  });

  it('fails with that restore too, and is sent by retry()', async () => {
    const { proxy, ref } = await failedRestore('echo', 2);
    expect((await ref.submit(say('second'))).error?.status).toBe(500);
    expect([deliveries(ref), posts(proxy)]).toEqual([['failed'], []]);
    await ref.retry();
    expect(texts(ref)).toEqual(['first', 'You said: first', 'second', 'You said: second']);
    await expectInStep(ref);
  });
});

describe('disconnect() during a restore', () => {
  async function disconnected(words: number) {
    const [proxy, threadId, restore] = [await startProxy(), await server.createThread(), gate()];
    await server.startRun(threadId, 'long', { input: say('go'), ...sized(words) });
    proxy.on(ROUTES.getState, { wait: restore.wait });
    const { ref } = tab(proxy, { threadId });
    await eventually(() => proxy.requests(ROUTES.getState).length > 0);
    ref.disconnect();
    restore.open();
    await idle(ref);
    expect(joins(proxy)).toEqual([]);
    return { proxy, ref, threadId };
  }

  it('leaves the run for stop() to cancel', async () => {
    const { ref, threadId } = await disconnected(1000);
    await ref.stop();
    expect(await statuses(threadId)).toEqual(['interrupted']);
  });

  it('leaves the run for retry() to join', async () => {
    const { proxy, ref } = await disconnected(80);
    await ref.retry();
    expect([texts(ref), posts(proxy)]).toEqual([['go', answerOf(80)], []]);
  });
});

describe('a static breakpoint after a refresh', () => {
  async function refreshed() {
    const { proxy, page, ref: before } = await setUp({ assistantId: 'steps' });
    await before.submit(say('go'), { interruptBefore: ['second'] });
    const threadId = before.threadId();
    page.close();
    return { proxy, ref: tab(proxy, { assistantId: 'steps', threadId }).ref };
  }

  it('is no failure for retry() to pass', async () => {
    const { proxy, ref } = await refreshed();
    await idle(ref);
    await ref.retry();
    expect([ref.nextNodes(), posts(proxy).length]).toEqual([['second'], 1]);
    await ref.submit(null);
    expect(ref.value()).toMatchObject({ log: ['first', 'second', 'third'] });
  });

  it('holds a send that waited for the restore, until the run has been continued', async () => {
    const { proxy, ref } = await refreshed();
    const waiting = ref.submit(say('again'));
    await idle(ref);
    expect([ref.nextNodes(), ref.queue().length, posts(proxy).length]).toEqual([['second'], 1, 1]);
    await Promise.all([ref.submit(null), waiting]);
    expect(texts(ref)).toEqual(['go', 'Note: none', 'again', 'Note: none']);
  });
});
