// The app that the server rendering spec and `npm run e2e:ssr` render.
import { withInterceptors } from '@angular/common/http';
import {
  ChangeDetectionStrategy,
  Component,
  type EnvironmentProviders,
  inject,
  InjectionToken,
  type Provider,
} from '@angular/core';
import { provideClientHydration } from '@angular/platform-browser';
import { provideRouter, RouterOutlet } from '@angular/router';
import { provideStreamResource, streamResource, withHttpClient, withTransferState } from 'stream-resource';
import { routeThread } from 'stream-resource/router';
import { threadsResource } from 'stream-resource/threads';

export interface Visit {
  apiUrl: string;
  assistantId: string;
  user: string;
  token?: string;
}

const VISIT = new InjectionToken<Visit>('visit');

@Component({
  selector: 'app-chat',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @for (thread of list.threads(); track thread.id) {
      <nav>{{ thread.title }}</nav>
    }
    @if (agent.isThreadLoading()) {
      <progress></progress>
    } @else {
      @for (message of agent.messages(); track message.key) {
        <p>{{ message.text }}</p>
      } @empty {
        <h1>Nothing yet</h1>
      }
    }
    @if (agent.interrupt(); as interrupt) {
      <aside>{{ interrupt.id }}</aside>
    }
    <output>{{ agent.error()?.code }}</output>
    <small>{{ agent.error()?.message }}</small>
    <small>{{ list.error()?.message }}</small>
  `,
})
class Chat {
  private readonly visit = inject(VISIT);
  readonly agent = streamResource({ assistantId: this.visit.assistantId, ...routeThread() });
  readonly list = threadsResource({ assistantId: this.visit.assistantId, metadata: { user: this.visit.user } });
}

@Component({
  selector: 'app-root',
  changeDetection: ChangeDetectionStrategy.OnPush,
  imports: [RouterOutlet],
  template: '<router-outlet />',
})
export class App {}

export function providersFor(visit: Visit): (Provider | EnvironmentProviders)[] {
  const { apiUrl, token } = visit;
  return [
    { provide: VISIT, useValue: visit },
    provideRouter([{ path: 'chat/:threadId', component: Chat }]),
    provideClientHydration(),
    provideStreamResource(
      { apiUrl, userKey: null },
      withTransferState(),
      withHttpClient(
        withInterceptors([
          (request, next) => next(token ? request.clone({ setHeaders: { 'x-token': token } }) : request),
        ]),
      ),
    ),
  ];
}
