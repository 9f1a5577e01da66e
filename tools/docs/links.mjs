import { existsSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { readPage } from './page.mjs';

/**
 * @param {string} href
 * @returns {boolean}
 */
export function isExternal(href) {
  return /^([a-z][a-z+.-]*:|\/\/)/i.test(href);
}

/**
 * Whether a file is part of the manual that the package holds.
 * @param {string} path
 * @returns {boolean}
 */
function isInstalled(path) {
  return /^(README\.md|CHANGELOG\.md|LICENSE|llms\.txt|docs[\\/].+)$/.test(relative('.', path));
}

/**
 * Finds relative links to a file or a heading that is not there, in the repository or in the installed package.
 * @param {import('./page.mjs').Page} page
 * @returns {import('./page.mjs').Problem[]}
 */
export function checkLinks({ path, links }) {
  return links.flatMap(({ text, line }) => {
    if (isExternal(text)) return [];
    const [file, anchor] = text.split('#').map(decodeURIComponent);
    const target = file ? resolve(dirname(path), file) : path;
    if (!existsSync(target)) return { path, line, message: `No such file: ${text}` };
    if (isInstalled(path) && !isInstalled(target)) return { path, line, message: `Not in the package: ${text}` };
    const isMissing = anchor && target.endsWith('.md') && !readPage(target).anchors.has(anchor);
    return isMissing ? { path, line, message: `No such heading: ${text}` } : [];
  });
}
