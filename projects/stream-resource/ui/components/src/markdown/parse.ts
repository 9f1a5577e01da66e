import markdownIt, { type Env, type MarkdownIt, type StateBlock, type Token } from 'markdown-it';
import cjkFriendly from 'markdown-it-cjk-friendly';
import { bareAddress, words } from './syntax/bare-address';
import { usedDefinition } from './syntax/definitions';
import { footnote, footnoteMark } from './syntax/footnotes';
import { type BlockRule, canStartBlock, lineAt } from './syntax/lines';
import { blockFormula, inlineFormula } from './syntax/math';
import { MAX_TOKENS, table } from './syntax/table';

/** Quotes, lists, items and emphasis inside each other. What lies deeper stays plain text. */
export const MAX_DEPTH = 24;
/** The lines that may go on with a quote without its `>`. */
const MAX_BARE_LINES = 12;
/** The characters of addresses and titles that the links of one text may repeat from their definitions. */
const MAX_REPEATED = 1_000_000;

/** A block's opening token, or its only one, and what lies inside it. */
export interface Block {
  readonly token: Token;
  readonly children: Block[];
}

/** The definitions of links and footnotes. */
export type References = NonNullable<Env['references']>;

/** What the rules of one parse share. */
export interface ParseState extends Env {
  readonly references: References;
  readonly hasMath: boolean;
  /** Whether more text may follow. */
  readonly isGrowing: boolean;
}

/** @param known The definitions so far. Those that the parse finds are not added to them. */
export function parseState(hasMath: boolean, isGrowing: boolean, known?: References): ParseState {
  const references = Object.create(known ?? null) as References;
  return { hasMath, isGrowing, references, referenceBudget: MAX_REPEATED };
}

let parser: MarkdownIt | undefined;

/** The blocks, with their words still unparsed, or `undefined` if there are too many. */
export function parseBlocks(source: string, state: ParseState): Block[] | undefined {
  const tokens: Token[] = [];
  (parser ??= createParser()).block.parse(source, parser, state, tokens);
  if (tokens.length > MAX_TOKENS) return undefined;
  const open: Block[][] = [[]];
  for (const [at, token] of tokens.entries()) {
    if (token.nesting < 0) open.pop();
    else if (token.type !== 'reference_definition') {
      const block: Block = { token, children: [] };
      open.at(-1)!.push(block);
      if (token.nesting) open.push(block.children);
      if (token.type === 'list_item_open' && tokens[at + 1]!.type === 'paragraph_open')
        readTask(token, tokens[at + 2]!);
    }
  }
  return open[0];
}

function readTask(item: Token, inline: Token): void {
  const box = /^\[([ x])\]\s+/i.exec(inline.content);
  if (!box) return;
  item.meta = { isDone: box[1] !== ' ' };
  inline.content = inline.content.slice(box[0].length);
}

export function parseInline(source: string, state: ParseState): Token[] {
  const tokens: Token[] = [];
  (parser ??= createParser()).inline.parse(source, parser, state, tokens);
  return tokens;
}

function createParser(): MarkdownIt {
  const md = new markdownIt().use(cjkFriendly);
  // Addresses are judged where they become attributes, so that a refused link still shows its words alone.
  md.validateLink = () => true;
  md.normalizeLink = md.normalizeLinkText = (address) => address;

  const { block, inline } = md;
  const [paragraph, quote] = [builtInRule(md, 'paragraph'), builtInRule(md, 'blockquote')];
  const endsParagraph = { alt: ['paragraph', 'reference'] };
  block.ruler.at('table', table, endsParagraph);
  block.ruler.at('blockquote', withFewBareLines(quote), { alt: [...endsParagraph.alt, 'blockquote', 'list'] });
  block.ruler.at('reference', usedDefinition(builtInRule(md, 'reference')));
  block.ruler.before('reference', 'footnote', footnote(paragraph), endsParagraph);
  block.ruler.before('lheading', 'formula', blockFormula, endsParagraph);
  // Past its own limit on depth, markdown-it drops the text.
  block.ruler.before('table', 'deep', (state, ...rest) => state.level >= MAX_DEPTH && paragraph(state, ...rest));

  inline.ruler.at('text', words);
  inline.ruler.at('linkify', bareAddress);
  inline.ruler.before('escape', 'formula', inlineFormula);
  inline.ruler.before('link', 'footnote', footnoteMark);
  return md;
}

/** markdown-it exports no rules, and lists them without their names. */
function builtInRule({ block: { ruler } }: MarkdownIt, name: string): BlockRule {
  ruler.disable(name);
  const others = ruler.getRules('');
  ruler.enable(name);
  return ruler.getRules('').find((rule) => !others.includes(rule))!;
}

/** From each quote markdown-it reads on to the next blank line, so many quotes without one would cost their square. */
function withFewBareLines(quote: BlockRule): BlockRule {
  const isQuoted = (state: StateBlock, line: number): boolean =>
    canStartBlock(state, line) && lineAt(state, line).startsWith('>');
  return (state, start, end, silent) => {
    if (silent || !isQuoted(state, start)) return quote(state, start, end, silent);
    let stop = start;
    for (let bare = 0; stop < end && !state.isEmpty(stop); stop++) {
      if (!isQuoted(state, stop) && ++bare > MAX_BARE_LINES) break;
    }
    return quote(state, start, stop, false);
  };
}
