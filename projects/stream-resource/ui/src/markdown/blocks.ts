import type { MarkedToken, Token, Tokens } from 'marked';
import type { RenderContext } from './context';
import { inlineNodes, mathNode } from './inline';
import { element, type TreeElement, type TreeNode } from './tree';

/** Tables and code are cut into parts, so that a token costs one part in lexing, highlighting and layout. */
export const ROWS_PER_PART = 10;
const MIN_LINES_PER_PART = 24;
const MAX_LINES_PER_PART = 80;

/** The parts of a list, a table or a code block that are finished, while its token holds only the rest. */
export interface EarlierParts {
  /** The token that the block began with. */
  readonly first: Token;
  readonly parts: readonly TreeNode[];
}

/** Each outermost block takes the direction of its own words. One inside it would hide its words from that. */
export function blockNodes(tokens: readonly Token[], context: RenderContext, earlier?: EarlierParts): TreeNode[] {
  return innerNodes(tokens, context, earlier).map((node) => ({
    ...node,
    attributes: { ...node.attributes, dir: 'auto' },
  }));
}

function innerNodes(tokens: readonly Token[], context: RenderContext, earlier?: EarlierParts): TreeElement[] {
  return tokens.flatMap((token, at) =>
    token.type === 'math'
      ? element('p', [mathNode(token, context)])
      : blockNode(token as MarkedToken, context, at ? undefined : earlier),
  );
}

function blockNode(token: MarkedToken, context: RenderContext, earlier?: EarlierParts): TreeElement | [] {
  const parts = (): TreeNode[] => [...(earlier?.parts ?? []), ...partsOf(token, context)];
  switch (token.type) {
    case 'paragraph':
    case 'text':
      return element('p', inlineNodes(token.tokens, context));
    case 'heading':
      // The page has its own first heading.
      return element(`h${Math.max(token.depth, 2)}`, inlineNodes(token.tokens, context), {
        class: `sr-h${token.depth}`,
      });
    case 'blockquote':
      return element('blockquote', innerNodes(token.tokens, context));
    case 'hr':
      return element('hr');
    case 'html':
      return element('p', [token.raw.trim()], { class: 'sr-plain' });
    case 'list':
      return list((earlier?.first ?? token) as Tokens.List, parts());
    case 'table':
      return table(token, parts(), context);
    case 'code':
      return code(token, parts(), context);
    default:
      return [];
  }
}

export function partsOf(token: MarkedToken, context: RenderContext): TreeNode[] {
  if (token.type === 'list') return token.items.map((item) => listItem(item, context));
  if (token.type === 'table') return tableBodies(token, context);
  if (token.type !== 'code') return [];
  const language = languageOf(token);
  return splitCode(token.text).map((part) => element('span', context.highlight(part, language), { class: 'sr-lines' }));
}

function list({ ordered, start }: Tokens.List, items: TreeNode[]): TreeElement {
  return element(ordered ? 'ol' : 'ul', items, ordered && start !== 1 ? { start: String(start) } : {});
}

/** Tight and loose lists look the same, so that a later blank line does not rebuild the items above it. */
function listItem({ tokens, task, checked }: Tokens.ListItem, context: RenderContext): TreeElement {
  const children = innerNodes(tokens, context);
  if (!task) return element('li', children);
  const label = checked ? context.labels.taskDone : context.labels.taskOpen;
  const box = element('input', [], {
    type: 'checkbox',
    disabled: '',
    'aria-label': label,
    ...(checked && { checked: '' }),
  });
  return element('li', [box, ...children], { class: 'sr-task' });
}

function table({ header }: Tokens.Table, bodies: TreeNode[], context: RenderContext): TreeElement {
  const head = element('thead', [row(header, context)]);
  const attributes = { class: 'sr-table', role: 'group', 'aria-label': context.labels.table, tabindex: '0' };
  return element('div', [element('table', [head, ...bodies])], attributes);
}

function tableBodies({ rows }: Tokens.Table, context: RenderContext): TreeElement[] {
  const nodes = rows.map((cells) => row(cells, context));
  return Array.from({ length: Math.ceil(nodes.length / ROWS_PER_PART) }, (_, at) =>
    element('tbody', nodes.slice(at * ROWS_PER_PART, (at + 1) * ROWS_PER_PART)),
  );
}

function row(cells: Tokens.TableCell[], context: RenderContext): TreeElement {
  const nodes = cells.map(({ header, align, tokens }) =>
    element(header ? 'th' : 'td', inlineNodes(tokens, context), align ? { class: `sr-${align}` } : {}),
  );
  return element('tr', nodes);
}

function code(token: Tokens.Code, parts: TreeNode[], { labels }: RenderContext): TreeElement {
  const copy = element('button', [labels.copyCode], { type: 'button', class: 'sr-button sr-quiet sr-copy' });
  const bar = element('div', [element('span', [languageOf(token)]), copy], { class: 'sr-code-bar' });
  const text = element('pre', [element('code', parts)], { tabindex: '0', dir: 'ltr' });
  return element('div', [bar, text], { class: 'sr-code' });
}

function languageOf({ lang }: Tokens.Code): string {
  return /^[\w+#.-]{0,30}/.exec(lang ?? '')![0].toLowerCase();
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
