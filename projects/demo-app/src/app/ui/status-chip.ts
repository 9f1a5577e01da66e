import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import type { NodeStatus, ToolCall } from 'stream-resource';

export type Status = NodeStatus | ToolCall['status'] | 'waiting';

const LOOKS: Record<Status, { label: string; tone: string }> = {
  waiting: { label: 'Waiting', tone: '' },
  streaming: { label: 'Preparing', tone: 'busy' },
  pending: { label: 'Running', tone: 'busy' },
  running: { label: 'Running', tone: 'busy' },
  interrupted: { label: 'Paused', tone: 'warn' },
  done: { label: 'Done', tone: 'good' },
  error: { label: 'Failed', tone: 'bad' },
  cancelled: { label: 'Stopped', tone: '' },
};

@Component({
  selector: 'app-status-chip',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[class]': 'look().tone' },
  template: `<i [class.pulse]="look().tone === 'busy'"></i>{{ look().label }}`,
  styles: `
    :host {
      display: inline-flex;
      flex: none;
      align-items: center;
      gap: 0.35rem;
      padding: 0.05rem 0.55rem;
      border-radius: 1rem;
      background: var(--hover);
      color: var(--muted);
      font-size: 0.75rem;
      font-weight: 500;
    }
    :host(.busy) {
      background: var(--accent-soft);
      color: var(--accent);
    }
    :host(.good) {
      background: var(--good-soft);
      color: var(--good);
    }
    :host(.warn) {
      background: var(--warn-soft);
      color: var(--warn);
    }
    :host(.bad) {
      background: var(--bad-soft);
      color: var(--bad);
    }
    i {
      width: 0.4rem;
      height: 0.4rem;
      border-radius: 50%;
      background: currentColor;
    }
  `,
})
export class StatusChip {
  readonly status = input.required<Status>();
  protected readonly look = computed(() => LOOKS[this.status()]);
}
