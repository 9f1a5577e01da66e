import {
  afterNextRender,
  ChangeDetectionStrategy,
  Component,
  computed,
  type ElementRef,
  input,
  output,
  signal,
  viewChildren,
} from '@angular/core';
import { toFields } from './tool-args';

@Component({
  selector: 'app-args-editor',
  changeDetection: ChangeDetectionStrategy.OnPush,
  template: `
    <form class="stack" (submit)="$event.preventDefault(); save()">
      @for (field of fields(); track field.name) {
        <label>
          <span class="muted">{{ field.name }}{{ field.isJson ? ' (JSON)' : '' }}</span>
          <textarea #box class="field" rows="1" [value]="field.text"></textarea>
        </label>
      }
      @if (problem()) {
        <p role="alert">{{ problem() }}</p>
      }
      <div class="row">
        <button class="button primary">Approve with changes</button>
        <button class="button" type="button" (click)="dismissed.emit()">Back</button>
      </div>
    </form>
  `,
  styles: `
    label {
      display: grid;
    }
    p {
      color: var(--bad);
    }
  `,
})
export class ArgsEditor {
  readonly args = input.required<Record<string, unknown>>();
  readonly saved = output<Record<string, unknown>>();
  readonly dismissed = output();

  protected readonly fields = computed(() => toFields(this.args()));
  protected readonly problem = signal('');

  private readonly boxes = viewChildren<ElementRef<HTMLTextAreaElement>>('box');

  constructor() {
    afterNextRender(() => this.boxes()[0]?.nativeElement.focus());
  }

  protected save(): void {
    const entries: [string, unknown][] = [];
    for (const [at, { name, isJson }] of this.fields().entries()) {
      const text = this.boxes()[at]?.nativeElement.value ?? '';
      try {
        entries.push([name, isJson ? JSON.parse(text) : text]);
      } catch {
        return this.problem.set(`${name} is not valid JSON.`);
      }
    }
    this.saved.emit(Object.fromEntries(entries));
  }
}
