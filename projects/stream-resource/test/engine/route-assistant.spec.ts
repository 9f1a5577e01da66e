import { provideLocationMocks } from '@angular/common/testing';
import { ChangeDetectionStrategy, Component, inject, InjectionToken, signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router } from '@angular/router';
import { RouterTestingHarness } from '@angular/router/testing';
import { streamResource } from 'stream-resource';
import { routeThread, type RouteThreadOptions } from 'stream-resource/router';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { eventually } from '../support/eventually';

const OPTIONS = new InjectionToken<RouteThreadOptions>('options');
const assistantId = signal('');

@Component({ template: '', changeDetection: ChangeDetectionStrategy.OnPush })
class Chat {
  readonly agent = streamResource({ assistantId, ...routeThread(inject(OPTIONS)) });
}

it.each([
  ['a path', ['chat', 'chat/:threadId'], {}, '/chat/old', '/chat'],
  ['a query', ['chat'], { queryParam: 'thread' }, '/chat?thread=old&tab=2', '/chat?tab=2'],
  ['a path that needs an id', ['chat/:threadId'], {}, '/chat/old', '/chat/old'],
])("leaves the old assistant's thread in %s", async (_, paths, options, url, emptyUrl) => {
  assistantId.set('');
  const routes = paths.map((path) => ({ path, component: Chat }));
  TestBed.configureTestingModule({
    providers: [
      provideRouter(routes),
      provideLocationMocks(),
      provideStreamResourceTesting(),
      { provide: OPTIONS, useValue: options },
    ],
  });
  const [server, router] = [TestBed.inject(StreamResourceTestingController), TestBed.inject(Router)];
  server.seedThread({ threadId: 'old', messages: [{ role: 'user', content: 'Earlier' }] });
  const harness = await RouterTestingHarness.create(url);
  const agent = () => harness.routeDebugElement.componentInstance.agent;
  // Neither the first assistant to be named nor a moment without one is a change of assistant.
  for (const name of ['writer', '', 'writer']) {
    assistantId.set(name);
    await eventually(() => agent().messages().length === (name ? 1 : 0));
  }

  assistantId.set('critic');
  await eventually(() => expect([router.url, agent().threadId(), agent().messages()]).toEqual([emptyUrl, null, []]));
  void agent().submit({ messages: [{ role: 'user', content: 'Hi' }] });
  const { threadId } = await server.expectRun();
  expect(threadId).not.toBe('old');
  await eventually(() => expect(router.url).toContain(threadId));
});
