// The generated auth handlers on the real server, with two users.
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Tree } from '@angular-devkit/schematics';
import { FetchStreamTransport, provideStreamResource, sharedState } from 'stream-resource';
import { assistantsResource } from 'stream-resource/assistants';
import { storeResource } from 'stream-resource/store';
import { threadsResource } from 'stream-resource/threads';
import { type AgentServer, startAgentServer } from '../../../../tools/servers/agent-server.mjs';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ask } from '../views/support';
import { runner } from './workspace';

const graph = (path: string) => resolve('projects/demo-agent/test-graphs', path);
const graphs = {
  takes: graph('answers.ts:takes'),
  long: graph('answers.ts:long'),
  interrupt: graph('interrupts.ts:inSubgraph'),
  canvas: graph('views.ts:canvas'),
  remembers: graph('views.ts:remembers'),
};
const { signal } = new AbortController();
let folder: string;
let server: AgentServer;

beforeAll(async () => {
  const before = Tree.empty();
  before.create('/langgraph.json', JSON.stringify({ graphs }));
  const tree = await runner.runSchematic('auth', {}, before);
  folder = mkdtempSync(join(tmpdir(), 'generated-auth-'));
  // A request without a token reaches the body that was generated.
  const signIn = `const token = _request.headers.get('authorization'); if (token) return token.slice('Bearer '.length);`;
  writeFileSync(join(folder, 'auth.ts'), tree.readText('/auth.ts').replace('return null;', `${signIn} $&`));
  writeFileSync(join(folder, 'langgraph.json'), tree.readText('/langgraph.json'));
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction');
  server = await startAgentServer({ config: join(folder, 'langgraph.json') });
}, 120_000);

afterAll(async () => {
  await server?.stop();
  rmSync(folder, { recursive: true });
});

function signIn(name: string) {
  const id = `${name}-${crypto.randomUUID()}`;
  const options = { apiUrl: server.url, headers: { authorization: `Bearer ${id}` } };
  const load = () => page([provideStreamResource({ ...options, userKey: id })]);
  return { id, load, app: load(), http: new FetchStreamTransport(options) };
}

async function drain(events: AsyncIterable<unknown>) {
  const all: unknown[] = [];
  for await (const event of events) all.push(event);
  return all;
}

it.each([{}, { 'x-auth-scheme': 'langsmith' }])('refuses a request with the headers %j', async (headers) => {
  const http = new FetchStreamTransport({ apiUrl: server.url, headers });
  await expect(http.searchThreads({ metadata: {}, limit: 1, offset: 0, signal })).rejects.toMatchObject({
    status: 401,
  });
});

it("lets Bob neither read nor change Alice's thread, on any route", async () => {
  const [alice, bob] = [signIn('alice'), signIn('bob')];
  const agent = alice.app.open({ assistantId: 'long', config: { configurable: { words: 5000 } } });
  void agent.submit(ask('A secret'));
  await eventually(() => !!agent.messages()[1]?.text);
  const thread = { threadId: agent.threadId()!, signal };
  const run = { ...thread, runId: agent.runId()! };
  const checkpointId = (await eventually(async () => (await alice.http.getHistory({ ...thread, limit: 1 }))[0] ?? null))
    .checkpoint!.checkpoint_id!;
  const body = { assistant_id: 'long', input: ask('From Bob'), multitask_strategy: 'interrupt' } as never;
  const { http } = bob;
  const attempts = {
    createThread: () => http.createThread({ ...thread, metadata: { owner: alice.id } }),
    stream: () => drain(http.stream({ ...thread, body, onOpen() {} })),
    joinStream: () => drain(http.joinStream({ ...run, lastEventId: '-1', onOpen() {} })),
    getState: () => http.getState(thread),
    getCheckpoint: () => http.getState({ ...thread, checkpointId }),
    getSubgraph: () => http.getState({ ...thread, namespace: 'child' }),
    getHistory: () => http.getHistory({ ...thread, limit: 10 }),
    listRuns: () => http.listRuns({ ...thread, limit: 10 }),
    getRun: () => http.getRun(run),
    cancelRun: () => http.cancelRun({ ...run, action: 'rollback' }),
    updateState: () => http.updateState({ ...thread, values: ask('From Bob') }),
    updateThread: () => http.updateThread({ ...thread, metadata: { owner: bob.id } }),
    deleteThread: () => http.deleteThread(thread),
  };
  for (const [route, attempt] of Object.entries(attempts)) {
    const status = await attempt().then(
      () => 'allowed',
      (error) => error.status,
    );
    expect({ route, status }).toEqual({ route, status: route === 'createThread' ? 409 : 404 });
  }
  for (const query of [{}, { ids: [thread.threadId] }, { metadata: { owner: alice.id } }]) {
    expect(await http.searchThreads({ metadata: {}, limit: 10, offset: 0, signal, ...query })).toEqual([]);
  }

  expect(await alice.http.listRuns({ ...thread, limit: 10 })).toMatchObject([{ status: 'running' }]);
  await agent.stop();
  expect(await alice.http.getState(thread)).toMatchObject({ values: { messages: [{ content: 'A secret' }] } });
});

