import { ChangeDetectionStrategy, Component, computed, inject, input, linkedSignal } from '@angular/core';
import type { BaseMessage, ConversationTurn } from 'stream-resource';
import type { Agent } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { IconButton } from '../shared/icon-button';
import { type ChatFeedback, ChatScope } from '../shared/scope';
import { ActionsOutlet } from '../views/actions-outlet';
import { CopyButton } from './copy-button';
import { VersionPicker } from './version-picker';

@Component({
  selector: 'sr-answer-actions',
  imports: [ActionsOutlet, CopyButton, IconButton, Press, VersionPicker],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <sr-versions
      [versions]="agent().versions(answer())"
      [disabled]="agent().isLoading()"
      (branchChange)="agent().setBranch($event)"
    />
    @if (text(); as text) {
      <sr-copy [text]="text" />
    }
    <!-- A rating that nobody receives would be a pretence. -->
    @if (scope.feedback.observed) {
      @for (choice of ratings; track choice) {
        <button
          srIcon="thumb"
          [attr.data-action]="choice"
          [label]="choice === 'up' ? labels().goodAnswer : labels().badAnswer"
          [attr.aria-pressed]="rating() === choice"
          (click)="rate(choice)"
        ></button>
      }
    }
    @if (turn().question; as question) {
      <button
        srIcon="redo"
        data-action="regenerate"
        [label]="labels().regenerate"
        [disabled]="agent().isLoading()"
        (srPress)="agent().regenerate(question); scope.acted.next()"
      ></button>
    }
    <sr-actions [message]="answer()" />
  `,
  styles: `
    :host {
      display: flex;
      flex-wrap: wrap;
      margin-inline-start: -0.45em;
    }
    [data-action='down'] {
      rotate: 180deg;
    }
    [aria-pressed='true'] {
      background: var(--sr-hover);
      color: var(--sr-text);
    }
  `,
})
export class AnswerActions {
  readonly agent = input.required<Agent>();
  readonly turn = input.required<ConversationTurn>();
  /** The turn's last message of the agent. */
  readonly answer = input.required<BaseMessage>();

  protected readonly labels = injectLabels();
  protected readonly scope = inject(ChatScope);
  protected readonly ratings = ['up', 'down'] as const;

  private readonly key = computed(() => this.answer().key);
  protected readonly rating = linkedSignal({ source: this.key, computation: (): string | undefined => undefined });
  protected readonly text = computed(() => answerTextOf(this.turn()));

  protected rate(rating: ChatFeedback['rating']): void {
    if (rating === this.rating()) return;
    this.rating.set(rating);
    const { runId } = this.turn();
    this.scope.feedback.next({ rating, runId, threadId: this.agent().threadId(), message: this.answer() });
  }
}

function answerTextOf({ messages }: ConversationTurn): string {
  return messages.flatMap(({ type, text }) => (type === 'ai' && text ? text : [])).join('\n\n');
}
