// markdown-it-footnote moves notes to the end, drops those that nothing refers to, and reads `^[a-z]` as one.
// Here a note stays where it is written, under its own label, so nothing is lost or moves while the text grows.
import type { StateBlock, StateInline } from 'markdown-it';
import { type BlockRule, canStartBlock, lineAt } from './lines';

const DEFINITION = /^\[\^([^\s[\]]{1,50})\]:\s*/;
const MARK = /\[\^([^\s[\]]{1,50})\](?!\()/y;

export function footnote(paragraph: BlockRule): BlockRule {
  return (state: StateBlock, start: number, end: number, silent: boolean): boolean => {
    const match = canStartBlock(state, start) && DEFINITION.exec(lineAt(state, start));
    if (!match || silent) return !!match;
    const info = match[1]!;
    state.env.references![`^${info}`] = { href: '', title: '' };
    Object.assign(state.push('footnote_open', 'div', 1), { info, map: [start, end] });
    paragraph(state, start, end, false);
    const inline = state.tokens.at(-2)!;
    inline.content = inline.content.trimStart().replace(DEFINITION, '');
    // Indented blocks go on with the note.
    state.blkIndent += 4;
    state.md.block.tokenize(state, state.line, end);
    state.blkIndent -= 4;
    state.push('footnote_close', 'div', -1);
    return true;
  };
}

/** A number is a mark before its note has come. Any other label needs its note, since `[^abc]` may be a pattern. */
export function footnoteMark(state: StateInline, silent: boolean): boolean {
  MARK.lastIndex = state.pos;
  const [source, label] = MARK.exec(state.src) ?? [];
  if (!source || !label || !(/^\d+$/.test(label) || state.env.references![`^${label}`])) return false;
  if (!silent) state.push('footnote_mark', '', 0).info = label;
  state.pos += source.length;
  return true;
}
