import { DecimalPipe, PercentPipe } from '@angular/common';
import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';

/** The bytes that one topic took to download, in each mode that it was run in. */
export interface Traffic {
  topic: string;
  full?: number;
  lean?: number;
}

@Component({
  selector: 'app-traffic-card',
  imports: [DecimalPipe, PercentPipe],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'row wrap', role: 'group', 'aria-label': 'Bytes downloaded' },
  template: `
    @let full = traffic().full;
    @let lean = traffic().lean;
    @if (full && lean) {
      <p>
        @if (lean < full) {
          <strong>Lean mode saved {{ full - lean | number }} bytes ({{ 1 - lean / full | percent }}):</strong>
        } @else {
          <strong>Lean mode saved nothing this time:</strong>
        }
        {{ lean | number }} against {{ full | number }} with snapshots. Each snapshot repeats the whole state, which
        here holds 40 kB of filler in place of documents.
      </p>
    } @else {
      <p>
        The run took <strong>{{ full ?? lean | number }} bytes</strong> {{ lean ? 'in lean mode' : 'with snapshots' }}.
      </p>
      <button class="button" type="button" [disabled]="isRunning()" (click)="compare.emit()">
        Compare with {{ lean ? 'snapshots' : 'lean mode' }}
      </button>
    }
  `,
  styles: `
    :host {
      min-height: 3.25rem;
      padding: 0.5rem 0.6rem 0.5rem 1rem;
      border-radius: var(--radius);
      background: var(--accent-soft);
      font-size: 0.875rem;
    }
    p {
      flex: 1 1 16rem;
    }
  `,
})
export class TrafficCard {
  readonly traffic = input.required<Traffic>();
  readonly isRunning = input.required<boolean>();
  readonly compare = output();
}
