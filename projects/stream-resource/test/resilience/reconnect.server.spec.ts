import { eventually, sleep } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  deliveries,
  expectInStep,
  expectOnlyGrowth,
  gate,
  joins,
  posts,
  record,
  say,
  setUp,
  texts,
  token,
} from './harness';

const never = () => new Promise(() => undefined);
const online = () => window.dispatchEvent(new Event('online'));
const visible = () => document.dispatchEvent(new Event('visibilitychange'));

describe('a broken stream', () => {
  it.each([
    ['a reset', { fault: 'reset', afterEvents: token('w5') }],
    ['a clean cut between events', { fault: 'cut', afterEvents: token('w5') }],
    ['a clean cut inside an event', { fault: 'cut', afterBytes: 6000 }],
    ['silence', { fault: 'stall', afterEvents: token('w5') }],
  ])('is rejoined from the last whole event after %s', async (name, rule) => {
    const { proxy, ref } = await setUp({ words: 40, reconnect: { idleMs: name === 'silence' ? 1500 : 20_000 } });
    proxy.on(ROUTES.startRun, rule);
    const [shown, connection] = [record(() => answer(ref)), record(ref.connection)];
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    await expectInStep(ref);
    expect(answer(ref)).toBe(answerOf(40));
    expectOnlyGrowth(shown);
    expect(posts(proxy)).toHaveLength(1);
    expect(joins(proxy)[0].headers['last-event-id']).toBe(posts(proxy)[0].events.at(-1).id);
    expect(connection.slice(0, 3)).toEqual(['idle', 'connecting', 'open']);
    if (name !== 'a clean cut inside an event' && name !== 'a clean cut between events') {
      expect(connection.slice(3)).toEqual(['reconnecting', 'open', 'idle']);
    }
  });

  it('waits as long as Retry-After says, even when the tab becomes visible', async () => {
    const { proxy, ref } = await setUp();
    const times = [];
    const wait = async () => times.push(Date.now());
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { wait, answer: { status: 429, headers: { 'retry-after': '1' } } });
    proxy.on(ROUTES.joinRun, { wait });
    const outcome = ref.submit(say('go'));
    await eventually(() => joins(proxy)[0]?.open === false);
    await sleep(300);
    visible();
    await outcome;
    expect(times[1] - times[0]).toBeGreaterThanOrEqual(990);
    await expectInStep(ref);
  });

  it('hands over the custom events of a run that ended during the outage', async () => {
    const events = [];
    const { proxy, ref } = await setUp({ assistantId: 'custom_events', onCustomEvent: (data) => events.push(data) });
    const wait = () => server.settled(ref.threadId());
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: ({ event }) => event === 'custom' });
    proxy.on(ROUTES.joinRun, { wait, fault: 'reset' });
    await ref.submit(say('go'));
    expect(events).toEqual([{ step: 1 }, 0, false, '', null, 'last']);
    await expectInStep(ref);
  });

  it('ends with the state when every rejoin is refused', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { times: Infinity, answer: { status: 502 } });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    await expectInStep(ref);
  });

  it("does not take a gateway's 404 for a rollback, and retry() picks the run up", async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    const mend = proxy.on(/^GET/, { times: Infinity, answer: { status: 404, body: '404 page not found' } });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'error', error: { code: 'not-found' } });
    expect([answer(ref).trim(), deliveries(ref)]).toEqual([answerOf(6), ['done', 'failed']]);
    mend();
    await ref.retry();
    await expectInStep(ref);
    expect([answer(ref), posts(proxy).length]).toEqual([answerOf(20), 1]);
  });

  it('is replaced when the tab becomes visible, where it has died without a sign', async () => {
    const { proxy, ref } = await setUp({ reconnect: { idleMs: 600_000 } });
    proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: token('w5') });
    void ref.submit(say('go'));
    await eventually(() => answer(ref).includes('w5'));
    await sleep(1100);
    visible();
    await expectInStep(ref);
  });

  it('gives up after giveUpMs, keeps the part, and retry() picks the run up', async () => {
    const { proxy, ref } = await setUp({ reconnect: { giveUpMs: 400 } });
    proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: token('w5') });
    const outcome = ref.submit(say('go'));
    await eventually(() => answer(ref).includes('w5'));
    await proxy.down();
    expect(await outcome).toMatchObject({ status: 'error', error: { code: 'network', retryable: true } });
    expect([answer(ref).trim(), deliveries(ref), ref.isLoading()]).toEqual([answerOf(6), ['done', 'failed'], false]);
    await proxy.up();
    const shown = record(() => texts(ref).join('|'));
    expect(await ref.retry()).toMatchObject({ status: 'success' });
    await expectInStep(ref);
    expect(posts(proxy)).toHaveLength(1);
    expect(shown.filter((text, at) => at > 0 && !text.startsWith(shown[at - 1]))).toEqual([]);
  });

  it('gives up at once when Retry-After is past giveUpMs', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { answer: { status: 503, headers: { 'retry-after': '3600' } } });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { retryable: true, retryAfterMs: 3_600_000 } });
  });
});

