import assert from 'node:assert/strict';
import { join, posix } from 'node:path';
import { hostStrictly } from './strict-host.mjs';
import { chat, plainChat, visit } from './visit.mjs';

/**
 * @typedef {object} Journey
 * @property {import('./app.mjs').App} app
 * @property {{ tarball: string } | { gitUrl: string }} source
 * @property {string} agentUrl
 * @property {import('@playwright/test').Browser} browser
 * @property {string} screenshots The start of their paths.
 */

/**
 * What a new user does: ng add, ng generate and ng serve, with no edit by hand.
 * @param {Journey} journey
 * @returns {Promise<void>}
 */
export async function develop({ app, source, agentUrl, browser, screenshots }) {
  // `ng add` cannot take a git URL, since it installs without the scripts that build the library.
  if ('gitUrl' in source) await app.run('npm', 'install', source.gitUrl);
  const collection = 'gitUrl' in source ? 'stream-resource' : source.tarball;
  await app.ng('add', collection, '--skip-confirmation', `--url=${agentUrl}`);
  await app.ng('generate', 'stream-resource:chat');
  // As docs/start.md says. It has no bearing on `ng serve`.
  app.edit('angular.json', (text) => text.replace('"maximumWarning": "500kB"', '"maximumWarning": "900kB"'));
  const output = await app.serve((url) => visit(browser, { url, screenshot: `${screenshots}-serve.png` }, chat));
  refuseWarnings(output);
}

/**
 * Builds for production with every entry point and its declarations, and runs that in the least welcoming page.
 * @param {Journey} journey
 * @returns {Promise<void>}
 */
export async function deploy({ app, agentUrl, browser, screenshots }) {
  await app.ng('generate', 'stream-resource:chat', 'plain', '--plain');
  // For stream-resource/ui/testing.
  const major = parseInt(JSON.parse(app.read('node_modules/@angular/core/package.json')).version);
  await app.run('npm', 'install', '--ignore-scripts', `@angular/cdk@${major}`);
  const { exports } = JSON.parse(app.read('node_modules/stream-resource/package.json'));
  const imports = Object.keys(exports)
    .filter((subpath) => subpath !== './package.json')
    .map((subpath) => `import('${posix.join('stream-resource', subpath)}')`);
  app.edit('src/main.ts', (text) => `${text}Object.assign(window, { loadAll: () => Promise.all([${imports}]) });\n`);
  app.edit('tsconfig.json', (text) => text.replace('"skipLibCheck": true', '"skipLibCheck": false'));
  assert.match(app.read('tsconfig.json'), /"skipLibCheck": false/);
  // @langchain/core, which only stream-resource/langchain loads, depends on this CommonJS package.
  app.edit('angular.json', (text) => text.replace('"browser":', '"allowedCommonJsDependencies": ["p-queue"], $&'));
  refuseWarnings(await app.ng('build', '--configuration=production'));

  await hostStrictly(join(app.folder, 'dist/app/browser'), agentUrl, (url) =>
    visit(browser, { url, screenshot: `${screenshots}-build.png` }, async (page) => {
      assert.equal(await page.evaluate('isSecureContext'), false);
      await chat(page);
      await plainChat(page);
      assert.equal(await page.evaluate('loadAll().then((modules) => modules.length)'), imports.length);
    }),
  );
}

/**
 * @param {string} output
 * @returns {void}
 */
export function refuseWarnings(output) {
  if (/\b(warn|warning|error)\b/i.test(output)) throw new Error(`Angular printed a warning or an error.\n${output}`);
}
