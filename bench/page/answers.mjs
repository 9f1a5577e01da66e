// The Markdown that the pages are fed.
import { conversation, words } from '../cpu/workloads.mjs';

/** @type {(count: number, from: number) => string} */
const phrase = (count, from) => words(count, from).join('').trim();
/** @type {(count: number, line: (at: number) => string) => string} */
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');

/** @type {(count: number) => string} */
export function codeBlock(count) {
  const line = (/** @type {number} */ at) =>
    [
      `function step${at}(state) {`,
      `  const next = state.n + ${at};`,
      '  if (next > limit) {',
      `    log('over', next);`,
      '    return state;',
      '  }',
      '  // Merge the update.',
      '  return { ...state, n: next };',
      '}',
      '',
    ][at % 10] ?? '';
  return `\`\`\`js\n${lines(count, line)}\n\`\`\``;
}

/** @type {(count: number) => string} */
export function table(count) {
  const row = (/** @type {number} */ at) => `| **${at}** | ${phrase(3, at)} | \`n${at % 7}\` | ${(at * 37) % 1000} |`;
  return `| Step | Note | Node | Time |\n|---|---|---|--:|\n${lines(count, row)}`;
}

/** @type {(at: number) => string} */
const paragraph = (at) =>
  `${phrase(20, at)} **${phrase(2, at)}** ${phrase(14, at + 3)} \`state.n\` and ` +
  `[${phrase(2, at + 1)}](https://example.com/${at}), *${phrase(2, at + 5)}* ${phrase(18, at + 7)}.`;

/** @type {((at: number) => string)[]} */
const BLOCKS = [
  (at) => `## ${phrase(4, at)}`,
  paragraph,
  (at) => lines(5, (item) => `- **${phrase(2, at + item)}**: ${phrase(12, item)}`),
  paragraph,
  () => codeBlock(19),
  (at) => `> ${phrase(24, at)}`,
  (at) => lines(4, (item) => `${item + 1}. ${phrase(10, at + item)}\n   - ${phrase(6, item)}`),
  () => table(6),
];

/**
 * Headings, paragraphs with inline marks, lists, code, quotes and tables, in whole blocks up to about that size.
 * @type {(bytes: number) => string}
 */
export function mixed(bytes) {
  const blocks = [];
  for (let at = 0; Buffer.byteLength(blocks.join('\n\n')) < bytes; at++) blocks.push(BLOCKS[at % BLOCKS.length]?.(at));
  return blocks.join('\n\n');
}

export const OLDEST = 'The very first question';
export const LATEST = 'The very last answer';

/**
 * Turns of a question, a tool call, its result and an answer in Markdown.
 * @type {(count: number) => Record<string, unknown>[]}
 */
export const thread = (count) =>
  conversation(count).map((message, at) => {
    if (!at) return { ...message, content: OLDEST };
    if (at % 4 !== 3) return message;
    const list = lines(3, (item) => `- ${phrase(8, item)}`);
    return { ...message, content: `${paragraph(at)}\n\n${list}${at === count - 1 ? `\n\n${LATEST}` : ''}` };
  });
