// npm run check:docs -- [page.md …]
import { readdirSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { checkExamples } from './examples.mjs';
import { checkLinks } from './links.mjs';
import { checkLlms } from './llms.mjs';
import { readPage } from './page.mjs';

const named = process.argv.slice(2);
const paths = named.length
  ? named
  : [
      'README.md',
      'CHANGELOG.md',
      ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
    ];
const pages = paths.map((path) => readPage(resolve(path)));
const problems = [...pages.flatMap(checkLinks), ...checkExamples(pages), ...(named.length ? [] : checkLlms())];

for (const { path, line, message } of problems) console.error(`${relative('.', path)}:${line}: ${message}`);
const examples = pages.flatMap((page) => page.examples).length;
console.log(`${pages.length} pages, ${examples} examples, ${problems.length} problems`);
if (problems.length) process.exitCode = 1;
