import type { Block } from './parse';
import { FORMULA } from './syntax/math';

/** A line that has only the marks which start a block, such as `-`, `2.`, `##` or a checkbox. */
const ONLY_MARKS = /^[\s>|:#*_+=~`$\\-]*(\d{1,9}([.)] *)?[*_~`]*|\[[ x]?\]? *)?$/;
const MAX_MARKS_LENGTH = 60;
const TABLE_ROW = /^[\s>]*\|/;

/** Leaves out the last lines of a growing text for as long as they would show as syntax. */
export function holdBack(source: string): string {
  const lines = source.split('\n');
  const isRow = (fromEnd: number): boolean => TABLE_ROW.test(lines.at(-fromEnd) ?? '');
  const last = lines.at(-1)!;
  const isMarks = last.length <= MAX_MARKS_LENGTH && ONLY_MARKS.test(last);
  // A table's header is a paragraph until the line under it is whole.
  if (isRow(2) && !isRow(3) && /^[\s>|:-]*$/.test(last)) lines.splice(-2, 2, '');
  else if (isMarks || (isRow(1) && !isRow(2))) lines.splice(-1, 1, '');
  return lines.join('\n');
}

/** Closes what the last words of a growing text have opened, or marks its last code block as growing. */
export function closeLastBlock(blocks: readonly Block[], source: string, hasMath: boolean): void {
  const last = blocks.findLast(({ token }) => token.type !== 'inline' || token.content);
  if (!last) return;
  const { token, children } = last;
  if (token.nesting) closeLastBlock(children, source, hasMath);
  else if (token.type === 'inline' && endsText(source, token.content)) {
    token.content = closeInline(hasMath ? withoutOpenFormula(token.content) : token.content);
  } else if (token.tag === 'code') {
    // A fence that is closed has a line more than its opening one and its code.
    const lines = token.content ? token.content.replace(/\n$/, '').split('\n').length : 0;
    token.meta = { isGrowing: token.map![1] - token.map![0] < lines + 2 };
  }
}

function endsText(source: string, inline: string): boolean {
  const lastLine = inline.slice(inline.lastIndexOf('\n') + 1).trim();
  return !source.endsWith('\n\n') && source.trimEnd().replaceAll('\\|', '|').endsWith(lastLine.replaceAll('\\|', '|'));
}

/** A formula, an escape, a code span, a link's address, a bare address, or a run of emphasis marks. */
const INLINE_SYNTAX = /* @__PURE__ */ new RegExp(
  `${FORMULA.source}|${/\\.|(`+)(?:[^]*?[^`]\1(?!`)|([^]*))|\]\([^)\]\n]*\)|https?:\/\/[^\s*]+|\*+|_+|~~/.source}`,
  'g',
);
const OPEN_LINK = /(^|[^\w\]\\])(!?)\[([^[\]]*)(?:\](?:\((?:[^()[\s]|\((?:[^()\s]*\))?)*(?: +(?:"[^"]*"?)?)?)?)?$/;
/** The start of a footnote's mark, an entity or `<br>`. */
const OPEN_MARK = /(?:!?\[(?:\^[^\s[\]]{0,50})?|&#?\w{0,10}|<(?:b(?:r ?\/?)?)?)$/;

/** Closes the emphasis and code that a growing paragraph has opened, and shows an unfinished link by its words. */
function closeInline(source: string): string {
  if (!/[*_~`[\\&<]/.test(source)) return source;
  const code = openCodeIn(source);
  const words = code ? source.slice(0, code.index) : withoutOpenLink(source.replace(OPEN_MARK, ''));
  const content = code?.[2]?.replace(/`+$/, '');
  const text = content?.trim() ? `${words}${code![1]}${content}${code![1]}` : withoutLastMarks(words);
  return text + openMarksIn(text).reverse().join('');
}

/** A single `$` may be a price, so only the other marks say that a formula has begun. */
function withoutOpenFormula(source: string): string {
  const open = [...source.matchAll(INLINE_SYNTAX)].find(([match]) => match === '\\(' || match === '\\[');
  return source.slice(0, open?.index);
}

function openCodeIn(source: string): RegExpMatchArray | undefined {
  return source.includes('`') ? [...source.matchAll(INLINE_SYNTAX)].find((match) => match[2] !== undefined) : undefined;
}

function withoutOpenLink(source: string): string {
  const link = OPEN_LINK.exec(source);
  // The bracket that ends a whole link also fits as the end of a pair inside its address.
  if (!link) return source;
  const [whole, before = '', isImage, words = ''] = link;
  if (isBalanced(whole.slice(before.length))) return source;
  return source.slice(0, link.index) + before + (isImage || words.startsWith('^') ? '' : words);
}

function isBalanced(link: string): boolean {
  return link.endsWith(')') && link.includes('](') && link.split('(').length === link.split(')').length;
}

/** Marks at the very end may open or close. Those that close are put back by `openMarksIn`. */
function withoutLastMarks(source: string): string {
  let end = source.length;
  while (end && /[\s*_~\\]/.test(source[end - 1]!)) end--;
  return source.slice(0, end);
}

function openMarksIn(text: string): string[] {
  const open: string[] = [];
  for (const { 0: run, index } of text.matchAll(INLINE_SYNTAX)) {
    if (!/^[*_~]{1,6}$/.test(run)) continue;
    const [before, after] = [text[index - 1] ?? ' ', text[index + run.length] ?? ' '];
    const canClose = /\S/.test(before) && !(run[0] === '_' && isWord(after));
    // `snake_case` and `2*3` open nothing.
    const canOpen = /\S/.test(after) && (run === '**' || !isWord(before));
    if (canClose && open.at(-1) === run[0]) open.length = Math.max(open.length - run.length, 0);
    else if (canOpen) open.push(...run);
  }
  return open;
}

/** Chinese, Japanese and Korean have no space before emphasis, so their letters do not count. */
function isWord(character: string): boolean {
  return character < '\u2e80' && /[\p{L}\p{N}]/u.test(character);
}
