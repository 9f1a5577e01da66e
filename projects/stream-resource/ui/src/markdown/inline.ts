import type { MarkedToken, Token, Tokens } from 'marked';
import { imageSource, linkTarget } from '../shared/addresses';
import type { RenderContext } from './context';
import { element, type TreeElement, type TreeNode } from './tree';

const ENTITIES = /* @__PURE__ */ new Map(
  /* @__PURE__ */ Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0', copy: '©', reg: '®', trade: '™' },
    ...{ ndash: '–', mdash: '—', hellip: '…', times: '×', deg: '°', euro: '€', larr: '←', rarr: '→' },
  }),
);

export function inlineNodes(tokens: readonly Token[] = [], context: RenderContext, isInLink = false): TreeNode[] {
  return tokens.flatMap((token) =>
    token.type === 'math' ? mathNode(token, context) : inlineNode(token as MarkedToken, context, isInLink),
  );
}

function inlineNode(token: MarkedToken, context: RenderContext, isInLink: boolean): TreeNode | TreeNode[] {
  switch (token.type) {
    case 'text':
      return decode(token.raw);
    case 'escape':
      return token.text;
    case 'strong':
    case 'em':
      return element(token.type, inlineNodes(token.tokens, context, isInLink));
    case 'del': {
      const children = inlineNodes(token.tokens, context, isInLink);
      // Models write one tilde for "about".
      return token.raw.startsWith('~~') ? element('del', children) : ['~', ...children, '~'];
    }
    case 'codespan':
      return element('code', [token.text]);
    case 'br':
      return element('br');
    case 'link':
      return link(token.href, inlineNodes(token.tokens, context, true), isInLink, token.title);
    case 'image':
      return image(token, context, isInLink);
    case 'checkbox':
      return [];
    default:
      // The only way to break a line in a table's cell.
      return /^<br ?\/?>$/i.test(token.raw) ? element('br') : token.raw;
  }
}

function link(address: string, children: TreeNode[], isInLink: boolean, title?: string | null): TreeNode | TreeNode[] {
  const href = isInLink ? undefined : linkTarget(address.replaceAll('&amp;', '&'));
  if (!href) return children;
  return element('a', children, { href, target: '_blank', rel: 'noopener noreferrer', ...(title && { title }) });
}

function image({ href, text }: Tokens.Image, context: RenderContext, isInLink: boolean): TreeNode | TreeNode[] {
  const src = imageSource(href, context.imageOrigins);
  if (!src) return link(href, [context.labels.blockedImage(text)], isInLink);
  return element('img', [], { alt: text, loading: 'lazy', referrerpolicy: 'no-referrer', src });
}

export function mathNode(token: Tokens.Generic, context: RenderContext): TreeElement {
  const tex = String(token['text']).trim();
  const display = !!token['display'];
  const node = element('span', [tex], { class: display ? 'sr-math sr-display' : 'sr-math', dir: 'ltr' });
  const render = context.math?.();
  if (!render) return node;
  return {
    ...node,
    draw(target) {
      try {
        target.replaceChildren();
        render(tex, target, display);
      } catch {
        // A formula is not valid until it is whole, and may never be.
        target.textContent = tex;
      }
    },
  };
}

function decode(text: string): string {
  if (!text.includes('&')) return text;
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|(\w+));/gi, (entity, number?: string, name?: string) => {
    if (name) return ENTITIES.get(name) ?? entity;
    const point = Number(`0${number}`);
    return point && point <= 0x10ffff ? String.fromCodePoint(point) : '\ufffd';
  });
}
