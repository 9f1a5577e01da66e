import { NgTemplateOutlet } from '@angular/common';
import { ChangeDetectionStrategy, Component, computed, ElementRef, inject, input, output } from '@angular/core';
import type { Approval, ApprovalAction, ApprovalDecision } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { LongText } from '../shared/long-text';
import { CHAT_SCOPE } from '../shared/scope';
import { ToolArgs } from '../tools/tool-args';
import { injectViews } from '../views/find-view';
import { GuardedView } from '../views/guarded-view';
import { ApprovalForm, type FormKind } from './approval-form';
import { Field, fieldsOf, injectValidity, readFields } from './field';
import { FieldInput } from './field-input';
import { injectKeptForms } from './kept-forms';

/** What LangChain's middleware writes by default, which only repeats the name and the arguments. */
const DEFAULT_DESCRIPTION = /^Tool execution requires approval\b|\n\nTool: .*\nArgs: [^]*/g;

/** Asks about each action of an approval in turn, and answers once all are decided. */
@Component({
  selector: 'sr-approval',
  imports: [FieldInput, GuardedView, LongText, NgTemplateOutlet, Press, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
  providers: [CHAT_SCOPE],
  host: {
    class: 'sr-card sr-asking sr-stack',
    role: 'group',
    tabindex: '-1',
    '[attr.aria-label]': 'labels().approval',
  },
  templateUrl: './approval-card.html',
  styles: `
    .header {
      justify-content: space-between;
    }
    strong {
      font-weight: 600;
      overflow-wrap: anywhere;
    }
  `,
})
export class ApprovalCard {
  /** An entry of `pendingApprovals()`. */
  readonly approval = input.required<Approval>();
  /** The decisions, as they start on their way. The send may still fail. */
  readonly decided = output<ApprovalDecision[]>();

  protected readonly labels = injectLabels();
  protected readonly formKinds = ['edit', 'reject', 'respond'] as const;
  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly isValid = injectValidity();
  private readonly keptForms = injectKeptForms();
  private readonly views = injectViews('approvals');

  protected readonly form = computed(() => {
    const { interruptId, actions } = this.approval();
    return this.keptForms(this.approval()).get([interruptId, actions], () => new ApprovalForm());
  });
  protected readonly action = computed(() => this.approval().actions[this.form().step()]!);
  protected readonly view = computed(() => this.views.any(this.action().name));
  protected readonly description = computed(() => this.action().description?.replace(DEFAULT_DESCRIPTION, '').trim());
  protected readonly fields = computed(() => {
    const { fields, step, mode } = this.form();
    const kind = mode();
    return kind ? fields.get([step(), kind], () => this.createFields(kind, this.action())) : [];
  });

  /** A property, since the app's own view is handed it. */
  protected readonly decide = async (decision: ApprovalDecision): Promise<void> => {
    const form = this.form();
    const decisions = [...form.decisions(), decision];
    this.host.focus();
    if (decisions.length < this.approval().actions.length) return form.decisions.set(decisions);
    form.failure.set(undefined);
    const outcome = this.approval().decide(decisions);
    this.decided.emit(decisions);
    const { error } = await outcome;
    if (error && error.code !== 'graph') return form.failure.set(error);
    // The graph may ask the very same again.
    form.decisions.set([]);
    form.mode.set(undefined);
  };

  protected submit(type: FormKind): void {
    const { name, args } = this.action();
    const values = readFields(this.fields(), type === 'edit' ? args : {});
    if (!this.isValid(this.fields())) return;
    const message = String(values['message'] ?? '').trim();
    if (type === 'edit') void this.decide({ type, editedAction: { name, args: values } });
    else void this.decide({ type, message: type === 'reject' ? this.labels().rejection(message) : message });
  }

  protected closeForm(): void {
    this.form().mode.set(undefined);
    this.host.focus();
  }

  protected undo(): void {
    this.form().decisions.update((decisions) => decisions.slice(0, -1));
    this.host.focus();
  }

  private createFields(mode: FormKind, { args, argsSchema }: ApprovalAction): Field[] {
    if (mode === 'edit') return fieldsOf(argsSchema, args);
    const title = mode === 'reject' ? this.labels().reason : this.labels().yourAnswer;
    return [new Field('message', { type: 'string', title }, { isRequired: mode === 'respond', isMessage: true })];
  }
}
