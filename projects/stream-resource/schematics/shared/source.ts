import { posix } from 'node:path';
import type { Tree } from '@angular-devkit/schematics';
import ts from 'typescript';

/** A string literal in single quotes, as Angular's style has them, whatever the text holds. */
export function literal(text: string): string {
  return `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
}

/** The specifier with which one file of the workspace imports another. */
export function relativeImport(from: string, to: string): string {
  const path = posix.relative(posix.dirname(posix.join('/', from)), posix.join('/', to));
  return path.startsWith('../') ? path : `./${path}`;
}

/** The calls of a function in a folder's TypeScript files, leaving out specs and stories. */
export function findCalls(tree: Tree, folder: string, name: string): ts.CallExpression[] {
  const calls: ts.CallExpression[] = [];
  const collect = (node: ts.Node): void => {
    if (ts.isCallExpression(node) && node.expression.getText() === name) calls.push(node);
    node.forEachChild(collect);
  };
  tree.getDir(folder).visit((path) => {
    if (!path.endsWith('.ts') || /\.(spec|test|stories)\.ts$/.test(path)) return;
    const text = tree.readText(path);
    if (text.includes(name)) collect(ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true));
  });
  return calls;
}
