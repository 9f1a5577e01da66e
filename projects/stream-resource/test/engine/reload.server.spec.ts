import { ApplicationRef, signal } from '@angular/core';
import { clearStoredData, messageDraft, sharedState } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { answer, gate, idle, posts, say, sized, streaming, texts } from '../resilience/harness';
import { Browser, type BrowserTab } from '../support/browser';
import { eventually, sleep } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { leaveUntilClosed, offline, questions, rows, unsentTexts } from './support';

/** An app that remembers its thread, in a browser of its own. */
async function setUp(assistantId: string, config = {}) {
  const [proxy, browser] = [await startProxy(), new Browser()];
  const load = (tab: BrowserTab, type: 'navigate' | 'reload' = 'navigate', more = {}) => {
    const app = tab.load(type, { apiUrl: proxy.url, throttle: false, ...config, ...more });
    const ref = app.open({ assistantId, rememberThread: true });
    app.injector.get(ApplicationRef).tick();
    return { app, ref, draft: messageDraft(ref), doc: sharedState(ref, 'document', { debounceMs: 60_000 }) };
  };
  const tab = browser.openTab();
  return { proxy, browser, tab, load, reload: () => load(tab, 'reload'), ...load(tab) };
}

/** Long enough for the storage to have been read. */
const loaded = (ref) => idle(ref).then(() => sleep(60));

