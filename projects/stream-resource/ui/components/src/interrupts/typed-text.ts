// What a text box and `Number()` would change without saying so.
import { groupBy } from '../shared/values';

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const JSON_STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|(-?\d[\d.e+-]*)/gi;

/** `Number()` also reads `0x10` and `Infinity`. */
export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

/** Whether a number keeps all its digits. An id that is rounded is another thing's id. */
export function isExact(literal: string): boolean {
  if (/^[+-]?\d+$/.test(literal)) return Number.isSafeInteger(Number(literal));
  const digitsOf = (text: string): string => /[1-9](\d*[1-9])?/.exec(text.replace(/e.*|\D/gi, ''))?.[0] ?? '';
  return digitsOf(literal) === digitsOf(String(Number(literal)));
}

export function hasOnlyExactNumbers(json: string): boolean {
  return [...json.matchAll(JSON_STRING_OR_NUMBER)].every(([, literal]) => !literal || isExact(literal));
}

/** As a text box gives its value. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Gives each line of `edited` the end that it has in `original`, and a changed line that of the line in its place. */
export function withLineEndsOf(original: string, edited: string): string {
  const ends = original.match(/\r\n?|\n/g) ?? [];
  const lines = withPlainLineEnds(original).split('\n');
  const placesByLine = groupBy([...ends.keys()].reverse(), (at) => lines[at]);
  return edited
    .split('\n')
    .map((line, at, all) =>
      at === all.length - 1 ? line : line + (ends[placesByLine.get(line)?.pop() ?? at] ?? ends[0] ?? '\n'),
    )
    .join('');
}
