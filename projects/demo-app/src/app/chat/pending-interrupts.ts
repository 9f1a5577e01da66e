import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import type { ApprovalRequest, Interrupt } from 'stream-resource';
import { ApprovalCard } from './approval-card';
import type { ChatAgent, Question } from './chat-agent';
import { QuestionsCard } from './questions-card';

/** What the graph waits for. Approvals are answered one by one, and questions together in one run. */
@Component({
  selector: 'app-pending-interrupts',
  imports: [ApprovalCard, QuestionsCard],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @for (approval of approvals(); track approval.id) {
      <app-approval-card
        [request]="approval.value"
        (decided)="agent().submit(null, { resume: $event, interruptId: approval.id }); answered.emit()"
      />
    }
    @if (questions().length) {
      <app-questions-card [questions]="questions()" (answered)="agent().resumeAll($event); answered.emit()" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class PendingInterrupts {
  readonly agent = input.required<ChatAgent>();
  readonly answered = output();

  protected readonly questions = computed(() => this.agent().interrupts().filter(isQuestion));
  protected readonly approvals = computed(() =>
    this.agent()
      .interrupts()
      .filter((pending): pending is Interrupt<ApprovalRequest> => !isQuestion(pending)),
  );
}

/** Another server's graph may interrupt with any value. */
function isQuestion(pending: Interrupt): pending is Interrupt<Question> {
  const { question, choices } = (pending.value ?? {}) as Partial<Question>;
  return typeof question === 'string' && Array.isArray(choices) && choices.length > 0;
}
