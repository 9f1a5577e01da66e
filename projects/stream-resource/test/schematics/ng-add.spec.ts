import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import type { UnitTestTree } from '@angular-devkit/schematics/testing';
import { contents, logOf, runner, workspace } from './workspace';

const CONFIG = '/projects/shop/src/app/app.config.ts';
const shop = (options = {}) => workspace({ name: 'shop', ...options });
const add = (tree: UnitTestTree, options = {}) => runner.runSchematic('ng-add', options, tree);
const serveOf = (tree: UnitTestTree, name = 'shop') =>
  JSON.parse(tree.readContent('/angular.json')).projects[name].architect.serve;

function editServe(tree: UnitTestTree, edit: (architect: ReturnType<typeof serveOf>) => void) {
  const json = JSON.parse(tree.readContent('/angular.json'));
  edit(json.projects.shop.architect);
  tree.overwrite('/angular.json', JSON.stringify(json, null, 2));
}

async function shopWithProxy(file: string, text: string) {
  const tree = await shop();
  tree.create(file, text);
  editServe(tree, ({ serve }) => (serve.options = { proxyConfig: file }));
  return tree;
}

const LIST_ROUTES = `(routes) => {
  for (const [path, route] of Object.entries(routes)) route.rewritten = route.rewrite?.(path + 'threads');
  if (process.env.AG_UI_AUTHORIZATION || process.env.AI_SDK_AUTHORIZATION) routes['/api/'].rewrittenRun = routes['/api/'].rewrite('/api/agent');
  return routes;
}`;

/** Reads a stream through Vite, as under `ng serve`, from a server that dies in its midst. */
const READ_FROM_DYING_SERVER = `async (proxy) => {
  const agent = require('node:http').createServer((_, response) => response.write('data: 1'));
  await require('node:events').once(agent.listen(0, '127.0.0.1'), 'listening');
  proxy['/api/'].target = 'http://127.0.0.1:' + agent.address().port;
  const { preview } = await import('vite');
  const vite = await preview({ configFile: false, build: { outDir: '.' }, preview: { host: '127.0.0.1', port: 0, proxy } });
  const response = await fetch(vite.resolvedUrls.local[0] + 'api/agent', { signal: AbortSignal.timeout(20000) });
  agent.closeAllConnections();
  const failure = await response.text().catch((error) => error);
  return failure.name === 'TimeoutError' ? 'hangs' : 'ends';
}`;

/** What `use` makes of the routes that `ng serve` gets from the tree, read by Angular's own loader in a process of its own. */
function loadProxy(tree: UnitTestTree, env = {}, file = serveOf(tree).options.proxyConfig, use = LIST_ROUTES) {
  const root = mkdtempSync(join(tmpdir(), 'ng-add-'));
  try {
    for (const path of tree.files.filter((path) => path.includes('proxy'))) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), tree.readContent(path));
    }
    symlinkSync(resolve('node_modules'), join(root, 'node_modules'), 'junction');
    const script = `
      require(process.argv[1]).loadProxyConfiguration(process.cwd(), process.argv[2]).then(${use}).then((result) => {
        process.stdout.write(JSON.stringify(result), () => process.exit());
      });`;
    const loader = resolve('node_modules/@angular/build/src/utils/load-proxy-config.js');
    const args = ['-e', script, loader, file];
    return JSON.parse(execFileSync(process.execPath, args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }));
  } finally {
    rmSync(root, { recursive: true });
  }
}

describe('the provider', () => {
  it.each([
    ['a standalone app', {}, CONFIG],
    ['an NgModule app', { standalone: false }, '/projects/shop/src/app/app-module.ts'],
  ])('is added to %s, and a second run changes nothing', async (_, options, file) => {
    const tree = await add(await shop(options));
    expect(tree.readContent(file)).toContain("import { provideStreamResource } from 'stream-resource';");
    expect(tree.readContent(file)).toMatch(/providers: \[[^\]]*provideStreamResource\(\{ apiUrl: '\/api' \}\)/);

    const first = contents(tree);
    expect(contents(await add(tree, { url: 'https://other.example' }))).toEqual(first);
  });

  it('is left alone where the app has one', async () => {
    const tree = await shop();
    tree.create('/projects/shop/src/app/agent.ts', "export const agent = provideStreamResource({ apiUrl: '/x' });");
    const config = tree.readContent(CONFIG);
    expect(await logOf(() => add(tree))).toContain('Kept the provider in /projects/shop/src/app/agent.ts');
    expect(tree.readContent(CONFIG)).toBe(config);
  });

  it('is not mistaken for one in a comment or a spec', async () => {
    const tree = await shop();
    tree.create('/projects/shop/src/app/notes.ts', '// provideStreamResource()');
    tree.create('/projects/shop/src/app/agent.spec.ts', 'provideStreamResource();');
    expect((await add(tree)).readContent(CONFIG)).toContain('provideStreamResource(');
  });
});

