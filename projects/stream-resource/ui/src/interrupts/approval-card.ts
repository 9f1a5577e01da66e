import {
  ChangeDetectionStrategy,
  Component,
  computed,
  ElementRef,
  inject,
  input,
  linkedSignal,
  output,
  signal,
} from '@angular/core';
import type { Approval, ApprovalAction, ApprovalDecision } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { LongText } from '../shared/long-text';
import { ToolArgs } from '../tools/tool-args';
import { Field, fieldsOf, injectValidity, KEPT_FORMS, KeptForms, readFields } from './field';
import { FieldInput } from './field-input';

type FormKind = Exclude<ApprovalDecision['type'], 'approve'>;

/** What LangChain's middleware writes by default, which only repeats the name and the arguments. */
const DEFAULT_DESCRIPTION = /^Tool execution requires approval\b|\n\nTool: .*\nArgs: [^]*/g;

/** Asks about each action of an approval in turn, and answers once all are decided. */
@Component({
  selector: 'sr-approval',
  imports: [FieldInput, LongText, Press, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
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
  /** The decisions, as they are sent. */
  readonly decided = output<ApprovalDecision[]>();

  protected readonly labels = injectLabels();
  protected readonly formKinds = ['edit', 'reject', 'respond'] as const;
  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  private readonly isValid = injectValidity();
  private readonly forms = inject(KEPT_FORMS, { optional: true }) ?? signal(new KeptForms());

  protected readonly decisions = linkedSignal({ source: this.approval, computation: (): ApprovalDecision[] => [] });
  protected readonly mode = linkedSignal({
    source: this.decisions,
    computation: (): FormKind | undefined => undefined,
  });
  protected readonly isRefused = linkedSignal({ source: this.decisions, computation: () => false });
  protected readonly action = computed(() => this.approval().actions[this.decisions().length]!);
  protected readonly description = computed(() => this.action().description?.replace(DEFAULT_DESCRIPTION, '').trim());
  protected readonly fields = computed(() => {
    const [mode, action] = [this.mode(), this.action()];
    const question = [this.approval().interruptId, this.decisions().length, action.args, mode];
    return mode ? this.forms().get(question, () => this.createFields(mode, action)) : [];
  });

  protected submit(type: FormKind): void {
    const values = readFields(this.fields());
    if (!this.isValid(this.fields())) return;
    const message = String(values['message'] ?? '').trim();
    if (type === 'edit') void this.decide({ type, editedAction: { name: this.action().name, args: values } });
    else void this.decide({ type, message: type === 'reject' ? this.labels().rejection(message) : message });
  }

  protected async decide(decision: ApprovalDecision): Promise<void> {
    const decisions = [...this.decisions(), decision];
    this.closeForm();
    if (decisions.length < this.approval().actions.length) return this.decisions.set(decisions);
    const outcome = this.approval().decide(decisions);
    this.decided.emit(decisions);
    // Any other failure is in the ref's `error()`.
    this.isRefused.set((await outcome).error?.code === 'usage');
  }

  protected closeForm(): void {
    this.mode.set(undefined);
    this.host.focus();
  }

  protected undo(): void {
    this.decisions.update((decisions) => decisions.slice(0, -1));
    this.host.focus();
  }

  private createFields(mode: FormKind, { args, argsSchema }: ApprovalAction): Field[] {
    if (mode === 'edit') return fieldsOf(argsSchema, args);
    const title = mode === 'reject' ? this.labels().reason : this.labels().yourAnswer;
    return [new Field('message', { type: 'string', title }, mode === 'respond')];
  }
}
