import { sharedState } from 'stream-resource';
import { comeBack, leaveUntilClosed } from '../engine/support';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { ask } from './support';

async function setUp(options = {}, debounceMs = 20) {
  const proxy = await startProxy();
  const open = (more = {}) => {
    const initialValues = { document: '' };
    const agent = page().open({ assistantId: 'canvas', apiUrl: proxy.url, initialValues, ...options, ...more });
    return { agent, doc: sharedState(agent, 'document', { debounceMs }) };
  };
  const { agent, doc } = open();
  const stored = async () => (await server.state(agent.threadId())).values.document;
  const answer = () => agent.messages().at(-1).text;
  return { proxy, open, agent, doc, stored, answer, writes: () => proxy.requests(ROUTES.updateState).length };
}

it('saves once after a pause in typing, on a new thread too, and stays out of the ref’s signals', async () => {
  const { open, agent, doc, stored, answer, writes } = await setUp();
  for (const text of ['d', 'dr', 'draft']) doc.set(text);
  expect([doc(), doc.isDirty(), agent.value().document]).toEqual(['draft', true, '']);
  const shown = new Set();
  await eventually(() => (shown.add(agent.isLoading() || agent.queue().length > 0), !doc.isDirty()));
  expect([await stored(), agent.value().document, writes(), [...shown]]).toEqual(['draft', 'draft', 1, [false]]);

  const refreshed = open({ threadId: agent.threadId() });
  await eventually(() => refreshed.doc() === 'draft');
  refreshed.doc.update((text) => `${text} two`);
  expect(await refreshed.doc.save()).toBe(true);
  await agent.submit(ask('shout'));
  expect([answer(), doc(), doc.conflict()]).toEqual(['Read: draft two', 'DRAFT TWO', undefined]);
});

it('saves before the next send', async () => {
  const { agent, doc, answer } = await setUp({}, Infinity);
  for (const text of ['first', 'second']) {
    doc.set(text);
    const outcome = agent.submit(ask('Read it'));
    expect(agent.messages().at(-1)).toMatchObject({ text: 'Read it', delivery: 'sending' });
    await outcome;
    expect([answer(), doc.isDirty()]).toEqual([`Read: ${text}`, false]);
  }
});

it('waits during a run, and loses neither side when the agent changes the key', async () => {
  const { agent, doc, stored, writes } = await setUp({ config: { configurable: { holdMs: 200 } } });
  for (const choice of ['mine', 'theirs']) {
    doc.set(`${choice} draft`);
    const outcome = agent.submit(ask('shout'));
    await eventually(() => !!agent.runId());
    const before = writes();
    doc.update((text) => `${text}, typed on`);
    const [mine, theirs] = [`${choice} draft, typed on`, `${choice} draft`.toUpperCase()];
    expect([await doc.save(), (await outcome).status]).toEqual([false, 'success']);
    expect([doc(), doc.conflict(), await stored(), writes()]).toEqual([mine, theirs, theirs, before]);
    if (choice === 'mine') expect(await doc.keepMine()).toBe(true);
    else doc.takeTheirs();
    const kept = choice === 'mine' ? mine : theirs;
    expect([doc(), doc.conflict(), doc.isDirty(), await stored()]).toEqual([kept, undefined, false, kept]);
  }
});

it('does not go over a change that it has not seen', async () => {
  const { open, agent, doc, stored } = await setUp();
  await agent.submit({ ...ask('Hi'), document: 'draft' });
  await open({ threadId: agent.threadId() }).agent.submit(ask('shout'));
  doc.set('draft, typed on');
  await eventually(() => doc.conflict() === 'DRAFT');
  expect([doc(), doc.error(), await stored()]).toEqual(['draft, typed on', undefined, 'DRAFT']);
});

it('never passes an approval, seen or not, and saves once it has been answered', async () => {
  const { open, agent, doc, stored, writes } = await setUp();
  await agent.submit(ask('Hi'));
  await open({ threadId: agent.threadId() }).agent.submit(ask('ask'));
  doc.set('typed');
  expect([await doc.save(), agent.interrupt()?.value, writes()]).toEqual([false, { question: 'Proceed?' }, 0]);
  await agent.submit(null, { resume: true });
  await eventually(() => !doc.isDirty());
  expect(await stored()).toBe('typed');
});

it('counts a value that goes with an answer as saved, and saves before a send that drops the approval', async () => {
  const { agent, doc, answer, writes } = await setUp();
  await agent.submit(ask('ask'));
  doc.set('with the answer');
  await agent.submit(null, { resume: true, command: { update: { document: doc() } } });
  expect([answer(), doc.isDirty(), writes()]).toEqual(['Read: with the answer', false, 0]);
  await agent.submit(ask('ask'));
  doc.set('before the send');
  await agent.submit(ask('Never mind'));
  expect([answer(), doc.isDirty()]).toEqual(['Read: before the send', false]);
});

it('keeps the value when a save fails, and tries again by itself', async () => {
  const { proxy, agent, doc, stored } = await setUp();
  await agent.submit(ask('Hi'));
  proxy.on(ROUTES.updateState, { answer: { status: 503 } });
  doc.set('typed');
  expect([await doc.save(), doc(), doc.error()]).toMatchObject([false, 'typed', { status: 503, source: 'write' }]);
  expect([agent.error(), agent.unsent()]).toEqual([undefined, []]);
  await eventually(() => !doc.isDirty());
  expect([await stored(), doc.error()]).toEqual(['typed', undefined]);
});