describe.each([
  ['a guest', null],
  ['a user', 'alice'],
])('after a reload, %s', (_, userKey) => {
  it.each([
    ['a new conversation', false],
    ['a thread', true],
  ])('has the draft of %s, up to the last key', async (_, hasThread) => {
    const { ref, draft, reload } = await setUp('echo', { userKey });
    if (hasThread) await ref.submit(say('go'));
    for (const text of ['a', 'ab', 'abc']) draft.set(text);
    await sleep(0);
    const next = reload();
    await eventually(() => expect(next.draft()).toBe('abc'));
    expect(next.ref.threadId()).toBe(ref.threadId());
  });

  it('has the queue as unsent, and nothing goes out by itself', async () => {
    const { proxy, ref, reload } = await setUp('long', { userKey });
    void ref.submit(say('go'), sized(60));
    for (const prompt of ['b', 'c']) void ref.submit(say(prompt), sized(1));
    await streaming(ref);
    const next = reload().ref;
    await loaded(next);
    expect({ unsent: unsentTexts(next), posts: posts(proxy).length }).toEqual({ unsent: ['b', 'c'], posts: 1 });
    await next.retry();
    expect(texts(next).slice(2)).toEqual(['b', 'w0', 'c', 'w0']);
    await loaded(next);
    expect(unsentTexts(await reloaded(reload))).toEqual([]);
  });

  it('has a stopped answer, which retry() replaces', async () => {
    const { ref, reload } = await setUp('long', { userKey, config: { configurable: { words: 150 } } });
    void ref.submit(say('go'));
    await streaming(ref);
    await ref.stop();
    const next = await reloaded(reload);
    expect(rows(next)).toEqual(['go:done', `${answer(ref)}:stopped`]);
    await next.retry();
    expect(next.messages().map(({ delivery }) => delivery)).toEqual(['done', 'done']);
  });

  it.each([
    ['arrived', { forward: true }, []],
    ['did not arrive', {}, ['two']],
  ])('learns that a send in doubt %s', async (_, rule, unsent) => {
    const { proxy, ref, reload } = await setUp('echo', { userKey });
    await ref.submit(say('one'));
    proxy.on(ROUTES.startRun, { ...rule, fault: 'stall' });
    void ref.submit(say('two'));
    await eventually(() => posts(proxy).length === 2);
    await sleep(200);
    await server.settled(ref.threadId());
    const next = await reloaded(reload);
    expect(unsentTexts(next)).toEqual(unsent);
    await next.retry();
    expect(texts(next)).toEqual(['one', 'You said: one', 'two', 'You said: two']);
  });

  it('is asked again, and an answer that failed does not go out', async () => {
    const { proxy, ref, reload } = await setUp('interrupt', { userKey });
    await ref.submit(say('go'));
    const mend = offline(proxy);
    await ref.submit(null, { resume: 'approve' });
    mend();
    const next = await reloaded(reload);
    await next.retry();
    expect({ asked: questions(next), posts: posts(proxy).length }).toEqual({ asked: ['Proceed?'], posts: 1 });
  });

  it.each([
    ['is saved', undefined, 'mine'],
    ['is a conflict', 'theirs', 'theirs'],
  ])('has an unsaved edit, which %s', async (_, theirs, stored) => {
    const { ref, doc, reload } = await setUp('canvas', { userKey });
    await ref.submit({ ...say('Hi'), document: 'draft' });
    doc.set('mine');
    if (theirs) await server.request(`/threads/${ref.threadId()}/state`, { values: { document: theirs } });
    await sleep(0);
    const next = reload();
    await eventually(() =>
      expect([next.doc(), next.doc.conflict(), next.doc.isDirty()]).toEqual(['mine', theirs, !!theirs]),
    );
    expect((await server.state(ref.threadId())).values.document).toBe(stored);
  });

  it('has a new document saved that was left offline for another', async () => {
    const { proxy, ref, doc, reload } = await setUp('canvas', { userKey });
    const mend = offline(proxy);
    doc.set('left behind');
    ref.switchThread(null);
    const { body } = await eventually(() => proxy.requests(ROUTES.createThread)[0] ?? false);
    const next = reload();
    mend();
    await eventually(async () => expect((await server.state(body.thread_id)).values.document).toBe('left behind'));
    expect(next.doc()).toBeUndefined();
  });

  it('runs no browser tool again, and sends its result', async () => {
    const locate = jest.fn(() => 'Oslo');
    const { proxy, ref, reload } = await setUp('browser_tools', { userKey, browserTools: { get_location: locate } });
    proxy.on(({ body }) => !!body?.command, { answer: { status: 429 } });
    await ref.submit(say('where'));
    const next = await reloaded(reload);
    expect({ runs: locate.mock.calls.length, last: texts(next).at(-1) }).toEqual({
      runs: 1,
      last: expect.stringContaining('Oslo'),
    });
  });

  it('is asked before a browser tool runs again that the page died in', async () => {
    const locate = jest
      .fn()
      .mockReturnValueOnce(new Promise(() => {}))
      .mockReturnValue('Oslo');
    const { ref, reload } = await setUp('browser_tools', { userKey, browserTools: { get_location: locate } });
    void ref.submit(say('where'));
    await eventually(() => locate.mock.calls.length > 0);
    const next = await reloaded(reload);
    expect({ runs: locate.mock.calls.length, reason: next.error()?.reason }).toEqual({
      runs: 1,
      reason: 'tool-interrupted',
    });
    await next.retry();
    expect(texts(next).at(-1)).toContain('Oslo');
  });
});

async function reloaded(reload) {
  const { ref } = reload();
  await loaded(ref);
  await idle(ref);
  return ref;
}

/** Alice has a thread, an unsent message in it, and a draft. */
async function withSecrets(config) {
  const parts = await setUp('echo', config);
  await parts.ref.submit(say('go'));
  parts.proxy.on(ROUTES.startRun, { answer: { status: 429 } });
  await parts.ref.submit(say('secret message'));
  parts.draft.set('secret draft');
  await sleep(20);
  return parts;
}

const shown = async ({ ref, draft }) => (await loaded(ref), [...unsentTexts(ref), draft()].filter(Boolean));
const SECRETS = ['secret message', 'secret draft'];

