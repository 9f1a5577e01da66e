import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { counters, expectCounters, showVersion, tab, texts, user } from './tab';

describe('versions', () => {
  it('gives five siblings for four edits, with refreshes between them', async () => {
    const chat = tab('echo');
    await chat.agent.submit(user('v1'));
    for (const text of ['v2', 'v3', 'v4', 'v5']) {
      if (text === 'v3' || text === 'v5') await chat.refresh();
      expect((await chat.agent.edit(chat.agent.messages()[0], text)).error).toBeUndefined();
    }
    await expectCounters(chat.agent, ['5/5', '1/1']);

    const agent = await chat.refresh();
    for (const version of [0, 1, 2, 3, 4]) {
      await showVersion(agent, 0, version);
      expect(texts(agent)).toEqual([`v${version + 1}`, `You said: v${version + 1}`]);
      expect(counters(agent)).toEqual([`${version + 1}/5`, '1/1']);
    }
    expect(agent.branch()).toBe('');
  });

  it('moves every signal to a branch, and continues that branch with the next send', async () => {
    const chat = tab('steps');
    await chat.agent.submit({ ...user('old'), note: 'kept' });
    await chat.agent.edit(chat.agent.messages()[0], 'new');
    await chat.agent.updateState({ note: 'changed' });
    const agent = await chat.refresh();
    await showVersion(agent, 0, 0);
    expect(agent.value().note).toBe('kept');
    await eventually(() => expect(agent.history().at(-1).checkpoint.checkpoint_id).toBe(agent.branch()));
    expect(agent.history().map(({ values }) => values.messages[0]?.text)).not.toContain('new');

    const saved = agent.branch();
    await agent.reload();
    expect(agent.value().note).toBe('changed');
    await agent.setBranch(saved);

    const sent = agent.submit(user('more'));
    await agent.setBranch('');
    expect(agent.error().code).toBe('busy');
    const seen = new Set();
    await eventually(() => seen.add(counters(agent)[0]) && !agent.isLoading());
    await sent;
    expect([...seen]).toEqual(['1/2']);
    expect(agent.branch()).toBe('');
    expect(texts(agent)).toEqual(['old', 'Note: kept', 'more', 'Note: kept']);
    expect(texts(await chat.refresh())).toEqual(['old', 'Note: kept', 'more', 'Note: kept']);
    await expectCounters(chat.agent, ['1/2', '1/1', '1/1', '1/1']);
  });

  it('sends the other keys of an edited input again, and applies them once', async () => {
    const chat = tab('steps');
    await chat.agent.submit({ ...user('one'), log: ['with one'] });
    await chat.agent.submit({ ...user('two'), log: ['with two'], note: 'of two' });
    const { log } = chat.agent.value();
    for (const text of ['edited', 'edited again']) {
      const agent = await chat.refresh();
      await agent.edit(agent.messages()[2], text);
      expect(texts(agent)).toEqual(['one', 'Note: none', text, 'Note: of two']);
      expect(agent.value().log).toEqual(log);
    }
  });

  it('edits one of several messages of an input, and counts versions on that one', async () => {
    const chat = tab('echo');
    await chat.agent.submit({ messages: [{ role: 'system', content: 'Be brief.' }, ...user('one').messages] });
    await chat.agent.edit(chat.agent.messages()[1], 'two');
    expect(texts(await chat.refresh())).toEqual(['Be brief.', 'two', 'You said: two']);
    await expectCounters(chat.agent, ['1/1', '2/2', '1/1']);
  });

  it('regenerates a whole turn with tool calls from any of its messages', async () => {
    const chat = tab('tools', { config: { configurable: { calls: [{ name: 'add', args: { a: 1, b: 1 } }] } } });
    await chat.agent.submit(user('sum'));
    const [{ id: firstCall }] = chat.agent.toolCalls();
    const agent = await chat.refresh();
    await agent.regenerate(agent.messages()[3]);
    expect(texts(agent)).toEqual(['sum', '', '2', 'Results: 2']);
    expect(agent.toolCalls()[0].id).not.toBe(firstCall);
    await expectCounters(await chat.refresh(), ['1/1', '2/2', '2/2', '2/2']);
    await showVersion(chat.agent, 3, 0);
    expect(chat.agent.toolCalls()).toMatchObject([{ id: firstCall, status: 'done' }]);
  });

  it('works on messages without ids, some of them alike', async () => {
    const chat = tab('no_ids');
    const agent = await chat.refresh(await server.seed('no_ids', 'same', 'same'));
    expect(agent.messages().map(({ id }) => id)).toEqual([undefined, undefined, undefined, undefined]);
    await agent.regenerate();
    await expectCounters(agent, ['1/1', '1/1', '1/1', '2/2']);
    await agent.edit(agent.messages()[2], 'other');
    expect(texts(await chat.refresh())).toEqual(['same', 'You said: same', 'other', 'You said: other']);
    await expectCounters(chat.agent, ['1/1', '1/1', '2/2', '1/1']);
    await showVersion(chat.agent, 2, 0);
    expect(texts(chat.agent)).toEqual(['same', 'You said: same', 'same', 'You said: same']);
    expect(counters(chat.agent)).toEqual(['1/1', '1/1', '1/2', '2/2']);
  });

  it('sends the whole list again where input replaces it', async () => {
    const threadId = await server.createThread();
    const reply = { role: 'assistant', content: 'You said: one' };
    for (const input of [user('one'), { messages: [...user('one').messages, reply, ...user('two').messages] }]) {
      await server.startRun(threadId, 'whole_list', { input, multitask_strategy: 'enqueue' });
    }
    await server.settled(threadId);
    const agent = await tab('whole_list').refresh(threadId);
    await agent.edit(agent.messages()[2], 'three');
    expect(texts(agent)).toEqual(['one', 'You said: one', 'three', 'You said: three']);
    await expectCounters(agent, ['1/1', '1/1', '2/2', '1/1']);
  });

  it('forks a turn that was stored in one checkpoint', async () => {
    const forks = [
      [(agent) => agent.regenerate(), ['two', 'Take 2: two'], ['1/1', '2/2']],
      [(agent) => agent.edit(agent.messages()[2], 'three'), ['three', 'Take 1: three'], ['2/2', '1/1']],
    ] as const;
    const runs = forks.map(async ([fork, said, versions]) => {
      const chat = tab('takes');
      for (const text of ['one', 'two']) await chat.agent.submit(user(text), { durability: 'exit' });
      await fork(chat.agent);
      expect(texts(chat.agent)).toEqual(['one', 'Take 1: one', ...said]);
      await expectCounters(await chat.refresh(), ['1/1', '1/1', ...versions]);
    });
    await Promise.all(runs);
  });

  it('counts a fork made with the checkpoint option, on a thread that was known to have none', async () => {
    const proxy = await startProxy();
    const { agent } = tab('takes', { apiUrl: proxy.url });
    await agent.submit(user('one'));
    counters(agent);
    await eventually(() => proxy.requests(ROUTES.history).some(({ open }) => !open));
    const [, { checkpoint }] = await server.history(agent.threadId());
    await agent.submit(null, { checkpoint });
    expect(texts(agent)).toEqual(['one', 'Take 2: one']);
    await expectCounters(agent, ['1/1', '2/2']);
  });

  it('shows an edit at once, and when it fails brings back the old branch and keeps the text', async () => {
    const proxy = await startProxy();
    const chat = tab('echo', { apiUrl: proxy.url });
    const agent = await chat.refresh(await server.seed('echo', 'one'));
    proxy.on(ROUTES.startRun, { answer: { status: 403 } });
    const edited = agent.edit(agent.messages()[0], 'two');
    expect(agent.messages()).toMatchObject([{ text: 'two', delivery: 'sending' }]);
    expect((await edited).status).toBe('error');
    expect(agent.messages()).toMatchObject([
      { text: 'one' },
      { text: 'You said: one' },
      { text: 'two', delivery: 'failed' },
    ]);
    expect((await agent.retry()).status).toBe('success');
    expect(texts(agent)).toEqual(['two', 'You said: two']);
    await expectCounters(agent, ['2/2', '1/1']);
  });
});

