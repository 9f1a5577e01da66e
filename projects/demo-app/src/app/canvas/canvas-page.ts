import { ChangeDetectionStrategy, Component, computed, linkedSignal } from '@angular/core';
import { type BaseMessage, sharedState, streamResource } from 'stream-resource';
import { routeBranch, routeThread } from 'stream-resource/router';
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
        <!-- Each thread gets a text box of its own, or Undo would bring back the last one's text. -->
        @for (one of [editor()]; track one.key) {
          <app-document-editor [document]="document" [isOlder]="!!agent.branch()" [problem]="problem()" />
        }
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
  private readonly route = routeThread({ queryParam: 'thread' });
  private readonly createdIds = new Set<string>();
  protected readonly agent = streamResource<WriterState>({
    assistantId: 'writer',
    threadId: this.route.threadId,
    onThreadId: (id) => {
      this.createdIds.add(id);
      return this.route.onThreadId(id);
    },
    initialValues: { document: '', todos: [] },
    toolProgress: true,
    // Words typed before there is a thread outlast the page only for a known user. An app gives its user's id.
    userKey: 'demo',
  });
  protected readonly document = sharedState(this.agent, 'document');
  protected readonly suggestions = ['Draft a launch announcement', 'Add an FAQ'];
  /** A thread that the user's typing has just created keeps its editor, and with it the focus. */
  protected readonly editor = linkedSignal<string | null, { key: number }>({
    source: this.agent.threadId,
    computation: (id, previous) => ({ key: (previous?.value.key ?? 0) + (id && this.createdIds.delete(id) ? 0 : 1) }),
  });
  /** Why there is no document to edit. A blank one would pass for the real one. */
  protected readonly problem = computed(() => {
    if (this.document() || this.document.isDirty() || this.agent.messages().length) return undefined;
    if (this.agent.isThreadLoading()) return 'Opening the document…';
    return this.agent.error()?.source === 'restore' ? 'The document could not be loaded.' : undefined;
  });

  constructor() {
    routeBranch(this.agent);
  }
}
