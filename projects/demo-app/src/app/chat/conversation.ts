import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import { Icon } from '../ui/icon';
import { Loading } from '../ui/loading';
import { AgentMessage } from './agent-message';
import type { ChatAgent } from './chat-agent';
import { PendingInterrupts } from './pending-interrupts';
import { toTurns } from './turns';
import { UserMessage } from './user-message';
import { VersionPicker } from './version-picker';

@Component({
  selector: 'app-conversation',
  imports: [AgentMessage, Icon, Loading, PendingInterrupts, UserMessage, VersionPicker],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './conversation.html',
  styles: `
    :host {
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 0.6rem;
    }
    .actions {
      gap: 0;
      margin: -0.3rem -0.4rem 0;
    }
  `,
})
export class Conversation {
  readonly agent = input.required<ChatAgent>();
  /** Whether sub-agents speak in the conversation, and not in their cards. */
  readonly isInline = input.required<boolean>();
  /** A control that goes away was used, so the focus needs a new home. */
  readonly acted = output();

  protected readonly turns = computed(() => toTurns(this.agent().messages()));
  private readonly lastDelivery = computed(() => this.agent().messages().at(-1)?.delivery);

  protected readonly isAnswering = computed(() => this.agent().connection() !== 'idle');
  protected readonly isWaiting = computed(() => this.agent().isLoading() && this.lastDelivery() !== 'streaming');
  protected readonly isCutShort = computed(() => this.lastDelivery() === 'stopped' || this.lastDelivery() === 'failed');
  protected readonly isAtRest = computed(
    () => !this.agent().isLoading() && !this.agent().error() && !this.agent().interrupt(),
  );
}
