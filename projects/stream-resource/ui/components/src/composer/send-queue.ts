import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { QueuedSubmission } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { summaryOf } from '../shared/content';
import { Press } from '../shared/events';
import { IconButton } from '../shared/icon-button';

@Component({
  selector: 'sr-queue',
  imports: [IconButton, Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <ol class="sr-list" [attr.aria-label]="labels().queue">
      @for (entry of queue(); track $index) {
        @let text = summaryOf(entry.input) ?? labels().continue;
        <li>
          <span class="sr-note">{{ labels().queued }}</span>
          <span class="text sr-truncate">{{ text }}</span>
          <button
            srIcon="close"
            [label]="labels().cancelQueued(text)"
            (srPress)="entry.cancel(); cancelled.emit()"
          ></button>
        </li>
      }
    </ol>
  `,
  styles: `
    ol {
      max-height: 20vh;
      padding: 0.25em;
      overflow-y: auto;
      border: 1px solid var(--sr-border);
      border-radius: var(--sr-radius);
      background: var(--sr-surface);
    }
    li {
      display: flex;
      align-items: center;
      gap: 0.75em;
      padding-inline-start: 0.75em;
    }
    .sr-note {
      flex: none;
    }
    .text {
      flex: 1;
      font-size: 0.875em;
    }
  `,
})
export class SendQueue {
  readonly queue = input.required<readonly QueuedSubmission[]>();
  readonly cancelled = output();

  protected readonly labels = injectLabels();
  protected readonly summaryOf = summaryOf;
}