describe("a user's outbox", () => {
  it('goes to another tab only once its own has gone', async () => {
    const { browser, tab, load } = await withSecrets({ userKey: 'alice' });
    expect(await shown(load(browser.openTab()))).toEqual([]);
    expect(await shown(load(tab.duplicate()))).toEqual([]);
    tab.close();
    const both = [load(browser.openTab()), load(browser.openTab())];
    expect((await Promise.all(both.map(shown))).flat()).toEqual(SECRETS);
  });

  it('is hidden while their session has expired, and deleted when another user signs in', async () => {
    const userKey = signal<string | null>('alice');
    const alice = await withSecrets({ userKey });
    const signIn = (name) => (userKey.set(name), alice.app.injector.get(ApplicationRef).tick(), shown(alice));
    expect(await signIn(null)).toEqual([]);
    expect(await signIn('alice')).toEqual(SECRETS);
    expect(await signIn('bob')).toEqual([]);
    expect(alice.browser.stored).not.toContain('secret');
  });

  it('stays with a tab in which they are still signed in', async () => {
    const { browser, load, reload } = await withSecrets({ userKey: 'alice' });
    expect(await shown(load(browser.openTab(), 'navigate', { userKey: 'bob' }))).toEqual([]);
    expect(await shown(reload())).toEqual(SECRETS);
  });

  it('is deleted by clearStoredData(), with the remembered thread', async () => {
    const alice = await withSecrets({ userKey: 'alice' });
    await clearStoredData('alice', { injector: alice.app.injector });
    expect(await shown(alice)).toEqual([]);
    expect(alice.browser.stored).not.toContain('alice');
  });

  it("is stored at once, while the last user's is still being deleted", async () => {
    const userKey = signal('alice');
    const { app, browser, draft, reload } = await withSecrets({ userKey });
    browser.storageMs = 200;
    void clearStoredData('alice', { injector: app.injector });
    userKey.set('bob');
    app.injector.get(ApplicationRef).tick();
    draft.set('mine');
    await sleep(0);
    browser.storageMs = 1;
    expect(await shown(reload())).toEqual(['mine']);
  });

  it('goes with a thread that the user deletes after leaving it', async () => {
    const { app, browser, ref } = await withSecrets({ userKey: 'alice' });
    const threadId = ref.threadId();
    await leaveUntilClosed(ref);
    await app.create(() => threadsResource()).delete(threadId);
    await eventually(() => expect(browser.stored).not.toContain('secret'));
  });

  it('stays with its thread over a reload with an expired token', async () => {
    const { proxy, ref, reload } = await withSecrets({ userKey: 'alice' });
    proxy.on(new RegExp(ref.threadId()), { answer: { status: 401 } });
    const next = reload();
    expect(await shown(next)).toEqual(SECRETS);
    expect({ threadId: next.ref.threadId(), code: next.ref.error()?.code }).toEqual({
      threadId: ref.threadId(),
      code: 'auth',
    });
  });

  it('comes back in a second tab, though the first has opened a new chat', async () => {
    const { browser, ref, load } = await setUp('echo', { userKey: 'alice' });
    await ref.submit(say('go'));
    const second = browser.openTab();
    load(second).draft.set('typed');
    await sleep(60);
    ref.switchThread(null);
    expect(await shown(load(second, 'reload'))).toEqual(['typed']);
  });

  it('gets a message that was sent while the key was loading, in the remembered thread', async () => {
    const { proxy, tab, load, ref } = await setUp('echo', { userKey: 'alice' });
    await ref.submit(say('go'));
    const userKey = signal<string | undefined>(undefined);
    const next = load(tab, 'reload', { userKey });
    proxy.on(ROUTES.createThread, { answer: { status: 401 } });
    await next.ref.submit(say('early'));
    userKey.set('alice');
    next.app.injector.get(ApplicationRef).tick();
    expect(await shown(next)).toEqual(['early']);
    expect(texts(next.ref)).toEqual(['go', 'You said: go', 'early']);
  });

  it('is not offered to another server', async () => {
    const { tab, load, ref } = await withSecrets({ userKey: 'alice' });
    const other = load(tab, 'reload', { apiUrl: (await startProxy()).url });
    other.ref.switchThread(ref.threadId());
    expect(await shown(other)).toEqual([]);
  });

  it('gets what was typed while the key was loading, once', async () => {
    const userKey = signal<string | undefined>(undefined);
    const first = await setUp('echo', { userKey });
    first.draft.set('early');
    await sleep(20);
    userKey.set('alice');
    first.app.injector.get(ApplicationRef).tick();
    expect(await shown(first)).toEqual(['early']);
    expect(first.browser.stored.match(/early/g)).toHaveLength(1);
  });
});

