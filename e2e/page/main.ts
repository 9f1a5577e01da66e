// The components with their default theme, on any test graph: ?graph=…&thread=…&views&router&upload&inspector&knobs={…}
import { ChangeDetectionStrategy, Component, input, signal, ViewEncapsulation } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter } from '@angular/router';
import { streamResource } from 'stream-resource';
import { Inspector } from 'stream-resource/devtools';
import { threadsResource } from 'stream-resource/threads';
import {
  Chat,
  type ChatFeedback,
  type ChatUpload,
  CodeTemplate,
  InterruptTemplate,
  provideChatUi,
  ThreadList,
  ToolTemplate,
  UiTemplate,
} from 'stream-resource/ui';
import { loadHighlighter, loadMath } from '../../projects/demo-app/src/app/chat/renderers';
import { CopilotApp, copilotRoutes } from './copilot-app';

const query = new URLSearchParams(location.search);
const assistantId = query.get('graph') ?? 'chat';

@Component({
  selector: 'app-counter',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `<button (click)="count.set(count() + 1)">Count {{ check(count()) }}</button>`,
})
class Counter {
  readonly call = input();
  readonly count = signal(0);

  check(count: number) {
    if (count > 1) throw new Error('The view failed on purpose.');
    return count;
  }
}

@Component({
  selector: 'app-root',
  imports: [Chat, CodeTemplate, Inspector, InterruptTemplate, ThreadList, ToolTemplate, UiTemplate],
  changeDetection: ChangeDetectionStrategy.OnPush,
  encapsulation: ViewEncapsulation.None,
  template: `
    <nav aria-label="Threads">
      <sr-thread-list [list]="list" [threadId]="agent.threadId()" (threadIdChange)="agent.switchThread($event)" />
    </nav>
    <main>
      <h1 class="sr-unseen">Chat</h1>
      <sr-chat [agent]="agent" [upload]="upload" (feedback)="rate($event)">
        @if (hasViews) {
          <ng-template srTool="add" let-call>The sum is {{ call.result?.text }}</ng-template>
          <ng-template srUi="chart" let-props
            ><p>Chart of {{ keys(props) }}</p></ng-template
          >
          <ng-template srCode="chart" let-code><meter aria-label="Chart" [value]="code"></meter></ng-template>
          <ng-template srInterrupt let-answer="answer"><button (click)="answer(true)">Go ahead</button></ng-template>
        }
      </sr-chat>
    </main>
    @if (hasInspector) {
      <sr-inspector [agent]="agent" />
    }
  `,
  styles: `
    body {
      margin: 0;
      font-family: Arial, sans-serif;
    }
    app-root {
      display: flex;
      height: 100dvh;
    }
    nav {
      width: 15rem;
      padding: 0.75rem;
      overflow-y: auto;
      background: var(--sr-surface);
    }
    main {
      flex: 1;
      min-width: 0;
    }
    sr-inspector {
      flex: 1;
      margin: 0.5rem;
    }
    @media (width < 48rem) {
      app-root:has(sr-inspector) {
        flex-direction: column;
      }
      main {
        min-height: 0;
      }
      nav {
        display: none;
      }
    }
  `,
})
class Page {
  private readonly metadata = { owner: query.get('owner') };
  readonly hasViews = query.has('views');
  readonly hasInspector = query.has('inspector');
  readonly list = threadsResource({ assistantId, metadata: this.metadata });
  readonly agent = streamResource({
    assistantId,
    threadId: query.get('thread'),
    threadMetadata: this.metadata,
    config: { configurable: JSON.parse(query.get('knobs') ?? '{}') },
    closeToolCalls: true,
    toolProgress: true,
    onThreadId: (id) => {
      query.set('thread', id);
      history.replaceState(null, '', `?${query}`);
    },
  });
  readonly upload: ChatUpload | undefined = query.has('upload') ? upload : undefined;

  keys(props: object) {
    return Object.keys(props).join();
  }

  rate({ rating, runId }: ChatFeedback) {
    document.title = `${rating} ${runId}`;
  }
}

/** The test answers this request. */
async function upload(file: File, signal: AbortSignal) {
  const response = await fetch('/upload', { method: 'POST', body: file, signal });
  return { type: 'file', url: (await response.json()).url, metadata: { filename: file.name } };
}

const components = query.has('views') ? { tools: { explode: Counter } } : {};
const routes = [
  { path: 'orders/:id', title: 'Order', children: [] },
  { path: '', children: [] },
];
void bootstrapApplication(query.has('copilot') ? CopilotApp : Page, {
  providers: [
    query.has('router') ? provideRouter(routes) : [],
    query.has('copilot') ? provideRouter(copilotRoutes) : [],
    provideChatUi({ components, highlight: loadHighlighter, math: loadMath }),
  ],
});
