import { getOwn, isRecord, setOwn, type Values } from '../protocol/json';

/** Deeper parts count as changed, so that no JSON can overflow the stack. */
export const MAX_DEPTH = 200;

/** `next`, with every part that equals its counterpart in `previous` replaced by that part. Changes neither. */
export function share<V>(previous: unknown, next: V, depth = 0): V {
  if (previous === next || depth > MAX_DEPTH) return next;
  if (Array.isArray(next)) return Array.isArray(previous) ? (shareList(previous, next, depth + 1) as V) : next;
  return isPlain(next) && isPlain(previous) ? (shareRecord(previous, next, depth + 1) as V) : next;
}

export function isEqual(a: unknown, b: unknown): boolean {
  return share(a, b) === a;
}

/** `previous` if the lists hold the very same items, else `next`. */
export function shareItems<Item>(previous: Item[], next: Item[]): Item[] {
  if (previous.length !== next.length) return next;
  // From the end, where a conversation changes.
  for (let index = next.length; index--;) if (previous[index] !== next[index]) return next;
  return previous;
}

/** `previous` if the objects hold the very same values, else `next`. */
export function shareFields<Fields extends object>(previous: Fields | undefined, next: Fields): Fields {
  const keys = Object.keys(next) as (keyof Fields)[];
  return previous && keys.every((key) => previous[key] === next[key]) && Object.keys(previous).length === keys.length
    ? previous
    : next;
}

function shareList(previous: unknown[], next: unknown[], depth: number): unknown[] {
  let byId: Map<unknown, unknown> | undefined;
  let same = previous.length === next.length;
  const shared = next.map((item, index) => {
    let counterpart = previous[index];
    // An item with an id keeps its identity when others are removed before it.
    const id = idOf(item);
    if (id && id !== idOf(counterpart)) {
      byId ??= new Map(previous.map((old) => [idOf(old), old]));
      counterpart = byId.get(id);
    }
    const part = share(counterpart, item, depth);
    same &&= part === previous[index];
    return part;
  });
  return same ? previous : shared;
}

function shareRecord(previous: Values, next: Values, depth: number): Values {
  const keys = Object.keys(next);
  let index = 0;
  let part: unknown;
  // Most records are unchanged, so nothing is copied before the first difference.
  for (; index < keys.length; index++) {
    const key = keys[index]!;
    const old = getOwn(previous, key);
    part = share(old, next[key], depth);
    if (part !== old || old === undefined) break;
  }
  if (index === keys.length && Object.keys(previous).length === index) return previous;
  const shared = { ...next };
  keys.forEach((key, at) => {
    const old = getOwn(previous, key);
    setOwn(shared, key, at < index ? old : at === index ? part : share(old, next[key], depth));
  });
  return shareFields(previous, shared);
}

function idOf(item: unknown): unknown {
  return isRecord(item) ? item['id'] : undefined;
}

/** Optimistic values can hold a `Date` or a `File`, whose keys say nothing about its content. */
function isPlain(value: unknown): value is Values {
  return isRecord(value) && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype);
}
