import { readFileSync } from 'node:fs';
import { Linter } from 'eslint';
import ts from 'typescript';
import { entryPoints, isPart, readManifest, SOURCE } from './library.mjs';

const NODE_GLOBALS = ['process', 'Buffer', 'global', 'require', 'module', '__dirname', '__filename', 'setImmediate'];

/** @type {Linter.Config} */
const BROWSER_ONLY = {
  linterOptions: { noInlineConfig: true },
  languageOptions: { globals: { window: 'readonly', self: 'readonly' } },
  rules: {
    'no-restricted-globals': ['error', ...NODE_GLOBALS],
    'no-restricted-properties': [
      'error',
      ...['globalThis', 'window', 'self'].flatMap((object) => NODE_GLOBALS.map((property) => ({ object, property }))),
    ],
    // A strict Content Security Policy forbids these.
    'no-eval': 'error',
    'no-new-func': 'error',
  },
};

/**
 * Reads the built code, so that it also sees what the compiler adds.
 * @returns {string[]} The problems.
 */
export function checkBundles() {
  const { dependencies, peerDependencies, peerDependenciesMeta } = readManifest(SOURCE);
  const declared = ['stream-resource', ...Object.keys(Object.assign({}, dependencies, peerDependencies))];
  const optional = Object.keys(peerDependenciesMeta ?? {});

  return entryPoints().flatMap((entry) => {
    const { subpath, bundle, types } = entry;
    const isMain = subpath === '.' || (isPart(entry) && !subpath.startsWith('./ui'));
    const misuses = new Linter()
      .verify(readFileSync(bundle, 'utf8'), BROWSER_ONLY)
      .filter(({ severity }) => severity === 2)
      .map(({ line, message }) => `${bundle}:${line}: ${message}`);
    const langChain = importedPackages(bundle)
      .filter((name) => subpath !== './langchain' && /^(@langchain\/|langchain$)/.test(name))
      .map((name) => `${bundle} loads ${name}. Only stream-resource/langchain may load LangChain code.`);
    const missing = [bundle, types].flatMap((file) =>
      importedPackages(file)
        .filter((name) => !declared.includes(name) || (isMain && optional.includes(name)))
        .map((name) => `${file} imports ${name}, which the manifest does not require.`),
    );
    return [...misuses, ...langChain, ...missing];
  });
}

/**
 * @param {string} file
 * @returns {string[]}
 */
function importedPackages(file) {
  const { importedFiles } = ts.preProcessFile(readFileSync(file, 'utf8'));
  return [...new Set(importedFiles.map(({ fileName }) => fileName.split('/', fileName[0] === '@' ? 2 : 1).join('/')))];
}
