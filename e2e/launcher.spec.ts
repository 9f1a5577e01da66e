import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChromium } from './support/chromium';
import { expect, test } from './support/test';

const START_MS = 240_000;
const CLEAN_ENV = {
  ...process.env,
  PORT: '0',
  LANGGRAPH_API_URL: '',
  LANGGRAPH_ASSISTANT_ID: '',
  LANGGRAPH_API_KEY: '',
  DEMO_MODEL: '',
};
const cleanups: (() => void)[] = [];

// One after another, since each compiles the demo.
test.describe.configure({ mode: 'default', timeout: START_MS + 60_000 });
test.afterEach(() => cleanups.splice(0).forEach((cleanup) => cleanup()));

/** `npm start` in a process group of its own, as a terminal runs it. */
async function npmStart(env: Record<string, string>) {
  const child = spawn('npm', ['start'], { env: { ...CLEAN_ENV, ...env }, detached: true });
  const pid = child.pid!;
  const processes = () =>
    execFileSync('ps', ['-A', '-o', 'pgid=,stat=,command='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => parseInt(line) === pid && !/^\s*\d+\s+Z/.test(line));
  cleanups.push(() => processes().length && process.kill(-pid, 'SIGKILL'));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  await expect.poll(() => output, { timeout: START_MS }).toMatch(/The demo is at \S+ /);
  return { pid, processes, output, url: /The demo is at (\S+)/.exec(output)![1]! };
}

/** Answers every request with an empty list. */
async function startMock() {
  const requests: IncomingMessage[] = [];
  const server = createServer((request, response) => {
    requests.push(request);
    response.setHeader('content-type', 'application/json').end('[]');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  cleanups.push(() => server.close().closeAllConnections());
  return { requests, port: (server.address() as AddressInfo).port };
}

test('avoids a taken port, names a real model, and leaves nothing after Ctrl-C', async ({ page }) => {
  const { port } = await startMock();
  const model = {
    DEMO_MODEL: 'openai:some-model',
    OPENAI_API_KEY: 'unused',
    OPENAI_BASE_URL: `http://127.0.0.1:${port}`,
  };
  const demo = await npmStart({ PORT: String(port), ...model });
  expect(demo.output).toContain(`Port ${port} is taken`);
  await page.goto(demo.url);
  await expect(page.getByRole('banner')).toContainText('openai:some-model');
  await expect(page.getByText('Your threads will appear here.')).toBeVisible();
  await page.close();

  expect(demo.processes().join()).toMatch(/agent-process.*ag-ui-process/);
  process.kill(-demo.pid, 'SIGINT');
  await expect.poll(demo.processes).toEqual([]);
});

test("uses the user's server, adds its key in the proxy, and leaves nothing after SIGTERM", async ({ page }) => {
  const { port, requests } = await startMock();
  const demo = await npmStart({
    LANGGRAPH_API_URL: `http://127.0.0.1:${port}/base/`,
    LANGGRAPH_API_KEY: 'the-key',
    LANGGRAPH_ASSISTANT_ID: 'mine',
  });
  const [search] = await Promise.all([page.waitForResponse('**/api/threads/search'), page.goto(demo.url)]);
  expect(search.request().postDataJSON().metadata).toEqual({ graph_id: 'mine' });
  expect(JSON.stringify(await search.request().allHeaders())).not.toContain('the-key');
  await expect
    .poll(() => new Set(requests.map(({ url, headers }) => `${url} ${headers['x-api-key']}`)))
    .toEqual(new Set(['threads', 'assistants', 'store/items'].map((what) => `/base/${what}/search the-key`)));
  await expect(page.getByRole('banner')).toContainText(`Server: 127.0.0.1:${port}`);

  // What needs the demo's own graphs is not offered.
  await page.goto(`${demo.url}chat/ag-ui`);
  await expect(page.getByRole('heading', { name: 'Talk to a LangGraph agent' })).toBeVisible();
  await expect(page.getByRole('combobox')).toHaveCount(0);
  await page.getByRole('link', { name: 'Inbox' }).click();
  await expect(page.getByText('Nothing needs your approval.')).toBeVisible();
  await expect(page.getByRole('button')).toHaveCount(0);
  await page.close();

  expect(demo.processes().join()).not.toContain('agent-process');
  process.kill(demo.pid, 'SIGTERM');
  await expect.poll(demo.processes).toEqual([]);
});

test('installs in a fresh clone, and again only when the lockfile has changed', () => {
  // Outside the checkout, where no import can find its node_modules. A local stand-in plays the Angular CLI.
  const root = mkdtempSync(join(tmpdir(), 'fresh-clone-'));
  cleanups.push(() => rmSync(root, { recursive: true }));
  cpSync('tools', join(root, 'tools'), { recursive: true });
  mkdirSync(join(root, 'cli/bin'), { recursive: true });
  writeFileSync(join(root, 'cli/bin/ng.js'), 'console.log("Local:")');
  writeFileSync(join(root, 'package.json'), JSON.stringify({ devDependencies: { '@angular/cli': 'file:cli' } }));
  writeFileSync(join(root, 'cli/package.json'), JSON.stringify({ name: '@angular/cli', version: '1.0.0' }));
  const options = {
    cwd: root,
    env: { ...CLEAN_ENV, LANGGRAPH_API_URL: 'http://127.0.0.1', npm_config_offline: 'true' },
  };
  const start = () => String(execFileSync('node', ['tools/demo/start-demo.mjs'], options));
  execFileSync('npm', ['install', '--package-lock-only', '--no-audit'], options);

  expect(start()).toMatch(/Installing.*The demo is at/s);
  expect(start()).not.toContain('Installing');
  for (const file of [join(root, 'cli/package.json'), join(root, 'package-lock.json')]) {
    writeFileSync(file, readFileSync(file, 'utf8').replace('1.0.0', '2.0.0'));
  }
  expect(start()).toMatch(/Installing.*The demo is at/s);
});

for (const [name, value] of [
  ['LANGGRAPH_API_URL', 'localhost:2024'],
  ['PORT', 'http'],
] as const) {
  test(`refuses ${name}=${value}`, () => {
    const { status, stderr } = spawnSync('node', ['tools/demo/start-demo.mjs'], {
      env: { ...CLEAN_ENV, [name]: value },
    });
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining(`${name} must be`)]);
  });
}

test('says how to get Chromium', () => {
  expect(() => findChromium({ PATH: '' })).toThrow(/none on PATH.*apt-get install chromium.*CHROMIUM_PATH/);
  expect(() => findChromium({ CHROMIUM_PATH: '/no/such/file' })).toThrow('where there is no file');
  expect(findChromium({ PATH: '', CHROMIUM_PATH: process.execPath })).toBe(process.execPath);
});
