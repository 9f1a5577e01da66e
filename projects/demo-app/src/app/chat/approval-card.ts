import { JsonPipe } from '@angular/common';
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
import type { ApprovalDecision, ApprovalRequest, ApprovalResponse } from 'stream-resource';
import { Autofocus } from '../ui/autofocus';
import { ArgsEditor } from './args-editor';
import { ToolArgs } from './tool-args';

/** Asks about each action of a request in turn, and answers once all are decided. */
@Component({
  selector: 'app-approval-card',
  imports: [ArgsEditor, Autofocus, JsonPipe, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'card asking', role: 'group', 'aria-label': 'Approval', tabindex: '-1' },
  templateUrl: './approval-card.html',
  styles: `
    code {
      font-size: 0.9em;
      font-weight: inherit;
    }
  `,
})
export class ApprovalCard {
  readonly request = input.required<ApprovalRequest>();
  readonly decided = output<ApprovalResponse>();

  private readonly host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;

  protected readonly mode = signal<'choose' | 'edit' | 'reject'>('choose');
  protected readonly decisions = linkedSignal({ source: this.request, computation: (): ApprovalDecision[] => [] });
  /** Empty for an interrupt of another kind, which another server's graph may raise. */
  protected readonly actions = computed(() => this.request()?.actionRequests ?? []);
  protected readonly action = computed(() => this.actions().at(this.decisions().length));
  protected readonly allowed = computed(
    () =>
      this.request().reviewConfigs.find(({ actionName }) => actionName === this.action()?.name)?.allowedDecisions ?? [],
  );

  protected decide(decision: ApprovalDecision): void {
    const decisions = [...this.decisions(), decision];
    this.back();
    if (decisions.length < this.actions().length) this.decisions.set(decisions);
    else this.decided.emit({ decisions });
  }

  protected back(): void {
    this.mode.set('choose');
    this.host.focus();
  }
}
