import { ChangeDetectionStrategy, Component, computed, inject, input, output } from '@angular/core';
import type { Interrupt } from 'stream-resource';
import { injectLabels } from '../shared/chat-ui';
import { Press } from '../shared/events';
import { LongText } from '../shared/long-text';
import { firstText, isRecord, listOf, recordOf, toText, type Values } from '../shared/values';
import { ToolArgs } from '../tools/tool-args';
import { Field, fieldsOf, injectValidity, readFields } from './field';
import { FieldInput } from './field-input';
import { KEPT_FORMS } from './kept-forms';

const QUESTION_KEYS = ['question', 'message', 'prompt', 'description', 'title'];
const CHOICE_KEYS = ['choices', 'options'];

interface Question {
  id: string;
  /** Empty where the field's label asks it. */
  text: string;
  /** Whatever else the interrupt holds. */
  details: Values;
  /** Whether the answer is an object of the fields, and not the one field's value. */
  isObject: boolean;
  fields: Field[];
}

/** One form for the interrupts that have no view of their own. They are answered together, in one run. */
@Component({
  selector: 'sr-questions',
  imports: [FieldInput, LongText, Press, ToolArgs],
  changeDetection: ChangeDetectionStrategy.OnPush,
  host: { class: 'sr-card sr-asking sr-stack', role: 'group', '[attr.aria-label]': 'labels().questions' },
  template: `
    @for (question of questions(); track question.id) {
      @if (question.text) {
        <sr-long-text [text]="question.text" />
      }
      <sr-tool-args [args]="question.details" />
      @for (field of question.fields; track field) {
        <sr-field [field]="field" (submitted)="submit()" />
      }
    }
    <div>
      <button type="button" class="sr-button sr-primary" data-action="confirm" (srPress)="submit()">
        {{ labels().answer }}
      </button>
    </div>
  `,
})
export class QuestionsCard {
  readonly interrupts = input.required<readonly Interrupt[]>();
  /** By interrupt id, as `resumeAll()` takes them. */
  readonly answered = output<Values>();

  protected readonly labels = injectLabels();
  private readonly forms = inject(KEPT_FORMS);
  private readonly isValid = injectValidity();

  protected readonly questions = computed(() => this.interrupts().map((interrupt) => this.read(interrupt)));

  protected submit(): void {
    const questions = this.questions();
    const answers = questions.map(({ id, isObject, fields }) => [
      id,
      isObject ? readFields(fields) : fields[0]!.read(),
    ]);
    if (this.isValid(questions.flatMap(({ fields }) => fields))) this.answered.emit(Object.fromEntries(answers));
  }

  private read({ id, value, responseSchema }: Interrupt): Question {
    const { text, choices, details } = readValue(value);
    const schema: Values = { enum: choices, ...responseSchema };
    const isObject = Object.keys(recordOf(schema['properties'])).length > 0;
    const isLabel = !isObject && !!text && listOf(schema['enum']).length > 0;
    const title = isLabel ? text : this.labels().yourAnswer;
    const create = (): Field[] =>
      isObject ? fieldsOf(schema) : [new Field('answer', { ...schema, title }, { isRequired: true, isMessage: true })];
    return { id, text: isLabel ? '' : text, details, isObject, fields: this.forms().get([id, value], create) };
  }
}

function readValue(value: unknown): { text: string; choices: unknown; details: Values } {
  if (!isRecord(value)) return { text: value == null ? '' : toText(value), choices: [], details: {} };
  const textKey = QUESTION_KEYS.find((key) => firstText(value[key])) ?? '';
  const choiceKey = CHOICE_KEYS.find((key) => listOf(value[key]).length) ?? '';
  const { [textKey]: text, [choiceKey]: choices, ...details } = value;
  return { text: firstText(text) ?? '', choices, details };
}
