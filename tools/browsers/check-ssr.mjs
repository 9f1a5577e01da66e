// npm run e2e:ssr. Renders a small app on a server, and watches Chromium hydrate it while a run is going.
import { Client } from '@langchain/langgraph-sdk';
import { chromium } from '@playwright/test';
import { build } from 'esbuild';
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startAgentServer } from '../servers/agent-server.mjs';
import { chromiumOptions } from './chromium.mjs';

/** @typedef {import('../../projects/stream-resource/test/ssr/app.js').Visit} Visit */
/** @typedef {{ pageUrl: string, client: Client, visit: Visit, browser: import('@playwright/test').Browser }} Stage */

const APP = './projects/stream-resource/test/ssr';
const TEXT = '</script><script>document.title = "unsafe"</script>';
const TOKEN = 'token-of-the-render';

/**
 * Development builds, since only those report a hydration mismatch.
 * @param {string} outdir
 * @returns {Promise<unknown>}
 */
function bundle(outdir) {
  const hydrate = `import { hydrate } from '${APP}/hydrate'; globalThis.hydrate = hydrate;`;
  const shared = /** @type {const} */ ({ bundle: true, format: 'esm', target: 'es2022', logLevel: 'error' });
  return Promise.all([
    build({ ...shared, entryPoints: [`${APP}/render.ts`], platform: 'node', outfile: join(outdir, 'render.mjs') }),
    build({ ...shared, stdin: { contents: hydrate, resolveDir: '.' }, outfile: join(outdir, 'zoneless.js') }),
    build({
      ...shared,
      stdin: { contents: `import 'zone.js'; ${hydrate}`, resolveDir: '.' },
      // Zone.js cannot see native `await`.
      supported: { 'async-await': false },
      outfile: join(outdir, 'zone.js'),
    }),
  ]);
}

/**
 * Runs in the page: notes each element of the server's that is taken out, and each sign of an empty chat.
 * @returns {void}
 */
function watchForFlashes() {
  const rendered = new Set(/** @type {Iterable<Node>} */ (document.querySelectorAll('app-root *')));
  const flashes = /** @type {string[]} */ ([]);
  Object.assign(globalThis, { flashes });
  new MutationObserver((changes) => {
    for (const { addedNodes, removedNodes } of changes) {
      for (const node of removedNodes) if (rendered.has(node)) flashes.push(`removed ${node.nodeName}`);
      for (const { nodeName } of addedNodes) if (/^(H1|PROGRESS)$/.test(nodeName)) flashes.push(`added ${nodeName}`);
    }
  }).observe(document.body, { childList: true, subtree: true });
}

/**
 * @param {Stage} stage
 * @param {'zoneless' | 'zone'} mode
 * @returns {Promise<void>}
 */
async function check({ pageUrl, client, visit, browser }, mode) {
  const { assistantId, user } = visit;
  const { thread_id: id } = await client.threads.create({ graphId: assistantId, metadata: { user, title: mode } });
  const input = (/** @type {string} */ content) => ({ messages: [{ role: 'user', content }] });
  await client.runs.wait(id, assistantId, { input: input(TEXT), config: { configurable: { words: 2 } } });
  const stream = client.runs.stream(id, assistantId, {
    input: input('Go on'),
    config: { configurable: { words: 5000, delayMs: 40 } },
    streamMode: ['values', 'messages-tuple', 'updates'],
    streamResumable: true,
    onDisconnect: 'continue',
  });
  for await (const { event } of stream) if (event === 'messages') break;

  const page = await browser.newPage();
  const problems = /** @type {string[]} */ ([]);
  page.on('console', (line) => /error|warning/.test(line.type()) && problems.push(line.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  const html = await (await page.goto(`${pageUrl}/chat/${id}`))?.text();
  const stored = [TEXT, 'w0 w1', 'Go on'];
  assert.deepEqual(await page.locator('p').allTextContents(), stored, 'The HTML holds the messages.');
  assert.equal(await page.locator('nav').first().textContent(), mode, 'The HTML holds the thread list.');
  assert.ok(!html?.includes(TOKEN), 'The HTML holds no credential.');

  await page.evaluate(watchForFlashes);
  await page.addScriptTag({ url: `/${mode}.js`, type: 'module' });
  await page.evaluate(`hydrate(${JSON.stringify(visit)})`);
  const answer = page.locator('p').nth(stored.length);
  const seen = (await answer.textContent()) ?? '';
  await answer.filter({ hasText: `w${seen.split(' ').length + 10}` }).waitFor();
  const [run] = await client.runs.list(id, { status: 'running' });
  assert.ok(run, 'The app is stable while the run is still going.');
  const words = (await answer.textContent())?.trim().split(' ') ?? [];
  assert.deepEqual(
    words,
    words.map((_, at) => `w${at}`),
    'The answer has each word once, from its start.',
  );
  await client.runs.cancel(id, run.run_id);

  assert.deepEqual(problems, [], 'The console is clean.');
  assert.equal(await page.evaluate('ngDevMode.hydratedComponents'), 2, 'Both components are hydrated.');
  assert.deepEqual(await page.evaluate('flashes'), [], 'Nothing flashes.');
  assert.equal(await page.title(), '', 'The message stays text.');
  console.log(`${mode}: hydrated with no mismatch and no flash, and followed the run to word ${words.length}.`);
  await page.close();
}

const outdir = mkdtempSync(join(tmpdir(), 'check-ssr-'));
const agent = process.env['AGENT_URL'] ? undefined : await startAgentServer();
const apiUrl = agent?.url ?? String(process.env['AGENT_URL']);
const visit = { apiUrl, assistantId: 'long', user: crypto.randomUUID() };
const server = createServer(async ({ url = '' }, response) => {
  const script = /^\/(zone|zoneless)\.js$/.test(url);
  const { render } = await import(pathToFileURL(join(outdir, 'render.mjs')).href);
  response.setHeader('content-type', script ? 'text/javascript' : 'text/html; charset=utf-8');
  response.end(script ? readFileSync(join(outdir, url)) : await render(url.split('/')[2], { ...visit, token: TOKEN }));
});
let browser;
try {
  await bundle(outdir);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  browser = await chromium.launch(chromiumOptions());
  const stage = { pageUrl: `http://127.0.0.1:${port}`, client: new Client({ apiUrl, apiKey: null }), visit, browser };
  await check(stage, 'zoneless');
  await check(stage, 'zone');
} finally {
  await browser?.close();
  server.close();
  await agent?.stop();
  rmSync(outdir, { recursive: true });
}
