import { Lexer, type Links, type MarkedOptions, type Token, Tokenizer, type Tokens } from 'marked';
import { closeInline } from './unfinished';
import { Budget, workOfInline, workOfLists, workOfQuote } from './work';

/** Quotes, lists and emphasis inside each other. What lies deeper stays plain text. */
const MAX_DEPTH = 12;
/** A longer paragraph or cell stays plain text, since some inline syntax costs the square of its length. */
const MAX_INLINE_LENGTH = 20_000;

/** Blocks, items and cells. Short rows are padded, so a small text can ask for millions of cells. */
const MAX_PIECES = 20_000;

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

class LimitedTokenizer extends Tokenizer {
  #quoteDepth = 0;

  constructor(private readonly budget: Budget) {
    super();
  }

  /** For a line that goes on without its `>`, marked descends by itself, past the lexer's count. */
  override blockquote(source: string): Tokens.Blockquote | undefined {
    if (this.#quoteDepth++ > MAX_DEPTH) throw new RangeError('Too many levels of quotes.');
    this.budget.spend(workOfQuote(source));
    const token = super.blockquote(source);
    this.#quoteDepth--;
    return token;
  }

  /** In an item, marked reads a paragraph line by line, and would search all the rest from each for an underline. */
  override lheading(source: string): Tokens.Heading | undefined {
    return this.lexer.state.lastToken?.type === 'text' ? undefined : super.lheading(source);
  }
}

class LimitedLexer extends Lexer {
  #depth = 0;

  constructor(
    hasMath: boolean,
    private readonly budget = new Budget(),
  ) {
    super({ gfm: true, breaks: true, tokenizer: new LimitedTokenizer(budget), extensions: hasMath ? MATH : null });
  }

  override blockTokens<List extends Token[]>(source: string, tokens = [] as Token[] as List, clipped?: boolean): List {
    if (!this.#depth) this.budget.spend(workOfLists(source));
    this.#descend(source, tokens, () => super.blockTokens(source, tokens, clipped));
    return tokens;
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    const fits = source.length <= MAX_INLINE_LENGTH && this.budget.affords(this.#depth ? 0 : workOfInline(source));
    if (fits) this.#descend(source, tokens, () => super.inlineTokens(source, tokens));
    else tokens.push(plain(source));
    return tokens;
  }

  override inline(source: string, tokens?: Token[]): Token[] {
    if (this.inlineQueue.length >= MAX_PIECES) throw new RangeError('Too many pieces of Markdown.');
    return super.inline(source, tokens);
  }

  #descend(source: string, tokens: Token[], lexInner: () => void): void {
    if (this.#depth++ > MAX_DEPTH) tokens.push(plain(source));
    else lexInner();
    this.#depth--;
  }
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
  const lexer = new LimitedLexer(hasMath);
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
