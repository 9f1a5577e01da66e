import type { CodeNode, Highlighter } from 'stream-resource/ui/config';
import { element, type TreeNode } from './tree';

/** Minified code has parts this long, and would hold up the page. */
const MAX_LENGTH = 10_000;
const MAX_REMEMBERED = 200;

/** Remembers its results, since a part is asked for again with each token until its block ends. */
export function rememberingHighlighter(
  highlighter: () => Highlighter | undefined,
): (code: string, language: string) => readonly TreeNode[] {
  const known = new Map<string, readonly TreeNode[]>();
  return (code, language) => {
    const highlight = language && code && code.length <= MAX_LENGTH ? highlighter() : undefined;
    if (!highlight) return [code];
    const key = `${language} ${code}`;
    const nodes = known.get(key) ?? tryHighlight(highlight, code, language);
    // Put last, so that what is still asked for outlives the stages of a growing part.
    known.delete(key);
    known.set(key, nodes);
    if (known.size > MAX_REMEMBERED) known.delete(known.keys().next().value!);
    return nodes;
  };
}

function tryHighlight(highlight: Highlighter, code: string, language: string): TreeNode[] {
  try {
    return highlight(code, language).map(toTreeNode);
  } catch {
    // Highlighters throw on a language that they lack, and the model picks the language.
    return [code];
  }
}

function toTreeNode({ value, properties, children }: CodeNode): TreeNode {
  if (!children) return value ?? '';
  return element('span', children.map(toTreeNode), { class: [properties?.['className'] ?? []].flat().join(' ') });
}
