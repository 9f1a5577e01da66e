import type { StateBlock, StateInline } from 'markdown-it';
import { lineAt } from './lines';

/** `$$…$$`, `\[…\]`, `\(…\)` or `$…$`. None reaches past another opening mark, which keeps the search linear. */
export const FORMULA =
  /\$\$(?:\\[^]|[^\\$]|\$(?!\$))+\$\$|\\\[(?:\\[^[\]]|[^\\])+\\\]|\\\((?:\\[^()]|[^\\])+\\\)|\$(?![\s$])(?:\\.|[^\\$`\n])*(?:\\.|[^\s\\$`])\$(?!\d)/;
const FORMULA_HERE = /* @__PURE__ */ new RegExp(FORMULA, 'y');

/** Whether what stands between two single `$` is TeX, and not prices (`US$20 and 30$`) or variables (`$HOME/$USER`). */
function isTex(before: string, inner: string, after: string): boolean {
  if (/^_|\^|\\[a-z]/i.test(inner)) return true;
  if (/\w/.test(before) || /[A-Z_{]/.test(after) || /^\d[\d.,*]*\s+\p{L}{2}/u.test(inner)) return false;
  // `$n$th` is a formula, and `$dir/$name` is not.
  return !/[a-z(]/.test(after) || /[\w})]$/.test(inner);
}

export function inlineFormula(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state;
  FORMULA_HERE.lastIndex = pos;
  const source = FORMULA_HERE.exec(src)?.[0];
  if (!source || pos + source.length > state.posMax) return false;
  const markup = /^(\$\$?|\\.)/.exec(source)![0];
  const content = source.slice(markup.length, -markup.length);
  if (markup === '$' && !isTex(src[pos - 1] ?? '', content, src[pos + source.length] ?? '')) return false;
  const { hasMath } = state.env;
  // Without a renderer a formula shows as it was written, but `\[sic\]` is an escape.
  if (!hasMath && markup.startsWith('\\') && !/[\\^_*=]/.test(content)) return false;
  if (!silent)
    Object.assign(state.push(hasMath ? 'math' : 'text', '', 0), { content: hasMath ? content : source, markup });
  state.pos += source.length;
  return true;
}

const CLOSED_OR_OPENING = /* @__PURE__ */ new RegExp(`(\`+).*?\\1|${FORMULA.source}|(\\$\\$|\\\\\\[)|\\\\.`, 'g');

/** A formula over several lines. They stay together, so that one which starts with `+` or `=` is no list or heading. */
export function blockFormula(state: StateBlock, start: number, end: number, silent: boolean): boolean {
  const first = lineAt(state, start).trimEnd();
  if (!first.includes('$$') && !first.includes('\\[')) return false;
  const opening = [...first.matchAll(CLOSED_OR_OPENING)].find((match) => match[2]);
  if (!opening) return false;
  const closer = opening[0] === '$$' ? '$$' : '\\]';
  // After words, `$$` may be a price range and `\[` a bracket, until the closing mark has come.
  const isInDoubt = opening.index > 0 && !first.endsWith('\\[');

  const lines = [first];
  let isClosed = false;
  while (!isClosed && start + lines.length < end) {
    const line = lineAt(state, start + lines.length);
    if (line ? /(^|[^\\])\\\[|^```/.test(line) : first !== opening[0]) return false;
    isClosed = line.includes(closer);
    if (isInDoubt && /\s\$\$/.test(line)) return false;
    lines.push(line);
  }
  if (!isClosed && (isInDoubt || !state.env['isGrowing'] || end < state.eMarks.length - 1)) return false;
  if (silent) return true;

  state.line = start + lines.length;
  const token = state.push('formula', 'p', 0);
  token.map = [start, state.line];
  token.content = lines.join('\n');
  token.markup = isClosed ? '' : `\n${closer}`;
  return true;
}
