import { readFileSync } from 'node:fs';
import { marked } from 'marked';

/**
 * @typedef {{ text: string, line: number }} Excerpt
 * @typedef {{ path: string, examples: Excerpt[], links: Excerpt[], anchors: Set<string> }} Page
 * @typedef {{ path: string, line: number, message: string }} Problem
 */

/**
 * The TypeScript examples, the links and the anchors of a Markdown file.
 * @param {string} path
 * @returns {Page}
 */
export function readPage(path) {
  const source = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  /** @type {Page} */
  const page = { path, examples: [], links: [], anchors: new Set() };
  let position = 0;
  /** @type {(raw: string) => number} */
  const lineOf = (raw) => {
    // Tokens come in order. Only their first line is as in the source, since a list or a quote indents the others.
    const found = source.indexOf(raw.trim().split('\n', 1).join(), position);
    if (found >= 0) position = found + 1;
    return source.slice(0, position).split('\n').length;
  };
  marked.walkTokens(marked.lexer(source), (token) => {
    if (token.type === 'code' && /^(ts|typescript)\b/.test(token.lang ?? '')) {
      page.examples.push({ text: token.text, line: lineOf(token.raw) + 1 });
    } else if (token.type === 'link' || token.type === 'image') {
      page.links.push({ text: token.href, line: lineOf(token.raw) });
    } else if (token.type === 'html') {
      for (const [raw, text = ''] of token.raw.matchAll(/\b(?:href|src|srcset)="([^"]+)"/g)) {
        page.links.push({ text, line: lineOf(raw) });
      }
    } else if (token.type === 'heading') page.anchors.add(anchorOf(token.text, page.anchors));
  });
  return page;
}

/**
 * As GitHub names a heading.
 * @param {string} heading
 * @param {Set<string>} taken
 * @returns {string}
 */
function anchorOf(heading, taken) {
  const slug = heading
    .toLowerCase()
    .replace(/\]\([^)]*\)|[^\p{L}\p{N}_ -]/gu, '')
    .replaceAll(' ', '-');
  let anchor = slug;
  for (let repeat = 1; taken.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
  return anchor;
}
