// A JavaScript number rounds an integer past 2^53, such as an order id from Python. The app still reads a number, and
// the object or list that holds it remembers the server's digits, so that they can be written back.

/** Marks a holder that has digits. Those are under one symbol for each key, so that `{ ...a, ...b }` keeps both's. */
const HAS_DIGITS = /* @__PURE__ */ Symbol();

type Holder = Record<PropertyKey, unknown>;

/** A quick test that nearly all JSON fails, which then costs no more. V8 skips ahead only for digits that are written out. */
export const LONG_NUMBER = /\d\d\d\d\d\d\d\d\d{7}/;
const LONG_LITERAL = /([:,[]\s*)(-?\d[\d.]{15,}(?:e\+?\d+)?)(?=\s*[,}\]])/gi;

export function isLarge(value: unknown): value is number {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

export function hasDigits(holder: object): boolean {
  return HAS_DIGITS in holder;
}

/** The digits that the server wrote for `holder[key]`, unless the app has put another number there. */
export function digitsOf(holder: object, key: string | number): string | undefined {
  const number = (holder as Holder)[key];
  const digits = isLarge(number) ? ((holder as Holder)[slotOf(key)] as string | undefined) : undefined;
  return Number(digits) === number ? digits : undefined;
}

/** For a number that has just been put at `holder[key]`. */
export function setDigits(holder: object, key: string | number, digits: string | undefined): void {
  if (isLarge((holder as Holder)[key])) Object.assign(holder, { [HAS_DIGITS]: true, [slotOf(key)]: digits });
}

/** Gives `copy` the digits of `original`, for a copy that was not made by spreading an object. */
export function copyDigits<Copy extends object>(original: object, copy: Copy): Copy {
  if (hasDigits(original)) for (const key in copy) setDigits(copy, key, digitsOf(original, key));
  return copy;
}

/** Two ids past 2^53 can differ, and still round to one number. */
export function haveSameDigits(a: object, b: object): boolean {
  return (!hasDigits(a) && !hasDigits(b)) || Object.keys(a).every((key) => digitsOf(a, key) === digitsOf(b, key));
}

function slotOf(key: string | number): symbol {
  return Symbol.for(`digits of ${key}`);
}

/** Notes the digits of the large numbers in `value`, which was parsed from `text`. */
export function noteDigits(value: unknown, text: string): void {
  const literals: string[] = [];
  // Parsed, this has the same shape, with an index into `literals` in the place of each large number.
  const indexed = text.replace(LONG_LITERAL, (all, before: string, literal: string) =>
    isLarge(+literal) ? before + (literals.push(literal) - 1) : all,
  );
  if (!literals.length) return;
  forEachLarge(value, JSON.parse(indexed), (holder, key, index) => setDigits(holder, key, literals[index as number]));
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
