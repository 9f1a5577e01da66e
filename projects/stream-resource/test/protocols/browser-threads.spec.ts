// Whose the threads in the browser are, and how much they take.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApplicationRef, signal } from '@angular/core';
import { IDBFactory } from 'fake-indexeddb';
import fc from 'fast-check';
import { pendingApprovals } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { threadsResource } from 'stream-resource/threads';
import {
  ask,
  call,
  connect,
  FINISHED,
  frames,
  MemoryStorage,
  pause,
  result,
  rows,
  Script,
  STARTED,
  stream,
  text,
} from '../ag-ui/script';
import { propertySettings } from '../property/settings';
import { Browser } from '../support/browser';
import { eventually } from '../support/eventually';

let storage: MemoryStorage;
let server: Script;
beforeEach(() => {
  storage = new MemoryStorage();
  server = new Script();
});

/** A page load. */
async function load(options = {}, protocol: object = { storage }) {
  const opened = connect({ userKey: 'ann', ...options }, protocol, server);
  await eventually(() => !opened.agent.isLoading());
  const listed = async () => {
    const list = opened.tab.create(() => threadsResource({ ...opened.connection, userKey: 'ann', ...options }));
    await list.reload();
    return list;
  };
  return { ...opened, listed, titles: async () => (await listed()).threads().map(({ title }) => title) };
}

const storedText = () => [...storage.items.values()].join();
const APPROVAL = [call('c', 'send', {}, 'm'), pause({ id: 'i', reason: 'tool_call', toolCallId: 'c' })];

it('are in IndexedDB by default, for their user alone', async () => {
  Object.assign(globalThis, { indexedDB: new IDBFactory() });
  const first = await load({}, {});
  await first.agent.submit(ask('Secret'));
  const threadId = first.agent.threadId();
  await eventually(() => !first.agent.isLoading());
  first.tab.close();
  const seenBy = async (userKey: string | null) => {
    const { agent, titles } = await load({ userKey, threadId }, {});
    return [...rows(agent), ...(await titles())];
  };
  const seen = { bob: await seenBy('bob'), guest: await seenBy(null), ann: await seenBy('ann') };
  Reflect.deleteProperty(globalThis, 'indexedDB');
  expect(seen).toEqual({ bob: [], guest: [], ann: ['human: Secret', 'ai: Answer 1', 'Secret'] });
});

it('are neither listed for another apiUrl nor posted to it, unless storageName says that it is the same', async () => {
  const { agent } = await load({ storageName: '/agent' });
  await agent.submit(ask('Secret'));
  const elsewhere = { apiUrl: '/other', threadId: agent.threadId() };
  const other = await load(elsewhere);
  expect(await other.titles()).toEqual([]);
  await other.agent.submit(ask('Hi'));
  expect(server.sent).toEqual(['user: Hi']);
  expect(rows((await load({ ...elsewhere, storageName: '/agent' })).agent)).toEqual(rows(agent));
});

it('get no write once their user has signed out in mid-answer', async () => {
  const userKey = signal<string | null>('ann');
  const { agent, tab } = await load({ userKey });
  const live = server.live();
  void agent.submit(ask('Hi'));
  await live.send(STARTED, { type: 'STATE_SNAPSHOT', snapshot: { salary: 'private' } });
  const before = storedText();
  userKey.set(null);
  tab.injector.get(ApplicationRef).tick();
  await new Promise((resolve) => setTimeout(resolve, 20));
  expect(storedText()).toBe(before);
  expect(before).not.toContain('private');
});

