import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import type { Agent } from '../shared/agent';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';

/** Whether a message would pass an open interrupt by. With a queue, it waits too. */
export function wouldCancelInterrupt(agent: Agent): boolean {
  return !!agent.interrupt() && !agent.queue().length;
}

/** Asks before a message cancels what the agent is waiting for. */
@Component({
  selector: 'sr-cancel-warning',
  imports: [Press],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-notice' },
  template: `
    <p role="alert">{{ isBlocked() ? labels().answerFirst : labels().cancelsApproval }}</p>
    <div class="sr-row">
      <button type="button" class="sr-button" (srPress)="declined.emit()">{{ labels().keepWaiting }}</button>
      @if (!isBlocked()) {
        <button type="button" class="sr-button" data-action="send-anyway" (srPress)="confirmed.emit()">
          {{ labels().sendAnyway }}
        </button>
      }
    </div>
  `,
})
export class CancelWarning {
  readonly agent = input.required<Agent>();
  readonly confirmed = output();
  readonly declined = output();

  protected readonly labels = injectLabels();
  protected readonly isBlocked = computed(() =>
    this.agent()
      .interrupts()
      .some(({ blocksInput }) => blocksInput),
  );
}
