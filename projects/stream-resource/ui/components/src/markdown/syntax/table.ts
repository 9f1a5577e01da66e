import type { StateBlock } from 'markdown-it';
import { canStartBlock, lineAt } from './lines';
import { FORMULA } from './math';

/** Short rows are padded, so a small text can ask for millions of cells. A text with more tokens stays plain. */
export const MAX_TOKENS = 100_000;

const BARS = /\\\||\|/g;
/** Code that is not closed runs to the end of the row, which may still be growing. */
const BARS_BETWEEN_SPANS = /* @__PURE__ */ new RegExp(`(\`+).*?(?:\\1|$)|${FORMULA.source}|${BARS.source}`, 'g');

/**
 * GFM's table, in place of markdown-it's. That one ends a cell at a bar inside code or a formula, and drops the
 * words of a row that has more cells than the header.
 */
export function table(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  if (start + 1 >= end || !canStartBlock(state, start) || !canStartBlock(state, start + 1)) return false;
  const under = lineAt(state, start + 1);
  if (!/^(?!-\s)[|:-]/.test(under) || !under.includes('|')) return false;
  const rules = split(under, BARS);
  if (!rules.length || !rules.every((rule) => /^:?-+:?$/.test(rule.trim()))) return false;
  if (cellsOf(state, start, rules.length).length !== rules.length) return false;
  if (silent) return true;

  const aligns = rules.map((rule) => (rule.includes('-:') ? (rule.includes(':-') ? 'center' : 'right') : ''));
  const otherBlocks = state.md.block.ruler.getRules('blockquote');
  const isRow = (line: number): boolean =>
    !state.isEmpty(line) && canStartBlock(state, line) && !otherBlocks.some((rule) => rule(state, line, end, true));
  const map: [number, number] = (state.push('table_open', 'table', 1).map = [start, start + 2]);
  pushRow(state, start, aligns);
  while (map[1] < end && state.tokens.length <= MAX_TOKENS && isRow(map[1])) pushRow(state, map[1]++, aligns);
  state.push('table_close', 'table', -1);
  state.line = map[1];
  return true;
}

function pushRow(state: StateBlock, line: number, aligns: readonly string[]): void {
  const cells = cellsOf(state, line, aligns.length);
  cells.push(cells.splice(aligns.length - 1).join('|'));
  state.push('tr_open', 'tr', 1).map = [line, line + 1];
  for (const [at, info] of aligns.entries()) {
    Object.assign(state.push('inline', '', 0), { content: cells[at]?.trim() ?? '', info });
  }
  state.push('tr_close', 'tr', -1);
}

/** Where every bar fits the columns, two cells that each hold one backtick stay two cells. */
function cellsOf(state: StateBlock, line: number, columns: number): string[] {
  const row = lineAt(state, line);
  const isGrowing = state.env['isGrowing'] && state.eMarks[line] === state.src.length;
  const cells = split(row, BARS);
  return cells.length === columns && !isGrowing ? cells : split(row, BARS_BETWEEN_SPANS);
}

function split(row: string, bars: RegExp): string[] {
  const cells: string[] = [];
  let from = 0;
  for (const { 0: match, index } of row.matchAll(bars)) {
    if (match !== '|') continue;
    if (index) cells.push(row.slice(from, index));
    from = index + 1;
  }
  if (row.slice(from).trim()) cells.push(row.slice(from));
  return cells.map((cell) => cell.replaceAll('\\|', '|'));
}
