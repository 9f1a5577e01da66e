import type { StateBlock } from 'markdown-it';

/** A rule of markdown-it's block parser. With `silent` it only says whether its block starts at the line `start`. */
export type BlockRule = (state: StateBlock, start: number, end: number, silent: boolean) => boolean;

/** A line without its indent, and without the marks of the quotes and list items around it. */
export function lineAt(state: StateBlock, line: number): string {
  return state.src.slice(state.bMarks[line]! + state.tShift[line]!, state.eMarks[line]);
}

/** False for a line that has left the list item, or is indented as code. */
export function canStartBlock(state: StateBlock, line: number): boolean {
  const indent = state.sCount[line]! - state.blkIndent;
  return indent >= 0 && indent < 4;
}
