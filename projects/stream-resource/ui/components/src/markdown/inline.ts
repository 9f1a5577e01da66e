import type { Token } from 'markdown-it';
import { CITATION_MARK, citationMark, withoutMarks } from '../citations/marks';
import { appPath, imageSource, linkTarget } from '../shared/addresses';
import type { Pass } from './context';
import { MAX_DEPTH, parseInline } from './parse';
import { element, spokenText, type TreeElement, type TreeNode } from './tree';

/** `<br>` is the only way to break a line in a table's cell. The other is an email address. */
const IN_TEXT = /(<br ?\/?>)|(?:mailto:)?(\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[a-z]+(?![\w-]))/gi;

export function inlineNodes(source: string, pass: Pass): TreeNode[] {
  return nodesOf(parseInline(source, pass.state), pass);
}

function nodesOf(tokens: readonly Token[], pass: Pass): TreeNode[] {
  const open: { token?: Token; nodes: TreeNode[] }[] = [{ nodes: [] }];
  let links = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.nesting && token.level >= MAX_DEPTH) open.at(-1)!.nodes.push(token.markup);
    else if (token.nesting) {
      if (token.tag === 'a') links += token.nesting;
      if (token.nesting > 0) open.push({ token, nodes: [] });
      else {
        const { token: opening, nodes } = open.pop()!;
        open.at(-1)!.nodes.push(...wrap(opening!, nodes, pass, links > 0));
      }
    } else if (token.tag !== 'br' || !(isDisplay(tokens[at - 1]) || isDisplay(tokens[at + 1]))) {
      for (const node of leaf(token, pass, links > 0)) open.at(-1)!.nodes.push(node);
    }
  }
  return open[0]!.nodes;
}

function wrap(token: Token, children: TreeNode[], pass: Pass, isInLink: boolean): TreeNode[] {
  if (token.tag !== 'a') return [element(token.tag === 's' ? 'del' : token.tag, children)];
  const [address, title] = [attribute(token, 'href'), attribute(token, 'title')];
  const path = appPath(address);
  const target = path && pass.hrefOf ? { href: pass.hrefOf(path), 'data-path': path } : inNewTab(address);
  return [link(target && { ...target, ...(title && { title }) }, children, isInLink)];
}

function leaf(token: Token, pass: Pass, isInLink: boolean): TreeNode[] {
  const { content, info } = token;
  switch (token.type) {
    case 'text':
      return isInLink ? [withoutMarks(content)] : text(content, pass);
    case 'code_inline':
      return [element('code', [withoutMarks(content)]), ...marksIn(content, pass)];
    case 'math':
      return [formula(token, pass), ...marksIn(content, pass)];
    case 'softbreak':
    case 'hardbreak':
      return [element('br')];
    case 'address':
      return [link(inNewTab(info), [content], isInLink)];
    case 'image':
      return [image(token, pass, isInLink)];
    case 'footnote_mark': {
      const label = pass.labels.footnote(info);
      return [element('button', [info], { type: 'button', class: 'sr-mark', 'aria-label': label, 'data-note': info })];
    }
    default:
      return [content];
  }
}

function text(content: string, pass: Pass): TreeNode[] {
  if (!pass.citations?.length) return plainText(content);
  return content.split(CITATION_MARK).flatMap((part, at) => (at % 2 ? citationMark(+part, pass) : plainText(part)));
}

function marksIn(content: string, pass: Pass): TreeNode[] {
  return content.split(CITATION_MARK).flatMap((part, at) => (at % 2 ? citationMark(+part, pass) : []));
}

function plainText(content: string): TreeNode[] {
  if (!/[<@]/.test(content)) return [content];
  const nodes: TreeNode[] = [];
  let from = 0;
  for (const { 0: source, 2: email, index } of content.matchAll(IN_TEXT)) {
    nodes.push(content.slice(from, index), email ? link(inNewTab(`mailto:${email}`), [source]) : element('br'));
    from = index + source.length;
  }
  return [...nodes, content.slice(from)];
}

function attribute(token: Token, name: string): string {
  return withoutMarks(String(token.attrGet(name) ?? ''));
}

function inNewTab(address: string): Record<string, string> | undefined {
  const href = linkTarget(address);
  return href ? { href, target: '_blank', rel: 'noopener noreferrer' } : undefined;
}

function link(attributes: Record<string, string> | undefined, children: TreeNode[], isInLink = false): TreeElement {
  return attributes && !isInLink ? element('a', children, attributes) : element('span', children);
}

function image(token: Token, pass: Pass, isInLink: boolean): TreeElement {
  const address = attribute(token, 'src');
  const alt = nodesOf(token.children ?? [], pass)
    .map(spokenText)
    .join('');
  const src = imageSource(address, pass.imageOrigins);
  if (!src) return link(inNewTab(address), [pass.labels.blockedImage(alt)], isInLink);
  return element('img', [], { alt, loading: 'lazy', referrerpolicy: 'no-referrer', src });
}

function isDisplay(token: Token | undefined): boolean {
  return token?.type === 'math' && (token.markup === '$$' || token.markup === '\\[');
}

function formula(token: Token, pass: Pass): TreeElement {
  const tex = withoutMarks(token.content).trim();
  const display = isDisplay(token);
  const node = element('span', [tex], { class: display ? 'sr-math sr-display' : 'sr-math', dir: 'ltr' });
  const render = pass.math?.();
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
