import { digitsOf, forEachLarge, isLarge, LONG_NUMBER } from './digits';
import { describe, StreamResourceError, usageError } from './error';
import { parseJson } from './json';

/**
 * `JSON.stringify()`, in which an integer past 2^53 has the digits that `parseJson()` read. Throws a `usage` error.
 *
 * @param known What the server sent, such as the state. A number that the app has moved out of its object, as in
 * `{ orderId: order.id }`, is looked up here.
 */
export function writeJson(value: unknown, known?: unknown): string {
  try {
    const text = JSON.stringify(value) ?? 'null';
    return LONG_NUMBER.test(text) || text.includes('e+') ? writeWithDigits(value, known) : text;
  } catch (cause) {
    if (cause instanceof StreamResourceError) throw cause;
    throw usageError(`The value cannot be written as JSON: ${describe(cause)}.`, ngDevMode && 'Give plain data.');
  }
}

/** A copy of the value, as a request would carry it. See `writeJson()`. */
export function asJson(value: unknown, known?: unknown): unknown {
  return parseJson(writeJson(value, known));
}

/** The value itself, or if it holds an integer past 2^53, a copy in which each has its digits. See `writeJson()`. */
export function withDigits<Value>(value: Value, known: unknown): Value {
  let hasLarge = false;
  forEachLarge(value, undefined, () => (hasLarge = true));
  return hasLarge ? (asJson(value, known) as Value) : value;
}

function writeWithDigits(value: unknown, known: unknown): string {
  // Node 20 has no JSON.rawJSON(), so digits are written as a marked string, whose quotes are then removed.
  const mark = `digits${Math.random()}:`;
  const paths = new Map<unknown, string>();
  let knownDigits: Map<number, string | null> | undefined;
  const text = JSON.stringify(value, function (this: object, key, part: unknown) {
    const path = paths.get(this) ? `${paths.get(this)}.${key}` : key;
    if (typeof part === 'object') paths.set(part, path);
    if (!isLarge(part)) return part;
    const digits = digitsOf(this, key) ?? (knownDigits ??= digitsIn(known)).get(part);
    if (digits !== null) return digits ? mark + digits : part;
    throw usageError(
      `"${path}" is an integer past 2^53 whose exact digits are not known, so it was not sent.`,
      ngDevMode && 'Copy the object that holds it with { ...spread }, or have the agent keep such ids as strings.',
    );
  });
  return text.replace(new RegExp(`"${mark}(.+?)"`, 'g'), '$1');
}

/** `null` for a number that several integers round to, or that was rounded before it reached the library. */
function digitsIn(known: unknown): Map<number, string | null> {
  const all = new Map<number, string | null>();
  forEachLarge(known, undefined, (holder, key) => {
    const number = holder[key] as number;
    // A short number, such as 1.5e17, loses nothing.
    const digits = digitsOf(holder, key) ?? (+number.toPrecision(15) === number ? `${number}` : null);
    all.set(number, all.has(number) && all.get(number) !== digits ? null : digits);
  });
  return all;
}
