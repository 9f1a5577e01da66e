import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';
import { LongText } from '../shared/long-text';
import { recordOf, textAt, toText } from '../shared/values';

/** With more, the arguments show as one folded text. */
const MAX_ROWS = 50;

@Component({
  selector: 'sr-tool-args',
  imports: [LongText],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[hidden]': '!keys().length' },
  template: `
    @if (keys().length > maxRows) {
      <sr-long-text [text]="toText(args())" />
    } @else {
      <dl>
        @for (key of keys(); track $index) {
          <dt>{{ key }}</dt>
          <dd><sr-long-text [text]="textAt(values(), key)" /></dd>
        }
      </dl>
    }
  `,
  styles: `
    dl {
      display: grid;
      grid-template-columns: fit-content(35%) minmax(0, 1fr);
      justify-items: start;
      gap: 0.25em 1.25em;
      margin: 0;
      font-size: 0.875em;
    }
    dt {
      color: var(--sr-muted);
      overflow-wrap: anywhere;
    }
    dd {
      margin: 0;
    }
  `,
})
export class ToolArgs {
  readonly args = input.required<unknown>();

  protected readonly values = computed(() => recordOf(this.args()));
  protected readonly keys = computed(() => Object.keys(this.values()));
  protected readonly textAt = textAt;
  protected readonly maxRows = MAX_ROWS;
  protected readonly toText = toText;
}
