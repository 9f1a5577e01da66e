// The components on AG-UI or another protocol, with the default storage: ?protocol=…&graph=…&thread=…
import { ChangeDetectionStrategy, Component } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideStreamResource, sharedState, streamResource } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { aiSdk } from 'stream-resource/ai-sdk';
import { threadsResource } from 'stream-resource/threads';
import { Chat, ThreadList } from 'stream-resource/ui';
import { OutboxApp } from './outbox-app';

const query = new URLSearchParams(location.search);
const assistantId = query.get('graph') ?? 'chat';

@Component({
  selector: 'app-root',
  imports: [Chat, ThreadList],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <nav aria-label="Threads">
      <sr-thread-list [list]="list" [threadId]="agent.threadId()" (threadIdChange)="agent.switchThread($event)" />
      <textarea #box aria-label="Document" [value]="document()" (input)="document.set(box.value)"></textarea>
    </nav>
    <sr-chat [agent]="agent" />
  `,
  styles: `
    :host {
      display: grid;
      grid-template: 95dvh / 15rem 1fr;
    }
  `,
})
class Page {
  readonly list = threadsResource({ assistantId });
  readonly agent = streamResource<{ messages: []; document: string }>({
    assistantId,
    threadId: query.get('thread'),
    initialValues: { document: '' },
    browserTools: {
      get_time_zone: { description: 'The time zone.', execute: () => Intl.DateTimeFormat().resolvedOptions().timeZone },
    },
    onThreadId: (thread) =>
      history.replaceState(null, '', `?${new URLSearchParams({ ...Object.fromEntries(query), thread })}`),
  });
  readonly document = sharedState(this.agent, 'document');
}

const connection = {
  langgraph: { apiUrl: '/api/langgraph' },
  'ai-sdk': { apiUrl: `/api/ai-sdk/${assistantId}`, protocol: aiSdk() },
}[query.get('protocol') ?? ''] ?? { apiUrl: `/api/${assistantId}`, protocol: agUi() };
void bootstrapApplication(query.has('outbox') ? OutboxApp : Page, { providers: [provideStreamResource(connection)] });
