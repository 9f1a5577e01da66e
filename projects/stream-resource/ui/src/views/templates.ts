import { DestroyRef, Directive, inject, input, TemplateRef } from '@angular/core';
import type { Interrupt, RunOutcome, ToolCall } from 'stream-resource';
import { ChatScope, type NamedTemplate } from '../shared/scope';

function register(kind: NamedTemplate['kind'], name: () => string): void {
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
