import { ChangeDetectionStrategy, Component, computed, linkedSignal, untracked, viewChild } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { RunOutcome } from 'stream-resource';
import { ChatNotices } from 'stream-resource/ui';
import { chatAgent, injectAssistantOf } from '../chat/chat-agent';
import { CHAT_ASSISTANT } from '../settings';
import { ThreadLayout } from '../threads/thread-layout';
import { Announcer } from '../ui/announcer';
import { EmptyState } from '../ui/empty-state';
import { Icon } from '../ui/icon';
import { Loading } from '../ui/loading';
import { BranchAhead } from './branch-ahead';
import { CheckpointTree } from './checkpoint-tree';
import { injectJump } from './jumps';
import { StepControls } from './step-controls';
import { StepDetails } from './step-details';
import { toSteps } from './steps';

@Component({
  selector: 'app-time-travel-page',
  imports: [
    Announcer,
    BranchAhead,
    ChatNotices,
    CheckpointTree,
    EmptyState,
    Icon,
    Loading,
    RouterLink,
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
    .branches {
      display: flex;
      flex-direction: column;
    }
    .branches > .pane {
      flex: 1;
    }
    .branches + .pane {
      border-left: 1px solid var(--line);
    }
    .notices {
      padding: 0.75rem 1rem;
      border-bottom: 1px solid var(--line);
    }
    .notices:not(:has(p)) {
      display: none;
    }
    @media (width < 64rem) {
      .panes {
        grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr);
      }
      .branches + .pane {
        border-top: 1px solid var(--line);
        border-left: 0;
      }
    }
  `,
})
export class TimeTravelPage {
  protected readonly agent = chatAgent({ onFinish: (outcome) => this.announce(outcome) });
  protected readonly assistantId = CHAT_ASSISTANT;
  protected readonly assistantOf = injectAssistantOf();
  protected readonly jump = injectJump(this.agent);
  protected readonly sample = [{ prompt: 'Make a sample thread', shows: 'One question, asked again and then edited' }];

  protected readonly steps = computed(() => toSteps(this.agent.checkpoints()));
  protected readonly shownIds = computed(
    () => new Set(this.agent.history().map(({ checkpoint }) => checkpoint.checkpoint_id)),
  );
  private readonly tipId = computed(() => this.agent.history().at(-1)?.checkpoint.checkpoint_id ?? undefined);
  /** The user has chosen a checkpoint, or typed at one, and has not gone on from it yet. */
  protected readonly isPinned = linkedSignal({ source: this.agent.threadId, computation: () => false });
  /** Unless it is pinned, it follows the end of the branch. */
  protected readonly selectedId = linkedSignal<string | undefined, string | undefined>({
    source: this.tipId,
    computation: (tipId, previous) => (untracked(this.isPinned) ? previous?.value : undefined) ?? tipId,
  });
  protected readonly selected = computed(() => this.steps().find(({ id }) => id === this.selectedId()));
  /** For a link. A checkpoint stands for the newest branch through it. */
  protected readonly selectedBranch = computed(
    () => (this.shownIds().has(this.selectedId()) ? this.agent.branch() : this.selectedId()) || null,
  );

  private isMakingSample = false;
  private readonly layout = viewChild.required(ThreadLayout);
  private readonly announcer = viewChild.required(Announcer);

  protected async makeSample(): Promise<void> {
    // The second click of a double click can come before the button has gone.
    if (this.isMakingSample || this.agent.isRunning()) return;
    this.isMakingSample = true;
    // The page also looks empty when one of the user's own threads has failed to load.
    await this.layout().open(null);
    const { agent } = this;
    const asked = agent.submit({ messages: [{ role: 'user', content: 'Think through a riddle' }] });
    this.isMakingSample = false;
    const [question] = agent.messages();
    // The user may open another thread between two steps.
    const mayGoOn = ({ status }: RunOutcome): boolean =>
      status === 'success' && agent.messages()[0]?.id === question?.id;
    if (question && mayGoOn(await asked) && mayGoOn(await agent.regenerate()))
      await agent.edit(question, 'Check the weather in Oslo');
  }

  private announce({ status }: RunOutcome): void {
    if (status === 'error' || status === 'stopped') return;
    const next = this.agent.nextNodes().join(', ');
    this.announcer().say(next ? `Paused. Next: ${next}.` : 'The branch is ready.');
  }
}