describe('the proxy', () => {
  it('forwards /api without its prefix, and sends no key when there is none', async () => {
    expect(loadProxy(await add(await shop()))).toEqual({
      '/api/': { target: 'http://localhost:2024', changeOrigin: true, headers: {}, rewritten: '/threads' },
    });
  });

  it.each(['langgraph', 'ag-ui'])('breaks off a response when the %s server dies', async (protocol) => {
    const tree = await add(await shop(), { protocol, url: 'http://localhost:8000/agent' });
    expect(loadProxy(tree, {}, undefined, READ_FROM_DYING_SERVER)).toBe('ends');
  });

  it('reads the key and the address when ng serve starts, and writes no key', async () => {
    const env = jest.replaceProperty(process, 'env', { LANGGRAPH_API_KEY: 'key-at-setup' });
    const tree = await add(await shop()).finally(() => env.restore());
    expect(JSON.stringify(contents(tree))).not.toContain('key-at-setup');

    const both = { LANGGRAPH_API_KEY: 'first', LANGSMITH_API_KEY: 'second', LANGGRAPH_API_URL: 'https://a.example' };
    expect(loadProxy(tree, both)['/api/']).toMatchObject({
      target: 'https://a.example',
      headers: { 'x-api-key': 'first' },
    });
    expect(loadProxy(tree, { LANGSMITH_API_KEY: 'second' })['/api/'].headers).toEqual({ 'x-api-key': 'second' });
  });

  const AUTH = '{ "/auth": { "target": "http://localhost:3000" } }';
  it.each([
    ['proxy.conf.json', `\uFEFF// Sign-in\r\n{ "/auth": { "target": "http://localhost:3000", }, } // end`],
    ['projects/shop/src/proxy.conf.json', '[{ "context": ["/auth"], "target": "http://localhost:3000" }]'],
    ['projects/shop/proxy.conf.js', `module.exports = ${AUTH};`],
    ['compiled.proxy.cjs', `exports.default = ${AUTH};`],
    ['proxy.conf.cjs', 'module.exports = [{ context: ["/auth"], target: "http://localhost:3000" }];'],
    ["it's #1 100%/proxy.conf.mjs", `export default ${AUTH};`],
  ])('keeps %s and its routes', async (file, text) => {
    const tree = await add(await shopWithProxy(file, text));
    expect(tree.readContent(file)).toBe(text);
    expect(loadProxy(tree)).toMatchObject({
      '/auth': { target: 'http://localhost:3000' },
      '/api/': { target: 'http://localhost:2024', rewritten: '/threads' },
    });
    const first = contents(tree);
    expect(contents(await add(tree))).toEqual(first);
  });

  it('takes over a route with the very path that was asked for', async () => {
    const existing = await shopWithProxy('proxy.conf.json', '{ "/api/": { "target": "http://localhost:3000" } }');
    expect(loadProxy(await add(existing, { proxyPath: '/api' }))['/api/'].target).toBe('http://localhost:2024');
  });

  it('names a JSON file that is broken', async () => {
    const tree = await add(await shopWithProxy('proxy.conf.json', '{ "/auth": { '));
    expect(() => loadProxy(tree)).toThrow('proxy.conf.json is not valid JSON');
  });

  it.each(['/api', '/api/**', '^/api/v1'])('leaves %s to the backend that has it', async (route) => {
    const text = JSON.stringify({ [route]: { target: 'http://localhost:3000' } });
    const tree = await add(await shopWithProxy('proxy.conf.json', text));
    expect(tree.readContent(CONFIG)).toContain("apiUrl: '/agent-api'");
    expect(Object.values(loadProxy(tree))).toMatchObject([
      { target: 'http://localhost:2024', rewritten: '/threads' },
      { target: 'http://localhost:3000' },
    ]);
  });

  it('also serves a configuration that has a proxy file of its own', async () => {
    const tree = await shop();
    tree.create('proxy.staging.json', AUTH);
    editServe(tree, ({ serve }) => (serve.configurations.staging = { proxyConfig: 'proxy.staging.json' }));
    await add(tree);
    expect(Object.keys(loadProxy(tree))).toEqual(['/api/']);
    expect(Object.keys(loadProxy(tree, {}, serveOf(tree).configurations.staging.proxyConfig))).toEqual([
      '/api/',
      '/auth',
    ]);
  });

  it('is left out, with a warning, where nothing serves the app', async () => {
    const tree = await shop();
    editServe(tree, (architect) => delete architect.serve);
    expect(await logOf(() => add(tree))).toContain('"shop" has no serve target');
    expect(tree.files.filter((path) => path.includes('proxy'))).toEqual([]);
    expect(tree.readContent(CONFIG)).toContain('provideStreamResource(');
  });
});

