import {
  afterNextRender,
  ElementRef,
  inject,
  InjectionToken,
  Injector,
  type Signal,
  signal,
  type WritableSignal,
} from '@angular/core';
import { firstText, listOf, recordOf, toText, type Values } from '../shared/values';

type Kind = 'string' | 'number' | 'integer' | 'choice' | 'json' | 'free';
type Problem = 'required' | 'notNumber' | 'notInteger' | 'notJson' | 'tooManyDigits';

/** One input of a form, with what the user has typed into it. A `free` one is text or JSON, as the user chooses. */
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
  private readonly initialText: string;
  /** Strict schemas require every property, and admit `null` for one that is left out. */
  private readonly emptyValue: null | undefined;

  /** @param value What the field starts with, and gives back as it is unless the user changes it. */
  constructor(
    readonly name: string,
    schema: Values,
    isRequired: boolean,
    private readonly value: unknown = schema['default'],
  ) {
    const rules = withoutNull(schema);
    const type = [rules['type']].flat().find((name) => name !== 'null') ?? (value == null ? undefined : typeof value);
    this.emptyValue = isRequired && admitsNull(schema) ? null : undefined;
    this.isRequired = isRequired && this.emptyValue !== null;
    this.label = firstText(schema['title']) ?? name;
    this.description = firstText(schema['description']);
    this.choices = type === 'boolean' ? [true, false] : listOf(rules['enum']);
    this.kind = this.choices.length ? 'choice' : kindOf(type);
    this.initialText = this.textOf(value);
    this.text = signal(this.initialText);
    this.isJson = signal(this.kind === 'json');
  }

  /** The value, or `undefined` for none. Sets `problem`. */
  read(): unknown {
    const value = this.parse();
    if (holdsRoundedNumber(value)) this.problem.set('tooManyDigits');
    return value;
  }

  private parse(): unknown {
    const text = this.text();
    this.problem.set(this.isRequired && !text.trim() ? 'required' : undefined);
    if (text === this.initialText) return this.value === undefined ? this.emptyValue : this.value;
    if (!text.trim()) return this.kind === 'string' && this.emptyValue !== null ? text : this.emptyValue;
    if (this.kind === 'choice') return this.choices[Number(text)];
    if (this.kind === 'number' || this.kind === 'integer') return this.readNumber(Number(text));
    try {
      return this.isJson() ? JSON.parse(text) : text;
    } catch {
      return this.problem.set('notJson');
    }
  }

  private readNumber(number: number): number {
    if (!Number.isFinite(number)) this.problem.set('notNumber');
    else if (this.kind === 'integer' && !Number.isInteger(number)) this.problem.set('notInteger');
    return number;
  }

  private textOf(value: unknown): string {
    if (this.kind === 'choice') return this.choices.includes(value) ? String(this.choices.indexOf(value)) : '';
    if (value == null) return '';
    return this.kind === 'json' && typeof value === 'string' ? JSON.stringify(value) : toText(value);
  }
}

/** Parsing rounds an integer past 2^53, be it the server's or the user's, and a rounded id is another thing's id. */
function holdsRoundedNumber(value: unknown): boolean {
  const parts = [value];
  for (const part of parts) {
    // A round number such as 6.02e23 has lost nothing.
    if (typeof part === 'number' && Math.abs(part) > Number.MAX_SAFE_INTEGER && /\d{15}/.test(`${part}`)) return true;
    if (typeof part === 'object') for (const inner of Object.values(part ?? {})) parts.push(inner);
  }
  return false;
}

function kindOf(type: unknown): Kind {
  if (type === 'string' || type === 'number' || type === 'integer') return type;
  return type ? 'json' : 'free';
}

function admitsNull(schema: Values): boolean {
  return [schema, ...listOf(schema['anyOf'])].flatMap((option) => recordOf(option)['type']).includes('null');
}

/** Pydantic and Zod write an optional value as "this, or null". */
function withoutNull(schema: Values): Values {
  const others = listOf(schema['anyOf']).filter((option) => recordOf(option)['type'] !== 'null');
  return others.length === 1 ? recordOf(others[0]) : schema;
}

/** A field for each property of a JSON Schema, and for each value that it does not name. */
export function fieldsOf(schema: unknown, values: Values = {}): Field[] {
  const { properties, required } = recordOf(schema);
  const rules = new Map(Object.entries(recordOf(properties)));
  const given = new Map(Object.entries(values));
  return [...new Set([...rules.keys(), ...given.keys()])].map(
    (name) => new Field(name, recordOf(rules.get(name)), listOf(required).includes(name), given.get(name)),
  );
}

export function readFields(fields: readonly Field[]): Values {
  return Object.fromEntries(
    fields.map((field) => [field.name, field.read()]).filter(([, value]) => value !== undefined),
  );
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

/** Keeps forms while their card is away, as it is from an answer until that fails to send. */
export class KeptForms {
  readonly #forms = new Map<string, Field[]>();

  /** A server may use an interrupt's id again for the next question, so the key holds the question too. */
  get(question: unknown[], create: () => Field[]): Field[] {
    const key = toText(question);
    if (!this.#forms.has(key)) this.#forms.set(key, create());
    return this.#forms.get(key)!;
  }
}

export const KEPT_FORMS = /* @__PURE__ */ new InjectionToken<Signal<KeptForms>>('kept forms');
