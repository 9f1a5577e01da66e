import { ChangeDetectionStrategy, Component, computed, input } from '@angular/core';

export interface ArgField {
  name: string;
  text: string;
  isJson: boolean;
}

/** Strings as they are, and other values as JSON. */
export function toFields(args: Record<string, unknown>): ArgField[] {
  return Object.entries(args).map(([name, value]) =>
    typeof value === 'string'
      ? { name, text: value, isJson: false }
      : { name, text: JSON.stringify(value), isJson: true },
  );
}

@Component({
  selector: 'app-tool-args',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { '[hidden]': '!fields().length' },
  template: `
    <dl>
      @for (field of fields(); track field.name) {
        <dt>{{ field.name }}</dt>
        <dd>{{ field.text }}</dd>
      }
    </dl>
  `,
  styles: `
    dl {
      display: grid;
      grid-template-columns: fit-content(40%) minmax(0, 1fr);
      gap: 0.15rem 1rem;
      font-size: 0.875rem;
    }
    dt {
      color: var(--muted);
    }
    dd {
      white-space: pre-wrap;
    }
  `,
})
export class ToolArgs {
  readonly args = input.required<Record<string, unknown>>();
  protected readonly fields = computed(() => toFields(this.args()));
}
