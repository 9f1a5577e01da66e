import { ɵwriteJson } from 'stream-resource';

export type Values = Record<string, unknown>;

export function isRecord(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function recordOf(value: unknown): Values {
  return isRecord(value) ? value : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The first of the values that is a string with something in it. */
export function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === 'string' && value !== '');
}

/** As JSON with the server's own digits, or `undefined` if it holds an integer past 2^53 whose digits are lost. */
export function exactJson(value: unknown, holder?: unknown): string | undefined {
  try {
    return ɵwriteJson(value, holder);
  } catch {
    return undefined;
  }
}

/**
 * A string as it is, and any other value as JSON.
 *
 * @param holder The object that holds the value, which knows the digits of an integer past 2^53.
 */
export function toText(value: unknown, holder?: unknown): string {
  if (typeof value === 'string') return value;
  try {
    const compact = JSON.stringify(value) ?? '';
    const exact = holder ? exactJson(value, holder) : undefined;
    if (exact && exact !== compact) return exact;
    // Indenting costs the square of the depth.
    return compact.length > 60 && compact.length < 5000 ? JSON.stringify(value, null, 2) : compact;
  } catch {
    // Nested deeper than the stack.
    return '…';
  }
}

export function haveSameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a === b || (a.length === b.length && a.every((item, at) => item === b[at]));
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