it('keeps a value that the graph has no key for, and says so', async () => {
  const { agent, doc } = await setUp({ assistantId: 'echo' });
  await agent.submit(ask('Hi'));
  doc.set('typed');
  expect([await doc.save(), doc(), doc.error()?.message]).toEqual([
    false,
    'typed',
    expect.stringContaining('"document"'),
  ]);
});

it('leaves a stopped run to be retried after a save', async () => {
  const { agent, doc, answer } = await setUp({ config: { configurable: { holdMs: 1500 } } });
  void agent.submit(ask('Hi'));
  await eventually(() => agent.messages()[0]?.delivery === 'done');
  await agent.stop();
  doc.set('typed');
  expect([await doc.save(), doc.error()]).toEqual([true, undefined]);
  await agent.retry();
  expect(answer()).toBe('Read: typed');
});

it('leaves the thread at its approval while the user only looks at an older version', async () => {
  const { open, agent, doc, stored, answer, writes } = await setUp({}, 0);
  await agent.submit(ask('Hi'));
  await agent.edit(agent.messages()[0], 'ask');
  const versions = () => agent.versions(agent.messages()[0]).branches;
  await eventually(() => versions().length === 2);
  doc.set('typed');
  await agent.setBranch(versions()[0]);
  const refreshed = open({ threadId: agent.threadId() }).agent;
  await eventually(() => refreshed.messages().length > 0);
  await agent.setBranch('');
  expect([agent.interrupt()?.value, doc(), writes()]).toEqual([{ question: 'Proceed?' }, 'typed', 0]);

  await agent.setBranch(versions()[0]);
  await agent.submit(ask('Go on here'));
  expect([agent.messages()[0].text, answer(), await stored()]).toEqual(['Hi', 'Read: typed', 'typed']);
});

it('keeps a saved value over a regeneration, and on its old branch', async () => {
  const { agent, doc, answer, stored } = await setUp({}, Infinity);
  await agent.submit({ ...ask('Hi'), document: 'draft' });
  doc.set('typed');
  await doc.save();
  await agent.regenerate();
  expect([answer(), doc()]).toEqual(['Read: draft', 'typed']);
  await eventually(() => !doc.isDirty());
  expect(await stored()).toBe('typed');
  const versions = () => agent.versions(agent.messages()[1]).branches;
  await eventually(() => versions().length === 2);
  await agent.setBranch(versions()[0]);
  expect(doc()).toBe('typed');
});

it.each([
  ['regenerate()', (agent) => agent.regenerate()],
  ['edit()', (agent) => agent.edit(agent.messages()[0], 'shout')],
])('makes a conflict of a saved value if the agent changes the key after %s', async (_, fork) => {
  const { agent, doc } = await setUp({}, Infinity);
  await agent.submit({ ...ask('shout'), document: 'draft' });
  doc.set('typed');
  await doc.save();
  await fork(agent);
  expect({ mine: doc(), theirs: doc.conflict() }).toEqual({ mine: 'typed', theirs: 'DRAFT' });
});

describe('an edit is saved', () => {
  const offline = (proxy) => proxy.on(ROUTES.any, { times: Infinity, fault: 'reset' });
  const documentOf = async (threadId) => (await server.state(threadId)).values.document;

  it.each([false, true])('as a thread of its own if the user asks for a new one (offline: %s)', async (isOffline) => {
    const { proxy, agent, doc } = await setUp({}, 60_000);
    const mend = isOffline ? offline(proxy) : () => {};
    doc.set('typed');
    agent.switchThread(null);
    const { body } = await eventually(() => proxy.requests(ROUTES.createThread)[0] ?? false);
    mend();
    await eventually(async () => expect(await documentOf(body.thread_id)).toBe('typed'));
    expect({ doc: doc(), threadId: agent.threadId() }).toEqual({ doc: '', threadId: null });
  });

  it('once the network is back, though the user has left and returned meanwhile', async () => {
    const { proxy, agent, doc, stored } = await setUp();
    await agent.submit(ask('Hi'));
    const [threadId, mend] = [agent.threadId(), offline(proxy)];
    doc.set('typed');
    await eventually(() => !!doc.error());
    await leaveUntilClosed(agent);
    await comeBack(agent, threadId);
    expect(doc()).toBe('typed');
    mend();
    window.dispatchEvent(new Event('online'));
    await eventually(() => !doc.isDirty());
    expect(await stored()).toBe('typed');
  });

  it('after the user has left, however slow the network', async () => {
    const { proxy, agent, doc } = await setUp({}, 60_000);
    await agent.submit(ask('Hi'));
    const threadId = agent.threadId();
    proxy.on(ROUTES.getState, { wait: () => sleep(1500) });
    doc.set('typed');
    agent.destroy();
    await eventually(async () => expect(await documentOf(threadId)).toBe('typed'));
  });

  it('before the retry of a send that failed with it', async () => {
    const { proxy, agent, doc, answer } = await setUp({}, Infinity);
    await agent.submit(ask('Hi'));
    const mend = offline(proxy);
    doc.set('typed');
    await agent.submit(ask('Read it'));
    mend();
    await agent.retry();
    expect(answer()).toBe('Read: typed');
  });
});
