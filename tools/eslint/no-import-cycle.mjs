// The usual plugins pass over imports of types, which tie files together just as much for whoever reads them.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

/** @type {Map<string, { changedAt: number, imports: string[] }>} */
const known = new Map();

/** @type {(from: string, specifier: string) => string | undefined} */
function fileOf(from, specifier) {
  if (!specifier.startsWith('.')) return undefined;
  const base = resolve(dirname(from), specifier.replace(/\.js$/, ''));
  return [`${base}.ts`, `${base}/index.ts`].find((file) => existsSync(file));
}

/** @type {(file: string) => string[]} */
function importsOf(file) {
  const changedAt = statSync(file).mtimeMs;
  const cached = known.get(file);
  if (cached?.changedAt === changedAt) return cached.imports;
  const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
  const imports = importedFiles.flatMap(({ fileName }) => fileOf(file, fileName) ?? []);
  known.set(file, { changedAt, imports });
  return imports;
}

/** The shortest chain of imports from one file to another. @type {(from: string, to: string) => string[] | undefined} */
function chain(from, to) {
  const chains = new Map([[from, [from]]]);
  for (const [file, path] of chains) {
    if (file === to) return path;
    for (const next of importsOf(file)) if (!chains.has(next)) chains.set(next, [...path, next]);
  }
  return undefined;
}

/** @type {import('eslint').Rule.RuleModule} */
export const noImportCycle = {
  meta: { type: 'problem', schema: [], messages: { cycle: 'This import leads back here: {{ chain }}.' } },
  create(context) {
    const file = context.physicalFilename;
    /** @type {(node: import('estree').Node & { source?: import('estree').Literal | null }) => void} */
    const check = (node) => {
      const target = node.source && fileOf(file, String(node.source.value));
      const path = target ? chain(target, file) : undefined;
      if (!path) return;
      const names = path.map((step) => relative(dirname(file), step));
      context.report({ node, messageId: 'cycle', data: { chain: names.join(' → ') } });
    };
    return { ImportDeclaration: check, ExportNamedDeclaration: check, ExportAllDeclaration: check };
  },
};
