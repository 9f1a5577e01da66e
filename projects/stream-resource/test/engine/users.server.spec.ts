import { withInterceptors } from '@angular/common/http';
import { ApplicationRef, PLATFORM_ID, signal, TransferState } from '@angular/core';
import { Subject, switchMap } from 'rxjs';
import { provideStreamResource, withHttpClient, withTransferState } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { answerOf, gate, idle, posts, record, say, sized, streaming, texts } from '../resilience/harness';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { comeBack, leaveUntilClosed, unsentTexts, users } from './support';

/** Alice is in the middle of an answer, and a second message waits. */
async function aliceAtWork({ hasKey = false, words = 3000 } = {}) {
  const proxy = await startProxy();
  const people = users(proxy);
  // Without a key, the header stands for a cookie: the page cannot see it change.
  const { headers } = people;
  const app = page([provideStreamResource({ apiUrl: proxy.url, headers, userKey: hasKey ? people.user : null })]);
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

  it.each([
    ['comes back if their session had only expired', null, ['queued']],
    ['goes once another user has signed in', 'bob', []],
  ])('what the user left %s', async (_, between, unsent) => {
    const { app, user, open, ref, threadId } = await aliceAtWork({ hasKey: true });
    await ref.stop();
    await leaveUntilClosed(ref);
    for (const name of [between, 'alice']) {
      user.set(name);
      app.injector.get(ApplicationRef).tick();
      await sleep(10);
    }
    const back = open(threadId);
    await eventually(() => back.messages().length > 0);
    expect(unsentTexts(back)).toEqual(unsent);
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

it.each([
  ['a headers function', [provideStreamResource({ headers: () => ({}) })]],
  ['withHttpClient()', [provideStreamResource({}, withHttpClient())]],
])('%s needs a userKey, for a ref and for a list', (_, providers) => {
  const app = page(providers);
  expect(() => app.open({ assistantId: 'echo' })).toThrow('needs the userKey option');
  expect(() => app.create(() => threadsResource())).toThrow('needs the userKey option');
  expect(app.open({ assistantId: 'echo', userKey: null }).userKey()).toBeNull();
});

describe('a guest, whom a cookie may sign in', () => {
  it.each([
    ['denies access', { answer: { status: 403 } }],
    ['hides the thread', { answer: { status: 404 } }],
    ['cannot be reached', { fault: 'reset' }],
  ])('sees and sends nothing of the last ref if the server %s', async (_, rule) => {
    const { proxy, app, user, isOthers, open, ref, queued, threadId } = await aliceAtWork({ words: 300 });
    app.leave(ref);
    user.set('bob');
    proxy.on(isOthers, { times: Infinity, ...rule });
    const next = open(threadId);
    const shown = record(() => texts(next).join() + next.queue().length + next.unsent().length);
    expect(await queued).toEqual({ status: 'stopped' });
    await next.reload();
    expect([shown, posts(proxy).length]).toEqual([['00'], 1]);
  });

  it("carries on with the last ref's run and queue once the server grants access", async () => {
    const { app, open, ref, queued, threadId } = await aliceAtWork({ words: 100 });
    app.leave(ref);
    const next = open(threadId);
    expect(next.messages()).toEqual([]);
    const more = next.submit(say('more'), sized(1));
    expect((await Promise.all([queued, more])).map(({ status }) => status)).toEqual(['success', 'success']);
    expect(texts(next)).toEqual(['secret', answerOf(100), 'queued', 'w0', 'more', 'w0']);
  });

  it('does not cut off a send that the last ref has begun', async () => {
    const { app, open, ref, threadId } = await aliceAtWork({ words: 5 });
    await idle(ref);
    void ref.submit(say('last'), sized(1));
    app.leave(ref);
    const next = open(threadId);
    await eventually(() => expect(texts(next).slice(4)).toEqual(['last', 'w0']));
  });

  it('what Alice left is there for her, and not for Bob', async () => {
    const { user, denyOthers, ref, threadId } = await aliceAtWork();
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

it('a thread without a ref sends what is queued', async () => {
  const { app, ref, queued, threadId } = await aliceAtWork({ words: 150 });
  app.leave(ref);
  await queued;
  await server.settled(threadId);
  expect(await server.texts(threadId)).toEqual(['secret', answerOf(150), 'queued', 'w0']);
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
    const ref = page().open({ assistantId: 'throws', apiUrl: proxy.url, headers: () => headers, userKey: null });
    expect((await ref.submit(say('go'))).error?.message).toContain('No user for ….');
  });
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
