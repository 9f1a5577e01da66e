import { join } from 'node:path';
import { NgtscProgram, readConfiguration } from '@angular/compiler-cli';
import ts from 'typescript';

const ROOT = join(import.meta.dirname, '../..');

/**
 * Compiles each example as a module of its own, under the workspace's strict settings, templates included.
 * @param {import('./page.mjs').Page[]} pages
 * @returns {import('./page.mjs').Problem[]}
 */
export function checkExamples(pages) {
  // The files exist only in memory. Their names are in the workspace so that its packages resolve.
  const examples = new Map(
    pages
      .flatMap(({ path, examples }) => examples.map((example) => ({ path, ...example })))
      .map((example, at) => [join(ROOT, `example-${at}.ts`).replaceAll('\\', '/'), example]),
  );
  if (!examples.size) return [];
  /** @type {import('@angular/compiler-cli').CompilerOptions} */
  const options = {
    ...readConfiguration(join(ROOT, 'tsconfig.json')).options,
    moduleDetection: ts.ModuleDetectionKind.Force,
    // As in an app from `ng new`.
    lib: ['lib.es2022.full.d.ts'],
    noPropertyAccessFromIndexSignature: true,
    types: ['jest', 'node'],
  };
  const host = ts.createCompilerHost(options);
  const { readFile, fileExists } = host;
  host.readFile = (name) => examples.get(name)?.text ?? readFile(name);
  host.fileExists = (name) => examples.has(name) || fileExists(name);
  const program = new NgtscProgram([...examples.keys()], options, host);

  return [...examples].flatMap(([name, { path, line }]) => {
    const source = program.getTsProgram().getSourceFile(name);
    return [
      ...program.getTsSyntacticDiagnostics(source),
      ...program.getTsSemanticDiagnostics(source),
      ...program.getNgSemanticDiagnostics(name),
    ].map(({ file, start = 0, messageText }) => ({
      path,
      line: line + (file?.getLineAndCharacterOfPosition(start).line ?? 0),
      message: ts.flattenDiagnosticMessageText(messageText, '\n'),
    }));
  });
}
