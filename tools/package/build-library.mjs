// npm run build
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { DIST, entryPoints, SOURCE } from './library.mjs';
import { runBin } from './run.mjs';

const status =
  runBin('@angular/cli', 'ng', ['build', 'stream-resource']) ||
  runBin('typescript', 'tsc', ['--project', `${SOURCE}/schematics`]);
if (status) process.exit(status);

cpSync(`${SOURCE}/schematics`, `${DIST}/schematics`, {
  recursive: true,
  // The TypeScript in a `files` folder is for the user, and is not compiled.
  filter: (path) => !/((?<!files[\\/][\w-]+)\.ts|tsconfig\.json|__pycache__)$/.test(path),
});
for (const file of ['README.md', 'CHANGELOG.md', 'LICENSE', 'llms.txt']) cpSync(file, `${DIST}/${file}`);
// The README and llms.txt link to the manual's pages and pictures.
cpSync('docs', `${DIST}/docs`, { recursive: true });

// These folders state their module format, since the two manifests that may stand above them differ in it.
// ng-packagr's .npmignore would leave those statements out.
writeFileSync(`${DIST}/schematics/package.json`, '{ "type": "commonjs" }\n');
writeFileSync(`${DIST}/types/package.json`, '{ "type": "module" }\n');
rmSync(`${DIST}/.npmignore`);

// LangChain's declarations use Symbol.asyncDispose, which an app with `skipLibCheck: false` does not know.
// A reference in our source would not survive the bundling of declarations.
for (const { types } of entryPoints()) {
  const text = readFileSync(types, 'utf8');
  if (text.includes("from '@langchain/")) writeFileSync(types, `/// <reference lib="esnext.disposable" />\n${text}`);
}
