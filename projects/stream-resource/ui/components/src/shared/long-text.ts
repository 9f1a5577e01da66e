import { ChangeDetectionStrategy, Component, computed, input, signal } from '@angular/core';
import { injectLabels } from './chat-ui';
import { directionOf } from './direction';

const FOLDED_LENGTH = 1000;
/** What each "Show more" adds. Laying out megabytes at once would hold up the page. */
const STEP_LENGTH = 50_000;

/** Plain text that is folded past a length. */
@Component({
  selector: 'sr-long-text',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <div [attr.dir]="direction()">{{ shown() }}</div>
    @if (text().length > foldAt()) {
      <button type="button" class="sr-button sr-quiet" (click)="timesExpanded.set(isCut() ? timesExpanded() + 1 : 0)">
        {{ isCut() ? labels().showMore : labels().showLess }}
      </button>
    }
  `,
  styles: `
    :host {
      display: block;
      min-width: 0;
    }
    div {
      white-space: pre-wrap;
      overflow-wrap: anywhere;
    }
    button {
      margin-inline-start: -0.6em;
    }
  `,
})
export class LongText {
  readonly text = input.required<string>();
  readonly foldAt = input(FOLDED_LENGTH);

  protected readonly labels = injectLabels();
  protected readonly direction = computed(() => directionOf(this.text().slice(0, 200)));
  protected readonly timesExpanded = signal(0);
  private readonly length = computed(() => this.foldAt() + this.timesExpanded() * STEP_LENGTH);
  protected readonly isCut = computed(() => this.text().length > this.length());
  protected readonly shown = computed(() => (this.isCut() ? `${this.text().slice(0, this.length())}…` : this.text()));
}
