import { ChangeDetectionStrategy, Component } from '@angular/core';
import { type BaseMessage, sharedState, streamResource } from 'stream-resource';
import { routeThread } from 'stream-resource/router';
import { Chat, ToolTemplate } from 'stream-resource/ui';
import { ThreadLayout } from '../threads/thread-layout';
import { DocumentEditor } from './document-editor';
import { Plan, type Todo } from './plan';
import { Step } from './step';

interface WriterState {
  messages: BaseMessage[];
  document: string;
  todos: Todo[];
}

@Component({
  selector: 'app-canvas-page',
  imports: [Chat, DocumentEditor, Plan, Step, ThreadLayout, ToolTemplate],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <app-thread-layout heading="Canvas" assistantId="writer" [agent]="agent">
      <div class="panes">
        <app-document-editor [document]="document" />
        <div class="side">
          <app-plan [todos]="agent.value().todos" [isRunning]="agent.isRunning()" />
          <sr-chat [agent]="agent" [suggestions]="suggestions" accept="">
            <div srWelcome>
              <h2>Write with a deep agent</h2>
              <p class="muted">Type in the document while it works, and you get a conflict to resolve.</p>
            </div>
            <!-- The plan and the document show these calls' arguments. -->
            <ng-template srTool="write_todos" let-call><app-step [call]="call">Update the plan</app-step></ng-template>
            <ng-template srTool="write_document" let-call
              ><app-step [call]="call">Edit the document</app-step></ng-template
            >
          </sr-chat>
        </div>
      </div>
    </app-thread-layout>
  `,
  styles: `
    .panes {
      flex: 1;
      min-height: 0;
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) 27rem;
    }
    .side {
      display: flex;
      flex-direction: column;
      border-left: 1px solid var(--line);
    }
    @media (width < 64rem) {
      .panes {
        flex: none;
        grid-template: minmax(15rem, auto) 30rem / minmax(0, 1fr);
      }
      .side {
        border-top: 1px solid var(--line);
        border-left: 0;
      }
    }
  `,
})
export class CanvasPage {
  protected readonly agent = streamResource<WriterState>({
    assistantId: 'writer',
    ...routeThread({ queryParam: 'thread' }),
    initialValues: { document: '', todos: [] },
    toolProgress: true,
    // Words typed before there is a thread outlast the page only for a known user. An app gives its user's id.
    userKey: 'demo',
  });
  protected readonly document = sharedState(this.agent, 'document');
  protected readonly suggestions = ['Draft a launch announcement', 'Add an FAQ'];
}
