import { ApplicationRef, signal } from '@angular/core';
import { sharedState, uiMessages } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { installLocks } from './locks';
import { ask, connect, FINISHED, MemoryStorage, pause, rows, Script, STARTED, text } from './script';

let storage: MemoryStorage;
let server: Script;
beforeEach(() => {
  storage = new MemoryStorage();
  server = new Script();
});

/** A page load. */
async function load(options = {}) {
  const tab = connect(options, { storage }, server);
  await eventually(() => !tab.agent.isLoading());
  return tab;
}

async function listIn({ tab, connection }: ReturnType<typeof connect>, options = {}) {
  const list = tab.create(() => threadsResource({ assistantId: 'support', ...connection, ...options }));
  await list.reload();
  return list;
}

async function seed(...prompts: string[]) {
  const { agent } = await load();
  for (const prompt of prompts) await agent.submit(ask(prompt));
  return agent.threadId()!;
}

it('opens format 1', async () => {
  const records = {
    thread: { v: 1, createdAt: '2026-01-02T03:04:05.000Z', metadata: { graph_id: 'support', title: 'Plan' } },
    '001767323045000-aaaaaaaa': {
      ...{ v: 1, parent: '0', runId: 'r1', unfinished: true, patch: [] },
      messages: [{ id: 'u', role: 'user', content: 'Plan' }],
    },
    '001767323046000-bbbbbbbb': {
      ...{ v: 1, parent: '001767323045000-aaaaaaaa', runId: 'r1', branchId: 'b' },
      messages: [
        [0, 1],
        { id: 'a', role: 'assistant', content: 'When?' },
        { id: 'p', role: 'activity', activityType: 'map', content: {} },
      ],
      patch: [{ op: 'add', path: '/state/city', value: 'Oslo' }],
      questions: ['day', 'seat'].map((id) => ({ id, form: 'standard', value: id })),
      answers: { seat: 'Inside' },
    },
  };
  for (const [name, record] of Object.entries(records))
    storage.items.set(`stream-resource/@ann/t1/${name}`, JSON.stringify(record));
  const tab = await load({ userKey: 'ann', threadId: 't1' });
  const { agent } = tab;
  expect(rows(agent)).toEqual(['human: Plan', 'ai: When?']);
  expect(uiMessages(agent)()).toMatchObject([{ name: 'map' }]);
  expect((await listIn(tab, { userKey: 'ann' })).threads()).toMatchObject([
    {
      id: 't1',
      title: 'Plan',
      status: 'interrupted',
      updatedAt: '2026-01-02T03:04:06.000Z',
      interrupts: [{ id: 'day' }],
    },
  ]);
  await agent.submit(null, { resume: 'Friday' });
  expect(server.last).toMatchObject({
    threadId: 'b',
    state: { city: 'Oslo' },
    resume: [{ payload: 'Friday' }, { payload: 'Inside' }],
  });
});

it('stores only what a turn adds, though the server repeats everything', async () => {
  const { agent } = await load();
  const long = 'x'.repeat(5000);
  await agent.submit({ ...ask(long), notes: [long] });
  const before = new Map(storage.items);
  const question = { id: 'q', role: 'user', content: 'More' };
  const messages = [...server.last.messages, { id: 'answer-1', role: 'assistant', content: 'Answer 1' }, question];
  server.run(
    { type: 'MESSAGES_SNAPSHOT', messages },
    { type: 'STATE_SNAPSHOT', snapshot: { messages, notes: [long, 'new'] } },
  );
  await agent.submit({ messages: [question] });
  for (const [key, value] of before) expect(storage.items.get(key)).toBe(value);
  expect([...storage.items].filter(([key]) => !before.has(key)).join('').length).toBeLessThan(1000);
  expect((await load({ threadId: agent.threadId() })).agent.value()['notes']).toEqual([long, 'new']);
});

it('keeps the keys that came with a message when that is edited', async () => {
  const { agent } = await load();
  await agent.submit({ ...ask('Hi'), topic: 'cats' });
  await agent.edit(agent.messages()[0]!, 'Hello');
  expect([server.sent, server.last.state]).toEqual([['user: Hello'], { topic: 'cats' }]);
});

