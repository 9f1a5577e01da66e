// CPU time of turning extreme Markdown into the kit's nodes. A careless parser takes the square of each one's length.
import { require } from 'tsx/cjs/api';
import { row } from './table.mjs';

const UI = '../projects/stream-resource/ui/components/src';
const { GrowingText, renderWhole } = require(`${UI}/markdown/growing-text.ts`, import.meta.url);
const { DEFAULT_CHAT_LABELS: labels } = require(`${UI}/../../labels/src/labels.ts`, import.meta.url);

const LENGTH = 96_000;
/** Many blocks, or one. */
const BLOCK_LENGTHS = [3000, LENGTH];
const MOST_TIMES_HARMLESS = 2;

/** @type {[name: string, start: string, repeated: string][]} */
const TEXTS = [
  ['Lines of one item', '- a\n', 'bb\n'],
  ['Lines of a nested item', '- - - - - - a\n', 'bb\n'],
  ['Broken quotes', '', '> *a*\nb\n'],
  ['Nested quotes', '', '>'],
  ['Quotes between lines', '', '>#\nb\n'],
  ['Bullets in a row', '', '- '],
  ['Open emphasis', '', '*a **b '],
  ['Open links', '', '[a]('],
  ['Ends of links', '', ']('],
  ['Open formulas', '', '\\('],
  ['Open blocks of formulas', '', 'a \\[\n'],
  ['Prices', '', '$a '],
  ['Stars', '', '*'],
  ['Open code', '', '`a ``b '],
  ['Bars in formulas', 'a|b\n-|-\n', '\\(|$a'],
  ['Footnotes', '', '[^1]: a[^'],
  ['Addresses without a host', '', 'www.例-'],
  ['Names without a host', '', 'a.a@a-'],
  ['Spaces', 'a', ' '],
  ['Signs after an address', 'https://a', ':.'],
  ['Entities after an address', 'https://a', '&a;'],
];

const context = { labels, imageOrigins: [], highlight: (/** @type {string} */ code) => [code], math: () => undefined };

/** @type {(work: () => unknown) => number} The least of three runs. */
function leastMs(work) {
  const times = Array.from({ length: 3 }, () => {
    const before = process.cpuUsage();
    work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1000;
  });
  return Math.min(...times);
}

/** @type {(start: string, repeated: string) => number[]} Whole, and as the text so far of a stream. */
function worstMs(start, repeated) {
  const texts = BLOCK_LENGTHS.map((length) =>
    Array(Math.floor(LENGTH / length))
      .fill(`${start}${repeated.repeat(length / repeated.length)}x\ny`)
      .join('\n\n'),
  );
  return [
    Math.max(...texts.map((text) => leastMs(() => renderWhole(text, context)))),
    Math.max(...texts.map((text) => leastMs(() => new GrowingText(context).render(text)))),
  ];
}

/** @type {(time: number) => string} */
const ms = (time) => `${Math.round(time)} ms`;

row(true, `96 kB of… (at most ${MOST_TIMES_HARMLESS} times the first row)`, 'Whole', 'While it streams');
const harmless = worstMs('', '- bb\n');
row(true, 'Short items, whose cost is linear', ...harmless.map(ms));
for (const [name, start, repeated] of TEXTS) {
  const times = worstMs(start, repeated);
  row(Math.max(...times) <= MOST_TIMES_HARMLESS * Math.max(...harmless), name, ...times.map(ms));
}
