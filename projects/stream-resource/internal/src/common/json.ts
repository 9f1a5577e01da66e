import { copyDigits, LONG_NUMBER, noteDigits } from './digits';

/** A JSON object: a graph's state, a message, a run's metadata. */
export type Values = Record<string, unknown>;

export function isRecord(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a field that may hold nothing, one item or a list. */
export function toList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : value == null ? [] : [value];
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

/** Reads a key without reaching the prototype, so that `constructor` is data like any other. */
export function getOwn<V>(record: Readonly<Record<string, V>>, key: string): V | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Writes a key as `JSON.parse` would: assigning to `__proto__` would swap the prototype. */
export function setOwn(record: Values, key: string, value: unknown): void {
  if (key === '__proto__') {
    Object.defineProperty(record, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    record[key] = value;
  }
}

export function filterKeys(record: Values, keep: (key: string, value: unknown) => boolean): Values {
  const kept: Values = {};
  for (const key of Object.keys(record)) if (keep(key, record[key])) setOwn(kept, key, record[key]);
  return copyDigits(record, kept);
}

/** `undefined` for text that is not JSON. An integer past 2^53 keeps its digits for `writeJson()`. */
export function parseJson(text: string): unknown {
  const value = parseRounded(text);
  if (value && LONG_NUMBER.test(text)) noteDigits(value, text);
  return value;
}

/** As `parseJson()`, for what is never sent back, such as a token. Aegra writes `null` as no text at all. */
export function parseRounded(text: string): unknown {
  try {
    return text ? JSON.parse(text) : null;
  } catch {
    return undefined;
  }
}
