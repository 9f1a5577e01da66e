// A JavaScript number rounds an integer past 2^53, such as an order id from Python. The app still reads a number, and
// the object or list that holds it remembers the server's digits, so that they can be written back.

/** The digits of a holder's large numbers, by key. `{ ...order }` copies a symbol, and JSON and templates ignore it. */
export const DIGITS = /* @__PURE__ */ Symbol('digits');

export type Holder = Record<string, unknown> & { [DIGITS]?: Record<string, string> };

/** A quick test that nearly all JSON fails, which then costs no more. */
export const LONG_NUMBER = /\d{15}/;
const LONG_LITERAL = /([:,[]\s*)(-?\d[\d.]{15,}(?:e\+?\d+)?)(?=\s*[,}\]])/gi;

export function isLarge(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

/** The digits that the server wrote for `holder[key]`, unless the app has put another number there. */
export function digitsOf(holder: object, key: string | number): string | undefined {
  const digits = (holder as Holder)[DIGITS]?.[key];
  return Number(digits) === (holder as Holder)[key] ? digits : undefined;
}

/** Gives `copy` the digits of `original`, for a copy that was not made by spreading an object. */
export function copyDigits<Copy extends object>(original: object, copy: Copy): Copy {
  if (DIGITS in original) (copy as Holder)[DIGITS] = (original as Holder)[DIGITS]!;
  return copy;
}

/** Notes the digits of the large numbers in `value`, which was parsed from `text`. */
export function noteDigits(value: unknown, text: string): void {
  const literals: string[] = [];
  // Parsed, this has the same shape, with an index into `literals` in the place of each large number.
  const indexed = text.replace(LONG_LITERAL, (all, before: string, literal: string) =>
    isLarge(+literal) ? before + (literals.push(literal) - 1) : all,
  );
  if (!literals.length) return;
  forEachLarge(value, JSON.parse(indexed), (holder, key, index) => {
    const literal = literals[index as number];
    if (literal) (holder[DIGITS] ??= Object.create(null) as Record<string, string>)[key] = literal;
  });
}

/** Visits each large number in `value`, with what `twin` has in the same place. It does not recurse, so any depth is safe. */
export function forEachLarge(
  value: unknown,
  twin: unknown,
  visit: (holder: Holder, key: string, inTwin: unknown) => void,
): void {
  const twins = new Map([[value, twin]]) as Map<Holder, Holder | undefined>;
  for (const [holder, other] of twins) {
    for (const key in holder) {
      const part = holder[key];
      if (isLarge(part)) visit(holder, key, other?.[key]);
      else if (typeof part === 'object') twins.set(part as Holder, other?.[key] as Holder);
    }
  }
}
