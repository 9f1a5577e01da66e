import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import { ChatMessage } from 'stream-resource/ui';
import type { ChatAgent } from '../chat/chat-agent';
import { isFirstClick } from '../ui/first-click';
import { Loading } from '../ui/loading';

/** What the selected branch has beyond its last checkpoint: a run as it streams, and input that was not sent. */
@Component({
  selector: 'app-branch-ahead',
  imports: [ChatMessage, Loading],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (agent().isRunning() || streamed().length || agent().unsent().length || agent().queue().length) {
      <section aria-label="Since the last checkpoint" tabindex="0">
        <div class="stack">
          @for (message of streamed(); track message.key) {
            <sr-message [message]="message" [toolCalls]="agent().toolCalls()" [subgraphs]="agent().subgraphs()" />
          }
          @for (entry of agent().unsent(); track entry) {
            <div class="row wrap" role="group" aria-label="Not sent">
              <p><span class="muted">Not sent:</span> {{ textOf(entry.input) }}</p>
              <div class="row">
                <button class="button" type="button" (click)="isFirstClick($event) && entry.retry(); acted.emit()">
                  Send again
                </button>
                <button class="button" type="button" (click)="isFirstClick($event) && entry.discard(); acted.emit()">
                  Discard
                </button>
              </div>
            </div>
          }
          @for (entry of agent().queue(); track $index) {
            <div class="row wrap" role="group" aria-label="Queued">
              <p><span class="muted">Queued:</span> {{ textOf(entry.input) }}</p>
              <button class="button" type="button" (click)="isFirstClick($event) && entry.cancel(); acted.emit()">
                Cancel
              </button>
            </div>
          }
          @if (agent().isRunning()) {
            <div class="row">
              <app-loading class="grow" label="Running…" />
              <button class="button" type="button" (click)="agent().stop(); acted.emit()">Stop</button>
            </div>
          }
        </div>
      </section>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    section {
      flex: none;
      display: flex;
      /* Keeps the end in view as the answer grows. */
      flex-direction: column-reverse;
      max-height: 65%;
      padding: 0.75rem 1rem;
      overflow: auto;
      border-top: 1px solid var(--line);
      background: var(--panel);
      outline-offset: -2px;
    }
    p {
      flex: 1 1 12rem;
      min-width: 0;
    }
  `,
})
export class BranchAhead {
  readonly agent = input.required<ChatAgent>();
  /** A control that goes away was used, so the focus needs a new home. */
  readonly acted = output();

  protected readonly isFirstClick = isFirstClick;
  protected readonly streamed = computed(() => {
    const { history, messages, unsent } = this.agent();
    const storedCount = history().at(-1)?.values.messages?.length ?? 0;
    // A stopped answer stays in `messages()`, between the stored ones.
    const lastStored = messages()
      .filter(({ delivery }) => delivery === 'done')
      .slice(0, storedCount)
      .at(-1);
    const unsentKeys = unsent().flatMap((entry) => entry.messages.map(({ key }) => key));
    // A tool's result shows in the card of its call.
    return messages()
      .slice(lastStored ? messages().indexOf(lastStored) + 1 : 0)
      .filter(({ key, type }) => type !== 'tool' && !unsentKeys.includes(key));
  });

  protected textOf(input: unknown): string {
    const message = (input as { messages?: { text?: string; content: unknown }[] } | null)?.messages?.[0];
    return message?.text ?? (typeof message?.content === 'string' ? message.content : 'A new branch');
  }
}
