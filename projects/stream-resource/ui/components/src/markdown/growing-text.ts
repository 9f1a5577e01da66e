import { withoutMarks } from '../citations/marks';
import { blockNodes, type Earlier, restOf } from './blocks';
import type { Pass, RenderContext } from './context';
import { cutBlocks } from './cut';
import { parseBlocks, parseState, type References } from './parse';
import { element, type TreeNode } from './tree';
import { closeLastBlock, holdBack } from './unfinished';

/** A longer text stays plain. */
const MAX_LENGTH = 300_000;

export function renderWhole(text: string, context: RenderContext): TreeNode[] {
  const state = parseState(!!context.math, false);
  const blocks = text.length > MAX_LENGTH ? undefined : parseBlocks(normalized(text), state);
  return blocks ? blockNodes(blocks, { ...context, state }) : plain(text);
}

/** What no further text can change. It is decided on whole lines only, since `2` is a paragraph until `. ` follows. */
interface Finished {
  /** How much of the text this stands for. */
  readonly length: number;
  /** Parsing goes on after these lines, which open again the blocks that are partly finished. */
  readonly head: string;
  readonly earlier?: Earlier;
  readonly references: References;
}

function nothingFinished(): Finished {
  return { length: 0, head: '', references: {} };
}

/** Renders a text that grows at its end, at a cost that does not grow with it. */
export class GrowingText {
  #finished = nothingFinished();
  #decidedLines = '';

  constructor(private readonly context: RenderContext) {}

  render(raw: string): TreeNode[] {
    if (raw.length > MAX_LENGTH) return plain(raw);
    const text = normalized(raw);
    if (text.slice(0, this.#decidedLines.length) !== this.#decidedLines) {
      this.#finished = nothingFinished();
      this.#decidedLines = '';
    }
    const end = text.lastIndexOf('\n') + 1;
    if (end > this.#decidedLines.length) {
      this.#decidedLines = text.slice(0, end);
      this.#finished = this.#finish(this.#decidedLines);
    }
    const { length, head, earlier } = this.#finished;
    const rest = holdBack(head + text.slice(length));
    const pass = byWholeLines(this.#newPass(), rest);
    const blocks = parseBlocks(rest, pass.state);
    if (!blocks) return plain(raw);
    closeLastBlock(blocks, rest, pass.state.hasMath);
    return blockNodes(restOf(blocks, earlier), pass, earlier);
  }

  #newPass(): Pass {
    return { ...this.context, state: parseState(!!this.context.math, true, this.#finished.references) };
  }

  #finish(text: string): Finished {
    const before = this.#finished;
    const rest = before.head + text.slice(before.length);
    const pass = this.#newPass();
    const lines = rest.split('\n');
    const cut = cutBlocks(parseBlocks(rest, pass.state) ?? [], lines, pass, before.earlier);
    if (!cut) return before;
    const length = text.length - lines.slice(cut.line).join('\n').length;
    const references = Object.assign(before.references, pass.state.references);
    return { length, head: cut.head, earlier: cut.earlier, references };
  }
}

/** The line that is being written stays plain, so that the highlighter runs once a line and not once a token. */
function byWholeLines(pass: Pass, source: string): Pass {
  const growing = source.slice(source.lastIndexOf('\n') + 1).trim();
  return {
    ...pass,
    highlight(code, language) {
      const end = growing && code.endsWith(growing) ? code.lastIndexOf('\n') : code.length;
      return end < 0 ? [code] : [...pass.highlight(code.slice(0, end), language), code.slice(end)];
    },
  };
}

function plain(text: string): TreeNode[] {
  return [element('p', [withoutMarks(text)], { class: 'sr-plain' })];
}

function normalized(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}
