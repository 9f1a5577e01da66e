// Some Markdown costs marked the square of its length, so its work is estimated first. 10,000 units are about 1 ms.
const MAX_WORK = 500_000;

/** Marked searches onwards from each of these, and reads an address again for each sign or entity at its end. */
const COSTLY_MARKS = /[*_~]+|[[`<]|\\\(| {16}|[?!.,:;'")]{4}|&\w+;/g;
const FREE_MARKS = 50;

/** An outermost item of a list, up to a line that surely ends it. Marked copies it for each of its lines. */
const LIST_ITEM = /(?:^|\n)[ \t>]*(?:[-*+]|\d{1,9}[.)])(?=\s)[^]*?(?=\n(?:\n\S|```|(?:[-*+]|\d{1,9}[.)]|#{1,6}) )|$)/g;
/** From each bullet in a row, marked tries whether the rest is a rule. */
const BULLETS = /(?:[-*][ \t]+){20,}/g;

/** The work that one text may still ask for. */
export class Budget {
  #left = MAX_WORK;

  affords(work: number): boolean {
    if (work > this.#left) return false;
    this.#left -= work;
    return true;
  }

  spend(work: number): void {
    if (!this.affords(work)) throw new RangeError('Too much work for one text.');
  }
}

export function workOfInline(source: string): number {
  const marks = source.match(COSTLY_MARKS)?.length ?? 0;
  return marks > FREE_MARKS ? marks ** 2 : 0;
}

export function workOfLists(source: string): number {
  let work = 0;
  for (const [item] of source.matchAll(LIST_ITEM)) work += (item.split('\n').length * item.length) / 250;
  for (const [bullets] of source.matchAll(BULLETS)) work += bullets.length ** 2 / 4;
  return work;
}

/** Marked splits all from a quote's start to the next blank line, and copies it wherever the quote starts again. */
export function workOfQuote(source: string): number {
  if (!/^ {0,3}>/.test(source)) return 0;
  const quote = source.split('\n\n', 1)[0]!;
  const restarts = quote.match(/\n(?! {0,3}>)[^\n]*\n {0,3}>/g)?.length ?? 0;
  return quote.length / 4 + (quote.length * restarts) / 15;
}
