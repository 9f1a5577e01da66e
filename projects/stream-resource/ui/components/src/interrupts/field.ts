import { afterNextRender, ElementRef, inject, Injector, signal, type WritableSignal } from '@angular/core';
import { parseJson } from 'stream-resource/internal';
import { exactJsonAt, firstText, listOf, recordOf, textAt, type Values } from '../shared/values';
import { choicesOf, hasTypeOf, optionsOf, type Problem, problemWith, typeOf } from './schema';
import { hasOnlyExactNumbers, isDecimal, isExact, withLineEndsOf, withPlainLineEnds } from './typed-text';

/** A `free` field is text or JSON, as the user chooses. */
type Kind = 'string' | 'number' | 'choice' | 'json' | 'free';

/** Longer text is prose, in which Enter starts a new line. */
const LINE_LENGTH = 100;

interface FieldSettings {
  isRequired: boolean;
  /** The object that holds the value which the field starts with, under the field's name. */
  values?: Values;
  /** The schema into which a `$ref` points. */
  root?: unknown;
  /** It takes the user's own words, as the composer does. */
  isMessage?: boolean;
}

/** One input of a form, with what the user has typed into it. */
export class Field {
  readonly label: string;
  readonly description: string | undefined;
  readonly choices: readonly unknown[];
  readonly kind: Kind;
  readonly isRequired: boolean;
  /** For a choice, its position. */
  readonly text: WritableSignal<string>;
  readonly isJson: WritableSignal<boolean>;
  readonly problem = signal<Problem | undefined>(undefined);
  /** It is given back as it is, unless the user changes the text, or the model wrote `"62"` where a number belongs. */
  private readonly initial: { value: unknown; text: string; isJson: boolean; hasItsType: boolean };
  private readonly holder: Values;
  private readonly admitsString: boolean;
  /** Strict schemas require every property, and admit `null` for one that is left out. */
  private readonly emptyValue: null | undefined;

  constructor(
    readonly name: string,
    private readonly schema: Values,
    readonly settings: FieldSettings,
  ) {
    const { isRequired, values = {}, root = schema } = settings;
    this.holder = Object.hasOwn(values, name) ? values : { [name]: schema['default'] };
    const value = this.holder[name];
    const all = optionsOf(schema, root);
    const options = all.filter(({ type }) => type !== 'null');
    this.emptyValue = isRequired && options.length < all.length ? null : undefined;
    this.isRequired = isRequired && this.emptyValue !== null;
    this.label = firstText(schema['title']) ?? name;
    this.description = firstText(schema['description']);
    this.admitsString = options.some(({ type }) => type === 'string');
    const typed = options.map((option) => (value == null ? option : { type: typeOf(value), ...option }));
    this.choices = typed.every((option) => choicesOf(option).length) ? typed.flatMap(choicesOf) : [];
    this.kind = this.choices.length ? 'choice' : kindOf(typed, value);
    const isJson = this.kind === 'json' || (this.kind === 'free' && value != null && typeof value !== 'string');
    const hasItsType = value == null || options.some((option) => hasTypeOf(value, option));
    this.initial = { value, isJson, hasItsType, text: this.textOf(value, isJson) };
    this.text = signal(this.initial.text);
    this.isJson = signal(isJson);
  }

  /** Whether Enter has no use in it but to submit the form. */
  isOneLine(): boolean {
    return !this.isJson() && this.initial.text.length <= LINE_LENGTH && ![this.initial.text, this.text()].some(isProse);
  }

  /** The value, or `undefined` for none. Sets `problem`. */
  read(): unknown {
    const { value, problem } = this.parse(this.text());
    const isBlank = value == null || (typeof value === 'string' && !value.trim());
    // Models write `null` and `''` for what they leave out, and that is not the user's to mend.
    const isLeftOut = isBlank && (value === undefined || value === this.initial.value);
    const isMissing = this.isRequired && (value === undefined || (isBlank && !isLeftOut));
    const broken = isLeftOut ? undefined : problemWith(value, this.schema, this.settings.root ?? this.schema);
    this.problem.set(problem ?? (isMissing ? (labels) => labels.required : broken));
    return value;
  }

