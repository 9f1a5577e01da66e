import { signal } from '@angular/core';
import { eventually, sleep } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import {
  answer,
  answerOf,
  expectInStep,
  gate,
  idle,
  joins,
  posts,
  record,
  say,
  setUp,
  statuses,
  streaming,
  tab,
  texts,
  token,
} from './harness';

/** What each signal holds. */
const view = (ref) =>
  Object.fromEntries(
    Object.entries(ref)
      .filter(([, member]) => typeof member === 'function' && Object.getOwnPropertySymbols(member).length)
      .map(([name, read]) => [name, read()]),
  );

describe('switching', () => {
  it('resets every signal together, and lets nothing of the old run land', async () => {
    const [onFinish, onCustomEvent] = [jest.fn(), jest.fn()];
    const { proxy, ref } = await setUp({ words: 60, onFinish, onCustomEvent });
    const fresh = view(ref);
    expect(Object.keys(fresh)).toEqual(expect.arrayContaining(['messages', 'queue', 'nodes', 'customEvent', 'runId']));
    proxy.on(ROUTES.startRun, { rewriteEvent: (event) => [event, { event: 'custom', data: event.id }] });
    const outcomes = ['a', 'b'].map((prompt) => ref.submit(say(prompt)));
    await streaming(ref);
    const old = ref.threadId();
    ref.switchThread(null);
    expect(view(ref)).toEqual(fresh);
    onCustomEvent.mockClear();
    const values = record(ref.value);
    await Promise.all(outcomes);
    expect((await statuses(old))[0]).toBe('success');
    expect([values.length, view(ref), onFinish.mock.calls, onCustomEvent.mock.calls]).toEqual([1, fresh, [], []]);
  });

  it('drops a slow restore of the old thread', async () => {
    const [slow, wanted] = await Promise.all([server.seed('echo', 'slow'), server.seed('echo', 'wanted')]);
    const [proxy, restore] = [await startProxy(), gate()];
    const slowState = new RegExp(`${slow}/state`);
    proxy.on(slowState, { wait: restore.wait });
    const { ref } = tab(proxy, { assistantId: 'echo', threadId: slow });
    const shown = record(() => texts(ref).join());
    await eventually(() => proxy.requests(slowState).length === 1);
    ref.switchThread(wanted);
    await idle(ref);
    restore.open();
    await eventually(() => !proxy.requests(slowState)[0].open);
    await sleep(50);
    expect(shown).toEqual(['', 'wanted,You said: wanted']);
  });

  it('gives two refs on one thread one connection, which outlives the ref that opened it', async () => {
    const { proxy, ref, page } = await setUp({ words: 60 });
    void ref.submit(say('go'));
    await streaming(ref);
    const other = page.open({ apiUrl: `${proxy.url}/`, assistantId: 'long', threadId: ref.threadId() });
    expect(answer(other)).toBe(answer(ref));
    page.leave(ref);
    await expectInStep(other);
    expect([answer(other), proxy.requests(ROUTES.anyStream).length]).toEqual([answerOf(60), 1]);
  });
});

describe('after a logout', () => {
  async function signedIn(words) {
    const user = signal('Bearer alice-token');
    const options = { headers: () => ({ authorization: user() }), userKey: null, words };
    const context = await setUp(options);
    context.proxy.on(({ headers }) => headers.authorization !== 'Bearer alice-token', {
      times: Infinity,
      answer: { status: 403 },
    });
    const outcome = context.ref.submit(say('secret'));
    await (words > 3 ? streaming(context.ref) : outcome);
    const threadId = context.ref.threadId();
    const open = () => context.page.open({ ...options, apiUrl: context.proxy.url, assistantId: 'long', threadId });
    return { ...context, user, open };
  }

  it.each([
    ['at rest', 3],
    ['in mid-run', 200],
  ])('a thread %s that the next user takes over is cleared', async (_, words) => {
    const { ref, page, user, open, proxy } = await signedIn(words);
    page.leave(ref);
    user.set('Bearer bob-token');
    const next = open();
    await eventually(() => next.error()?.code === 'auth');
    expect([next.messages(), next.isLoading()]).toEqual([[], false]);
    await eventually(() => !posts(proxy)[0].open);
  });

  it('a service that calls switchThread(null) shows the next user nothing, even on the same thread', async () => {
    const { ref, user, proxy } = await signedIn(200);
    const threadId = ref.threadId();
    ref.switchThread(null);
    user.set('Bearer bob-token');
    const shown = record(() => texts(ref).join());
    await eventually(() => !posts(proxy)[0].open);
    ref.switchThread(threadId);
    await eventually(() => ref.error()?.code === 'auth');
    expect(shown).toEqual(['']);
  });

  it('other static headers share nothing', async () => {
    const { ref, page, proxy } = await setUp({ assistantId: 'echo', headers: { authorization: 'alice' } });
    await ref.submit(say('secret'));
    proxy.on(ROUTES.any, { times: Infinity, answer: { status: 403 } });
    const options = { apiUrl: proxy.url, assistantId: 'echo', threadId: ref.threadId() };
    const next = page.open({ ...options, headers: { authorization: 'bob' } });
    const shown = record(() => texts(next).join());
    await idle(next);
    expect([shown, next.error()?.code]).toEqual([[''], 'auth']);
  });
});

