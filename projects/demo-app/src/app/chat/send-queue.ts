import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import { Icon } from '../ui/icon';
import type { ChatAgent } from './chat-agent';

type Queue = ReturnType<ChatAgent['queue']>;

@Component({
  selector: 'app-send-queue',
  imports: [Icon],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <ol class="plain-list" aria-label="Queued messages">
      @for (entry of queue(); track $index) {
        <li class="row">
          <span class="muted">Queued</span>
          <span class="grow truncate">{{ textOf(entry) }}</span>
          <button
            class="button icon"
            type="button"
            [attr.aria-label]="'Cancel: ' + textOf(entry)"
            (click)="entry.cancel(); cancelled.emit()"
          >
            <app-icon name="close" />
          </button>
        </li>
      }
    </ol>
  `,
  styles: `
    ol {
      max-height: 20dvh;
      padding: 0.25rem 0.5rem 0.25rem 1rem;
      overflow-y: auto;
      border: 1px dashed var(--line-strong);
      border-radius: var(--radius);
    }
  `,
})
export class SendQueue {
  readonly queue = input.required<Queue>();
  readonly cancelled = output();

  protected textOf({ input }: Queue[number]): string {
    const message = input?.messages?.[0];
    return message && 'content' in message ? String(message.content) : 'Continue';
  }
}