describe('of format 1, as the release that wrote them left them,', () => {
  const records = JSON.parse(readFileSync(join(__dirname, '../fixtures/browser-threads-format-1.json'), 'utf8'));
  beforeEach(() => Object.entries<string>(records).forEach(([key, value]) => storage.items.set(key, value)));

  it('open with their versions, state and waiting approval, and go on', async () => {
    const { agent } = await load({ threadId: 'trip' });
    expect(rows(agent)).toEqual(['human: Plan a trip', 'ai: Bergen', 'human: Mail it', 'ai: ']);
    expect(agent.value()['city']).toBe('Bergen');
    await eventually(() => expect(agent.versions(agent.messages()[1]!).branches).toHaveLength(2));
    server.run(result('c', 'Sent'));
    await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }]);
    expect(server.last.resume).toEqual([{ interruptId: 'i', status: 'resolved', payload: { approved: true } }]);
    expect(rows((await load({ threadId: 'trip' })).agent).at(-1)).toBe('tool: Sent');
  });

  it('still refuse a message while a graph waits', async () => {
    const { agent } = await load({ threadId: 'graph' });
    expect((await agent.submit(ask('Hi'))).error?.code).toBe('busy');
  });

  it('belong to the first server that opens them', async () => {
    const other = await load({ apiUrl: '/other' });
    expect(await other.titles()).toEqual(['Ask me', 'Plan a trip']);
    const first = await load({ threadId: 'trip' });
    expect(await other.titles()).toEqual(['Ask me']);
    expect(rows((await load({ apiUrl: '/other', threadId: 'trip' })).agent)).toEqual([]);
    expect(await first.titles()).toEqual(['Ask me', 'Plan a trip']);
  });

  it('leave nothing behind when they are deleted', async () => {
    const { listed } = await load({ threadId: 'trip' });
    await (await listed()).delete('trip');
    expect([...storage.items.keys()].filter((key) => key.includes('/trip/'))).toEqual([]);
  });
});

it('have a result as soon as it arrives, so that a reload does not hide what a tool has done', async () => {
  const { agent } = await load();
  server.run(...APPROVAL);
  await agent.submit(ask('Mail'));
  const live = server.live();
  void pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }]);
  await live.send(STARTED, result('c', 'Sent'), text('a', 'It').slice(0, 2));
  // A page that is reloaded gets no chance to store more.
  const left = new MemoryStorage();
  storage.items.forEach((value, key) => left.items.set(key, value));
  const again = await load({ threadId: agent.threadId() }, { storage: left });
  expect(again.agent.toolCalls()).toMatchObject([{ status: 'done' }]);
  await again.agent.submit(ask('Well?'));
  expect(server.sent).toEqual(['user: Mail', 'assistant: ', 'tool: Sent', 'user: Well?']);
});

it.each([
  ['got no response', () => Promise.reject(new TypeError('Failed to fetch')), 'already-answered'],
  ['was refused', () => new Response('', { status: 401 }), undefined],
])('tell after a reload whether a rejection may be too late, when an approval %s', async (_, failure, reason) => {
  const first = await load();
  server.run(...APPROVAL);
  await first.agent.submit(ask('Mail'));
  server.respond(failure);
  await pendingApprovals(first.agent)()[0]!.decide([{ type: 'approve' }]);
  const { agent } = await load({ threadId: first.agent.threadId() });
  const { error } = await pendingApprovals(agent)()[0]!.decide([{ type: 'reject' }]);
  expect(error?.reason).toBe(reason);
  expect(server.last.resume).toMatchObject([{ payload: { approved: false } }]);
});

it('show no part of a thread, and keep the error, for as long as one record cannot be read', async () => {
  const first = await load();
  for (const prompt of ['One', 'Two']) await first.agent.submit(ask(prompt));
  const { get } = storage;
  const last = [...storage.items.keys()].findLast((key) => key.includes('/threads/'));
  storage.get = (key) => (key === last ? Promise.reject(new Error('Closed')) : get(key));
  const { agent } = await load({ threadId: first.agent.threadId() });
  await agent.retry();
  expect({ rows: rows(agent), reason: agent.error()?.reason }).toEqual({ rows: [], reason: 'storage' });
  storage.get = get;
  await agent.retry();
  expect({ rows: rows(agent), error: agent.error() }).toEqual({ rows: rows(first.agent), error: undefined });
});

