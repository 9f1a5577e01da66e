// npm run test:install -- [20.3 | 21 | 22 …] [--from tarball | git] [--app browser | ssr] [--folder path]
// Angular 22 needs Node 22.22 or later: run this with it, or name its executable in ANGULAR_22_NODE.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import { startAgentServer } from '../servers/agent-server.mjs';
import { chromiumOptions } from '../browsers/chromium.mjs';
import { App } from './app.mjs';
import { deploy, develop } from './journey.mjs';
import { prerender, renderThreads } from './ssr-journey.mjs';
import { INSECURE_HOST } from './strict-host.mjs';
import { DIST } from '../package/library.mjs';
import { pack } from '../package/tarballs.mjs';

const VERSIONS = ['20.3', '21', '22'];
const SOURCES = ['tarball', 'git'];
const APPS = ['browser', 'ssr'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    from: { type: 'string', multiple: true, default: SOURCES },
    app: { type: 'string', multiple: true, default: APPS },
    folder: { type: 'string', default: join(tmpdir(), 'stream-resource-apps') },
    // Packs dist/ as it is.
    'skip-build': { type: 'boolean' },
  },
});
const versions = positionals.length ? positionals : VERSIONS;
const node22 = resolve(process.env['ANGULAR_22_NODE'] || process.execPath);
if (!versions.every((version) => VERSIONS.includes(version))) refuse(`The versions are ${VERSIONS.join(', ')}.`);
if (!values.from.every((from) => SOURCES.includes(from))) refuse(`--from takes ${SOURCES.join(' or ')}.`);
if (!values.app.every((kind) => APPS.includes(kind))) refuse(`--app takes ${APPS.join(' or ')}.`);
if (versions.includes('22') && parseInt(output(node22, '--print', 'process.versions.node')) < 22) {
  refuse('Angular 22 needs Node 22.22 or later. Set ANGULAR_22_NODE to the path of its executable.');
}

const folder = resolve(values.folder);
mkdirSync(folder, { recursive: true });
const sources = values.from.map((from) => ({ from, source: from === 'git' ? lastCommit() : packLibrary() }));

const launch = chromiumOptions();
const browser = await chromium.launch({
  ...launch,
  args: [...launch.args, `--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`],
});
const agent = await startAgentServer({ graphs: 'demo', workers: 4, env: { DEMO_MODEL: '' } });
let failed = 0;

const cases = versions.flatMap((version) =>
  values.app.flatMap((kind) =>
    // How the package arrived has no bearing on server rendering, so one source is enough there.
    (kind === 'ssr' ? sources.slice(0, 1) : sources).map((source) => ({ version, ssr: kind === 'ssr', ...source })),
  ),
);

for (const { version, ssr, from, source } of cases) {
  const started = Date.now();
  const app = new App(
    join(folder, `angular-${version}${ssr ? '-ssr' : ''}`),
    version === '22' ? node22 : process.execPath,
  );
  const journey = { app, source, browser, agentUrl: agent.url, screenshots: `${app.folder}-${from}` };
  console.log(`Angular ${version}${ssr ? ' with SSR' : ''}, from ${Object.values(source)}`);
  try {
    await app.reset({ version, ssr });
    await develop(journey);
    console.log('  ng add, ng generate and ng serve give a streaming chat');
    if (ssr) {
      await prerender(journey);
      console.log('  the prerendered chat streams, and keeps a message sent before hydration');
      await renderThreads(journey);
      console.log('  ng serve and the built server render a thread, which hydrates and follows its run');
    } else {
      await deploy(journey);
      console.log('  the production build has no warning, and streams over plain HTTP under a strict CSP');
    }
    const installed = JSON.parse(app.read('node_modules/@angular/core/package.json')).version;
    console.log(`  passed on ${installed} in ${Math.round((Date.now() - started) / 1000)} s`);
  } catch (error) {
    failed++;
    console.error(error);
  }
}

await Promise.all([browser.close(), agent.stop()]);
console.log(`The apps and screenshots are in ${folder}.`);
console.log(`${cases.length - failed} passed, ${failed} failed`);
if (failed) process.exitCode = 1;

/** @returns {{ tarball: string }} */
function packLibrary() {
  if (!values['skip-build']) output(process.execPath, 'tools/package/build-library.mjs');
  return { tarball: pack(DIST, folder).tarball };
}

/** @returns {{ gitUrl: string }} */
function lastCommit() {
  return { gitUrl: `git+${pathToFileURL(resolve('.'))}#${output('git', 'rev-parse', 'HEAD')}` };
}

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {string}
 */
function output(command, ...args) {
  return execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe' }).trim();
}

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(message);
  process.exit(2);
}