it('keeps the question of a run that a refresh has cut off', async () => {
  const { agent, tab } = await load();
  const live = server.live();
  void agent.submit(ask('Hi'));
  await live.send(STARTED, text('a', 'Half').slice(0, 2));
  const threadId = agent.threadId();
  tab.close();
  const again = (await load({ threadId })).agent;
  expect(rows(again)).toEqual(['human: Hi']);
  await again.submit(null);
  expect(rows(again)).toEqual(['human: Hi', 'ai: Answer 2']);
});

describe('two tabs', () => {
  it('add their turns one after the other', async () => {
    const threadId = await seed('One');
    const [a, b] = [await load({ threadId }), await load({ threadId })];
    await a.agent.submit(ask('From A'));
    await b.agent.submit(ask('From B'));
    const all = ['One', 'From A', 'From B'].flatMap((prompt, at) => [`human: ${prompt}`, `ai: Answer ${at + 1}`]);
    expect(rows(b.agent)).toEqual(all);
    expect(rows((await load({ threadId })).agent)).toEqual(all);
  });

  it('make two versions when they send at once', async () => {
    const threadId = await seed('One');
    const tabs = [await load({ threadId }), await load({ threadId })];
    await Promise.all(tabs.map(({ agent }, at) => agent.submit(ask(`Tab ${at}`))));
    const { agent } = await load({ threadId });
    await eventually(() => agent.versions(agent.messages()[2]!).branches.length === 2);
    const seen = [];
    for (const branch of agent.versions(agent.messages()[2]!).branches) {
      await agent.setBranch(branch);
      seen.push(`${agent.messages()[2]!.text} of ${agent.messages().length}`);
    }
    expect(seen.sort()).toEqual(['Tab 0 of 4', 'Tab 1 of 4']);
  });

  it('do not pass an approval that only the other has seen, nor both answer it', async () => {
    const threadId = await seed('One');
    const [a, b] = [await load({ threadId }), await load({ threadId })];
    server.run(pause({ id: 'i', reason: 'confirm' }));
    await a.agent.submit(ask('Pay'));
    expect((await b.agent.submit(ask('Hello?'))).error?.code).toBe('busy');
    b.agent.reload();
    await eventually(() => !!b.agent.interrupt());
    await a.agent.submit(null, { resume: 'no' });
    expect((await b.agent.submit(null, { resume: 'yes' })).error?.reason).toBe('already-answered');
    expect(server.requests).toHaveLength(3);
  });

  it('do not bring a deleted thread back', async () => {
    const threadId = await seed('One');
    const [a, b] = [await load({ threadId }), await load()];
    await (await listIn(b)).delete(threadId);
    expect((await a.agent.submit(ask('Two'))).error?.reason).toBe('thread-deleted');
    expect(storage.items.size).toBe(0);
  });

  /** A tab whose answer is under way. */
  async function answering(threadId: string) {
    const { agent } = await load({ threadId });
    const live = server.live();
    const outcome = agent.submit(ask('From A'));
    await live.send(STARTED, text('a', 'Half').slice(0, 2));
    return { agent, live, outcome };
  }

  it('keep nothing of a thread that is deleted in mid-answer', async () => {
    const threadId = await seed('One');
    const { agent, live, outcome } = await answering(threadId);
    await (await listIn(await load())).delete(threadId);
    await live.send(FINISHED);
    await outcome;
    expect([agent.error()?.reason, storage.items.size]).toEqual(['thread-deleted', 0]);
    await agent.submit(ask('Two'));
    expect(rows((await load({ threadId })).agent)).toEqual(['human: Two', 'ai: Answer 3']);
  });

  describe('in a browser with locks', () => {
    let locks: ReturnType<typeof installLocks>;
    beforeEach(() => (locks = installLocks()));
    afterEach(() => locks.remove());

    it('send after the answer that the other is getting', async () => {
      const threadId = await seed('One');
      const a = await answering(threadId);
      const b = await load({ threadId });
      const outcome = b.agent.submit(ask('From B'));
      await eventually(() => locks.waiting > 0);
      await a.live.send(FINISHED);
      expect((await outcome).status).toBe('success');
      const all = ['human: One', 'ai: Answer 1', 'human: From A', 'ai: Half', 'human: From B', 'ai: Answer 3'];
      expect([rows(b.agent), rows((await load({ threadId })).agent)]).toEqual([all, all]);
    });

    it('do not send what was stopped while it waited', async () => {
      const threadId = await seed('One');
      const a = await answering(threadId);
      const b = await load({ threadId });
      void b.agent.submit(ask('From B'));
      await eventually(() => locks.waiting > 0);
      await b.agent.stop();
      await a.live.send(FINISHED);
      await a.outcome;
      expect([server.requests.length, b.agent.unsent().length]).toEqual([2, 1]);
    });

    it('take turns when several have a message waiting', async () => {
      const threadId = await seed('One');
      const a = await answering(threadId);
      const [b, c] = [await load({ threadId }), await load({ threadId })];
      const outcomes = [b.agent.submit(ask('From B')), c.agent.submit(ask('From C'))];
      await eventually(() => locks.waiting === 2);
      await a.live.send(FINISHED);
      await Promise.all(outcomes);
      const last = ['human: From B', 'ai: Answer 3', 'human: From C', 'ai: Answer 4'];
      expect(rows((await load({ threadId })).agent).slice(4)).toEqual(last);
    });

    it('write after the other’s answer, unless the write is stopped while it waits', async () => {
      const threadId = await seed('One');
      const a = await answering(threadId);
      const b = await load({ threadId });
      void b.agent.updateState({ stopped: true });
      await eventually(() => locks.waiting > 0);
      await b.agent.stop();
      b.agent.unsent()[0].discard();
      const outcome = b.agent.updateState({ kept: true });
      await a.live.send(FINISHED);
      expect((await outcome).status).toBe('success');
      const { agent } = await load({ threadId });
      expect([Object.keys(agent.value()).sort(), rows(agent).at(-1)]).toEqual([['kept', 'messages'], 'ai: Half']);
    });

    it('send where the browser refuses locks', async () => {
      locks.request = () => Promise.reject(new DOMException('The request was denied.', 'SecurityError'));
      const threadId = await seed('One');
      expect(rows((await load({ threadId })).agent)).toEqual(['human: One', 'ai: Answer 1']);
    });

    it('do not save over what the other’s answer has written', async () => {
      const threadId = await seed('One');
      const a = await answering(threadId);
      const b = await load({ threadId });
      const notes = sharedState(b.agent, 'notes' as never);
      notes.set('Mine' as never);
      const saved = notes.save();
      await eventually(() => locks.waiting > 0);
      await a.live.send({ type: 'STATE_SNAPSHOT', snapshot: { notes: 'Theirs' } }, FINISHED);
      expect([await saved, notes(), notes.conflict()]).toEqual([false, 'Mine', 'Theirs']);
    });
  });

  const rollBack = ({ agent }: Pick<ReturnType<typeof connect>, 'agent'>) =>
    agent.submit(ask('Instead'), { multitaskStrategy: 'rollback' });

  it.each([
    ['before', ['One', 'From A', 'From B', 'Instead']],
    ['after', ['One', 'Instead', 'From B']],
  ])('lose no turn that is sent %s the other rolls its run back', async (order, questions) => {
    const threadId = await seed('One');
    const a = await answering(threadId);
    const b = await load({ threadId });
    const steps = [() => b.agent.submit(ask('From B')), () => rollBack(a)];
    for (const step of order === 'before' ? steps : steps.reverse()) await step();
    const { agent } = await load({ threadId });
    expect(agent.error()).toBeUndefined();
    expect(agent.messages().flatMap(({ type, text }) => (type === 'human' ? text : []))).toEqual(questions);
  });

  it('lose no turn whose request is on its way while the other rolls its run back', async () => {
    const threadId = await seed('One');
    const a = await answering(threadId);
    const b = await load({ threadId });
    const live = server.live();
    const outcome = b.agent.submit(ask('From B'));
    await eventually(() => server.requests.length === 3);
    await rollBack(a);
    await live.send(STARTED, text('b', 'For B'), FINISHED);
    await outcome;
    expect(rows((await load({ threadId })).agent).at(-1)).toBe('ai: For B');
  });
});