describe('credentials', () => {
  it('are read for each attempt of every request, which all take the given fetch and the prefix', async () => {
    const proxy = await startProxy({ prefix: '/a/b' });
    let reads = 0;
    const ownFetch = jest.fn((url, init) => fetch(url, init));
    const headers = async () => ({ authorization: `Bearer ${++reads}`, absent: null });
    const { ref } = tab(proxy, { apiUrl: `${proxy.url}/`, headers, userKey: null, fetch: ownFetch, words: 3000 });
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w0') });
    proxy.on(ROUTES.joinRun, { answer: { status: 503 } });
    void ref.submit(say('go'));
    await streaming(ref);
    await ref.stop();
    await ref.updateState(say('note'));
    await ref.reload();
    await eventually(() => ref.history().length > 0 && proxy.requests().every(({ open }) => !open));

    const requests = proxy.requests();
    expect(Object.keys(ROUTES).filter((name) => !proxy.requests(ROUTES[name]).length)).toEqual([]);
    expect(new Set(requests.map((request) => request.headers.authorization)).size).toBe(reads);
    expect([requests.length, ownFetch.mock.calls.length]).toEqual([reads, reads]);
    expect(ownFetch.mock.calls.filter(([url]) => !url.startsWith(`${proxy.url}/threads`))).toEqual([]);
    expect(requests.filter((request) => 'absent' in request.headers)).toEqual([]);
  });

  it('that expire in mid-run end in an error that does not repeat them, and retry() rejoins', async () => {
    let secret = 'expired-secret';
    const { proxy, ref } = await setUp({ headers: () => ({ authorization: `Bearer ${secret}` }), userKey: null });
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: token('w5') });
    proxy.on(ROUTES.joinRun, { answer: { status: 401, body: `Bad token ${secret}` } });
    const { error } = await ref.submit(say('go'));
    expect(error).toMatchObject({ code: 'auth', message: expect.stringContaining('Bad token …') });
    expect(joins(proxy)).toHaveLength(1);
    secret = 'fresh';
    await ref.retry();
    await expectInStep(ref);
    expect([proxy.requests().at(-1).headers.authorization, posts(proxy).length]).toEqual(['Bearer fresh', 1]);
  });

  it('that cannot be read send nothing', async () => {
    const cause = new Error('Signed out');
    const { proxy, ref } = await setUp({ headers: () => Promise.reject(cause), userKey: null });
    expect(await ref.submit(say('go'))).toMatchObject({ error: { code: 'auth', cause } });
    expect([proxy.requests(), texts(ref)]).toEqual([[], ['go']]);
  });

  it('go to no other path than that of the id', async () => {
    const { proxy, ref } = await setUp();
    proxy.on(ROUTES.any, { times: Infinity, answer: { status: 404 } });
    ref.switchThread('../a b?c#d');
    await idle(ref);
    await ref.joinStream('x/y');
    expect(new Set(proxy.requests().map(({ path }) => path.split('/')[2]))).toEqual(new Set(['..%2Fa%20b%3Fc%23d']));
    expect(proxy.requests().at(-1).path).toMatch(/\/runs\/x%2Fy$/);
    const sent = proxy.requests().length;
    ref.switchThread('..');
    await idle(ref);
    expect([ref.error()?.code, proxy.requests().length]).toEqual(['usage', sent]);
  });
});
