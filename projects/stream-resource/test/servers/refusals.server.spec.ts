// The proxy answers as Python servers do where they have auth handlers, stricter rules, or have been killed.
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import {
  answer,
  deliveries,
  joins,
  posts,
  running,
  say,
  setUp,
  streaming,
  tab,
  texts,
  token,
} from '../resilience/harness';

const forbidden = { times: Infinity, answer: { status: 403, body: { error: 'forbidden', message: 'Forbidden' } } };

describe('a run that another client cancels', () => {
  it.each(['UserInterrupt', 'UserRollback'])('is stopped, though its stream ends in the error %s', async (error) => {
    const { proxy, ref } = await setUp({ words: 3000 });
    const asPython = (event) => (event.event === 'end' ? { event: 'error', data: { error, message: '' } } : event);
    proxy.on(ROUTES.startRun, { rewriteEvent: asPython });
    const outcome = ref.submit(say('go'));
    await streaming(ref);
    const action = error === 'UserRollback' ? 'rollback' : 'interrupt';
    await fetch(`${proxy.url}/threads/${ref.threadId()}/runs/${ref.runId()}/cancel?action=${action}`, {
      method: 'POST',
    });
    expect([await outcome, ref.error()]).toMatchObject([{ status: 'stopped' }, undefined]);
  });
});

describe('a 403 on the list of runs', () => {
  it('lets a thread be restored and its question answered', async () => {
    const proxy = await startProxy();
    proxy.on(ROUTES.listRuns, forbidden);
    const { ref } = tab(proxy, { assistantId: 'interrupt', threadId: await server.seed('interrupt', 'go') });
    await eventually(() => ref.interrupt() !== null || !!ref.error());
    expect(await ref.submit(null, { resume: true })).toMatchObject({ status: 'success' });
    expect(texts(ref)).toEqual(['go', 'Proceed? true']);
  });

  it('lets a refresh rejoin the running answer', async () => {
    const { proxy, ref: before, page: first } = await running();
    const threadId = before.threadId();
    await eventually(async () => (await server.messages(threadId)).length === 1);
    first.close();
    proxy.on(ROUTES.listRuns, forbidden);
    const { ref } = tab(proxy, { threadId });
    await streaming(ref);
    await ref.stop();
    expect(await server.settled(threadId)).toMatchObject([{ status: 'interrupted' }]);
  });

  it('does not hide a 403 on the thread itself', async () => {
    const proxy = await startProxy();
    proxy.on(ROUTES.any, forbidden);
    const { ref } = tab(proxy, { threadId: await server.seed('echo', 'go') });
    await eventually(() => expect(ref.error()).toMatchObject({ code: 'auth', source: 'restore' }));
  });
});

it("refuses a send into another user's thread as auth, and keeps the input", async () => {
  const proxy = await startProxy();
  proxy.on(ROUTES.createThread, { answer: { status: 409, body: { detail: 'Thread already exists' } } });
  const { ref } = tab(proxy, { threadId: crypto.randomUUID() });
  expect((await ref.submit(say('go'))).error).toMatchObject({
    code: 'auth',
    retryable: false,
    message: expect.stringContaining('another user'),
  });
  expect([deliveries(ref), posts(proxy)]).toEqual([['failed'], []]);
});

it('says what metadata Aegra takes when it refuses some', async () => {
  const { proxy, ref } = await setUp();
  const msg = "Value error, metadata value for key 'team' must be str/int/float/bool, got dict";
  proxy.on(ROUTES.startRun, { answer: { status: 422, body: { detail: [{ loc: ['body', 'metadata'], msg }] } } });
  const { error } = await ref.submit(say('go'), { metadata: { team: { name: 'blue' } } });
  expect(error.message).toMatch(/'team'.*flat.*config\.metadata/);
});

describe('a run that is listed as running, and is silent for giveUpMs', () => {
  const reconnect = { idleMs: 1000, maxDelayMs: 50, giveUpMs: 3000 };

  it.each([undefined, 50])('ends in an error where the server has lost it (heartbeats: %s)', async (heartbeatMs) => {
    const { proxy, ref } = await setUp({ words: 6000, reconnect });
    const heal = proxy.on(ROUTES.joinRun, { times: Infinity, heartbeatMs, rewriteEvent: () => null });
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    await ref.submit(say('go'));
    expect(ref.error()).toMatchObject({ reason: 'run-stalled', retryable: true });

    heal();
    const { length } = answer(ref);
    void ref.retry();
    await eventually(() => answer(ref).length > length);
    await ref.stop();
    expect(await server.settled(ref.threadId())).toMatchObject([{ status: 'interrupted' }]);
  });

  it('goes on where a tool is only slow', async () => {
    const config = { configurable: { quietMs: 8000 } };
    const { proxy, ref } = await setUp({ assistantId: 'quiet_tool', config, reconnect });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    expect([texts(ref).at(-1), joins(proxy).length > 0]).toEqual(['Results: waited', true]);
  });
});

it("keeps a rename to '', though Aegra also names the thread after its first message", async () => {
  const metadata = { suite: crypto.randomUUID() };
  const id = await server.createThread({ ...metadata, graph_id: 'echo', thread_name: 'First message' });
  const list = page().create(() => threadsResource({ apiUrl: agentUrl(), assistantId: 'echo', metadata }));
  await eventually(() => expect(list.value()).toMatchObject([{ title: 'First message' }]));
  expect(await list.rename(id, '')).toBe(true);
  await list.reload();
  expect(list.value()).toMatchObject([{ title: '' }]);
});

it('merges config and context for a server that takes one: the run’s over the ref’s, and context first', async () => {
  const { proxy, ref } = await setUp({
    assistantId: 'echo',
    config: { configurable: { a: 'config', b: 'config', c: 'config' } },
    context: { b: 'context', c: 'context' },
  });
  proxy.on(ROUTES.startRun, {
    answer: { status: 400, body: { detail: 'Cannot specify both configurable and context.' } },
  });
  expect((await ref.submit(say('go'), { config: { configurable: { c: 'run' } } })).status).toBe('success');
  const { config, context } = posts(proxy)[1].body;
  expect([config.configurable, context]).toEqual([undefined, { a: 'config', b: 'context', c: 'run' }]);
});
