import { copyDigits, getOwn, haveSameDigits, isRecord, setOwn, type Values } from 'stream-resource/internal';

/** Deeper parts count as changed, so that no JSON can overflow the stack. */
export const MAX_DEPTH = 200;
/** How far back a new item looks for one of its type, so that a long list is not searched for each. */
const RECENT_ITEMS = 16;

/** `next`, with every part that equals its counterpart in `previous` replaced by that part. Changes neither. */
export function share<V>(previous: unknown, next: V, depth = 0): V {
  // Two equal strings may still be two copies.
  if (previous === next) return previous as V;
  if (depth > MAX_DEPTH) return next;
  if (Array.isArray(next)) return Array.isArray(previous) ? (shareList(previous, next, depth + 1) as V) : next;
  return isPlain(next) && isPlain(previous) ? (shareRecord(previous, next, depth + 1) as V) : next;
}

/** The items, each sharing what it can with the last one of its type. For a list that has no earlier version. */
export function shareWithin(items: readonly unknown[]): unknown[] {
  const latest = new Map<unknown, unknown>();
  return items.map((item) => {
    const type = fieldOf(item, 'type');
    const shared = share(latest.get(type), item);
    latest.set(type, shared);
    return shared;
  });
}

/** Allocates nothing, since it is run on every message of every snapshot. */
export function isEqual(a: unknown, b: unknown, depth = 0): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b || depth > MAX_DEPTH) return false;
  if (!haveSameDigits(a, b)) return false;
  if (Array.isArray(a)) {
    if (!Array.isArray(b) || a.length !== b.length) return false;
    for (let index = a.length; index--;) if (!isEqual(a[index], b[index], depth + 1)) return false;
    return true;
  }
  if (!isPlain(a) || !isPlain(b)) return false;
  let surplus = 0;
  for (const key in a) {
    // An absent `__proto__` would read as the prototype, which looks like an empty object.
    if (a[key] !== b[key] && !(Object.hasOwn(b, key) && isEqual(a[key], b[key], depth + 1))) return false;
    if (a[key] !== undefined) surplus++;
  }
  for (const key in b) if (b[key] !== undefined) surplus--;
  return !surplus;
}

/** `previous` if the lists hold the very same items, else `next`. */
export function shareItems<Item>(previous: Item[], next: Item[]): Item[] {
  if (previous === next || previous.length !== next.length) return next;
  // From the end, where a conversation changes.
  for (let index = next.length; index--;) if (previous[index] !== next[index]) return next;
  return previous;
}

/** `previous` if the objects hold the very same values, else `next`. */
export function shareFields<Fields extends object>(previous: Fields | undefined, next: Fields): Fields {
  if (!previous) return next;
  for (const key in next) if (previous[key] !== next[key]) return next;
  return Object.keys(previous).length === Object.keys(next).length ? previous : next;
}

function shareList(previous: unknown[], next: unknown[], depth: number): unknown[] {
  let byId: Map<unknown, unknown> | undefined;
  const shared = next.map((item, index) => {
    const counterpart = previous[index];
    if (isEqual(counterpart, item, depth)) return counterpart;
    // An item with an id keeps its identity when others are removed before it.
    const id = fieldOf(item, 'id');
    if (!id || id === fieldOf(counterpart, 'id')) return share(counterpart, item, depth);
    byId ??= new Map(previous.map((old) => [fieldOf(old, 'id'), old]));
    // A new item shares with a recent one of its type, since messages repeat their metadata and their empty fields.
    const isAlike = (old: unknown): boolean => fieldOf(old, 'type') === fieldOf(item, 'type');
    return share(byId.get(id) ?? previous.slice(-RECENT_ITEMS).findLast(isAlike), item, depth);
  });
  const result = haveSameDigits(previous, next) ? shareItems(previous, shared) : shared;
  return result === previous ? previous : copyDigits(next, shared);
}

function shareRecord(previous: Values, next: Values, depth: number): Values {
  const shared = { ...next };
  for (const key in next) setOwn(shared, key, share(getOwn(previous, key), next[key], depth));
  return haveSameDigits(previous, next) ? shareFields(previous, shared) : shared;
}

function fieldOf(item: unknown, name: string): unknown {
  return isRecord(item) ? item[name] : undefined;
}

/** Optimistic values can hold a `Date` or a `File`, whose keys say nothing about its content. */
function isPlain(value: unknown): value is Values {
  return (
    isRecord(value) &&
    (value.constructor === Object || !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype))
  );
}

export function haveSameItems<Item>(a: Item[], b: Item[]): boolean {
  return shareItems(a, b) === a;
}
