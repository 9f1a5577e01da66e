import { ChangeDetectionStrategy, Component, computed, linkedSignal, viewChild } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { RunOutcome } from 'stream-resource';
import { chatAgent } from '../chat/chat-agent';
import { CHAT_ASSISTANT } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Announcer } from '../ui/announcer';
import { EmptyState } from '../ui/empty-state';
import { Icon } from '../ui/icon';
import { Loading } from '../ui/loading';
import { RunNotices } from '../ui/run-notices';
import { CheckpointTree } from './checkpoint-tree';
import { StepControls } from './step-controls';
import { StepDetails } from './step-details';
import { toSteps } from './steps';

@Component({
  selector: 'app-time-travel-page',
  imports: [
    Announcer,
    CheckpointTree,
    EmptyState,
    Icon,
    Loading,
    RouterLink,
    RunNotices,
    StepControls,
    StepDetails,
    ThreadLayout,
  ],
  changeDetection: ChangeDetectionStrategy.OnPush,
  templateUrl: './time-travel-page.html',
  styles: `
    .panes {
      flex: 1;
      min-height: 0;
      display: grid;
      grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
    }
    .pane {
      position: relative;
      padding: 1rem;
      overflow: auto;
      outline-offset: -2px;
    }
    .pane + .pane {
      border-left: 1px solid var(--line);
    }
    .notices {
      padding: 1rem 1rem 0;
    }
    .notices:not(:has(p)) {
      display: none;
    }
    @media (width < 64rem) {
      .panes {
        grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr);
      }
      .pane + .pane {
        border-top: 1px solid var(--line);
        border-left: 0;
      }
    }
  `,
})
export class TimeTravelPage {
  protected readonly agent = chatAgent({ onFinish: (outcome) => this.announce(outcome) });
  protected readonly assistantId = CHAT_ASSISTANT;
  protected readonly sample = [{ prompt: 'Make a sample thread', shows: 'One question, asked again and then edited' }];

  protected readonly steps = computed(() => toSteps(this.agent.checkpoints()));
  protected readonly shownIds = computed(
    () => new Set(this.agent.history().map(({ checkpoint }) => checkpoint.checkpoint_id)),
  );
  private readonly tipId = computed(() => this.agent.history().at(-1)?.checkpoint.checkpoint_id ?? undefined);
  /** The user's choice, until the branch has another end. */
  protected readonly selectedId = linkedSignal(this.tipId);
  protected readonly selected = computed(() => this.steps().find(({ id }) => id === this.selectedId()));

  private readonly announcer = viewChild.required(Announcer);

  protected async makeSample(): Promise<void> {
    const { agent } = this;
    const first = await agent.submit({ messages: [{ role: 'user', content: 'Think through a riddle' }] });
    if (first.status !== 'success' || (await agent.regenerate()).status !== 'success') return;
    const [question] = agent.messages();
    if (question) await agent.edit(question, 'Check the weather in Oslo');
  }

  private announce({ status }: RunOutcome): void {
    if (status === 'error' || status === 'stopped') return;
    const next = this.agent.nextNodes().join(', ');
    this.announcer().say(next ? `Paused. Next: ${next}.` : 'The branch is ready.');
  }
}
