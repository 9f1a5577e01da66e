import { ChangeDetectionStrategy, Component, input, output } from '@angular/core';
import type { Interrupt } from 'stream-resource';
import type { Question } from './chat-agent';

/** One form for all the questions that are open. */
@Component({
  selector: 'app-questions-card',
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'card asking', role: 'group', 'aria-label': 'Questions' },
  template: `
    <form #form class="stack" (submit)="$event.preventDefault(); submit(form)">
      @for (pending of questions(); track pending.id) {
        <fieldset class="row wrap">
          <legend>{{ pending.value.question }}</legend>
          @for (choice of pending.value.choices; track $index) {
            <label class="button"
              ><input type="radio" required [name]="pending.id" [value]="choice" />{{ choice }}</label
            >
          }
        </fieldset>
      }
      <div><button class="button primary">Answer</button></div>
    </form>
  `,
  styles: `
    fieldset {
      min-width: 0;
      margin: 0;
      padding: 0;
      border: 0;
    }
    legend {
      margin-bottom: 0.4rem;
      padding: 0;
      font-weight: 700;
    }
    label {
      max-width: 100%;
    }
    label:has(:checked) {
      border-color: var(--accent);
      background: var(--accent-soft);
    }
    input {
      margin: 0;
    }
  `,
})
export class QuestionsCard {
  readonly questions = input.required<Interrupt<Question>[]>();
  /** The choices by interrupt id, as `resumeAll()` takes them. */
  readonly answered = output<Record<string, string>>();

  protected submit(form: HTMLFormElement): void {
    const data = new FormData(form);
    this.answered.emit(Object.fromEntries(this.questions().map(({ id }) => [id, String(data.get(id))])));
  }
}
