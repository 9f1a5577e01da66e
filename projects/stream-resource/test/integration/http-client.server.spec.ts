import {
  HTTP_INTERCEPTORS,
  HttpBackend,
  HttpClient,
  HttpErrorResponse,
  type HttpInterceptor,
  type HttpInterceptorFn,
  type HttpRequest,
  HttpResponse,
  provideHttpClient,
  withFetch,
  withInterceptors,
  withInterceptorsFromDi,
  withRequestsMadeViaParent,
} from '@angular/common/http';
import { ApplicationRef, DOCUMENT, inject, type Provider } from '@angular/core';
import { BehaviorSubject, catchError, firstValueFrom, of, switchMap, throwError } from 'rxjs';
import { provideStreamResource, withHttpClient } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';

const hello = { messages: [{ role: 'user', content: 'Hi' }] };
const endless = { config: { configurable: { words: 2000, delayMs: 50 } } };
const bearer = (request: HttpRequest<unknown>, token: string) =>
  request.clone({ setHeaders: { Authorization: `Bearer ${token}` } });
const browser: Provider = { provide: DOCUMENT, useValue: document };

async function setUp(interceptors: HttpInterceptorFn[], own: HttpInterceptorFn[] = []) {
  const proxy = await startProxy();
  const app = page([
    browser,
    provideHttpClient(withFetch(), withInterceptors(own)),
    provideStreamResource({ apiUrl: proxy.url, userKey: null }, withHttpClient(withInterceptors(interceptors))),
  ]);
  return { proxy, app };
}

it.each([
  ['HttpClient', () => inject(HttpClient)],
  ['HttpBackend', () => new HttpClient(inject(HttpBackend))],
])('rescues a send and a rejoin with a token refreshed through %s', async (_, client) => {
  let token = 'expired';
  const refresh: HttpInterceptorFn = (request, next) => {
    const http = client();
    return next(bearer(request, token)).pipe(
      catchError((error: HttpErrorResponse) =>
        error.status === 401 && error.error.detail === 'Expired'
          ? http
              .post<{ token: string }>(`${proxy.url}/refresh`, {})
              .pipe(switchMap((fresh) => next(bearer(request, (token = fresh.token)))))
          : throwError(() => error),
      ),
    );
  };
  const { proxy, app } = await setUp([refresh]);
  const expired = { answer: { status: 401, body: { detail: 'Expired' } } };
  for (const token of ['second', 'third']) proxy.on(/refresh/, { answer: { status: 200, body: { token } } });
  proxy.on(ROUTES.startRun, expired);
  proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: 6 });
  proxy.on(ROUTES.joinRun, expired);

  const agent = app.open({ assistantId: 'long', config: { configurable: { words: 60 } } });
  expect((await agent.submit(hello)).status).toBe('success');
  expect(agent.messages().map(({ text }) => text)).toEqual(await server.texts(agent.threadId()));
  expect(await server.runs(agent.threadId())).toHaveLength(1);
  expect(proxy.requests(ROUTES.anyStream).map((r) => `${r.method} ${r.headers.authorization} ${r.status}`)).toEqual([
    'POST Bearer expired 401',
    'POST Bearer second 200',
    'GET Bearer second 401',
    'GET Bearer third 200',
  ]);
});

it("passes every request through, and leaves the app's own client as it is", async () => {
  const seen = { ours: [] as string[], own: [] as string[] };
  const log =
    (into: string[]): HttpInterceptorFn =>
    (request, next) => (into.push(request.url), next(request));
  const { proxy, app } = await setUp([log(seen.ours)], [log(seen.own)]);
  const send = jest.fn((url: string, init: RequestInit) => fetch(url, init));
  const agent = app.open({ assistantId: 'echo', fetch: send });
  await agent.submit(hello);
  await agent.reload();
  await agent.loadMoreHistory();
  expect(send).toHaveBeenCalledTimes(proxy.requests().length);
  const list = app.create(() => threadsResource({ assistantId: 'echo' }));
  await eventually(() => list.threads().length > 0);
  expect(await list.delete(await server.createThread())).toBe(true);
  await eventually(() =>
    expect([...seen.ours].sort()).toEqual(
      proxy
        .requests()
        .map(({ path }) => proxy.url + path)
        .sort(),
    ),
  );

  const count = seen.ours.length;
  expect(await firstValueFrom(app.injector.get(HttpClient).get(`${proxy.url}/ok`))).toEqual({ ok: true });
  expect([seen.own, seen.ours.length]).toEqual([[`${proxy.url}/ok`], count]);
});