it('keeps users apart, in storage and in memory', async () => {
  const userKey = signal<string | null>('ann/1');
  const [stored, unstored] = [await load({ userKey }), connect({ userKey })];
  for (const { agent } of [stored, unstored]) await agent.submit(ask('Secret'));
  const threadId = stored.agent.threadId();
  for (const other of ['ann', null, '']) {
    const tab = await load({ userKey: other, threadId });
    expect([rows(tab.agent), (await listIn(tab, { userKey: other })).threads()]).toEqual([[], []]);
  }
  const list = await listIn(unstored, { userKey });
  expect(list.threads()).toHaveLength(1);
  userKey.set(null);
  unstored.tab.injector.get(ApplicationRef).tick();
  await list.reload();
  expect(list.threads()).toEqual([]);
  expect(rows((await load({ userKey: 'ann/1', threadId })).agent)).toHaveLength(2);
});

it('shows that storage is full, goes on in memory, and stores everything once there is room', async () => {
  const { agent } = await load();
  storage.isFull = true;
  expect((await agent.submit(ask('One'))).status).toBe('success');
  await agent.submit(ask('Two'));
  expect(agent.error()).toMatchObject({ code: 'limit', reason: 'storage', message: expect.stringContaining('quota') });
  expect(rows(agent)).toHaveLength(4);
  storage.isFull = false;
  await agent.retry();
  expect([agent.error(), server.requests.length]).toEqual([undefined, 2]);
  expect(rows((await load({ threadId: agent.threadId() })).agent)).toEqual(rows(agent));
});

