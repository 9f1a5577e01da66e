/** What Markdown becomes. A string is always text, and tags and attribute names come from our own code alone. */
export type TreeNode = string | TreeElement;

export interface TreeElement {
  readonly tag: string;
  readonly attributes: Readonly<Record<string, string>>;
  readonly children: readonly TreeNode[];
  /** Fills the element in place of `children`, which then say what it was drawn from. */
  readonly draw?: (element: HTMLElement) => void;
  /** The app's view that draws it. A change of view draws it again. */
  readonly drawnWith?: unknown;
}

export function element(
  tag: string,
  children: readonly TreeNode[] = [],
  attributes: Record<string, string> = {},
): TreeElement {
  return { tag, attributes, children: joinTexts(children) };
}

/** HTML cannot tell two texts in a row from one, so the server's page would differ from the browser's. */
function joinTexts(nodes: readonly TreeNode[]): TreeNode[] {
  const joined: TreeNode[] = [];
  for (const node of nodes) {
    if (typeof node === 'string' && typeof joined.at(-1) === 'string') joined[joined.length - 1] += node;
    else if (node) joined.push(node);
  }
  return joined;
}

const INLINE_TAGS = /^(a|code|del|em|span|strong)$/;

/** The words alone, as a screen reader should say them. */
export function spokenText(node: TreeNode): string {
  if (typeof node === 'string') return node;
  if (node.tag === 'button' || node.attributes['class'] === 'sr-mark') return '';
  return node.children.map(spokenText).join('') + (INLINE_TAGS.test(node.tag) ? '' : ' ');
}

const SAMPLE_LENGTH = 200;

/** The start of a block's words, without its code and formulas, which are in no language. */
export function firstWords(node: TreeNode, before = ''): string {
  if (typeof node === 'string') return `${before} ${node.slice(0, SAMPLE_LENGTH)}`;
  if (node.tag === 'code' || node.attributes['dir']) return before;
  let words = before;
  for (const child of node.children) if ((words = firstWords(child, words)).length > SAMPLE_LENGTH) break;
  return words;
}
