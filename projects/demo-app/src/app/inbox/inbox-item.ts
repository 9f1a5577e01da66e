import { DatePipe } from '@angular/common';
import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  DOCUMENT,
  effect,
  ElementRef,
  inject,
  input,
  model,
  output,
  signal,
  viewChild,
} from '@angular/core';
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
  host: { '(focusin)': 'onFocus()', '(focusout)': 'onBlur($event)' },
  template: `
    <article class="card" [attr.aria-label]="title()">
      <div class="row">
        <h3 class="grow">{{ title() }}</h3>
        <span class="muted">{{ thread().createdAt | date: 'shortTime' }}</span>
        @if (!isOvertaken()) {
          <app-status-chip [status]="status()" />
        }
      </div>
      @if (lastWords(); as words) {
        <p class="muted">{{ words }}</p>
      }
      @for (approval of approvals(); track approval.interruptId) {
        <sr-approval [approval]="approval" (decided)="isSending.set(true); isInUse.set(true); decided.emit()" />
      } @empty {
        @if (agent.interrupt()) {
          <a routerLink="/chat" [queryParams]="{ assistant: assistantId, thread: thread().id }">Answer in Chat</a>
        }
      }
      @if (isOvertaken()) {
        <div #notice class="notice warn row" tabindex="-1">
          <p class="grow" role="alert">
            Someone else has already decided "{{ title() }}", so nothing of yours was applied.
          </p>
          <button class="button" type="button" (click)="isInUse.set(false); dismissed.emit()">Dismiss</button>
        </div>
      } @else {
        <sr-notices [agent]="agent" />
      }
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
  /** The user is deciding it, or has yet to read that someone else did. The page keeps such a row where it is. */
  readonly isInUse = model(false);
  readonly decided = output();
  /** The server has taken the decision. Gives the thread's title. */
  readonly sent = output<string>();
  readonly dismissed = output();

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
  protected readonly isSending = signal(false);
  protected readonly isOvertaken = computed(
    () => this.isInUse() && !this.isSending() && !this.agent.interrupt() && !this.agent.isThreadLoading(),
  );

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly notice = viewChild<ElementRef<HTMLElement>>('notice');

  constructor() {
    const document = inject(DOCUMENT);
    effect(() => {
      const { isLoading, runId, error } = this.agent;
      if (!this.isSending() || (isLoading() && !runId())) return;
      this.isSending.set(false);
      if (error()) return;
      this.isInUse.set(false);
      this.sent.emit(this.title());
    });
    // The field that had the focus has gone. The focus avoids Dismiss, which the user's next space would press.
    afterRenderEffect(() => {
      const notice = this.notice()?.nativeElement;
      if (document.activeElement === document.body) notice?.focus();
    });
  }

  protected onFocus(): void {
    if (this.approvals().length) this.isInUse.set(true);
  }

  protected onBlur({ relatedTarget }: FocusEvent): void {
    const hasLeft = relatedTarget instanceof Node && !this.host.contains(relatedTarget);
    const hasForm = !!this.host.querySelector('sr-field');
    if (hasLeft && !hasForm && !this.isSending() && !this.isOvertaken()) this.isInUse.set(false);
  }
}
