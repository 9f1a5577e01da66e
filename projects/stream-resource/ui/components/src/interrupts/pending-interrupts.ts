import { ChangeDetectionStrategy, Component, computed, inject, input } from '@angular/core';
import { type Interrupt, pendingApprovals, type RunOutcome } from 'stream-resource';
import { untypedRef } from '../shared/agent';
import { CHAT_SCOPE, ChatScope } from '../shared/scope';
import { firstText, recordOf, type Values } from '../shared/values';
import { injectViews } from '../views/find-view';
import { GuardedView } from '../views/guarded-view';
import { ApprovalCard } from './approval-card';
import { KEPT_FORMS, KeptForms } from './kept-forms';
import { browserToolIn, MissingTool } from './missing-tool';
import { QuestionsCard } from './questions-card';

/** All that the graph waits for. */
@Component({
  selector: 'sr-interrupts',
  imports: [ApprovalCard, GuardedView, MissingTool, QuestionsCard],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE, { provide: KEPT_FORMS, useFactory: () => inject(PendingInterrupts).forms }],
  template: `
    @for (entry of entries(); track entry.interrupt.id) {
      @if (entry.view) {
        <sr-guarded-view
          #guard
          [view]="entry.view"
          [context]="{ $implicit: entry.interrupt, answer: entry.answer }"
          [inputs]="{ interrupt: entry.interrupt, answer: entry.answer }"
        >
          @if (guard.hasFailed()) {
            @if (entry.approval) {
              <sr-approval [approval]="entry.approval" (decided)="scope.acted.next()" />
            } @else if (entry.tool) {
              <sr-missing-tool [name]="entry.tool" (answered)="entry.answer($event)" />
            } @else {
              <sr-questions [interrupts]="[entry.interrupt]" (answered)="answer($event)" />
            }
          }
        </sr-guarded-view>
      } @else if (entry.approval) {
        <sr-approval [approval]="entry.approval" (decided)="scope.acted.next()" />
      } @else if (entry.tool) {
        <sr-missing-tool [name]="entry.tool" (answered)="entry.answer($event)" />
      }
    }
    @if (questions().length) {
      <sr-questions [interrupts]="questions()" (answered)="answer($event)" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
  `,
})
export class PendingInterrupts {
  /** What `streamResource()` returned. */
  readonly agent = input.required({ transform: untypedRef });

  protected readonly scope = inject(ChatScope);
  private readonly views = injectViews('interrupts');
  private readonly approvals = pendingApprovals(this.agent);

  /** What one user has typed is not offered to the next. */
  private readonly formsByThread = computed(() => {
    this.agent().userKey();
    return new KeptForms();
  });
  /** @internal */
  readonly forms = computed(() => this.formsByThread().get([this.agent().threadId()], () => new KeptForms()));

  protected readonly entries = computed(() =>
    this.agent()
      .interrupts()
      .map((interrupt) => {
        const approval = this.approvals().find(({ interruptId }) => interruptId === interrupt.id);
        const view = approval ? this.views.named('approval') : this.views.any(nameOf(interrupt));
        return {
          interrupt,
          approval,
          view,
          tool: browserToolIn(interrupt),
          answer: (value: unknown) => this.answer({ [interrupt.id]: value }),
        };
      }),
  );
  protected readonly questions = computed(() =>
    this.entries().flatMap(({ interrupt, approval, view, tool }) => (approval || view || tool ? [] : interrupt)),
  );

  protected answer(answers: Values): Promise<RunOutcome> {
    this.scope.acted.next();
    return this.agent().resumeAll(answers);
  }
}

function nameOf({ value }: Interrupt): string {
  return firstText(recordOf(value)['type'], recordOf(value)['name']) ?? '';
}