describe("a guest's outbox", () => {
  it('is in no other tab, not even a duplicate', async () => {
    const { tab, load } = await withSecrets({});
    const copy = load(tab.duplicate(), 'reload');
    expect(await shown(copy)).toEqual([]);
    expect(texts(copy.ref)).toEqual(['go', 'You said: go']);
  });

  it.each([403, 404])('stays hidden if the server answers %d, and the chat opens empty', async (status) => {
    const { proxy, tab, load, ref } = await withSecrets({});
    proxy.on(new RegExp(ref.threadId()), { times: Infinity, answer: { status } });
    const next = load(tab);
    expect(await shown(next)).toEqual([]);
    expect({ threadId: next.ref.threadId(), error: next.ref.error() }).toEqual({ threadId: null, error: undefined });
    expect((await next.ref.submit(say('mine'))).status).toBe('success');
  });

  it('is no reason to ask before leaving once it has been cleared', async () => {
    const { app, tab } = await withSecrets({});
    await clearStoredData(null, { injector: app.injector });
    await eventually(() => !tab.asksBeforeLeaving);
  });

  it('loses a first draft with any page load but a reload, and with its ref', async () => {
    const { tab, load, draft } = await setUp('echo');
    draft.set('first');
    await sleep(20);
    const next = load(tab);
    expect(await shown(next)).toEqual([]);
    next.draft.set('second');
    next.app.leave(next.ref);
    await sleep(1100);
    expect(await shown(load(tab, 'reload'))).toEqual([]);
  });
});

it.each([
  ['a guest', null, 1],
  ['a user', 'alice', 7],
])('deletes what %s has left after its time', async (_, userKey, days) => {
  const { browser, tab, load } = await withSecrets({ userKey });
  tab.close();
  const now = Date.now();
  const isKeptAfter = async (hours) => {
    const clock = jest.spyOn(Date, 'now').mockReturnValue(now + hours * 3_600_000);
    const visitor = browser.openTab();
    load(visitor, 'navigate', { userKey: null });
    await sleep(200);
    clock.mockRestore();
    visitor.close();
    return browser.stored.includes('secret');
  };
  expect(await isKeptAfter(days * 24 - 1)).toBe(true);
  expect(await isKeptAfter(days * 24 + 1)).toBe(false);
});

describe('a storage that fails', () => {
  it.each(['writes', 'everything'] as const)(
    'in %s leaves the chat working, and the browser asks before leaving',
    async (fails) => {
      const { browser, tab, ref, draft } = await setUp('echo', { userKey: 'alice' });
      browser.fails = fails;
      expect((await ref.submit(say('go'))).status).toBe('success');
      await sleep(20);
      expect(tab.asksBeforeLeaving).toBe(false);
      draft.set('typed');
      await eventually(() => tab.asksBeforeLeaving);
      expect({ draft: draft(), error: ref.error() }).toEqual({ draft: 'typed', error: undefined });
    },
  );

  it('to read a record has it back at the next load', async () => {
    const { browser, tab, load } = await withSecrets({ userKey: 'alice' });
    tab.close();
    const del = async (key: string) => browser.records.delete(key);
    const storage = {
      get: () => Promise.reject(new Error('Busy')),
      set: async () => {},
      del,
      keys: async () => [...browser.records.keys()],
    };
    const next = browser.openTab();
    expect(await shown(load(next, 'navigate', { storage }))).toEqual([]);
    expect(await shown(load(next, 'reload'))).toEqual(SECRETS);
  });

  it.each(['{"v":1', '{"v":1,"entry":{"id":"x","kind":"send"}}', '{"v":2}', 'null'])(
    'with the record %s loses no other',
    async (text) => {
      const { browser, reload } = await withSecrets({ userKey: 'alice' });
      const [key] = [...browser.records].find(([key]) => key.endsWith('.draft'));
      browser.records.set(key.replace('.draft', '.send'), text);
      expect(await shown(reload())).toEqual(SECRETS);
    },
  );
});

