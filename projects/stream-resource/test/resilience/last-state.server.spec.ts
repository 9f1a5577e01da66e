import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import { gate, posts, running, say, setUp, sized, texts } from './harness';

describe('the state that a run leaves when it is cut short', () => {
  it("arrives after an outage, and leaves the graph's error in place", async () => {
    const { proxy, ref } = await setUp({ assistantId: 'throws' });
    const mend = proxy.on(ROUTES.getState, { times: Infinity, answer: { status: 503 } });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'graph' } });
    expect([ref.isLoading(), ref.nextNodes()]).toEqual([false, []]);
    mend();
    await eventually(() => ref.nextNodes().length > 0);
    expect(ref.error()?.code).toBe('graph');
  });

  it('ends in an error past giveUpMs, which retry() mends without a new run', async () => {
    const { proxy, ref } = await running({ reconnect: { giveUpMs: 300 } });
    const mend = proxy.on(ROUTES.getState, { times: Infinity, answer: { status: 503 } });
    await ref.stop();
    await eventually(() => ref.error()?.code === 'network');
    mend();
    await ref.retry();
    expect([ref.error(), ref.nextNodes().length, posts(proxy).length]).toEqual([undefined, 1, 1]);
  });

  it('is not taken once another run has moved on', async () => {
    const { proxy, ref } = await running();
    const late = gate();
    const stale = await server.state(ref.threadId());
    proxy.on(ROUTES.getState, { answer: { status: 503 } });
    proxy.on(ROUTES.getState, { wait: late.wait, answer: { status: 200, body: stale } });
    await ref.stop();
    await eventually(() => proxy.requests(ROUTES.getState).length === 2);
    await ref.submit(say('again'), sized(2));
    late.open();
    await eventually(() => !proxy.requests(ROUTES.getState)[1].open);
    await sleep(100);
    expect(texts(ref).slice(2)).toEqual(['again', 'w0 w1']);
  });
});
