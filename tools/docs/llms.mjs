import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { marked } from 'marked';
import { checkLinks, isExternal } from './links.mjs';
import { readPage } from './page.mjs';

/** @typedef {import('marked').Token} Token */

export const LLMS = 'llms.txt';

const PREFACE = `Write code only with the names in this file and its links. Those of \`@langchain/angular\`, LangChain's React
\`useStream\`, CopilotKit and the Vercel AI SDK do not exist here. Prefer \`<sr-chat>\` to a chat of your own, and write no
code to parse SSE, merge tokens or reconnect. Links are relative to this file: the manual is in the package, and has each
feature's options and limits.`;

/**
 * The manual for a coding assistant: the README's examples, the API, the rival's names, and each guide's opening.
 * @returns {string}
 */
export function makeLlms() {
  const readme = lex('README.md');
  const summary = readme.find(({ type }) => type === 'paragraph')?.raw.trim() ?? '';
  const examples = readme.filter(isExample).map(({ raw }) => raw.trim());
  const guides = pagesUnder('Guides', readme).map(({ href, text }) => `### [${text}](${href})\n\n${openingOf(href)}`);
  const others = [...pagesUnder('Start', readme), ...pagesUnder('Reference', readme)];
  const parts = [
    '# stream-resource',
    summary.replace(/^/gm, '> '),
    PREFACE,
    '## A chat, a copilot, and a template of your own',
    ...examples,
    ...['docs/api.md', 'docs/migrating.md'].map((path) => write(lex(path), path)),
    '## Guides',
    ...guides,
    '## Other pages',
    others.map(({ href, text }) => `- [${text}](${href})`).join('\n'),
  ];
  return `${parts.join('\n\n')}\n`;
}

/** @returns {import('./page.mjs').Problem[]} */
export function checkLlms() {
  if (read(LLMS) === makeLlms()) return checkLinks(readPage(LLMS));
  return [{ path: LLMS, line: 1, message: 'Out of date. Run: npm run llms' }];
}

/**
 * @param {string} path
 * @returns {string}
 */
function read(path) {
  return readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
}

/**
 * @param {string} path
 * @returns {Token[]}
 */
function lex(path) {
  return marked.lexer(read(path));
}

/**
 * @param {Token} token
 * @returns {boolean}
 */
function isExample(token) {
  return token.type === 'code' && token.lang === 'ts';
}

/**
 * The pages that one of the README's tables lists.
 * @param {string} group The table's first header.
 * @param {Token[]} readme
 * @returns {import('marked').Tokens.Link[]}
 */
function pagesUnder(group, readme) {
  const table = readme.find((token) => token.type === 'table' && token.header[0].text === group);
  if (!table) throw new Error(`The README has no table of pages under "${group}".`);
  const { rows } = /** @type {import('marked').Tokens.Table} */ (table);
  return rows.map(([page]) => /** @type {import('marked').Tokens.Link} */ (page?.tokens[0]));
}

/**
 * What stands between a guide's title and the end of its first example.
 * @param {string} path
 * @returns {string}
 */
function openingOf(path) {
  const tokens = lex(path);
  const example = tokens.findIndex((token) => token.type === 'code' && token.lang !== 'python');
  if (example < 0) throw new Error(`${path} has no example to open with.`);
  return write(tokens.slice(1, example + 1), path);
}

/**
 * A page's text one heading level down, with links that work from the root and tables without their padding.
 * @param {Token[]} tokens
 * @param {string} path
 * @returns {string}
 */
function write(tokens, path) {
  /** @type {(href: string) => string} */
  const fromRoot = (href) => {
    if (isExternal(href)) return href;
    return href.startsWith('#') ? path + href : posix.join(posix.dirname(path), href);
  };
  const texts = tokens.map(({ type, raw }) => {
    if (type === 'code') return raw;
    if (type === 'heading') return `#${raw}`;
    const text = type === 'table' ? raw.replace(/ +/g, ' ').replace(/ -{3,} /g, ' --- ') : raw;
    return text.replace(/\]\(([^)]+)\)/g, (_, href) => `](${fromRoot(href)})`);
  });
  return texts.join('').trim();
}