it.each([
  ['a user', { userKey: 'alice' }, false],
  ['a guest, whose outbox goes with the tab', {}, true],
  ['a user without a storage', { userKey: 'alice', storage: false }, true],
])('with an unsent message, %s is asked before leaving: %j', async (_, config, asks) => {
  const { tab, ref, draft } = await withSecrets(config);
  expect(tab.asksBeforeLeaving).toBe(asks);
  ref.unsent()[0].discard();
  draft.set('');
  await eventually(() => !tab.asksBeforeLeaving);
});

describe('two tabs on one thread', () => {
  async function twoTabs(assistantId: string, config = {}) {
    const first = await setUp(assistantId, { userKey: 'alice', ...config });
    await first.ref.submit(say('where'), sized(1));
    const secondTab = first.browser.openTab();
    const second = first.load(secondTab);
    await loaded(second.ref);
    return { ...first, first, second, secondTab };
  }

  it("show each other's turns and saves", async () => {
    const { first, second } = await twoTabs('canvas');
    await first.ref.submit(say('more'));
    await eventually(() => expect(texts(second.ref)).toEqual(texts(first.ref)));
    second.doc.set('typed');
    await second.doc.save();
    await eventually(() => expect(first.doc()).toBe('typed'));
  });

  it('start their runs one after the other', async () => {
    const { proxy, first, second } = await twoTabs('long');
    const overlaps = [];
    proxy.on(ROUTES.startRun, {
      times: Infinity,
      wait: async () =>
        void overlaps.push(
          ...(await server.runs(first.ref.threadId())).filter(({ status }) => /running|pending/.test(status)),
        ),
    });
    await Promise.all([first.ref.submit(say('a'), sized(30)), second.ref.submit(say('b'), sized(30))]);
    await eventually(() => expect(rows(first.ref)).toEqual(rows(second.ref)));
    expect({ overlaps, messages: texts(first.ref).length }).toEqual({ overlaps: [], messages: 6 });
  });

  it('run a browser tool once', async () => {
    const locate = jest.fn(() => sleep(300).then(() => 'Oslo'));
    const { first, second } = await twoTabs('browser_tools', { browserTools: { get_location: locate } });
    await first.ref.submit(say('where'));
    await eventually(() => expect(texts(second.ref)).toEqual(texts(first.ref)));
    await idle(second.ref);
    expect({ runs: locate.mock.calls.length, error: second.ref.error() }).toEqual({ runs: 2, error: undefined });
  });

  it('do not both go past one breakpoint', async () => {
    const { first, second, secondTab } = await twoTabs('steps');
    const interruptBefore = ['second', 'third'];
    await first.ref.submit(say('step'), { interruptBefore });
    await eventually(() => expect([second.ref.nextNodes(), second.ref.isLoading()]).toEqual([['second'], false]));
    await sleep(300);
    secondTab.isFrozen = true;
    await first.ref.submit(null, { interruptBefore });
    expect((await second.ref.submit(null, { interruptBefore })).error?.reason).toBe('already-answered');
    expect(second.ref.nextNodes()).toEqual(['third']);
  });

  it('take the lock from a tab that no longer answers', async () => {
    const { proxy, tab, first, second } = await twoTabs('echo');
    const request = gate();
    proxy.on(ROUTES.listRuns, { wait: request.wait });
    const before = proxy.requests(ROUTES.listRuns).length;
    const frozen = first.ref.submit(say('frozen'));
    await eventually(() => proxy.requests(ROUTES.listRuns).length > before);
    tab.isFrozen = true;
    await second.ref.submit(say('awake'));
    tab.isFrozen = false;
    request.open();
    await frozen;
    expect(texts(first.ref).slice(2)).toEqual(['awake', 'You said: awake', 'frozen', 'You said: frozen']);
  });
});
