import { Tree } from '@angular-devkit/schematics';
import { logOf, runner } from './workspace';

function treeWith(files: Record<string, object>) {
  const tree = Tree.empty();
  for (const [path, json] of Object.entries(files)) tree.create(path, JSON.stringify(json));
  return tree;
}

const JS = { graphs: { chat: './src/chat.ts:graph' }, env: '.env' };
const PYTHON = { graphs: { chat: './chat.py:graph' } };

describe('ng generate stream-resource:auth', () => {
  it.each([
    { config: JS, file: 'auth.ts' },
    { config: PYTHON, file: 'auth.py' },
  ])('writes $file beside langgraph.json, and names it there', async ({ config, file }) => {
    const before = treeWith({ '/apps/bot/langgraph.json': config, '/node_modules/x/langgraph.json': JS });
    const tree = await runner.runSchematic('auth', {}, before);
    expect(tree.readText(`/apps/bot/${file}`)).toContain('identify(');
    expect(tree.readJson('/apps/bot/langgraph.json')).toEqual({
      ...config,
      auth: { path: `./${file}:auth`, disable_studio_auth: true },
    });
  });

  it('gives the lines for a langgraph.json that is elsewhere', async () => {
    const log = await logOf(async () => {
      expect((await runner.runSchematic('auth', { language: 'python' })).files).toEqual(['/agent/auth.py']);
    });
    expect(log).toContain('"auth": {"path":"./auth.py:auth","disable_studio_auth":true}');
  });

  it.each([
    [{}, { '/a/langgraph.json': JS, '/b/langgraph.json': JS }, 'Choose an agent with --directory: ./a, ./b.'],
    [{}, { '/langgraph.json': { ...JS, auth: {} } }, './langgraph.json has "auth" already.'],
    [{}, { '/agent/auth.ts': {} }, './agent/auth.ts exists already.'],
    [{ directory: '..\\agent' }, {}, "only below the workspace's root"],
  ])('refuses %j with %j', async (options, files, message) => {
    await expect(runner.runSchematic('auth', options, treeWith(files))).rejects.toThrow(message);
  });
});

describe('ng generate stream-resource:page-middleware', () => {
  it.each([
    { directory: 'js/', path: '/js/page-middleware.ts' },
    { directory: '.\\py', path: '/py/page_middleware.py' },
  ])('writes $path', async ({ directory, path }) => {
    const before = treeWith({ '/js/langgraph.json': JS, '/py/langgraph.json': PYTHON });
    const tree = await runner.runSchematic('page-middleware', { directory }, before);
    expect(tree.readText(path)).toContain('PageMiddleware');
  });
});