  private parse(text: string): { value?: unknown; problem?: Problem } {
    const { value, hasItsType } = this.initial;
    if (hasItsType && text === this.initial.text && this.isJson() === this.initial.isJson) {
      if (value === undefined) return { value: this.emptyValue };
      return exactJsonAt(this.holder, this.name) ? { value } : { problem: (labels) => labels.tooManyDigits };
    }
    if (!text.trim()) return { value: this.kind === 'string' && this.emptyValue !== null ? text : this.emptyValue };
    if (this.kind === 'choice') return { value: this.choices[Number(text)] };
    if (this.kind === 'number') return this.parseNumber(text.trim());
    if (!this.isJson()) return { value: typeof value === 'string' ? withLineEndsOf(value, text) : text };
    const parsed = parseJson(text);
    if (parsed === undefined) return { problem: (labels) => labels.notJson };
    return hasOnlyExactNumbers(text) ? { value: parsed } : { problem: (labels) => labels.tooManyDigits };
  }

  private parseNumber(text: string): { value?: unknown; problem?: Problem } {
    const isNumber = isDecimal(text) && isExact(text);
    // Where a string is allowed, `008` keeps its zeros.
    if (this.admitsString && (!isNumber || /^(\+|-?0\d)/.test(text))) return { value: text };
    if (isNumber) return { value: Number(text) };
    return { problem: (labels) => (isDecimal(text) ? labels.tooManyDigits : labels.notNumber) };
  }

  private textOf(value: unknown, isJson: boolean): string {
    if (this.kind === 'choice') return this.choices.includes(value) ? String(this.choices.indexOf(value)) : '';
    if (value == null) return '';
    return isJson && typeof value === 'string'
      ? JSON.stringify(value)
      : withPlainLineEnds(textAt(this.holder, this.name));
  }
}

/** Text of several lines, or words that end as a sentence or a greeting does, such as `Dear Ada,`. */
function isProse(text: string): boolean {
  return /\n|[。，：！？]/.test(text) || (text.includes(' ') && /[.,:!?]$/.test(text.trimEnd()));
}

/** Of several types, a field keeps the one that its value has. */
function kindOf(options: readonly Values[], value: unknown): Kind {
  const kinds = options.map(({ type }): Kind => {
    if (type === 'number' || type === 'integer') return 'number';
    return type === 'string' ? type : type ? 'json' : 'free';
  });
  const kind =
    kinds[options.findIndex((option) => hasTypeOf(value, option))] ?? (kinds.includes('string') ? 'string' : kinds[0]);
  const hasOtherKinds = kinds.some((other) => other !== kind);
  return !kind || (hasOtherKinds && kinds.includes('string') && kind !== 'number') ? 'free' : kind;
}

/** A field for each property of a JSON Schema, and for each value that it does not name. */
export function fieldsOf(root: unknown, values: Values = {}): Field[] {
  const { properties, required } = recordOf(root);
  const rules = new Map(Object.entries(recordOf(properties)));
  return [...new Set([...rules.keys(), ...Object.keys(values)])].map(
    (name) => new Field(name, recordOf(rules.get(name)), { isRequired: listOf(required).includes(name), values, root }),
  );
}

/** @param values What the fields started with. It is spread, since it knows the digits of its integers past 2^53. */
export function readFields(fields: readonly Field[], values: Values = {}): Values {
  const read = { ...values, ...Object.fromEntries(fields.map((field) => [field.name, field.read()])) };
  for (const { name } of fields) if (read[name] === undefined) delete read[name];
  return read;
}

/** Gives a function that tells whether fields which have been read are valid, and if not focuses the first problem. */
export function injectValidity(): (fields: readonly Field[]) => boolean {
  const host = inject<ElementRef<HTMLElement>>(ElementRef).nativeElement;
  const injector = inject(Injector);
  return (fields) => {
    if (!fields.some(({ problem }) => problem())) return true;
    afterNextRender(() => host.querySelector<HTMLElement>('.invalid :is(input, textarea)')?.focus(), { injector });
    return false;
  };
}
