import type { UnitTestTree } from '@angular-devkit/schematics/testing';
import ts from 'typescript';
import { contents, logOf, runner, workspace } from './workspace';

const APP = '/projects/shop/src/app';
const shop = (options = {}) => workspace({ name: 'shop', ...options });
const generate = (tree: UnitTestTree, options = {}) => runner.runSchematic('chat', options, tree);

function assistantIds(source: string) {
  const found: unknown[] = [];
  ts.createSourceFile('chat.ts', source, ts.ScriptTarget.Latest, true).forEachChild(function visit(node) {
    if (ts.isPropertyAssignment(node) && node.name.getText() === 'assistantId') {
      found.push(ts.isStringLiteral(node.initializer) && node.initializer.text);
    }
    node.forEachChild(visit);
  });
  return found;
}

describe('the component', () => {
  it('is an OnPush component of three files', async () => {
    const tree = await generate(await shop());
    expect(tree.getDir(`${APP}/chat`).subfiles.sort()).toEqual(['chat.css', 'chat.html', 'chat.ts']);
    const source = tree.readContent(`${APP}/chat/chat.ts`);
    expect(source).toMatch(/selector: 'app-chat'[^]*ChangeDetectionStrategy.OnPush[^]*export class Chat /);
    expect(assistantIds(source)).toEqual(['chat']);
  });

  it('is <sr-chat>, or with --plain a template of its own', async () => {
    const [kit, plain] = [await generate(await shop()), await generate(await shop(), { plain: true })];
    expect(kit.readContent(`${APP}/chat/chat.html`)).toMatch(/New chat.*<sr-chat \[agent\]="agent" \/>/s);
    expect(kit.readContent(`${APP}/chat/chat.ts`)).toContain("from 'stream-resource/ui'");
    expect(plain.readContent(`${APP}/chat/chat.html`)).toContain('agent.messages()');
    expect(plain.readContent(`${APP}/chat/chat.ts`)).not.toContain('stream-resource/ui');
  });

  it.each(['help/SupportChat', 'help\\support_chat', ' help/support chat/'])('may be named %j', async (name) => {
    const tree = await generate(await shop({ prefix: 'my' }), { name });
    expect(tree.readContent(`${APP}/help/support-chat/support-chat.ts`)).toMatch(
      /selector: 'my-support-chat'[^]*'.\/support-chat.html'[^]*export class SupportChat /,
    );
    expect(tree.readContent(`${APP}/app.ts`)).toContain("{ SupportChat } from './help/support-chat/support-chat';");
  });

  it.each(["x' }); alert(1); //", 'a\\', '"\\\'', '`${1}` $& <%= 1 %>', 'two\nlines\u2028', 'помощник'])(
    'keeps the assistant id %j as text',
    async (assistantId) => {
      const tree = await generate(await shop(), { assistantId });
      expect(assistantIds(tree.readContent(`${APP}/chat/chat.ts`))).toEqual([assistantId]);
    },
  );

  it.each(["a'b", '<b>', '1st', 'component', '..'])('cannot be named %j', async (name) => {
    await expect(generate(await shop(), { name })).rejects.toThrow('cannot name the component');
  });

  it('does not replace a file that was edited', async () => {
    const tree = await generate(await shop());
    tree.overwrite(`${APP}/chat/chat.ts`, '// Mine');
    await expect(generate(tree)).rejects.toThrow('chat.ts');
    expect(tree.readContent(`${APP}/chat/chat.ts`)).toBe('// Mine');
  });

  it('goes into the chosen project', async () => {
    const tree = await workspace({ name: 'shop' }, { name: 'admin' });
    await expect(generate(tree)).rejects.toThrow('--project');
    await generate(tree, { project: 'admin' });
    expect(tree.exists('/projects/admin/src/app/chat/chat.ts')).toBe(true);
    expect(tree.readContent(`${APP}/app.html`)).not.toContain('<app-chat');
  });
});

describe('the welcome page', () => {
  it.each([
    [{}, 'app.html', 'app.ts', /imports: \[Chat, RouterOutlet\]/],
    [{ routing: false }, 'app.html', 'app.ts', /imports: \[Chat\]/],
    [{ inlineTemplate: true }, 'app.ts', 'app.ts', /imports: \[Chat, RouterOutlet\],\s+template: `\s+<app-chat \/>/],
    [{ standalone: false }, 'app.html', 'app-module.ts', /imports: \[[^\]]*\bChat\b/],
  ])('of an app made with %j shows the chat above its own text', async (options, template, importer, imports) => {
    const tree = await generate(await shop(options));
    expect(tree.readContent(`${APP}/${template}`)).toMatch(/<app-chat \/>[^]*<h1>Hello/);
    expect(tree.readContent(`${APP}/${importer}`)).toContain("import { Chat } from './chat/chat';");
    expect(tree.readContent(`${APP}/${importer}`)).toMatch(imports);
  });

  it.each([
    ['someone has replaced it', '<router-outlet />', {}],
    ['--no-show is given', undefined, { show: false }],
    ['its class has the same name', undefined, { name: 'app' }],
  ])('is left alone when %s', async (_, template, options) => {
    const tree = await shop();
    if (template) tree.overwrite(`${APP}/app.html`, template);
    const before = contents(tree);
    expect(await logOf(() => generate(tree, options))).toContain('To show the chat');
    expect(contents(tree)).toMatchObject(before);
  });
});

describe('--copilot', () => {
  it("writes the panel, a service that holds the ref, and the agent's middleware", async () => {
    const tree = await generate(await shop(), { copilot: true, assistantId: 'sales' });
    expect(tree.readContent(`${APP}/chat/chat.ts`)).toMatch(/<sr-copilot [^]*inject\(ChatAgent\)/);
    expect(assistantIds(tree.readContent(`${APP}/chat/chat-agent.ts`))).toEqual(['sales']);
    expect(tree.readContent(`${APP}/app.html`)).toContain('<app-chat />');
    expect(tree.exists('/agent/page-middleware.ts')).toBe(true);
  });

  it('keeps a middleware that exists', async () => {
    const before = await shop();
    before.create('/agent/page-middleware.ts', 'mine');
    expect((await generate(before, { copilot: true })).readContent('/agent/page-middleware.ts')).toBe('mine');
  });

  it('writes no middleware for another protocol', async () => {
    const before = await runner.runSchematic('ng-add', { protocol: 'ag-ui' }, await shop());
    expect((await generate(before, { copilot: true })).exists('/agent/page-middleware.ts')).toBe(false);
  });
});
