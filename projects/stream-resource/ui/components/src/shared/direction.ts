/** Hebrew, Arabic and the other scripts that run from right to left. */
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc]/;

/**
 * The `dir` for a text. `auto` goes by the first letter alone, which is wrong for Arabic that starts with a product's
 * name. So most words decide there, and if both scripts are common the answer is `undefined`, for the page's direction.
 */
export function directionOf(text: string): 'auto' | 'rtl' | undefined {
  if (!RIGHT_TO_LEFT.test(text)) return 'auto';
  const words = text.split(/\s+/).flatMap((word) => /\p{L}/u.exec(word) ?? []);
  const share = words.filter((letter) => RIGHT_TO_LEFT.test(letter)).length / words.length;
  if (share < 0.25 || RIGHT_TO_LEFT.test(words[0] ?? '')) return 'auto';
  return share > 0.5 ? 'rtl' : undefined;
}
