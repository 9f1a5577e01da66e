import { ChangeDetectionStrategy, Component, computed, effect, input, linkedSignal, untracked } from '@angular/core';
import type { BaseMessage } from 'stream-resource';
import { Markdown } from '../markdown/markdown';
import { untypedRef } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Icon } from '../shared/icon';
import { listOf } from '../shared/values';
import { ChatMessage } from './chat-message';
import { callsOf, isSummary, summarisedIn, summaryKeyOf } from './summarised';

/** How many earlier messages are looked for at a time. Each checkpoint holds the whole state, so all would be costly. */
const BATCH = 20;

/**
 * Says that earlier messages were summarised. Once it is opened, it reads them from the thread's checkpoints. For any
 * message but a summary it shows nothing.
 */
@Component({
  selector: 'sr-summary-note',
  imports: [ChatMessage, Icon, Markdown],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @if (isSummary(message())) {
      <details #fold [open]="!!wanted()" (toggle)="wanted.set(fold.open ? wanted() || batch : 0)">
        <summary class="sr-summary">{{ labels().summarised }}<sr-icon name="expand" /></summary>
        @if (wanted()) {
          <div class="sr-card sr-stack">
            @if (!isComplete()) {
              <button
                type="button"
                class="sr-button sr-quiet"
                data-action="earlier"
                [attr.aria-disabled]="isLoading()"
                (click)="showMore()"
              >
                {{ isLoading() ? labels().loadingEarlier : labels().showEarlier }}
              </button>
            }
            @for (row of rows(); track row.message.key) {
              <sr-message [message]="row.message" [toolCalls]="row.calls" />
            }
            <div class="summary sr-note">
              <strong>{{ labels().summary }}</strong>
              <sr-markdown [text]="message().text" />
            </div>
          </div>
        }
      </details>
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    summary,
    button {
      width: fit-content;
      margin-inline: auto;
    }
    .summary {
      padding: 0.75em 1em;
      border-radius: var(--sr-radius);
      background: var(--sr-surface);
    }
  `,
})
export class SummaryNote {
  readonly agent = input.required({ transform: untypedRef });
  /** One of `messages()` whose type is `system`. */
  readonly message = input.required<BaseMessage>();

  protected readonly labels = injectLabels();
  protected readonly batch = BATCH;
  protected readonly isSummary = isSummary;
  private readonly threadId = computed(() => this.agent().threadId());
  /** How many messages to look for, or 0 while it is closed. Reading `history()` fetches it, so that waits for this. */
  protected readonly wanted = linkedSignal({ source: this.threadId, computation: () => 0 });

  private readonly messagesKey = computed(() => summaryKeyOf(this.agent().value()));
  private readonly lists = computed(() =>
    this.agent()
      .history()
      .map(({ values }) => listOf(values[this.messagesKey()]) as readonly BaseMessage[]),
  );
  private readonly earlier = computed(() => summarisedIn(this.lists()));
  protected readonly rows = computed(() =>
    this.earlier().flatMap((message, at, all) =>
      message.type === 'human' || message.type === 'ai' ? { message, calls: callsOf(all, at) } : [],
    ),
  );
  /** Nothing was summarised before a checkpoint without a summary. */
  protected readonly isComplete = computed(() => {
    const [oldest] = this.lists();
    return !!oldest && (!oldest.some(isSummary) || !this.agent().hasMoreHistory());
  });
  protected readonly isLoading = computed(
    () => !this.isComplete() && this.earlier().length < this.wanted() && this.agent().error()?.source !== 'history',
  );

  constructor() {
    // Each page that arrives changes `lists`, which asks for the next.
    effect(() => {
      if (this.wanted() && this.isLoading() && this.lists().length)
        untracked(() => void this.agent().loadMoreHistory());
    });
  }

  protected showMore(): void {
    if (this.isLoading()) return;
    this.wanted.set(this.earlier().length + BATCH);
    // The effect does not ask again after a page has failed.
    if (!this.isLoading()) void this.agent().loadMoreHistory();
  }
}
