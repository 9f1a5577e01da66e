import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import { type Status, StatusChip } from '../ui/status-chip';
import type { Research } from './research-agent';

/** The graph's nodes. Those of one stage run in parallel. */
const STAGES = [['planner'], ['web', 'papers', 'news'], ['writer']];

@Component({
  selector: 'app-research-progress',
  imports: [StatusChip],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'card', role: 'region', 'aria-label': 'Progress' },
  template: `
    @let agent = research().agent;
    <div class="row">
      <h2>{{ isStopped() ? 'Stopped' : 'Progress' }}</h2>
      <span class="grow truncate muted">{{ agent.isRunning() ? agent.customEvent()?.status : '' }}</span>
      <span class="muted">{{ percent() }}%</span>
    </div>
    <progress max="100" aria-label="Research progress" [value]="percent()"></progress>
    <div class="stages">
      @for (stage of stages; track $index; let at = $index) {
        <div class="stage">
          @for (name of stage; track name) {
            @let status = statusOf(name, at);
            <div class="node row" role="group" [attr.aria-label]="name" [class.running]="status === 'running'">
              <code class="grow">{{ name }}</code>
              <app-status-chip [status]="status" />
            </div>
          }
        </div>
      }
    </div>
  `,
  styleUrl: './research-progress.css',
})
export class ResearchProgress {
  readonly research = input.required<Research>();

  protected readonly stages = STAGES;
  protected readonly isStopped = computed(() => {
    const { nextNodes, isLoading, error } = this.research().agent;
    return nextNodes().length > 0 && !isLoading() && !error();
  });
  /** The nodes that are at work, or that a stop or an error has left undone. */
  private readonly due = computed(() => {
    const { agent, started } = this.research();
    return agent.nextNodes().length ? agent.nextNodes() : started();
  });
  /** How many stages are done. */
  private readonly reached = computed(() => {
    const { messages, nodes, isRunning } = this.research().agent;
    const last = messages().at(-1);
    if (last?.type === 'ai' && last.delivery === 'done' && !isRunning()) return STAGES.length;
    const seen = [...this.due(), ...nodes().map(({ name }) => name)];
    return Math.max(
      0,
      STAGES.findLastIndex((stage) => stage.some((name) => seen.includes(name))),
    );
  });
  /** Until the planner returns, the state still has the last question's. */
  protected readonly percent = computed(() => (this.reached() ? this.research().agent.value().progress : 0));

  protected statusOf(name: string, stage: number): Status {
    const { isRunning, error, nodes, nextNodes } = this.research().agent;
    if (stage !== this.reached()) return stage < this.reached() ? 'done' : 'waiting';
    if (this.due().includes(name)) return isRunning() ? 'running' : error() ? 'error' : 'cancelled';
    const hasReturned = nextNodes().length > 0 || nodes().some((node) => node.name === name && node.status === 'done');
    return hasReturned ? 'done' : 'waiting';
  }
}