describe('typed addresses', () => {
  it.each([
    [' localhost:8123/ ', 'http://localhost:8123'],
    ['HTTPS://Agent.example/v1//', 'https://agent.example/v1'],
    ["https://a.example/'+process.exit(9)+'$&", "https://a.example/'+process.exit(9)+'$&"],
  ])('%s stays text', async (url, target) => {
    expect(loadProxy(await add(await shop(), { url }))['/api/'].target).toBe(target);
  });

  it('--proxy-path reaches the provider and the proxy', async () => {
    const tree = await add(await shop(), { proxyPath: 'ai/agent/' });
    expect(tree.readContent(CONFIG)).toContain("apiUrl: '/ai/agent'");
    expect(loadProxy(tree)['/ai/agent/'].rewritten).toBe('/threads');
  });

  it.each([
    [{ url: 'agent.example' }, 'starts with http'],
    [{ url: 'https://me:hunter2@agent.example' }, 'LANGGRAPH_API_KEY'],
    [{ url: 'https://agent.example?key=hunter2' }, 'LANGGRAPH_API_KEY'],
    [{ proxyPath: "/a'b" }, '--proxy-path needs'],
    [{ proxyPath: '/' }, '--proxy-path needs'],
  ])('%j is refused', async (options, reason) => {
    const tree = await shop();
    const before = contents(tree);
    const { message } = await add(tree, options).catch((error) => error);
    expect(message).toContain(reason);
    expect(message).not.toContain('hunter2');
    expect(contents(tree)).toEqual(before);
  });
});

describe('several projects', () => {
  it('needs to be told which, and changes only that one', async () => {
    const tree = await workspace({ name: 'shop' }, { name: 'admin' });
    await expect(add(tree)).rejects.toThrow(/--project.*shop, admin/);
    await expect(add(tree, { project: 'shpo' })).rejects.toThrow(/no project "shpo".*shop, admin/);

    await add(tree, { project: 'admin' });
    expect(serveOf(tree, 'admin').options.proxyConfig).toBe('projects/admin/proxy.agent.mjs');
    expect(tree.readContent('/projects/admin/src/app/app.config.ts')).toContain('provideStreamResource(');
    expect(serveOf(tree).options?.proxyConfig).toBeUndefined();
    expect(tree.readContent(CONFIG)).not.toContain('provideStreamResource');

    expect((await add(tree, { project: 'shop' })).readContent(CONFIG)).toContain('provideStreamResource(');
  });

  it('passes over libraries', async () => {
    const tree = await runner.runExternalSchematic('@schematics/angular', 'library', { name: 'ui' }, await shop());
    await expect(add(tree, { project: 'ui' })).rejects.toThrow('"ui" is a library');
    expect((await add(tree)).readContent(CONFIG)).toContain('provideStreamResource(');
  });
});

describe('--protocol ag-ui', () => {
  const options = { protocol: 'ag-ui', url: 'localhost:8000/v1/support/' };

  it('provides agUi(), and forwards its runs to the endpoint without a LangGraph key', async () => {
    const tree = await add(await shop(), options);
    expect(tree.readContent(CONFIG)).toContain("import { agUi } from 'stream-resource/ag-ui';");
    expect(tree.readContent(CONFIG)).toContain("provideStreamResource({ apiUrl: '/api/agent', protocol: agUi() })");
    const route = loadProxy(tree, { LANGGRAPH_API_KEY: 'other', AG_UI_AUTHORIZATION: 'Bearer me' })['/api/'];
    expect(route).toMatchObject({ target: 'http://localhost:8000', rewrittenRun: '/v1/support/' });
    expect(route.headers).toEqual({ authorization: 'Bearer me' });
    const first = contents(tree);
    expect(contents(await add(tree, options))).toEqual(first);
  });

  it('warns of the address of a LangGraph server', async () => {
    const tree = await shop();
    expect(await logOf(() => add(tree, { protocol: 'ag-ui' }))).toContain('where a LangGraph server listens');
  });
});

describe('--protocol ai-sdk', () => {
  it('provides aiSdk(), and forwards its runs to the endpoint without a LangGraph key', async () => {
    const tree = await add(await shop(), { protocol: 'ai-sdk', url: 'localhost:3000/api/chat/' });
    expect(tree.readContent(CONFIG)).toContain("import { aiSdk } from 'stream-resource/ai-sdk';");
    expect(tree.readContent(CONFIG)).toContain("provideStreamResource({ apiUrl: '/api/agent', protocol: aiSdk() })");
    const route = loadProxy(tree, { LANGGRAPH_API_KEY: 'other', AI_SDK_AUTHORIZATION: 'Bearer me' })['/api/'];
    expect(route).toMatchObject({ target: 'http://localhost:3000', rewrittenRun: '/api/chat' });
    expect(route.headers).toEqual({ authorization: 'Bearer me' });
  });

  it('warns of the address of a LangGraph server', async () => {
    const tree = await shop();
    expect(await logOf(() => add(tree, { protocol: 'ai-sdk' }))).toContain('where a LangGraph server listens');
  });
});