it.each(['{"v":1,', 'null', '{"v":2}', '{"v":1,"parent":"0","messages":[null],"patch":[]}', '{"v":1,"parent":"0"}'])(
  'shows that the record %s is damaged, and loses nothing else',
  async (damaged) => {
    const [other, threadId] = [await seed('Other'), await seed('One', 'Two')];
    const key = [...storage.items.keys()].at(-1)!;
    storage.items.set(key, damaged).set('theme', 'dark');
    const tab = await load({ threadId });
    await eventually(() => expect(tab.agent.error()).toMatchObject({ code: 'protocol', reason: 'storage' }));
    expect((await tab.agent.submit(ask('Three'))).status).toBe('success');
    expect(server.sent).toEqual(['user: One', 'assistant: Answer 2', 'user: Two', 'user: Three']);
    expect(storage.items.get(key)).toBe(damaged);
    expect((await listIn(tab)).threads().map(({ id }) => id)).toEqual([threadId, other]);
  },
);

it('goes on when storage cannot be opened at all', async () => {
  storage.keys = storage.set = () => Promise.reject(new Error('Blocked'));
  const { agent } = await load();
  await agent.submit(ask('One'));
  await agent.submit(ask('Two'));
  expect(rows(agent)).toHaveLength(4);
  expect(agent.error()?.reason).toBe('storage');
});

it.each(['keys', 'get'] as const)('does not take a thread for missing while %s() fails', async (method) => {
  const threadId = await seed('One');
  const working = storage[method];
  storage[method] = () => Promise.reject(new Error('Closed'));
  const { agent } = await load({ threadId });
  expect([agent.isThreadMissing(), agent.error()?.reason]).toEqual([false, 'storage']);
  Object.assign(storage, { [method]: working });
  await agent.retry();
  expect(rows(agent)).toEqual(['human: One', 'ai: Answer 1']);
});

it('goes on in memory with a thread that cannot be read', async () => {
  storage.keys = storage.set = () => Promise.reject(new Error('Blocked'));
  const { agent } = await load({ threadId: 'main' });
  expect(agent.error()?.reason).toBe('storage');
  await agent.submit(ask('One'));
  expect(rows(agent)).toEqual(['human: One', 'ai: Answer 1']);
});

it('neither shows nor stores a credential that an error quotes', async () => {
  const { agent } = await load({ headers: { authorization: 'Bearer sk-1234567' } });
  server.run({ type: 'RUN_ERROR', message: 'The key sk-1234567 has expired' });
  expect((await agent.submit(ask('Hi'))).error?.message).toContain('The key … has expired');
  expect([...storage.items.values()].join()).toContain('The key … has expired');
});

it('tells of a failure in the same words after a refresh, and not as a graph’s', async () => {
  const { agent } = await load();
  server.run({ type: 'RUN_ERROR', message: 'No quota.' });
  await agent.submit(ask('Hi'));
  for (const ref of [agent, (await load({ threadId: agent.threadId() })).agent]) {
    expect(ref.error()).toMatchObject({ code: 'graph', message: 'The agent failed: No quota.', retryable: true });
  }
});
