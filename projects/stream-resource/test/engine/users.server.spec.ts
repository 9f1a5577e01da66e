import { withInterceptors } from '@angular/common/http';
import { ApplicationRef, PLATFORM_ID, signal, TransferState } from '@angular/core';
import { Subject, switchMap } from 'rxjs';
import { provideStreamResource, withHttpClient, withTransferState } from 'stream-resource';
import { answer, answerOf, gate, posts, record, say, sized, streaming, texts } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { comeBack, leaveUntilClosed, unsentTexts, users } from './support';

/** Alice is in the middle of an answer, and a second message waits. */
async function aliceAtWork({ hasKey = false, isAsync = false, words = 3000 } = {}) {
  const proxy = await startProxy();
  const people = users(proxy);
  const headers = isAsync ? async () => people.headers() : people.headers;
  const app = page([provideStreamResource({ apiUrl: proxy.url, headers, userKey: hasKey ? people.user : undefined })]);
  const open = (threadId?: string | null) => app.open({ assistantId: 'long', threadId, throttle: false });
  const ref = open();
  void ref.submit(say('secret'), sized(words));
  const queued = ref.submit(say('queued'), sized(1));
  await streaming(ref);
  return { ...people, proxy, app, open, ref, queued, threadId: ref.threadId() };
}

describe('when userKey changes', () => {
  it('a ref that lives on shows nothing at once, and nothing goes out for the last user', async () => {
    const { proxy, user, isOthers, ref, queued } = await aliceAtWork({ hasKey: true });
    user.set('bob');
    expect([ref.messages(), ref.queue(), ref.threadId(), ref.isLoading(), ref.userKey()]).toEqual([
      [],
      [],
      null,
      false,
      'bob',
    ]);
    expect(await queued).toEqual({ status: 'stopped' });
    await eventually(() => !posts(proxy)[0].open);
    expect(await ref.retry()).toEqual({ status: 'success' });
    expect([ref.messages(), ref.unsent(), proxy.requests(isOthers)]).toEqual([[], [], []]);
  });

  it('what was left goes too, though no ref is there to see it', async () => {
    const { app, user, open, ref, threadId } = await aliceAtWork({ hasKey: true });
    await ref.stop();
    await leaveUntilClosed(ref);
    app.leave(ref);
    for (const name of [null, 'alice']) {
      user.set(name);
      app.injector.get(ApplicationRef).tick();
    }
    const back = open(threadId);
    await eventually(() => back.messages().length > 0);
    expect([texts(back), back.unsent()]).toEqual([['secret'], []]);
  });

  it("a request whose headers were still being fetched does not take the next user's", async () => {
    const [proxy, token] = [await startProxy(), gate()];
    const { user, headers } = users(proxy);
    const ref = page().open({
      assistantId: 'echo',
      apiUrl: proxy.url,
      userKey: user,
      headers: () => token.wait().then(headers),
    });
    const sent = ref.submit(say('secret'));
    user.set('bob');
    token.open();
    await sent;
    expect(proxy.requests()).toEqual([]);
  });

  it('refs with different keys share nothing', async () => {
    const { app, ref, threadId } = await aliceAtWork({ hasKey: true });
    const other = app.open({ assistantId: 'long', threadId, userKey: 'bob' });
    expect(other.messages()).toEqual([]);
    await streaming(other);
    expect([other.queue().length, ref.queue().length]).toEqual([0, 1]);
  });
});

describe.each([false, true])('without userKey (async headers: %s)', (isAsync) => {
  it.each([
    ['denies access', { answer: { status: 403 } }],
    ['hides the thread', { answer: { status: 404 } }],
    ['cannot be reached', { fault: 'reset' }],
  ])('other headers see and send nothing if the server %s', async (_, rule) => {
    const { proxy, app, user, isOthers, open, ref, queued, threadId } = await aliceAtWork({ isAsync, words: 30 });
    app.leave(ref);
    user.set('bob');
    proxy.on(isOthers, { times: Infinity, ...rule });
    const next = open(threadId);
    const shown = record(() => texts(next).join() + next.queue().length + next.unsent().length);
    expect(await queued).toEqual({ status: 'stopped' });
    await next.reload();
    expect([shown, posts(proxy).length]).toEqual([['00'], 1]);
  });

  it('other headers carry on once the server grants access, and what waited is left to the user', async () => {
    const { proxy, app, user, open, ref, threadId } = await aliceAtWork({ isAsync, words: 200 });
    app.leave(ref);
    user.set('alice-with-a-new-token');
    const next = open(threadId);
    expect(next.messages()).toEqual([]);
    await eventually(() => answer(next) === answerOf(200) && !next.isLoading());
    expect([unsentTexts(next), posts(proxy).length]).toEqual([['queued'], 1]);
  });

  it('the same headers carry on without asking', async () => {
    const { proxy, app, open, ref, queued, threadId } = await aliceAtWork({ isAsync, words: 60 });
    proxy.on(ROUTES.listRuns, { times: Infinity, fault: 'stall' });
    app.leave(ref);
    const next = open(threadId);
    expect((await queued).status).toBe('success');
    expect(texts(next)).toEqual(['secret', answerOf(60), 'queued', 'w0']);
  });

  it('what Alice left is there for her, and not for Bob', async () => {
    const { user, denyOthers, ref, threadId } = await aliceAtWork({ isAsync });
    await ref.stop();
    await leaveUntilClosed(ref);
    denyOthers();
    user.set('bob');
    await comeBack(ref, threadId);
    expect([ref.messages(), ref.unsent(), ref.error()?.code]).toEqual([[], [], 'auth']);
    await leaveUntilClosed(ref);
    user.set('alice');
    await comeBack(ref, threadId);
    expect(unsentTexts(ref)).toEqual(['queued']);
  });
});