it('keeps the app stable during a run, and closes the stream on a disconnect', async () => {
  // As with a store, the token never completes.
  const token = new BehaviorSubject('first');
  const { proxy, app } = await setUp([(request, next) => token.pipe(switchMap((now) => next(bearer(request, now))))]);
  const agent = app.open({ assistantId: 'long', ...endless });
  void agent.submit(hello);
  await eventually(() => agent.messages()[1]?.text.includes('w2') ?? false);
  token.next('second');
  await app.injector.get(ApplicationRef).whenStable();
  expect([agent.isLoading(), agent.connection()]).toEqual([true, 'open']);
  agent.disconnect();
  await eventually(() => !proxy.requests(ROUTES.startRun)[0].open);
  expect(proxy.requests(ROUTES.startRun)).toHaveLength(1);
  await agent.reload();
  await agent.stop();
  expect((await server.settled(agent.threadId())).map(({ status }) => status)).toEqual(['interrupted']);
});

it('aborts a request that is still waiting for its headers', async () => {
  const { proxy, app } = await setUp([]);
  proxy.on(/search/, { fault: 'stall' });
  const list = app.create(() => threadsResource({ assistantId: 'echo' }));
  const [search] = await eventually(() => proxy.requests().length > 0 && proxy.requests());
  expect(search.open).toBe(true);
  app.leave(list);
  await eventually(() => !search.open);
  await app.injector.get(ApplicationRef).whenStable();
});

it('runs class interceptors, which can change the body, in an app with no HttpClient', async () => {
  const tag: HttpInterceptor = {
    intercept: (request, next) =>
      next.handle(request.clone({ body: request.body && { ...request.body, metadata: { team: 'a' } } })),
  };
  const proxy = await startProxy();
  const agent = page([
    browser,
    { provide: HTTP_INTERCEPTORS, useValue: tag, multi: true },
    provideStreamResource({ apiUrl: proxy.url, userKey: null }, withHttpClient(withInterceptorsFromDi())),
  ]).open({ assistantId: 'echo' });
  await agent.submit(hello);
  expect((await server.runs(agent.threadId()))[0].metadata).toMatchObject({ team: 'a' });
});

it("reads the server's answer behind an interceptor's own error, and repeats no token", async () => {
  const reword: HttpInterceptorFn = (request, next) =>
    next(bearer(request, 'secret-token')).pipe(catchError(() => throwError(() => new Error('Oops'))));
  const { proxy, app } = await setUp([reword]);
  const agent = app.open({ assistantId: 'echo', threadId: crypto.randomUUID() });
  await eventually(() => agent.isThreadMissing());
  proxy.on(ROUTES.createThread, {
    answer: { status: 429, headers: { 'retry-after': '7' }, body: 'Slow secret-token' },
  });
  const { error } = await agent.submit(hello);
  expect(error).toMatchObject({ status: 429, retryAfterMs: 7000, message: expect.stringContaining('Slow …') });
  await proxy.down();
  expect((await agent.retry()).error?.code).toBe('network');
});

it('lets an interceptor answer or refuse by itself', async () => {
  const refusal = new Error('Signed out');
  const { proxy, app } = await setUp([
    ({ url }) => {
      if (url.endsWith('search')) return of(new HttpResponse({ body: [{ thread_id: 'a', status: 'idle' }] }));
      throw refusal;
    },
  ]);
  const list = app.create(() => threadsResource({ assistantId: 'echo' }));
  await eventually(() => expect(list.threads()).toMatchObject([{ id: 'a' }]));
  expect((await app.open({ assistantId: 'echo' }).submit(hello)).error).toMatchObject({ code: 'auth', cause: refusal });
  expect(proxy.requests()).toEqual([]);
  expect(() => withHttpClient(withRequestsMadeViaParent())).toThrow('cannot stream');
});
