// The proxy makes the JS server behave as older servers, the Python server and Aegra do.
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  deliveries,
  expectInStep,
  expectOnlyGrowth,
  joins,
  posts,
  record,
  say,
  setUp,
  streaming,
  texts,
  token,
} from './harness';

const withoutEnd = (event) => (event.event === 'end' ? null : event);
const asAegraRun = ({ metadata: _, kwargs, ...run }) => ({ ...run, input: kwargs.input, config: kwargs.config });

describe('a server that sends no end', () => {
  it.each([
    ['echo', 'success'],
    ['interrupt', 'interrupted'],
    ['throws', 'error'],
  ])('ends %s as %s, without showing a reconnect', async (assistantId, status) => {
    const { proxy, ref } = await setUp({ assistantId });
    proxy.on(ROUTES.anyStream, { times: Infinity, rewriteEvent: withoutEnd });
    const connection = record(ref.connection);
    expect(await ref.submit(say('go'))).toMatchObject({ status });
    expect([connection, joins(proxy)]).toEqual([['idle', 'connecting', 'open', 'idle'], []]);
  });

  it('is rejoined where the stream ends before the run', async () => {
    const { proxy, ref } = await setUp({ words: 60 });
    proxy.on(ROUTES.startRun, { afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { rewriteEvent: withoutEnd });
    const shown = record(() => answer(ref));
    await ref.submit(say('go'));
    expectOnlyGrowth(shown);
    expect(shown).toHaveLength(61);
    await expectInStep(ref);
  });

  it('shows a run that was rolled back elsewhere as gone', async () => {
    const { proxy, ref } = await setUp({ words: 3000 });
    const outcome = ref.submit(say('go'));
    await streaming(ref);
    const cancel = `${proxy.url}/threads/${ref.threadId()}/runs/${ref.runId()}/cancel?action=rollback`;
    await fetch(cancel, { method: 'POST' });
    expect(await outcome).toMatchObject({ status: 'stopped' });
    await eventually(() => expectInStep(ref));
  });
});

it('rejoins by the id in the first event where CORS hides Content-Location', async () => {
  const { proxy, ref } = await setUp();
  proxy.on(ROUTES.startRun, { hideHeaders: ['content-location'], fault: 'reset', afterEvents: token('w5') });
  const { runId } = await ref.submit(say('go'));
  expect(proxy.requests(ROUTES.listRuns)).toEqual([]);
  expect(joins(proxy)[0].path).toContain(runId);
  await expectInStep(ref);
});

describe('heartbeats', () => {
  it('keep a quiet stream open past idleMs', async () => {
    const config = { configurable: { quietMs: 2500 } };
    const { proxy, ref } = await setUp({ assistantId: 'quiet_tool', config, reconnect: { idleMs: 1500 } });
    proxy.on(ROUTES.startRun, { heartbeatMs: 50 });
    await ref.submit(say('go'));
    expect([texts(ref).at(-1), joins(proxy)]).toEqual(['Results: waited', []]);
  });

  it.each(['startRun', 'joinRun'])('on %s for a run that is over do not keep it loading', async (route) => {
    const { proxy, ref } = await setUp({ reconnect: { idleMs: route === 'joinRun' ? 600_000 : 1000 } });
    if (route === 'joinRun') proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    const wait = () => server.settled(ref.threadId());
    proxy.on(ROUTES[route], { wait, heartbeatMs: 50, rewriteEvent: () => null });
    void ref.submit(say('go'));
    await expectInStep(ref);
    expect(answer(ref)).toBe(answerOf(20));
    await eventually(() => proxy.requests().every(({ open }) => !open));
  });
});

describe('Aegra', () => {
  it('lists runs newest first and without metadata, and a lost run is still found', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo', threadId: await server.seed('echo', 'old') });
    const wait = () => (posts(proxy).length ? server.settled(ref.threadId()) : Promise.resolve());
    proxy.on(ROUTES.listRuns, { times: Infinity, wait, rewriteJson: (runs) => runs.map(asAegraRun).reverse() });
    proxy.on(ROUTES.startRun, { forward: true, answer: { status: 504 } });
    const outcome = await ref.submit(say('new'));
    expect(outcome).toEqual({ status: 'success', runId: (await server.runs(ref.threadId()))[1].run_id });
    await expectInStep(ref);
  });

  it("names only the exception's class, and the cause is taken from the run", async () => {
    const { proxy, ref } = await setUp({ assistantId: 'throws' });
    const data = { error: 'ValueError', message: 'ValueError' };
    proxy.on(ROUTES.startRun, { rewriteEvent: (event) => (event.event === 'error' ? { ...event, data } : event) });
    proxy.on(ROUTES.getRun, { rewriteJson: (run) => ({ ...asAegraRun(run), error_message: 'No such city' }) });
    const { error } = await ref.submit(say('go'));
    expect(error).toMatchObject({ code: 'graph', message: expect.stringContaining('No such city') });
    expect(ref.error()).toBe(error);
  });

  it('ends a paused run as interrupted, which is no stop', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'interrupt' });
    const data = { status: 'interrupted' };
    proxy.on(ROUTES.startRun, { rewriteEvent: (event) => (event.event === 'end' ? { ...event, data } : event) });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'interrupted' });
    expect(ref.interrupt()?.value).toEqual({ question: 'Proceed?' });
  });
});

it.each([
  [422, 'Thread is already running a task.', 'busy', 'already running a task'],
  [409, { detail: 'Thread is busy' }, 'busy', 'Thread is busy'],
  [404, { error: 'not_found', message: "Assistant 'x' not found" }, 'not-found', 'Set assistantId'],
  [
    422,
    { detail: [{ loc: ['body'], msg: 'Field required' }, { msg: 'Too long' }] },
    'http',
    'Field required; Too long',
  ],
  [403, { error: 'forbidden', message: 'Not yours', details: null }, 'auth', 'Not yours'],
  [413, '<html><body>Too large</body></html>', 'http', '413: an HTML page'],
  [200, { ok: true }, 'protocol', 'JSON, not a stream'],
])('reads a %i with %j as %s, and keeps the input', async (status, body, code, text) => {
  const { proxy, ref } = await setUp();
  proxy.on(ROUTES.startRun, { answer: { status, body } });
  expect(await ref.submit(say('go'))).toMatchObject({ error: { code, message: expect.stringContaining(text) } });
  expect([deliveries(ref), ref.isLoading(), posts(proxy).length]).toEqual([['failed'], false, 1]);
});

it('sends a Python server no empty checkpoint id and no history filter after an edit and a write', async () => {
  const { proxy, ref } = await setUp({ assistantId: 'echo' });
  const asPythonState = ({ checkpoint: { checkpoint_map: _, ...checkpoint }, ...state }) => ({
    ...state,
    checkpoint,
    checkpoint_id: checkpoint.checkpoint_id,
  });
  await ref.submit(say('one'));
  proxy.on(ROUTES.getState, { times: Infinity, rewriteJson: asPythonState });
  proxy.on(ROUTES.history, { times: Infinity, rewriteJson: (states) => states.map(asPythonState) });
  await ref.edit(ref.messages()[0], 'two');
  await ref.submit(say('three'));
  await ref.updateState(say('written'));
  await ref.submit(say('four'));
  const ids = proxy.requests(ROUTES.startRun).map(({ body }) => body.config.configurable?.checkpoint_id);
  expect(ids).toEqual([undefined, undefined, undefined, undefined]);
  expect(proxy.requests(ROUTES.history).filter(({ body }) => body.metadata)).toEqual([]);
  await expectInStep(ref);
});
