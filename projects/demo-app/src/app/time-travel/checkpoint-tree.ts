import {
  afterRenderEffect,
  ChangeDetectionStrategy,
  Component,
  computed,
  type ElementRef,
  input,
  model,
  viewChildren,
} from '@angular/core';
import type { Step } from './steps';

const ROW_PX = 34;
const LANE_PX = 18;

/** One radio button a checkpoint, so that the arrow keys walk through them, beside a drawing of their branches. */
@Component({
  selector: 'app-checkpoint-tree',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: {
    role: 'radiogroup',
    'aria-label': 'Checkpoints',
    '[style.--row.px]': 'rowPx',
    '[style.--lanes.px]': 'width()',
  },
  template: `
    @for (step of steps(); track step.id) {
      <label #row class="row">
        <input
          class="visually-hidden"
          type="radio"
          name="checkpoint"
          [checked]="step.id === selectedId()"
          (change)="selectedId.set(step.id)"
        />
        @if (step.changes.at(-1); as change) {
          <code>{{ change.subject }}</code>
          <span class="grow truncate">{{ change.text }}</span>
        } @else {
          <code class="grow truncate quiet">{{ step.author }}</code>
        }
      </label>
    }
    <svg aria-hidden="true" [attr.width]="width()" [attr.height]="steps().length * rowPx">
      @for (step of steps(); track step.id) {
        @if (step.parent; as parent) {
          <path [attr.d]="edge(parent, step)" [class.shown]="shownIds().has(step.id)" />
        }
      }
      @for (step of steps(); track step.id) {
        <circle
          [attr.cx]="x(step)"
          [attr.cy]="y(step)"
          [attr.r]="step.changes.length ? 5 : 3"
          [class.shown]="shownIds().has(step.id)"
        />
      }
    </svg>
  `,
  styles: `
    :host {
      position: relative;
      display: block;
      min-width: calc(var(--lanes) + 12rem);
    }
    label {
      position: relative;
      height: var(--row);
      padding: 0 0.6rem 0 var(--lanes);
      border-radius: 0.5rem;
      font-size: 0.875rem;
      cursor: pointer;
    }
    label:hover {
      background: var(--hover);
    }
    label:has(:checked) {
      background: var(--accent-soft);
    }
    label:has(:focus-visible) {
      outline: 2px solid var(--accent);
      outline-offset: -2px;
    }
    code {
      font-weight: 700;
    }
    .quiet {
      color: var(--muted);
      font-weight: 400;
    }
    svg {
      position: absolute;
      top: 0;
      left: 0;
      color: var(--line-strong);
      pointer-events: none;
    }
    path {
      fill: none;
      stroke: currentColor;
      stroke-width: 2;
    }
    circle {
      fill: currentColor;
    }
    .shown {
      color: var(--accent);
    }
  `,
})
export class CheckpointTree {
  readonly steps = input.required<Step[]>();
  /** The checkpoints of the selected branch. */
  readonly shownIds = input.required<ReadonlySet<unknown>>();
  readonly selectedId = model<string>();

  protected readonly rowPx = ROW_PX;
  protected readonly width = computed(() => (Math.max(0, ...this.steps().map(({ lane }) => lane)) + 2) * LANE_PX);

  private readonly rows = viewChildren<ElementRef<HTMLElement>>('row');
  private readonly selectedRow = computed(
    () => this.rows()[this.steps().findIndex(({ id }) => id === this.selectedId())]?.nativeElement,
  );

  constructor() {
    afterRenderEffect(() => this.selectedRow()?.scrollIntoView({ block: 'nearest' }));
  }

  protected x({ lane }: Step): number {
    return (lane + 1) * LANE_PX;
  }

  protected y({ row }: Step): number {
    return (row + 0.5) * ROW_PX;
  }

  protected edge(parent: Step, child: Step): string {
    const [fromX, fromY, toX] = [this.x(parent), this.y(parent), this.x(child)];
    const bendY = fromY + ROW_PX / 2;
    return `M${fromX} ${fromY}C${fromX} ${bendY} ${toX} ${bendY} ${toX} ${fromY + ROW_PX}V${this.y(child)}`;
  }
}
