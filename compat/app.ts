import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type HttpInterceptorFn, withInterceptors } from '@angular/common/http';
import { provideLocationMocks } from '@angular/common/testing';
import { Component, makeEnvironmentProviders } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { provideRouter, Router } from '@angular/router';
import { RouterTestingHarness } from '@angular/router/testing';
import {
  provideStreamResource,
  streamResource,
  type StreamResourceFeature,
  withHttpClient,
  withTransferState,
} from 'stream-resource';
import { routeThread, type RouteThreadOptions } from 'stream-resource/router';
import { threadsResource, type ThreadsResourceOptions } from 'stream-resource/threads';
import { apiUrl, say, start, until } from './support';

const metadata = { app: 'routed' };
const inUrl: RouteThreadOptions = { queryParam: 'thread', replaceUrl: true };
const listed: ThreadsResourceOptions = { assistantId: 'echo', metadata, pageSize: 5 };

@Component({
  selector: 'app-chat',
  template: `
    @for (thread of list.threads(); track thread.id) {
      <h2>{{ thread.title }}</h2>
    }
    @for (message of agent.messages(); track message.key) {
      <p [class]="message.delivery">{{ message.text }}</p>
    }
    <button [disabled]="agent.isLoading()" (click)="send('Hello')">{{ agent.error()?.message }}</button>
  `,
})
export class Chat {
  readonly agent = streamResource({ assistantId: 'echo', threadMetadata: metadata, ...routeThread(inUrl) });
  readonly list = threadsResource(listed);

  send(text: string) {
    void this.agent.submit(say(text));
  }
}

test('a routed chat with a thread list, behind an interceptor', async () => {
  const urls: string[] = [];
  const log: HttpInterceptorFn = (request, next) => (urls.push(request.url), next(request));
  const features: StreamResourceFeature[] = [withHttpClient(withInterceptors([log])), withTransferState()];
  start(
    provideStreamResource(() => ({ apiUrl }), ...features),
    provideRouter([{ path: 'chat', component: Chat }]),
    makeEnvironmentProviders(provideLocationMocks()),
  );
  const harness = await RouterTestingHarness.create();
  const { agent, list } = await harness.navigateByUrl('/chat', Chat);
  const page = harness.routeNativeElement!;
  const shows = (selector: string, ...expected: string[]) =>
    until(() =>
      assert.deepEqual(
        [...page.querySelectorAll(selector)].map(({ textContent }) => textContent),
        expected,
      ),
    );

  page.querySelector('button')!.click();
  await shows('p.done', 'Hello', 'You said: Hello');
  await shows('h2', 'Hello');
  const id = agent.threadId()!;
  assert.equal(TestBed.inject(Router).url, `/chat?thread=${id}`);
  assert.ok(urls.includes(`${apiUrl}/threads/${id}/runs/stream`));

  assert.equal(await list.rename(id, 'Greeting'), true);
  await shows('h2', 'Greeting');
  assert.equal(await list.delete(id), true);
  await list.reload();
  await list.loadMore();
  assert.deepEqual([list.value(), list.hasMore(), list.status()], [[], false, 'resolved']);
});
