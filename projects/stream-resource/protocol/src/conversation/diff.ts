import { hasDigits, haveSameDigits } from 'stream-resource/internal';
import { isEqual, isRecord, type Values } from '../engine';

/** Deeper parts are replaced whole, so that no JSON can overflow the stack. */
const MOST_DEPTH = 32;
/** A shorter text costs less to store whole than as a change. */
const LONG_TEXT = 100;

/**
 * A patch from one document to the other, which leaves out what they share. Beside JSON Patch's operations it has
 * `splice`, so that a small change to a long text or list stays small.
 */
export function diff(before: unknown, after: unknown, path = '', depth = 0): Values[] {
  if (isEqual(before, after)) return [];
  if (typeof before === 'string' && typeof after === 'string' && after.length > LONG_TEXT) {
    const { at, remove, insert } = changedPart(before, after);
    // In V8, a slice would keep the whole of this version alive.
    return [{ op: 'splice', path, at, remove, value: ` ${after.slice(at, at + insert)}`.slice(1) }];
  }
  if (depth > MOST_DEPTH || !haveOneShape(before, after)) return [{ op: 'replace', path, value: after }];
  if (Array.isArray(before) && Array.isArray(after)) {
    const { at, remove, insert } = changedPart(before, after);
    const both = Math.min(remove, insert);
    const patch = after
      .slice(at, at + both)
      .flatMap((item, index) => diff(before[at + index], item, `${path}/${at + index}`, depth + 1));
    const splice = {
      op: 'splice',
      path,
      at: at + both,
      remove: remove - both,
      value: after.slice(at + both, at + insert),
    };
    return remove === insert ? patch : [...patch, splice];
  }
  const [old, next] = [before, after] as [Values, Values];
  return Object.keys({ ...old, ...next }).flatMap((key) => {
    const at = `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    if (!Object.hasOwn(next, key)) return { op: 'remove', path: at };
    return Object.hasOwn(old, key)
      ? diff(old[key], next[key], at, depth + 1)
      : { op: 'add', path: at, value: next[key] };
  });
}

/** What is left between the start and the end that both share: its position, and its length in each. */
function changedPart(
  before: ArrayLike<unknown>,
  after: ArrayLike<unknown>,
): { at: number; remove: number; insert: number } {
  const shorter = Math.min(before.length, after.length);
  let at = 0;
  let tail = 0;
  while (at < shorter && isEqual(before[at], after[at])) at++;
  while (tail < shorter - at && isEqual(before[before.length - 1 - tail], after[after.length - 1 - tail])) tail++;
  return { at, remove: before.length - at - tail, insert: after.length - at - tail };
}

/** The digits of integers past 2^53 are noted on their holder, so a holder changes whole with them. */
function haveOneShape(before: unknown, after: unknown): boolean {
  if (Array.isArray(before) && Array.isArray(after)) return !hasDigits(before) && !hasDigits(after);
  const isPatchable = (side: unknown): side is Values => isRecord(side) && !Object.hasOwn(side, '__proto__');
  return isPatchable(before) && isPatchable(after) && haveSameDigits(after, before);
}
