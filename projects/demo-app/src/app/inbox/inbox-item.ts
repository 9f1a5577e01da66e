import { DatePipe } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, effect, input, output } from '@angular/core';
import { RouterLink } from '@angular/router';
import { pendingApprovals, streamResource } from 'stream-resource';
import type { ThreadSummary } from 'stream-resource/threads';
import { ApprovalCard, ChatNotices } from 'stream-resource/ui';
import { INBOX_ASSISTANT } from '../settings';
import { type Status, StatusChip } from '../ui/status-chip';

const STATUSES: Record<ThreadSummary['status'], Status> = {
  busy: 'running',
  interrupted: 'interrupted',
  idle: 'done',
  error: 'error',
};

/** One thread, with the agent's last words and what it waits for. */
@Component({
  selector: 'app-inbox-item',
  imports: [ApprovalCard, ChatNotices, DatePipe, RouterLink, StatusChip],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <article class="card" [attr.aria-label]="title()">
      <div class="row">
        <h3 class="grow">{{ title() }}</h3>
        <span class="muted">{{ thread().createdAt | date: 'shortTime' }}</span>
        <app-status-chip [status]="status()" />
      </div>
      @if (lastWords(); as words) {
        <p class="muted">{{ words }}</p>
      }
      @for (approval of approvals(); track approval.interruptId) {
        <sr-approval [approval]="approval" (decided)="decided.emit(title())" />
      } @empty {
        @if (agent.interrupt()) {
          <a routerLink="/chat" [queryParams]="{ assistant: assistantId, thread: thread().id }">Answer in Chat</a>
        }
      }
      <sr-notices [agent]="agent" />
    </article>
  `,
  styles: `
    sr-approval {
      padding-inline: 0;
      padding-bottom: 0;
      border: 0;
      border-top: 1px solid var(--line);
      border-radius: 0;
      background: none;
      box-shadow: none;
    }
  `,
})
export class InboxItem {
  readonly thread = input.required<ThreadSummary>();
  /** Both give the thread's title. */
  readonly decided = output<string>();
  /** Someone else was first. The page has to say so, since this row is about to leave. */
  readonly overtaken = output<string>();

  protected readonly assistantId = INBOX_ASSISTANT;
  protected readonly agent = streamResource({
    assistantId: INBOX_ASSISTANT,
    threadId: computed(() => this.thread().id),
  });
  protected readonly approvals = pendingApprovals(this.agent);
  protected readonly title = computed(() => this.thread().title || 'Untitled');
  protected readonly status = computed(() => STATUSES[this.thread().status]);
  protected readonly lastWords = computed(
    () => this.agent.messages().findLast(({ type, text }) => type === 'ai' && text)?.text,
  );

  constructor() {
    effect(() => this.agent.error()?.reason === 'already-answered' && this.overtaken.emit(this.title()));
  }
}