describe('the pause between attempts', () => {
  /** Records the pauses and skips them, until `skips` are used up. From then on a pause never ends by itself. */
  async function inOutage(skips, reconnect = {}) {
    const { proxy, ref } = await setUp({ reconnect: { maxDelayMs: 900, ...reconnect } });
    proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: token('w5') });
    const outcome = ref.submit(say('go'));
    await eventually(() => answer(ref).includes('w5'));
    const pauses = [];
    const start = window.setTimeout;
    jest.spyOn(window, 'setTimeout').mockImplementation((run, ms) => {
      // Only jitter gives a fraction.
      if (!ms || Number.isInteger(ms)) return start(run, ms);
      return start(run, pauses.push(ms) <= skips ? 0 : 2 ** 30);
    });
    return { proxy, ref, outcome, pauses };
  }

  it('starts within 250 ms, doubles with jitter, and stops at maxDelayMs', async () => {
    const { proxy, pauses } = await inOutage(5);
    await proxy.down();
    await eventually(() => pauses.length === 6);
    [200, 400, 800, 900, 900, 900].forEach((most, at) => {
      expect(pauses[at]).toBeGreaterThanOrEqual(most / 2);
      expect(pauses[at]).toBeLessThanOrEqual(most);
    });
    expect(new Set(pauses).size).toBe(6);
  });

  it.each([
    ['the browser comes online', online],
    ['the tab becomes visible', visible],
  ])('ends when %s', async (_, wake) => {
    const { proxy, ref, pauses } = await inOutage(0);
    await proxy.down();
    await eventually(() => pauses.length === 1);
    await proxy.up();
    expect(ref.connection()).toBe('reconnecting');
    wake();
    await expectInStep(ref);
  });

  it.each(['joinRun', 'getRun'])('is skipped when the browser comes online while %s hangs', async (route) => {
    const { proxy, ref } = await inOutage(1, { idleMs: 600_000 });
    if (route === 'getRun') proxy.on(ROUTES.joinRun, { fault: 'reset' });
    else proxy.on(ROUTES.joinRun, { wait: never });
    const mend = proxy.on(ROUTES.getRun, { wait: never, times: Infinity });
    proxy.reset();
    await eventually(() => proxy.requests(ROUTES[route]).length > 0);
    mend();
    online();
    await expectInStep(ref);
  });
});

describe('a quiet tool', () => {
  const quiet = (quietMs) => ({ assistantId: 'quiet_tool', config: { configurable: { quietMs } } });
  const toolStarts = ({ event, data }) => event === 'values' && data.messages.length === 2;

  it.each([
    ['directly', {}],
    ['behind a proxy that sends no headers before the first event', { lateHeaders: true }],
  ])('outlasts idleMs and giveUpMs %s, and the connection stays open', async (_, rule) => {
    const { proxy, ref } = await setUp({ ...quiet(3500), reconnect: { idleMs: 1200, giveUpMs: 500 } });
    proxy.on(ROUTES.joinRun, { ...rule, times: Infinity });
    const connection = record(ref.connection);
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    expect(texts(ref).at(-1)).toBe('Results: waited');
    expect(joins(proxy).length).toBeGreaterThan(1);
    expect(connection).toEqual(['idle', 'connecting', 'open', 'idle']);
  });

  it('shows an open connection again after a reset, though the rejoin has no headers yet', async () => {
    const { proxy, ref } = await setUp(quiet(60_000));
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: toolStarts });
    proxy.on(ROUTES.joinRun, { lateHeaders: true });
    const connection = record(ref.connection);
    void ref.submit(say('go'));
    await eventually(() => expect(connection.slice(2)).toEqual(['open', 'reconnecting', 'open']), 10_000);
    expect(joins(proxy)).toMatchObject([{ bytes: 0, open: true }]);
    await ref.stop();
  });

  it('shows reconnecting when the silence turns out to be a dead network', async () => {
    const { proxy, ref } = await setUp({ ...quiet(100), reconnect: { idleMs: 1200 } });
    const network = gate();
    proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: toolStarts });
    proxy.on(/^GET/, { wait: network.wait, times: Infinity });
    void ref.submit(say('go'));
    await eventually(() => ref.connection() === 'reconnecting');
    network.open();
    await expectInStep(ref);
  });
});
