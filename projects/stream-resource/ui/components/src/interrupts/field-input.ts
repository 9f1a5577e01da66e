import { ChangeDetectionStrategy, Component, computed, input, output } from '@angular/core';
import { injectLabels } from '../shared/chat-ui';
import { Autofocus, isPlainEnter, isSendKey, preventDefault } from '../shared/events';
import { toText } from '../shared/values';
import type { Field } from './field';

let nextId = 0;

@Component({
  selector: 'sr-field',
  imports: [Autofocus],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-stack', '[class.invalid]': 'field().problem()', '[attr.data-name]': 'field().name' },
  template: `
    @let one = field();
    @if (one.kind === 'choice') {
      <fieldset class="sr-row" [attr.aria-describedby]="id + '-notes'">
        <legend dir="auto">{{ label() }}</legend>
        @for (choice of one.choices; track $index) {
          <label class="sr-button">
            <input
              type="radio"
              [srAutofocus]="takesFocus() && $first"
              [name]="id"
              [checked]="one.text() === '' + $index"
              (change)="type('' + $index)"
            />{{ choice === true ? labels().yes : choice === false ? labels().no : toText(choice) }}
          </label>
        }
      </fieldset>
    } @else {
      <label dir="auto" [for]="id">{{ label() }}</label>
      <div class="sr-growing" [attr.data-text]="one.text()">
        <textarea
          #box
          class="sr-field"
          rows="1"
          dir="auto"
          [id]="id"
          [srAutofocus]="takesFocus()"
          [attr.aria-required]="one.isRequired"
          [attr.aria-invalid]="!!one.problem()"
          [attr.aria-describedby]="id + '-notes'"
          [value]="one.text()"
          [attr.enterkeyhint]="one.isOneLine() && !one.settings.isMessage ? 'send' : null"
          (input)="type(box.value)"
          (keydown)="onKey($event)"
        ></textarea>
      </div>
    }
    <div [id]="id + '-notes'" [hidden]="!one.description && !one.problem()">
      <p class="sr-note">{{ one.description }}</p>
      @if (one.problem(); as problem) {
        <p class="sr-problem" role="alert">{{ problem(labels()) }}</p>
      }
    </div>
    @if (one.kind === 'free') {
      <label class="sr-summary">
        <input type="checkbox" [checked]="one.isJson()" (change)="one.isJson.set(!one.isJson())" />{{ labels().asJson }}
      </label>
    }
  `,
  styles: `
    :host {
      justify-items: start;
      gap: 0.3em;
    }
    div {
      width: 100%;
    }
    fieldset {
      min-width: 0;
      margin: 0;
      padding: 0;
      border: 0;
    }
    legend,
    label[for] {
      padding: 0;
      font-size: 0.875em;
      font-weight: 600;
      overflow-wrap: anywhere;
    }
    legend {
      margin-bottom: 0.5em;
    }
    .sr-button:has(:checked) {
      border-color: var(--sr-accent);
      background: var(--sr-bubble);
    }
    input {
      margin: 0;
      accent-color: var(--sr-accent);
    }
  `,
})
export class FieldInput {
  readonly field = input.required<Field>();
  readonly takesFocus = input(false);
  /** The user pressed Enter to submit the form. */
  readonly submitted = output();

  protected readonly labels = injectLabels();
  protected readonly id = `sr-field-${nextId++}`;
  protected readonly toText = toText;
  protected readonly label = computed(() => {
    const { kind, label } = this.field();
    return kind === 'json' ? this.labels().jsonField(label) : label;
  });

  protected onKey(event: KeyboardEvent): void {
    const field = this.field();
    if (!(field.settings.isMessage ? isSendKey(event) : field.isOneLine() && isPlainEnter(event))) return;
    preventDefault(event);
    // Enter on the Edit button moves the focus here, and may still be held down.
    if (!event.repeat) this.submitted.emit();
  }

  protected type(text: string): void {
    this.field().text.set(text);
    this.field().problem.set(undefined);
  }
}
