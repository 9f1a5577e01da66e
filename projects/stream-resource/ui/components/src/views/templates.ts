import { DestroyRef, Directive, inject, input, type InputSignal, TemplateRef } from '@angular/core';
import type { ApprovalAction, ApprovalDecision, BaseMessage, Interrupt, RunOutcome, ToolCall } from 'stream-resource';
import type { Citation } from '../citations/citations';
import { ChatScope, type NamedTemplate, type ViewKind } from '../shared/scope';

/** Offers the directive's template to every part of the chat around it. Those parts find it with `injectViews()`. */
function register(kind: ViewKind, name: () => string = () => ''): void {
  const { templates } = inject(ChatScope);
  const entry: NamedTemplate = { kind, name, template: inject(TemplateRef) };
  templates.update((all) => [...all, entry]);
  inject(DestroyRef).onDestroy(() => templates.update((all) => all.filter((other) => other !== entry)));
}

/**
 * Shows a tool's calls, or without a name those of every tool. Its arguments are partial while they stream.
 *
 * ```html
 * <ng-template srTool="get_weather" let-call>{{ call.result?.text }}</ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srTool]' })
export class ToolTemplate {
  readonly srTool = input('');

  constructor() {
    register('tools', this.srTool);
  }

  static ngTemplateContextGuard(_directive: ToolTemplate, _context: unknown): _context is { $implicit: ToolCall } {
    return true;
  }
}

/**
 * Shows the UI messages of a name.
 *
 * ```html
 * <ng-template srUi="chart" let-props><app-chart [points]="props['points']" /></ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srUi]' })
export class UiTemplate {
  readonly srUi = input('');

  constructor() {
    register('ui', this.srUi);
  }

  static ngTemplateContextGuard(
    _directive: UiTemplate,
    _context: unknown,
  ): _context is { $implicit: Record<string, unknown>; name: string } {
    return true;
  }
}

/**
 * Shows the interrupts whose value has this `type` or `name`. Without a name it shows all but approvals, whose name
 * is `approval`.
 *
 * ```html
 * <ng-template srInterrupt let-interrupt let-answer="answer"><button (click)="answer(true)">Yes</button></ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srInterrupt]' })
export class InterruptTemplate {
  readonly srInterrupt = input('');

  constructor() {
    register('interrupts', this.srInterrupt);
  }

  static ngTemplateContextGuard(
    _directive: InterruptTemplate,
    _context: unknown,
  ): _context is { $implicit: Interrupt; answer: (value: unknown) => Promise<RunOutcome> } {
    return true;
  }
}

/**
 * Replaces the approval form for a tool, or without a name for every tool. The card around it still walks through the
 * actions, and answers once all are decided.
 *
 * ```html
 * <ng-template srApproval="send_email" let-action let-decide="decide">
 *   <button (click)="decide({ type: 'approve' })">Send to {{ action.args['to'] }}</button>
 * </ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srApproval]' })
export class ApprovalTemplate {
  readonly srApproval = input('');

  constructor() {
    register('approvals', this.srApproval);
  }

  static ngTemplateContextGuard(
    _directive: ApprovalTemplate,
    _context: unknown,
  ): _context is { $implicit: ApprovalAction; decide: (decision: ApprovalDecision) => void } {
    return true;
  }
}

/**
 * Shows the code blocks of a language, or without a name all of them.
 *
 * ```html
 * <ng-template srCode="mermaid" let-code><app-diagram [source]="code" /></ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srCode]' })
export class CodeTemplate {
  readonly srCode = input('');

  constructor() {
    register('code', this.srCode);
  }

  static ngTemplateContextGuard(
    _directive: CodeTemplate,
    _context: unknown,
  ): _context is { $implicit: string; language: string } {
    return true;
  }
}

/**
 * Replaces the text of the messages of a type, `human` or `ai`, or without a type of both. Reasoning, files, sources,
 * tool calls and actions stay. `citations` and `showSource` give an `<sr-markdown>` of your own its marks.
 *
 * ```html
 * <ng-template srMessage="ai" let-message let-citations="citations" let-show="showSource">
 *   <sr-markdown [text]="message.text" [citations]="citations" (cited)="show($event)" />
 * </ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srMessage]' })
export class MessageTemplate {
  readonly srMessage: InputSignal<'' | 'human' | 'ai'> = input<'' | 'human' | 'ai'>('');

  constructor() {
    register('message', this.srMessage);
  }

  static ngTemplateContextGuard(
    _directive: MessageTemplate,
    _context: unknown,
  ): _context is { $implicit: BaseMessage; citations: readonly Citation[]; showSource: (citation: Citation) => void } {
    return true;
  }
}

/**
 * Adds controls under each finished answer, beside Copy and Regenerate. With the type `human` they go under the user's
 * messages.
 *
 * ```html
 * <ng-template srMessageActions let-message><button (click)="share(message)">Share</button></ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srMessageActions]' })
export class MessageActionsTemplate {
  readonly srMessageActions: InputSignal<'' | 'human' | 'ai'> = input<'' | 'human' | 'ai'>('');

  constructor() {
    register('messageActions', () => this.srMessageActions() || 'ai');
  }

  static ngTemplateContextGuard(
    _directive: MessageActionsTemplate,
    _context: unknown,
  ): _context is { $implicit: BaseMessage } {
    return true;
  }
}

/**
 * Adds controls to the composer, before Send.
 *
 * ```html
 * <ng-template srComposerActions><button (click)="dictate()">Dictate</button></ng-template>
 * ```
 */
@Directive({ selector: 'ng-template[srComposerActions]' })
export class ComposerActionsTemplate {
  constructor() {
    register('composerActions');
  }
}
