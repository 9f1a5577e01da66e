import { filterKeys, isRecord, type Values, writeJson } from 'stream-resource/internal';

export { isRecord, type Values };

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

/** `holder[key]` as JSON, or `undefined` if it holds an integer past 2^53 whose digits are lost. The holder knows them. */
export function exactJsonAt(holder: Values, key: string): string | undefined {
  const entry = filterKeys(holder, (name) => name === key);
  try {
    return writeJson(entry, entry).slice(`{${JSON.stringify(key)}:`.length, -1);
  } catch {
    return undefined;
  }
}

/** `toText(holder[key])`, with the server's own digits for an integer past 2^53. */
export function textAt(holder: Values, key: string): string {
  return (Number.isFinite(holder[key]) && exactJsonAt(holder, key)) || toText(holder[key]);
}

/** A string as it is, and any other value as JSON. */
export function toText(value: unknown): string {
  if (typeof value === 'string') return value;
  try {
    const compact = JSON.stringify(value) ?? '';
    const exact = /\d{15}/.test(compact) ? writeJson(value) : compact;
    if (exact !== compact) return exact;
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