it('a thread without a ref starts no send', async () => {
  const { app, ref, queued, threadId } = await aliceAtWork({ words: 10 });
  app.leave(ref);
  expect([await queued, (await server.settled(threadId)).length]).toEqual([{ status: 'stopped' }, 1]);
});

describe('no credential reaches an error', () => {
  const headers = { cookie: 'theme=dark; sid=s3cr3t;csrf="q%2Fw%3De+rty"', 'x-api-key': 'k-12' };

  it.each([
    ['Bad cookie sid=s3cr3t', 'Bad cookie …'],
    ['Session s3cr3t has expired', 'Session … has expired'],
    ['Wrong token q/w=e+rty', 'Wrong token …'],
    ['Unknown key "k-12"', 'Unknown key "…"'],
    ['The darkest hour', 'The darkest hour'],
  ])('when the server answers %j', async (body, reason) => {
    const fetch = async () => new Response(body, { status: 401 });
    const { error } = await page().open({ assistantId: 'agent', headers, fetch }).submit(say('go'));
    expect(error?.message).toContain(`401: ${reason}.`);
  });

  it('when the graph quotes one', async () => {
    const proxy = await startProxy();
    const rewriteEvent = (event) =>
      event.event === 'error' ? { ...event, data: { message: 'No user for s3cr3t' } } : event;
    proxy.on(ROUTES.startRun, { rewriteEvent });
    const ref = page().open({ assistantId: 'throws', apiUrl: proxy.url, headers: () => headers });
    expect((await ref.submit(say('go'))).error?.message).toContain('No user for ….');
  });
});

it('what waited is kept when a ref with a new token sends while it opens the thread', async () => {
  const { app, user, open, ref, threadId } = await aliceAtWork({ words: 100 });
  app.leave(ref);
  user.set('alice-with-a-new-token');
  const next = open(threadId);
  await next.submit(say('more'), sized(1));
  expect([unsentTexts(next), await server.texts(threadId)]).toEqual([
    ['queued'],
    ['secret', answerOf(100), 'more', 'w0'],
  ]);
});

it("an interceptor that waits for a token does not send Alice's input with Bob's", async () => {
  const [user, tokens, fetch] = [signal('alice'), new Subject<string>(), jest.fn()];
  const auth = (request, next) =>
    tokens.pipe(switchMap((name) => next(request.clone({ setHeaders: { authorization: name } }))));
  const app = page([provideStreamResource({ userKey: user, fetch }, withHttpClient(withInterceptors([auth])))]);
  const sent = app.open({ assistantId: 'echo' }).submit(say('secret'));
  await eventually(() => tokens.observed);
  user.set('bob');
  tokens.next('bob');
  await sent;
  expect(fetch).not.toHaveBeenCalled();
});

it.each([
  ['alice', ['secret']],
  ['bob', []],
])("Alice's server render gives %s the messages %j", async (name, shown) => {
  const getState = async () => ({ values: { messages: [{ type: 'human', id: 'm', content: 'secret' }] } });
  const user = signal('alice');
  const providers = [
    provideStreamResource({ userKey: user }, withTransferState()),
    { provide: TransferState, useValue: new TransferState() },
  ];
  const options = { assistantId: 'agent', threadId: 't', transport: { stream: jest.fn(), getState } };
  const rendered = page([...providers, { provide: PLATFORM_ID, useValue: 'server' }]).open(options);
  await eventually(() => rendered.messages().length > 0);
  const browser = page(providers);
  user.set(name);
  const ref = browser.open(options);
  browser.injector.get(ApplicationRef).tick();
  expect(texts(ref)).toEqual(shown);
});
