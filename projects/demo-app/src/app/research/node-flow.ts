import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import type { NodeProgress } from 'stream-resource';
import { type Status, StatusChip } from '../ui/status-chip';
import type { Activity } from './research-agent';

/** The graph's nodes. Those of one stage run in parallel. */
const STAGES = [['planner'], ['web', 'papers', 'news'], ['writer']];

@Component({
  selector: 'app-node-flow',
  imports: [StatusChip],
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    @for (stage of stages; track $index) {
      <div class="stage">
        @for (name of stage; track name) {
          @let status = statusOf(name);
          <div class="node row" role="group" [attr.aria-label]="name" [class.running]="status === 'running'">
            <code>{{ name }}</code>
            <span class="grow truncate muted">{{ status === 'running' ? activity()[name] : '' }}</span>
            <app-status-chip [status]="status" />
          </div>
        }
      </div>
    }
  `,
  styles: `
    :host {
      display: grid;
      grid-template-columns: repeat(3, minmax(0, 1fr));
      align-items: center;
      gap: 1.5rem;
      margin-top: 0.25rem;
    }
    .stage {
      position: relative;
      display: grid;
      grid-template-columns: minmax(0, 1fr);
      gap: 0.35rem;
    }
    .stage + .stage::before {
      content: '→' / '';
      position: absolute;
      top: 50%;
      left: -0.75rem;
      translate: -50% -50%;
      color: var(--muted);
    }
    .node {
      padding: 0.4rem 0.6rem;
      border: 1px solid var(--line);
      border-radius: 0.5rem;
      background: var(--panel);
    }
    .running {
      border-color: var(--accent);
    }
    @media (width < 64rem) {
      :host {
        grid-template-columns: minmax(0, 1fr);
      }
      .stage + .stage::before {
        content: '↓' / '';
        top: -0.75rem;
        left: 50%;
      }
    }
  `,
})
export class NodeFlow {
  readonly nodes = input.required<NodeProgress[]>();
  readonly activity = input.required<Activity>();
  readonly isRunning = input.required<boolean>();
  readonly isComplete = input.required<boolean>();

  protected readonly stages = STAGES;

  /** `nodes()` learns of a quiet node only when it returns, so its custom events tell that it has started. */
  protected statusOf(name: string): Status {
    if (this.isComplete()) return 'done';
    const known = this.nodes().findLast((node) => node.name === name);
    if (known) return known.status;
    if (!this.isRunning()) return 'cancelled';
    return this.activity()[name] ? 'running' : 'waiting';
  }
}
