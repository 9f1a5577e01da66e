import type { Links, MarkedToken, Token } from 'marked';
import { blockNodes, type EarlierParts, partsOf, ROWS_PER_PART, splitCode } from './blocks';
import type { RenderContext } from './context';
import { lex } from './lexer';
import { element, type TreeNode } from './tree';
import { holdBack } from './unfinished';

/** A longer text stays plain. */
const MAX_LENGTH = 300_000;

export function renderWhole(text: string, context: RenderContext): TreeNode[] {
  if (text.length > MAX_LENGTH) return [element('p', [text], { class: 'sr-plain' })];
  return blockNodes(lex(withUnixLines(text), { hasMath: !!context.math, links: copyLinks() }), context);
}

/** What no further text can change. It is decided on whole lines only, since `2` is a paragraph until `. ` follows. */
interface Finished {
  /** The start of the text that the rest of this stands for. */
  readonly source: string;
  readonly nodes: readonly TreeNode[];
  readonly links: Links;
  /** A long block that is partly finished. Lexing goes on inside it, after a repeat of its `head`. */
  readonly open?: EarlierParts & { readonly head: string };
}

function nothingFinished(): Finished {
  return { source: '', nodes: [], links: copyLinks() };
}

/** Renders a text that grows at its end, at a cost that does not grow with it. */
export class GrowingText {
  #finished = nothingFinished();
  #decidedLines = '';

  constructor(private readonly context: RenderContext) {}

  render(raw: string): TreeNode[] {
    if (raw.length > MAX_LENGTH) return renderWhole(raw, this.context);
    const text = withUnixLines(raw);
    if (text.slice(0, this.#decidedLines.length) !== this.#decidedLines) {
      this.#finished = nothingFinished();
      this.#decidedLines = '';
    }
    const end = text.lastIndexOf('\n') + 1;
    if (end > this.#decidedLines.length) {
      this.#decidedLines = text.slice(0, end);
      this.#finished = this.#finish(this.#decidedLines);
    }
    const { source, nodes, links, open } = this.#finished;
    const rest = holdBack((open?.head ?? '') + text.slice(source.length));
    const tokens = lex(rest, { hasMath: !!this.context.math, links: copyLinks(links), isGrowing: true });
    return nodes.concat(blockNodes(tokens, byWholeLines(this.context, rest), open));
  }

  #finish(lines: string): Finished {
    const { context } = this;
    const before = this.#finished;
    const head = before.open?.head ?? '';
    const rest = head + lines.slice(before.source.length);
    const links = copyLinks(before.links);
    const tokens = lex(rest, { hasMath: !!context.math, links });
    const lastAt = tokens.findLastIndex(({ type }) => type !== 'space');
    const done = tokens.slice(0, lastAt);
    const doneSource = done.map(({ raw }) => raw).join('');
    // Marked rewrites the source of a few odd blocks. Those wait for the end of the text.
    if (lastAt < 0 || !rest.startsWith(doneSource)) return before;

    const last = tokens[lastAt] as MarkedToken;
    const cut = finishedPartsOf(last, rest.slice(doneSource.length));
    if (!lastAt && !cut) return before;
    const earlier = lastAt ? undefined : before.open;
    return {
      source: lines.slice(0, before.source.length - head.length + doneSource.length + (cut?.length ?? 0)),
      nodes: before.nodes.concat(blockNodes(done, context, before.open)),
      links,
      open: cut && {
        head: cut.head,
        first: earlier?.first ?? last,
        parts: [...(earlier?.parts ?? []), ...partsOf(last, context).slice(0, cut.count)],
      },
    };
  }
}

/** The line that is being written stays plain, so that the highlighter runs once a line and not once a token. */
function byWholeLines(context: RenderContext, source: string): RenderContext {
  const growing = source.slice(source.lastIndexOf('\n') + 1).trim();
  return {
    ...context,
    highlight(code, language) {
      const end = growing && code.endsWith(growing) ? code.lastIndexOf('\n') : code.length;
      return end < 0 ? [code] : [...context.highlight(code.slice(0, end), language), code.slice(end)];
    },
  };
}

/** How many parts of the last block are finished, and the `length` of its source up to their end. */
function finishedPartsOf(
  token: MarkedToken,
  source: string,
): { count: number; head: string; length: number } | undefined {
  const firstLines = (count: number): string => `${source.split('\n', count).join('\n')}\n`;
  if (token.type === 'list' && token.items.length > 1) {
    const items = token.items.slice(0, -1).map(({ raw }: Token) => raw);
    const text = items.join('');
    return source.startsWith(text) ? { count: items.length, head: '', length: text.length } : undefined;
  }
  if (token.type === 'table' && token.rows.length > ROWS_PER_PART) {
    const count = Math.floor((token.rows.length - 1) / ROWS_PER_PART);
    return { count, head: firstLines(2), length: firstLines(2 + count * ROWS_PER_PART).length };
  }
  const parts = token.type === 'code' && !token.codeBlockStyle ? splitCode(token.text).slice(0, -1) : [];
  if (!parts.length) return undefined;
  return { count: parts.length, head: firstLines(1), length: firstLines(parts.join('').split('\n').length).length };
}

function copyLinks(links?: Links): Links {
  return Object.assign(Object.create(null) as Links, links);
}

function withUnixLines(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
