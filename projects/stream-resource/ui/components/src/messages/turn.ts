import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import type { Agent } from '../shared/agent';
import { groupBy } from '../shared/values';
import { UiCards } from '../views/ui-cards';
import { AnswerActions } from './answer-actions';
import { ChatMessage } from './chat-message';
import type { TurnRow } from './pages';
import { UserMessage } from './user-message';
import { SummaryNote } from './summary-note';

@Component({
  selector: 'sr-turn',
  imports: [AnswerActions, ChatMessage, UserMessage, SummaryNote, UiCards],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @let turn = row().turn;
    @if (turn.question; as question) {
      <sr-user-message [agent]="agent()" [message]="question" [hasActions]="hasActions()" />
    }
    <div class="sr-stack">
      @if (turn.question && cards().get(turn.key); as cards) {
        <sr-ui-cards [cards]="cards" />
      }
      @for (message of turn.messages; track message.key) {
        @if (message.type === 'ai') {
          <sr-message
            [message]="message"
            [toolCalls]="calls().get(message.key) ?? none"
            [subgraphs]="row().subgraphs"
          />
        } @else if (message.type === 'system') {
          <sr-summary-note [agent]="agent()" [message]="message" />
        }
        @if (cards().get(message.key); as cards) {
          <sr-ui-cards [cards]="cards" />
        }
      }
    </div>
    @if (answer(); as answer) {
      <div class="actions">
        @if (hasActions()) {
          <sr-answer-actions [agent]="agent()" [turn]="turn" [answer]="answer" />
        }
      </div>
    }
  `,
  styles: `
    :host {
      display: block;
      /* The browser keeps the paint of a positioned box while the turn after it grows. */
      position: relative;
      padding-top: 0.75em;
    }
    .actions {
      min-height: var(--sr-target);
      margin-top: 0.35em;
    }
  `,
})
export class Turn {
  readonly agent = input.required<Agent>();
  readonly row = input.required<TurnRow>();
  readonly hasActions = input.required<boolean>();
  readonly isAnswering = input.required<boolean>();

  protected readonly none = [];
  private readonly allCalls = computed(() => this.row().calls);
  protected readonly calls = computed(() => groupBy(this.allCalls(), ({ messageKey }) => messageKey));
  private readonly allCards = computed(() => this.row().cards);
  protected readonly cards = computed(() => groupBy(this.allCards(), ({ messageKey }) => messageKey));
  protected readonly answer = computed(() =>
    this.isAnswering() ? undefined : this.row().turn.messages.findLast(({ type }) => type === 'ai'),
  );
}
