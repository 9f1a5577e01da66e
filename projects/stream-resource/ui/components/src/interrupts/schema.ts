// The part of JSON Schema that a form follows. A rule that is not known here is left to the server.
import type { ChatLabels } from 'stream-resource/ui/labels';
import { isRecord, listOf, recordOf, type Values } from '../shared/values';

/** Why a value cannot be sent, in the user's language. */
export type Problem = (labels: ChatLabels) => string;

/** A schema may refer to itself. */
const MAX_DEPTH = 6;

/**
 * The alternatives that a schema admits, each with at most one `type`.
 *
 * @param root The schema into which a `$ref` points.
 */
export function optionsOf(schema: unknown, root: unknown, depth = 0): Values[] {
  const { $ref, anyOf, oneOf, allOf, type, ...rules } = recordOf(schema);
  const path = typeof $ref === 'string' ? $ref.split('/').slice(1) : undefined;
  // Pydantic wraps a `$ref` that has a description in an `allOf`.
  const inner = path
    ? [path.reduce((part, key) => recordOf(part)[key], root)]
    : (anyOf ?? oneOf ?? listOf(allOf).slice(0, 1));
  const types = [type].flat().map((name) => (name ? { ...rules, type: name } : rules));
  if (!listOf(inner).length || depth > MAX_DEPTH) return types;
  return listOf(inner)
    .flatMap((option) => optionsOf(option, root, depth + 1))
    .flatMap((option) => types.map((outer) => ({ ...outer, ...option })));
}

/** The only values that an alternative admits, if it lists them. */
export function choicesOf(option: Values): readonly unknown[] {
  if ('const' in option) return [option['const']];
  return option['type'] === 'boolean' ? [true, false] : listOf(option['enum']);
}

export function typeOf(value: unknown): string {
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}

export function hasTypeOf(value: unknown, { type }: Values): boolean {
  return !type || type === typeOf(value) || (type === 'integer' && typeof value === 'number');
}

export function problemWith(value: unknown, schema: unknown, root: unknown, depth = 0): Problem | undefined {
  if (depth > MAX_DEPTH) return undefined;
  const problems = optionsOf(schema, root)
    .filter((option) => hasTypeOf(value, option))
    .map((option) => brokenRule(value, option) ?? innerProblem(value, option, root, depth + 1));
  return problems.includes(undefined) ? undefined : (problems[0] ?? ((labels) => labels.wrongType));
}

function brokenRule(value: unknown, rules: Values): Problem | undefined {
  const choices = choicesOf(rules);
  if (choices.length && typeof value !== 'object' && !choices.includes(value)) return (labels) => labels.wrongType;
  if (typeof value === 'number') return numberProblem(value, rules);
  if (typeof value === 'string') return textProblem(value, rules);
  if (Array.isArray(value)) return listProblem(value, rules);
  const missing = isRecord(value) && listOf(rules['required']).find((name) => !Object.hasOwn(value, String(name)));
  return missing ? (labels) => `${missing}: ${labels.required}` : undefined;
}

function innerProblem(value: unknown, rules: Values, root: unknown, depth: number): Problem | undefined {
  // In a tuple, `items` is about what follows the `prefixItems`.
  const schemaAt = (key: string): unknown =>
    Array.isArray(value) ? (listOf(rules['prefixItems'])[+key] ?? rules['items']) : recordOf(rules['properties'])[key];
  for (const [key, part] of typeof value === 'object' ? Object.entries(value ?? {}) : []) {
    const problem = problemWith(part, schemaAt(key), root, depth);
    if (problem) return (labels) => `${Array.isArray(value) ? +key + 1 : key}: ${problem(labels)}`;
  }
  return undefined;
}

/** `NaN` for a bound that is not given, so that no comparison with it holds. */
function bound(rules: Values, name: string): number {
  return typeof rules[name] === 'number' ? rules[name] : NaN;
}

function numberProblem(value: number, rules: Values): Problem | undefined {
  const [min, max] = [bound(rules, 'minimum'), bound(rules, 'maximum')];
  const [above, below] = [bound(rules, 'exclusiveMinimum'), bound(rules, 'exclusiveMaximum')];
  const step = bound(rules, 'multipleOf');
  if (rules['type'] === 'integer' && !Number.isInteger(value)) return (labels) => labels.notInteger;
  if (value <= above) return (labels) => labels.tooSmall(above, false);
  if (value < min) return (labels) => labels.tooSmall(min, true);
  if (value >= below) return (labels) => labels.tooLarge(below, false);
  if (value > max) return (labels) => labels.tooLarge(max, true);
  // Rounded, since 19.99 / 0.01 is 1998.9999999999998.
  return Math.abs(Number((value / step).toPrecision(14)) % 1) > 0 ? (labels) => labels.notMultiple(step) : undefined;
}

function textProblem(value: string, rules: Values): Problem | undefined {
  const [min, max] = [bound(rules, 'minLength'), bound(rules, 'maxLength')];
  const { length } = [...value];
  if (length < min) return (labels) => labels.tooShort(min);
  if (length > max) return (labels) => labels.tooLong(max);
  return matches(value, rules['pattern']) ? undefined : (labels) => labels.wrongFormat;
}

function matches(value: string, pattern: unknown): boolean {
  try {
    return typeof pattern !== 'string' || new RegExp(pattern, 'u').test(value);
  } catch {
    // Python has syntax of its own, such as `(?i)`.
    return true;
  }
}

function listProblem({ length }: readonly unknown[], rules: Values): Problem | undefined {
  const [min, max] = [bound(rules, 'minItems'), bound(rules, 'maxItems')];
  if (length < min) return (labels) => labels.tooFewItems(min);
  return length > max ? (labels) => labels.tooManyItems(max) : undefined;
}