it("lets Bob put no thread in Alice's list", async () => {
  const [alice, bob] = [signIn('alice'), signIn('bob')];
  const thread = { threadId: crypto.randomUUID(), metadata: { owner: alice.id }, signal };
  const all = { metadata: {}, limit: 10, offset: 0, signal };
  await bob.http.createThread(thread);
  expect(await alice.http.searchThreads(all)).toEqual([]);
  await bob.http.updateThread(thread);
  expect(await alice.http.searchThreads(all)).toEqual([]);
  expect(await bob.http.searchThreads(all)).toHaveLength(1);
});

it('keeps each user to their own memories', async () => {
  const [alice, bob] = [signIn('alice'), signIn('bob')];
  const namespace = [alice.id, 'memories'];
  const hers = alice.app.create(() => storeResource({ namespace }));
  expect(await hers.put('drink', { text: 'tea' })).toBe(true);

  const his = bob.app.create(() => storeResource({ namespace }));
  expect(await his.put('drink', { text: 'beer' })).toBe(false);
  expect(await his.delete('drink')).toBe(false);
  // On a store that searches by the start of the text, Bob's id alone would also match a longer id.
  for (const prefix of [namespace, [alice.id], [], [bob.id]]) {
    const search = { path: '/store/items/search', body: { namespace_prefix: prefix }, signal };
    await expect(bob.http.requestJson({ method: 'POST', ...search })).rejects.toMatchObject({ status: 403 });
  }

  await hers.reload();
  expect(hers.items()).toMatchObject([{ key: 'drink', value: { text: 'tea' } }]);
  expect(await hers.delete('drink')).toBe(true);
});

it('lets a user read the assistants, and change none', async () => {
  const { app, http } = signIn('alice');
  const list = app.create(() => assistantsResource({ graphId: 'takes' }));
  await list.reload();
  const [{ id }] = list.assistants();
  const path = `/assistants/${id}`;
  expect((await http.getGraph({ assistantId: id, signal })).edges).not.toHaveLength(0);
  expect(await http.requestJson({ method: 'GET', path, signal })).toMatchObject({ graph_id: 'takes' });
  await expect(http.requestJson({ method: 'DELETE', path, signal })).rejects.toMatchObject({ status: 403 });
  const create = { method: 'POST', path: '/assistants', body: { graph_id: 'takes' }, signal } as const;
  await expect(http.requestJson(create)).rejects.toMatchObject({ status: 403 });
});

describe('for the owner', () => {
  it('sends, regenerates, lists, renames and deletes', async () => {
    const { app } = signIn('alice');
    const agent = app.open({ assistantId: 'takes' });
    await agent.submit(ask('Hi'));
    await agent.regenerate(agent.messages()[1]);
    expect(agent.messages()[1].text).toBe('Take 2: Hi');

    const list = app.create(() => threadsResource({ assistantId: 'takes' }));
    await list.reload();
    expect(await list.rename(agent.threadId()!, 'Greeting')).toBe(true);
    await list.reload();
    expect(list.threads()).toMatchObject([{ title: 'Greeting' }]);
    expect(await list.delete(agent.threadId()!)).toBe(true);
  });

  it('rejoins a run after a reload, and stops it', async () => {
    const { app, load, http } = signIn('alice');
    const first = app.open({ assistantId: 'long', config: { configurable: { words: 5000 } } });
    void first.submit(ask('Go'));
    await eventually(() => !!first.messages()[1]?.text);
    const run = { threadId: first.threadId()!, runId: first.runId()!, signal };
    app.close();
    const second = load().open({ assistantId: 'long', threadId: run.threadId });
    await eventually(() => expect(second.messages()[1].text).toContain('w0 w1'));
    await second.stop();
    await eventually(async () => (await http.getRun(run)).status === 'interrupted');
  });

  it("answers a subgraph's question after a reload", async () => {
    const { app, load } = signIn('alice');
    const first = app.open({ assistantId: 'interrupt' });
    await first.submit(ask('Go'));
    const second = load().open({ assistantId: 'interrupt', threadId: first.threadId() });
    await eventually(() => !!second.interrupt());
    await second.submit(null, { command: { resume: true } });
    expect(second.messages().at(-1)!.text).toBe('Parent done.');
  });

  it('saves shared state before the first run', async () => {
    const { app } = signIn('alice');
    const agent = app.open<{ document: string }>({ assistantId: 'canvas' });
    const document = sharedState(agent, 'document');
    document.set('Draft');
    expect(await document.save()).toBe(true);
    await agent.submit(ask('Read') as never);
    expect(agent.messages()[1].text).toBe('Read: Draft');
  });
});
