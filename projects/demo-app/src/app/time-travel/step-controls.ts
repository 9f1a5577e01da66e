import { ChangeDetectionStrategy, Component, computed, input, output, signal } from '@angular/core';
import type { ChatAgent } from '../chat/chat-agent';
import { Icon } from '../ui/icon';
import { Switch } from '../ui/switch';
import { JumpForm } from './jump-form';
import type { Jump } from './jumps';
import type { Step } from './steps';

/** The ways to go on from a checkpoint. */
@Component({
  selector: 'app-step-controls',
  imports: [Icon, JumpForm, Switch],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'stack' },
  templateUrl: './step-controls.html',
  styles: `
    label {
      flex-basis: 15rem;
    }
    .stepper {
      justify-content: space-between;
    }
  `,
})
export class StepControls {
  readonly agent = input.required<ChatAgent>();
  readonly step = input.required<Step>();
  /** Whether the step is on the selected branch. */
  readonly isShown = input.required<boolean>();
  /** A control that goes away was used, so the focus needs a new home. */
  readonly acted = output();
  /** The user has asked for another end of the branch. */
  readonly moved = output();
  readonly jump = output<Jump>();

  protected readonly isGhostwriting = signal(false);
  protected readonly isStepping = signal(false);

  private readonly isTip = computed(() => this.agent().history().at(-1)?.checkpoint.checkpoint_id === this.step().id);
  protected readonly canContinue = computed(() => {
    const { isLoading, interrupt, nextNodes } = this.agent();
    if (isLoading()) return false;
    return this.isTip() ? nextNodes().length > 0 && !interrupt() : this.step().snapshot.next.length > 0;
  });
  /** Those that the thread has met, since the page knows nothing else of the graph. */
  protected readonly nodes = computed(() => {
    const checkpoints = this.agent().checkpoints();
    return [...new Set(checkpoints.flatMap(({ next }) => next))].filter((name) => name !== '__start__');
  });
  private readonly breakpoints = computed(() => (this.isStepping() ? ({ interruptAfter: '*' } as const) : {}));

  protected fork(box: HTMLInputElement): void {
    const content = box.value.trim();
    if (!content) return;
    box.value = '';
    this.moved.emit();
    const checkpoint = this.step().id;
    if (this.isGhostwriting()) this.agent().updateState({ messages: [{ role: 'assistant', content }] }, { checkpoint });
    else this.agent().submit({ messages: [{ role: 'user', content }] }, { checkpoint, ...this.breakpoints() });
  }

  protected continue(): void {
    if (!this.canContinue()) return;
    this.moved.emit();
    // From an earlier checkpoint, the rest runs again on a new branch.
    this.agent().submit(null, { checkpoint: this.isTip() ? null : this.step().id, ...this.breakpoints() });
  }

  protected startJump(jump: Jump): void {
    this.jump.emit({ ...jump, ...this.breakpoints() });
    this.moved.emit();
    this.acted.emit();
  }
}
