import type { TreeElement, TreeNode } from './tree';

const TEXT_NODE = 3;

/** What each element shows. One that is missing here came from the server, and is compared and kept like any other. */
const shown = /* @__PURE__ */ new WeakMap<Node, TreeElement>();

/** Makes the children of `parent` match `nodes`, and touches only what differs. */
export function patchChildren(parent: Element, nodes: readonly TreeNode[]): void {
  let next = parent.firstChild;
  for (const node of nodes) {
    const current = next;
    next = current?.nextSibling ?? null;
    if (current && fits(current, node)) patch(current, node);
    else if (current) parent.replaceChild(create(parent.ownerDocument, node), current);
    else parent.appendChild(create(parent.ownerDocument, node));
  }
  while (next) {
    const extra = next;
    next = extra.nextSibling;
    parent.removeChild(extra);
  }
}

function fits(current: Node, node: TreeNode): boolean {
  if (typeof node === 'string') return current.nodeType === TEXT_NODE;
  const before = shown.get(current);
  if (!before) return (current as Element).localName === node.tag;
  return before.tag === node.tag && !before.draw === !node.draw && before.drawnWith === node.drawnWith;
}

function create(document: Document, node: TreeNode): Node {
  if (typeof node === 'string') return document.createTextNode(node);
  const created = document.createElement(node.tag);
  patchElement(created, node);
  return created;
}

function patch(current: Node, node: TreeNode): void {
  if (typeof node === 'string') patchText(current as Text, node);
  else if (shown.get(current) !== node) patchElement(current as HTMLElement, node);
}

function patchText(current: Text, text: string): void {
  const { data } = current;
  if (data === text) return;
  // Appending keeps a selection in the growing paragraph, which a new value would collapse.
  if (text.startsWith(data)) current.appendData(text.slice(data.length));
  else current.data = text;
}

function patchElement(current: HTMLElement, node: TreeElement): void {
  const before = shown.get(current);
  shown.set(current, node);
  for (const name in before?.attributes) if (!(name in node.attributes)) current.removeAttribute(name);
  for (const [name, value] of Object.entries(node.attributes)) {
    if (before?.attributes[name] !== value) current.setAttribute(name, value);
  }
  if (!node.draw) patchChildren(current, node.children);
  else if (before?.children[0] !== node.children[0]) node.draw(current);
}