it('store a small change to a long text or list as a small record', async () => {
  const { agent } = await load();
  let [document, list] = ['x'.repeat(50_000), Array.from({ length: 5000 }, (_, at) => `Item ${at}`)];
  await agent.updateState({ document, list } as never);
  const before = storedText().length;
  for (let save = 0; save < 20; save++) {
    document = `${document.slice(0, 25_000)}${save}${document.slice(25_000)}`;
    list = save % 2 ? [`New ${save}`, ...list] : list.filter((_, at) => at !== 100);
    await agent.updateState({ document, list } as never);
  }
  expect(storedText().length - before).toBeLessThan(20 * 400);
  expect((await load({ threadId: agent.threadId() })).agent.value()).toMatchObject({ document, list });
});

it('give every state back as it was written', async () => {
  const long = fc
    .array(fc.constantFrom('a'.repeat(60), '😀', '😁', 'b'), { minLength: 2 })
    .map((parts) => parts.join(''));
  const { json } = fc.letrec<{ json: unknown }>((tie) => ({
    json: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, null),
      long,
      fc.array(tie('json'), { maxLength: 4 }),
      fc.record({ a: tie('json') }, { noNullPrototype: true }),
    ),
  }));
  const property = fc.asyncProperty(fc.array(json, { minLength: 2, maxLength: 12, size: 'max' }), async (states) => {
    storage = new MemoryStorage();
    const { agent, tab } = await load();
    for (const state of states) await agent.updateState({ state } as never);
    const again = await load({ threadId: agent.threadId() });
    expect(again.agent.value()['state']).toEqual(states.at(-1));
    for (const open of [tab, again.tab]) open.close();
  });
  await fc.assert(property, propertySettings(40));
}, 600_000);

it('keep the digits of integers past 2^53', async () => {
  const { agent } = await load();
  for (const id of ['9007199254740993', '9007199254740992']) {
    const snapshot = { id: 'DIGITS', order: { id: 'DIGITS' }, ids: ['DIGITS'] };
    server.respond(() =>
      stream(frames([STARTED, { type: 'STATE_SNAPSHOT', snapshot }, FINISHED]).replaceAll('"DIGITS"', id)),
    );
    await agent.submit(ask('Find'));
    const fetch = jest.fn(server.fetch);
    const again = await load({ threadId: agent.threadId(), fetch, initialValues: { note: '' } });
    await again.agent.submit({ ...ask('More'), note: id.slice(-1) });
    expect(String(fetch.mock.lastCall![1].body).match(/9007\d{12}/g)).toEqual([id, id, id]);
  }
});

describe('in two tabs', () => {
  let browser: Browser;
  beforeEach(() => (browser = new Browser()));

  async function load(options = {}) {
    const tab = browser.openTab().load('navigate', { userKey: 'ann', fetch: server.fetch, protocol: agUi() });
    const agent = tab.open({ assistantId: 'support', ...options });
    await eventually(() => !agent.isLoading());
    return { agent };
  }

  it('take one of two decisions that are made at once', async () => {
    const a = await load();
    server.run(...APPROVAL);
    await a.agent.submit(ask('Mail'));
    const b = await load({ threadId: a.agent.threadId() });
    const [approve, reject] = [a, b].map(({ agent }) => pendingApprovals(agent)()[0]!);
    const outcomes = await Promise.all([approve!.decide([{ type: 'approve' }]), reject!.decide([{ type: 'reject' }])]);
    expect(outcomes.map(({ status, error }) => error?.reason ?? status)).toEqual(['success', 'already-answered']);
    expect(server.requests).toHaveLength(2);
  });

  it('do not carry on a run that the other has finished', async () => {
    const a = await load();
    server.run({ type: 'RUN_ERROR', message: 'Overloaded' });
    await a.agent.submit(ask('Hi'));
    const b = await load({ threadId: a.agent.threadId() });
    // The second tab hears nothing of the retry.
    browser.channels.clear();
    await a.agent.retry();
    await b.agent.submit(null);
    await eventually(() => expect(rows(b.agent)).toEqual(['human: Hi', 'ai: Answer 2']));
    expect(server.requests).toHaveLength(2);
  });
});