describe('updateState', () => {
  it('writes as a node, and forks at a checkpoint', async () => {
    const chat = tab('steps');
    await chat.agent.submit(user('go'));
    expect(await chat.agent.updateState({ note: 'mine', log: ['write'] }, { asNode: 'second' })).toEqual({
      status: 'success',
    });
    expect(chat.agent.value()).toMatchObject({ note: 'mine', log: ['first', 'second', 'third', 'write'] });
    expect(chat.agent.nextNodes()).toEqual(['third']);

    const agent = await chat.refresh();
    const { checkpoint } = await eventually(() => agent.history().find(({ next }) => next[0] === 'second') ?? false);
    await agent.updateState({ note: 'forked' }, { checkpoint, asNode: 'second' });
    expect(agent.value()).toMatchObject({ note: 'forked', log: ['first'], messages: [{ text: 'go' }] });
    await agent.submit(null);
    expect(texts(await chat.refresh())).toEqual(['go', 'Note: forked']);
    await expectCounters(chat.agent, ['1/1', '2/2']);
  });

  it('writes to the selected branch, which becomes the latest', async () => {
    const chat = tab('steps');
    await chat.agent.submit(user('old'));
    await chat.agent.edit(chat.agent.messages()[0], 'new');
    await showVersion(chat.agent, 0, 0);
    await chat.agent.updateState({ note: 'here' });
    expect(chat.agent.branch()).toBe('');
    for (const agent of [chat.agent, await chat.refresh()]) {
      expect(agent.value()).toMatchObject({ note: 'here', messages: [{ text: 'old' }, { text: 'Note: none' }] });
    }
    await expectCounters(chat.agent, ['1/2', '1/1']);
  });
});

describe('bad input', () => {
  it('is refused with its cause, and changes nothing', async () => {
    const threadId = await server.seed('echo', 'one');
    const agent = await tab('echo').refresh(threadId);
    const before = agent.messages();
    const stranger = { ...before[0], key: 'unknown', id: 'unknown' };
    const checkpoint = '1f000000-0000-6000-8000-000000000000';
    const attempts = [
      [() => agent.setBranch('nowhere'), 'no branch "nowhere"'],
      [() => agent.edit(stranger, 'text'), 'in no checkpoint'],
      [() => agent.regenerate(stranger), 'in no checkpoint'],
      [() => agent.edit(before[1], 'text'), "one of the user's messages"],
      [() => agent.updateState({}, { checkpoint }), `no checkpoint "${checkpoint}"`],
      [() => agent.submit(null, { checkpoint }), `no checkpoint "${checkpoint}"`],
    ] as const;
    for (const [attempt, cause] of attempts) {
      await attempt();
      expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining(cause) });
      expect(agent.messages()).toEqual(before);
      expect(agent.branch()).toBe('');
    }
    expect(await server.history(threadId)).toHaveLength(3);
  });
});
