import type { Token } from 'markdown-it';
import { withoutMarks } from '../citations/marks';
import { directionOf } from '../shared/direction';
import type { Pass } from './context';
import { inlineNodes } from './inline';
import type { Block } from './parse';
import { element, firstWords, type TreeElement, type TreeNode } from './tree';

/** Tables and code are cut into parts, so that a token costs one part in parsing, highlighting and layout. */
const ROWS_PER_PART = 10;
const MIN_LINES_PER_PART = 24;
const MAX_LINES_PER_PART = 80;

/** What is finished of a block that is still growing, while the parser sees only its rest. */
export interface Earlier {
  /** The token that the block began with. The whole text has none. */
  readonly token?: Token;
  readonly parts: readonly TreeElement[];
  /** The same for the first child of the rest. */
  readonly inner?: Earlier;
}

/** The children that the parser found, as they follow on those that are finished. */
export function restOf(children: readonly Block[], earlier: Earlier | undefined): readonly Block[] {
  // An item is opened again by a line of our own, whose block is not part of the text.
  const rest = earlier?.token?.type === 'list_item_open' ? children.slice(1) : children;
  const token = earlier?.inner?.token;
  // The rest of a block is missing while its only line is held back.
  return token && token.type !== rest[0]?.token.type ? [{ token, children: [] }, ...rest] : rest;
}

/** The finished parts, and then the nodes of `rest`. */
export function blockNodes(rest: readonly Block[], pass: Pass, earlier?: Earlier): TreeElement[] {
  const nodes = rest.map((block, at) => {
    const node = blockNode(block, pass, at ? undefined : earlier?.inner);
    // Each outermost block takes the direction of its own words. One inside it would hide its words from that.
    const dir = block.token.level ? undefined : directionOf(firstWords(node));
    return dir ? { ...node, attributes: { ...node.attributes, dir } } : node;
  });
  return earlier ? earlier.parts.concat(nodes) : nodes;
}

function blockNode(block: Block, pass: Pass, earlier: Earlier | undefined): TreeElement {
  const token = earlier?.token ?? block.token;
  const words = (): TreeNode[] => inlineNodes(block.children[0]!.token.content, pass);
  const children = (): TreeElement[] => blockNodes(restOf(block.children, earlier), pass, earlier);
  switch (token.type) {
    // Tight and loose lists look the same, so that a later blank line does not rebuild the items above it.
    case 'paragraph_open':
      return element('p', words());
    case 'heading_open':
      // The page has its own first heading.
      return element(token.tag === 'h1' ? 'h2' : token.tag, words(), { class: `sr-${token.tag}` });
    case 'formula':
      if (pass.math) return element('p', inlineNodes(token.content + token.markup, pass));
      return element('p', [withoutMarks(token.content)], { class: 'sr-plain' });
    case 'list_item_open':
      return listItem(token, children(), pass);
    case 'footnote_open':
      return element('div', [element('span', [token.info]), element('div', children())], {
        class: 'sr-footnote',
        tabindex: '-1',
        'data-note': token.info,
      });
    case 'table_open':
      return table(block, pass, earlier);
    case 'fence':
    case 'code_block':
      return code(block.token, pass, earlier);
    default:
      return element(token.tag, children(), token.attrs ? { start: String(token.attrGet('start')) } : {});
  }
}

function listItem({ meta }: Token, children: TreeElement[], { labels }: Pass): TreeElement {
  if (!meta) return element('li', children);
  const box = element('input', [], {
    type: 'checkbox',
    disabled: '',
    'aria-label': meta['isDone'] ? labels.taskDone : labels.taskOpen,
    ...(!!meta['isDone'] && { checked: '' }),
  });
  return element('li', [box, ...children], { class: 'sr-task' });
}

function table({ children }: Block, pass: Pass, earlier: Earlier | undefined): TreeElement {
  const attributes = { class: 'sr-table', role: 'group', 'aria-label': pass.labels.table, tabindex: '0' };
  return element('div', [element('table', tableParts(children, pass, earlier))], attributes);
}

/** @param rows The header first. */
export function tableParts(rows: readonly Block[], pass: Pass, earlier: Earlier | undefined): TreeElement[] {
  const parts = earlier ? [...earlier.parts] : [element('thead', [row(rows[0]!, 'th', pass)])];
  for (const cells of rows.slice(1)) {
    const hasRoom = parts.length > 1 && parts.at(-1)!.children.length < ROWS_PER_PART;
    const above = hasRoom ? parts.pop()!.children : [];
    parts.push(element('tbody', [...above, row(cells, 'td', pass)]));
  }
  return parts;
}

function row({ children }: Block, tag: string, pass: Pass): TreeElement {
  const cells = children.map(({ token: { content, info: align } }) =>
    element(tag, inlineNodes(content, pass), align ? { class: `sr-${align}` } : {}),
  );
  return element('tr', cells);
}

function code(token: Token, pass: Pass, earlier: Earlier | undefined): TreeElement {
  const language = languageOf(token);
  // Half a diagram is no diagram, so the app's view waits for the end of the block.
  const view = token.meta?.['isGrowing'] ? undefined : pass.codeView?.(language);
  if (view) return view(withoutMarks(token.content).trimEnd());
  const copy = element('button', [pass.labels.copyCode], { type: 'button', class: 'sr-button sr-quiet sr-copy' });
  const bar = element('div', [element('span', [language]), copy], { class: 'sr-code-bar' });
  const parts = codeParts(splitCode(token.content), language, pass, earlier);
  const text = element('pre', [element('code', parts)], { tabindex: '0', dir: 'ltr' });
  return element('div', [bar, text], { class: 'sr-code', 'data-language': language });
}

export function codeParts(texts: string[], language: string, pass: Pass, earlier: Earlier | undefined): TreeElement[] {
  const parts = texts.map((text) =>
    element('span', pass.highlight(withoutMarks(text), language), { class: 'sr-lines' }),
  );
  return [...(earlier?.parts ?? []), ...parts];
}

export function languageOf({ info }: Token): string {
  return /^[\w+#.-]{0,30}/.exec(info.trim())![0].toLowerCase();
}

/** Parts are highlighted one by one, so a cut prefers a place that is unlikely to be inside a string or a comment. */
export function splitCode(text: string): string[] {
  const lines = text.trimEnd().split('\n');
  const parts: string[] = [];
  let from = 0;
  for (let at = 1; at < lines.length; at++) {
    const startsSection = at - from >= MIN_LINES_PER_PART && !lines[at - 1] && /^\S/.test(lines[at]!);
    if (!startsSection && at - from < MAX_LINES_PER_PART) continue;
    parts.push(`${lines.slice(from, at).join('\n')}\n`);
    from = at;
  }
  return [...parts, lines.slice(from).join('\n')];
}
