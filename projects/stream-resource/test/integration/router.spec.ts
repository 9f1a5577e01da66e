import { Location } from '@angular/common';
import { provideLocationMocks } from '@angular/common/testing';
import { ChangeDetectionStrategy, Component, inject, InjectionToken, NgModule } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router, RouterModule, RouterOutlet, type Routes, type UrlMatcher } from '@angular/router';
import { of } from 'rxjs';
import { streamResource } from 'stream-resource';
import { routeThread, type RouteThreadOptions } from 'stream-resource/router';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { eventually } from '../support/eventually';

const OPTIONS = new InjectionToken<RouteThreadOptions>('options');
let chat: Chat;

@Component({
  template: '@for (message of agent.messages(); track message.key) {<p>{{ message.text }}</p>}<router-outlet />',
  imports: [RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
})
class Chat {
  readonly route = routeThread(inject(OPTIONS));
  readonly agent = streamResource({ assistantId: 'chat', ...this.route });
  constructor() {
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    chat = this;
  }
}

@Component({
  template: '<router-outlet /><router-outlet name="side" />',
  imports: [RouterOutlet],
  changeDetection: ChangeDetectionStrategy.OnPush,
})
class Shell {}

const chats = (...paths: string[]) => paths.map((path) => ({ path, component: Chat }));
const blanks = (...paths: string[]) => paths.map((path) => ({ path, children: [] }));
const lazy = (loadChildren: Routes[number]['loadChildren']) => [{ path: 'ai', loadChildren }];

@NgModule({ imports: [RouterModule.forChild(chats('new', 't/:threadId'))] })
class ChatModule {}

const optionalId: UrlMatcher = ([first, threadId]) =>
  first?.path === 'chat'
    ? { consumed: threadId ? [first, threadId] : [first], posParams: threadId && { threadId } }
    : null;

async function openApp(routes: Routes, url: string, options: RouteThreadOptions = {}, root: typeof Shell = Shell) {
  TestBed.configureTestingModule({
    providers: [
      provideRouter(routes),
      provideLocationMocks(),
      provideStreamResourceTesting(),
      { provide: OPTIONS, useValue: options },
    ],
  });
  const server = TestBed.inject(StreamResourceTestingController);
  server.seedThread({ threadId: 'old', messages: [{ role: 'user', content: 'Earlier' }] });
  const router = TestBed.inject(Router);
  const location = TestBed.inject(Location);
  const fixture = TestBed.createComponent(root);
  router.setUpLocationChangeListener();
  await router.navigateByUrl(url);
  const shows = (...texts: string[]) =>
    eventually(() => expect([...fixture.nativeElement.querySelectorAll('p')].map((p) => p.textContent)).toEqual(texts));
  const send = () => {
    void chat.agent.submit({ messages: [{ role: 'user', content: 'Hi' }] });
    return server.expectRun();
  };
  await fixture.whenStable();
  return { server, router, location, fixture, shows, send };
}

const layouts: [string, Routes, string, string, RouteThreadOptions?, typeof Shell?][] = [
  ['sibling routes', chats('chat', 'chat/:threadId'), '/chat', '/chat/ID'],
  ['the empty path', chats('', 'c/:threadId'), '/', '/c/ID'],
  ['a route for a new chat', chats('chat/new', 'chat/:threadId'), '/chat/new', '/chat/ID'],
  ['two chats', chats('a/:threadId', 'b', 'b/:threadId'), '/b', '/b/ID'],
  ['another page with that parameter', [...blanks('p/:threadId'), ...chats('', 'c/:threadId')], '/', '/c/ID'],
  ['another name', chats('chat', 'chat/:id'), '/chat', '/chat/ID', { param: 'id' }],
  ['other parameters', chats(':org/chat', ':org/chat/:threadId'), '/a%2Fb;v=1/chat', '/a%2Fb;v=1/chat/ID'],
  ['a query and a fragment', chats('chat', 'chat/:threadId'), '/chat?a=1&a=2#end', '/chat/ID?a=1&a=2#end'],
  ['a parent', [{ path: 'o/:org', component: Shell, children: chats('', ':threadId') }], '/o/x', '/o/x/ID'],
  ['the id in a child', [{ path: 'chat', component: Chat, children: blanks('', ':threadId') }], '/chat', '/chat/ID'],
  [
    'the id in a parent',
    [...chats('chat'), { path: 'chat/:threadId', component: Shell, children: chats('') }],
    '/chat',
    '/chat/ID',
  ],
  ['lazy routes', [{ path: 'ai', loadChildren: async () => chats('new', 't/:threadId') }], '/ai/new', '/ai/t/ID'],
  ['a default export', lazy(async () => ({ default: chats('new', 't/:threadId') })), '/ai/new', '/ai/t/ID'],
  ['a loader that injects', lazy(() => inject(Router) && of(chats('new', 't/:threadId'))), '/ai/new', '/ai/t/ID'],
  ['a lazy NgModule', lazy(async () => ChatModule), '/ai/new', '/ai/t/ID'],
  ['a matcher', [{ matcher: optionalId, component: Chat }], '/chat', '/chat/ID'],
  [
    'a named outlet',
    [...blanks('home'), ...chats('chat', 'chat/:threadId').map((route) => ({ ...route, outlet: 'side' }))],
    '/home(side:chat)',
    '/home(side:chat/ID)',
  ],
  [
    'an open side panel',
    [...chats('chat', 'chat/:threadId'), { path: 'help', outlet: 'side', component: Shell }],
    '/chat(side:help)',
    '/chat/ID(side:help)',
  ],
  ['the root component', blanks('', 'c/:threadId'), '/', '/c/ID', {}, Chat],
  ['a query parameter', chats('chat'), '/chat;v=1?a=1#end', '/chat;v=1?a=1&t=ID#end', { queryParam: 't' }],
  ['a query parameter in the root component', blanks('a/b'), '/a/b', '/a/b?t=ID', { queryParam: 't' }, Chat],
  ['commands', chats('x', 'x/:threadId', 'y/:threadId'), '/x?a=1', '/y/ID?a=1', { commands: (id) => ['/y', id] }],
];

describe.each(layouts)('routeThread() with %s', (_, routes, start, pattern, options, root) => {
  it('puts a new thread in the URL in mid-run, and follows Back, Forward and a link', async () => {
    const { server, router, location, shows, send } = await openApp(routes, start, options, root);
    const run = await send();
    await run.sendTokens('Hel');
    await eventually(() => expect(router.url).toBe(pattern.replace('ID', run.threadId)));
    await run.sendTokens('lo');
    await shows('Hi', 'Hello');
    await run.finish();
    location.back();
    await shows();
    expect(router.url).toBe(start);
    location.forward();
    await shows('Hi', 'Hello');
    await router.navigateByUrl(pattern.replace('ID', 'old'));
    await shows('Earlier');
    server.verify();
  });

  it('opens a deep link, and keeps any id as text', async () => {
    const { router, shows, fixture } = await openApp(routes, pattern.replace('ID', 'old'), options, root);
    await shows('Earlier');
    const id = '../a/b?c=1&d#e;f=(g:h) 100% é';
    for (const from of [pattern.replace('ID', 'old'), start]) {
      await router.navigateByUrl(from);
      await fixture.whenStable();
      await chat.route.onThreadId(id);
      await router.navigateByUrl(router.url, { onSameUrlNavigation: 'reload' });
      await fixture.whenStable();
      expect(chat.agent.threadId()).toBe(id);
    }
  });
});

describe('routeThread()', () => {
  it('keeps the segments after the id', async () => {
    const routes = [{ path: 'c/:threadId', component: Shell, children: chats('talk') }];
    const { router } = await openApp(routes, '/c/old;v=1/talk?a=1');
    await chat.route.onThreadId('next');
    expect(router.url).toBe('/c/next;v=1/talk?a=1');
  });

  it('replaces the empty chat in the history with replaceUrl', async () => {
    const { router, location, send, shows } = await openApp(chats('', ':threadId'), '/old', { replaceUrl: true });
    await router.navigateByUrl('/');
    const run = await send();
    await eventually(() => router.url === `/${run.threadId}`);
    location.back();
    await shows('Earlier');
  });

  it.each([true, false])('lets a navigation of the user end first (allowed: %s)', async (isAllowed) => {
    let decide: ((allowed: boolean) => void) | undefined;
    const slow = { path: 'slow', component: Shell, canActivate: [() => new Promise<boolean>((r) => (decide = r))] };
    const { router } = await openApp([slow, ...chats('', ':threadId')], '/');
    void router.navigateByUrl('/slow');
    await eventually(() => !!decide);
    const written = chat.route.onThreadId('new');
    decide!(isAllowed);
    expect(await written).toBe(!isAllowed);
    expect(router.url).toBe(isAllowed ? '/slow' : '/new');
  });

  it('yields to a navigation that begins while it looks through lazy routes', async () => {
    let gate = Promise.resolve();
    const routes = [...lazy(() => gate.then(() => chats('', ':threadId'))), { path: 'away', component: Shell }];
    const { router } = await openApp(routes, '/ai');
    let open = () => {};
    gate = new Promise((resolve) => (open = resolve));
    const written = chat.route.onThreadId('new');
    await router.navigateByUrl('/away');
    open();
    expect([await written, router.url]).toEqual([false, '/away']);
  });

  it('names what is wrong with the routes or the options', async () => {
    await openApp(chats('chat'), '/chat');
    await expect(chat.route.onThreadId('a')).rejects.toThrow('no route with ":threadId"');
    expect(() => routeThread({ param: 'a', queryParam: 'b' })).toThrow('param or queryParam');
    expect(() => routeThread()).toThrow('routeThread() needs an injection context');
  });
});
