import { blockNodes, codeParts, type Earlier, languageOf, restOf, splitCode, tableParts } from './blocks';
import type { Pass } from './context';
import type { Block } from './parse';

/** The last place in a growing text at which parsing can start again, however deep in lists and quotes it lies. */
export interface Cut {
  readonly line: number;
  /** Lines that open again the items, the table or the code block around that place. */
  readonly head: string;
  /** All that lies before it. */
  readonly earlier: Earlier;
}

const ITEM_MARK = /^[ >]*(?:[-*+]|\d+[.)]) {1,4}(?=\S)/;

/** Cuts inside the last of these blocks if it can, and else before it. `lines` are those that they were parsed from. */
export function cutBlocks(blocks: readonly Block[], lines: string[], pass: Pass, earlier?: Earlier): Cut | undefined {
  const rest = restOf(blocks, earlier);
  const last = rest.at(-1);
  const earlierOfLast = rest.length > 1 ? undefined : earlier?.inner;
  const inside = last && cutInside(last, lines, pass, earlierOfLast);
  if (!last || (earlierOfLast && !inside)) return undefined;
  return {
    line: inside?.line ?? lineOf(last),
    head: inside?.head ?? '',
    earlier: {
      parts: blockNodes(rest.slice(0, -1), pass, earlier),
      inner: inside && { ...inside.earlier, token: earlierOfLast?.token ?? last.token },
    },
  };
}

function cutInside(block: Block, lines: string[], pass: Pass, earlier: Earlier | undefined): Cut | undefined {
  const { token, children } = block;
  const first = lineOf(block);
  switch (token.type) {
    case 'bullet_list_open':
    case 'ordered_list_open':
    case 'blockquote_open':
      return cutBlocks(children, lines, pass, earlier);
    case 'list_item_open': {
      const mark = ITEM_MARK.exec(lines[first]!)?.[0];
      if (!mark || !children.length || lineOf(children.at(-1)!) === first) return undefined;
      const cut = cutBlocks(children, lines, pass, earlier);
      // An empty heading, since no later line can go on with one.
      return cut && { ...cut, head: `${mark}#\n${cut.head}` };
    }
    case 'table_open': {
      if (children.length < 3) return undefined;
      const parts = tableParts(children.slice(0, -1), pass, earlier);
      return { line: lineOf(children.at(-1)!), head: `${lines[first]}\n${lines[first + 1]}\n`, earlier: { parts } };
    }
    case 'fence': {
      const language = languageOf(token);
      const texts = pass.codeView?.(language) ? [] : splitCode(token.content).slice(0, -1);
      if (!texts.length) return undefined;
      const parts = codeParts(texts, language, pass, earlier);
      return { line: first + texts.join('').split('\n').length, head: `${lines[first]}\n`, earlier: { parts } };
    }
    default:
      return undefined;
  }
}

function lineOf({ token }: Block): number {
  return token.map![0];
}
