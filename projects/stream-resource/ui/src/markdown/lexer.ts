import { Lexer, type Links, type MarkedOptions, type Token, Tokenizer, type Tokens } from 'marked';
import { closeInline } from './unfinished';

/** Quotes, lists and emphasis inside each other. What lies deeper stays plain text. */
const MAX_DEPTH = 12;
/** A longer paragraph or cell stays plain text, since some inline syntax costs the square of its length. */
const MAX_INLINE_LENGTH = 20_000;

/** Blocks, items and cells. Short rows are padded, so a small text can ask for millions of cells. */
const MAX_PIECES = 20_000;

/**
 * Marked searches onwards from each of these marks and from each break in a quote, and reads an address again for each
 * sign at its end, so thousands of them would take seconds. The work is estimated first, in units of which about 10,000
 * make a millisecond.
 */
const COSTLY_MARKS = /[*_~]+|[[`<]|\\\(| {16}|[?!.,:;'")]{4}|&\w+;/g;
const FREE_MARKS = 50;
const CHARACTERS_PER_UNIT = 150;
const MAX_WORK = 500_000;

/** An outermost item of a list, up to a line that surely ends it. Marked copies it for each of its lines. */
const LIST_ITEM = /(?:^|\n)[ \t>]*(?:[-*+]|\d{1,9}[.)])(?=\s)[^]*?(?=\n(?:\n\S|```|(?:[-*+]|\d{1,9}[.)]|#{1,6}) )|$)/g;
const COPIES_PER_UNIT = 250;

const MATH_BLOCK = /^ {0,3}(?:\$\$|\\\[) *\n([^]*?)(?:(?:\$\$|\\\]) *(?:\n|$)|$)/;
// A price is no formula: `$` opens only before a non-space, and closes only after one and before no digit.
const MATH_INLINE =
  /^(?:\$\$([^$]+)\$\$|\\\[([^]{1,2000}?)\\\]|\\\(([^]{1,2000}?)\\\)|\$([^\s$](?:[^$\n]*[^\s$\\])?)\$(?!\d))/;

const MATH: MarkedOptions['extensions'] = {
  renderers: {},
  childTokens: {},
  block: [
    (source) => {
      const match = MATH_BLOCK.exec(source);
      return match ? { type: 'math', raw: match[0], text: match[1], display: true } : undefined;
    },
  ],
  inline: [
    (source) => {
      const match = MATH_INLINE.exec(source);
      if (!match) return undefined;
      const display = match[1] ?? match[2];
      return { type: 'math', raw: match[0], text: display ?? match[3] ?? match[4], display: !!display };
    },
  ],
  // A backslash ends a run of text by itself.
  startInline: [(source) => source.indexOf('$')],
};

/** In a list's item, marked reads a paragraph line by line, and would search all the rest from each for an underline. */
class LineTokenizer extends Tokenizer {
  override lheading(source: string): Tokens.Heading | undefined {
    return this.lexer.state.lastToken?.type === 'text' ? undefined : super.lheading(source);
  }
}

class LimitedLexer extends Lexer {
  #depth = 0;
  #work = 0;
  #length = 0;

  override blockTokens<List extends Token[]>(source: string, tokens = [] as Token[] as List, clipped?: boolean): List {
    if (!this.#depth) {
      this.#length = source.length;
      if (!this.#afford(workOfItems(source))) throw new RangeError('Too many lines in an item.');
    }
    // Only a quote passes `clipped`.
    if (clipped && !this.#afford(this.#length / CHARACTERS_PER_UNIT)) throw new RangeError('Too many quotes.');
    this.#descend(source, tokens, () => super.blockTokens(source, tokens, clipped));
    return tokens;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const marks = this.#depth ? 0 : (source.match(COSTLY_MARKS)?.length ?? 0);
    if (source.length > MAX_INLINE_LENGTH || (marks > FREE_MARKS && !this.#afford(marks ** 2)))
      tokens.push(plain(source));
    else this.#descend(source, tokens, () => super.inlineTokens(source, tokens));
    return tokens;
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    if (this.inlineQueue.length >= MAX_PIECES) throw new RangeError('Too many pieces of Markdown.');
    return super.inline(source, tokens);
  }

  #afford(work: number): boolean {
    if (this.#work + work > MAX_WORK) return false;
    this.#work += work;
    return true;
  }

  #descend(source: string, tokens: Token[], lexInner: () => void): void {
    if (this.#depth++ > MAX_DEPTH) tokens.push(plain(source));
    else lexInner();
    this.#depth--;
  }
}

function workOfItems(source: string): number {
  const items: string[] = source.match(LIST_ITEM) ?? [];
  return items.reduce((copies, item) => copies + item.split('\n').length * item.length, 0) / COPIES_PER_UNIT;
}

/** Marked gives HTML no further thought, and we show it as it is written. */
function plain(source: string): Token {
  return { type: 'html', raw: source, text: source, pre: false, block: false };
}

interface LexOptions {
  hasMath: boolean;
  /** The link definitions so far. Those of `source` are added. */
  links: Links;
  /** Whether more may be written on the last line. */
  isGrowing?: boolean;
}

export function lex(source: string, options: LexOptions): Token[] {
  try {
    return lexWithinLimits(source, options);
  } catch {
    return [plain(source)];
  }
}

function lexWithinLimits(source: string, { hasMath, links, isGrowing }: LexOptions): Token[] {
  const lexer = new LimitedLexer({
    gfm: true,
    breaks: true,
    tokenizer: new LineTokenizer(),
    extensions: hasMath ? MATH : null,
  });
  lexer.tokens.links = links;
  const tokens = lexer.blockTokens(source, lexer.tokens);
  if (tokens.length > MAX_PIECES) return [plain(source)];
  const last = isGrowing ? lexer.inlineQueue.findLast(({ src }) => src) : undefined;
  if (last && last.src.length <= MAX_INLINE_LENGTH && endsText(source, last.src)) last.src = closeInline(last.src);
  for (const { src, tokens } of lexer.inlineQueue) {
    // An open HTML tag would otherwise reach into later blocks.
    lexer.state.inLink = lexer.state.inRawBlock = false;
    lexer.inlineTokens(src, tokens);
  }
  return tokens;
}

function endsText(source: string, inline: string): boolean {
  const lastLine = inline.trimEnd().split('\n').at(-1)!.trim();
  return !source.endsWith('\n\n') && source.trimEnd().endsWith(lastLine);
}
