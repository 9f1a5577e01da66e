import { StreamResourceError } from 'stream-resource';
import { ai, ask, chunk, event, pythonChunk, started, task, token, values, whole } from './script';

describe('chunks', () => {
  it("reads Python's spelling, without its nulls", async () => {
    const { script } = await started();
    await script.emit(pythonChunk('a', 'one'), pythonChunk('a', ' two'));
    expect(script.last).toMatchObject({ type: 'ai', id: 'a', content: 'one two', delivery: 'streaming' });
    expect(Object.values(script.last)).not.toContain(null);
  });

  it.each(['tool', 'ToolMessageChunk'])('takes a tool result that is typed %s as whole', async (type) => {
    const { script, agent, hi } = await started();
    await script.emit(values([hi, ai('a', '', { tool_calls: [{ id: 'c', name: 'find', args: {} }] })]));
    await script.emit(whole({ type, id: 't', tool_call_id: 'c', content: 'found' }, 'tools'));
    expect(script.last).toMatchObject({ type: 'tool', text: 'found', delivery: 'done' });
    expect(agent.toolCalls()).toMatchObject([{ id: 'c', status: 'done', result: { text: 'found' } }]);
  });

  it.each(['ai', 'AIMessageChunk'])('shows once a message that a node built, typed %s', async (type) => {
    const { script, hi } = await started();
    await script.emit(whole({ type, id: 'a', content: 'built' }));
    const { key } = script.last;
    await script.emit(values([hi, ai('a', 'built')]));
    expect([script.rows, script.last.key]).toEqual([['hi:done', 'built:done'], key]);
  });

  it('merges content blocks by index, nested lists too, and does not repeat their labels', async () => {
    const { script } = await started();
    const thought = (index: number, text: string) => [
      { type: 'reasoning', id: 'r', index: 0, summary: [{ type: 'summary_text', index, text }] },
    ];
    const words = (text: string) => [{ type: 'text', index: 1, text }];
    const parts = [thought(0, 'a'), words('x'), thought(0, 'b'), thought(1, 'c'), words('y')];
    await script.emit(...parts.map((content) => token('a', content)));
    const summary = [...thought(0, 'ab')[0]!.summary, ...thought(1, 'c')[0]!.summary];
    expect(script.last.content).toEqual([{ type: 'reasoning', id: 'r', index: 0, summary }, ...words('xy')]);
    expect(script.last).toMatchObject({ text: 'xy', reasoning: 'ab\n\nc' });
  });

  it('merges tool calls by index, starts one at a new id, and ignores the parsed noise', async () => {
    const { script, agent } = await started();
    const noise = { tool_calls: [{ name: '', args: {} }], invalid_tool_calls: [{ args: '1}', error: 'Malformed' }] };
    const parts = [
      { index: 0, id: 'c0', name: 'zero', args: '{"n":' },
      { index: 1, id: 'c1', name: 'one', args: '{"n":' },
      { index: 0, id: null, name: null, args: '0}' },
      { index: 1, args: '1}' },
      { index: 0, id: 'c2', name: 'two', args: '{"n":' },
      { index: 0, args: '2}' },
    ];
    await script.emit(...parts.map((part) => chunk(ai('a', '', { tool_call_chunks: [part], ...noise }))));
    expect(agent.toolCalls()).toMatchObject(
      ['zero', 'one', 'two'].map((name, n) => ({ id: `c${n}`, name, args: { n }, status: 'streaming' })),
    );
    expect(script.last).not.toHaveProperty('invalid_tool_calls');
  });
});

describe('other events', () => {
  it('ignores those it does not know', async () => {
    const { script, agent } = await started();
    const before = agent.value();
    await script.emit(event('checkpoints', { values: { count: 1 } }), event('novel|child:1', 7));
    expect(agent.value()).toBe(before);
    expect(agent.error()).toBeUndefined();
  });

  it('takes no state from updates, and lists a cached node too', async () => {
    const { script, agent } = await started();
    await script.emit(
      event('updates', { empty: {} }),
      event('updates', { none: null }),
      event('updates', { trim: { messages: [{ type: 'remove', id: 'id-hi' }] } }),
      whole({ type: 'remove', id: 'id-hi', content: '' }, 'trim'),
      event('updates', { old: { count: 1 }, __metadata__: { cached: true } }),
    );
    expect(script.rows).toEqual(['hi:done']);
    expect(agent.value().count).toBeUndefined();
    expect(agent.nodes().map(({ name }) => name)).toEqual(['empty', 'none', 'trim', 'old']);
  });

  it('passes on any JSON value as a custom event', async () => {
    const heard: unknown[] = [];
    const sent = [0, false, '', null, [1], [1]];
    const { script, agent } = await started({ onCustomEvent: (data) => heard.push(data) });
    for (const data of sent) {
      await script.emit(event('custom', data));
      expect(agent.customEvent()).toEqual(data);
    }
    expect(heard).toEqual(sent);
  });

  it("keeps a subgraph's values apart from the root's", async () => {
    const { script, agent, hi } = await started();
    await script.emit(event('values|child:1', { messages: [hi], count: 5 }));
    expect(agent.value().count).toBeUndefined();
    expect(agent.subgraphs()).toMatchObject([{ namespace: ['child:1'], value: { count: 5 } }]);
  });

  it('reads messages that were stored as given, and keeps their keys', async () => {
    const { script, agent } = await started();
    const given = [{ role: 'user', content: 'one' }, ['ai', 'two'], 'three'];
    await script.emit(values(given));
    const before = agent.messages();
    expect(before.map(({ type, text }) => `${type} ${text}`)).toEqual(['human one', 'ai two', 'human three']);
    await script.emit(values([...given, 'three']));
    before.forEach((message, at) => expect(agent.messages()[at]).toBe(message));
    expect(new Set(agent.messages().map(({ key }) => key)).size).toBe(4);
  });

  it.each([[{ error: 'ValueError', message: 'no luck' }], ['no luck']])('reports the failure %j', async (data) => {
    const { script, agent } = await started();
    await script.emit(event('error', data));
    expect(agent.error()).toMatchObject({ code: 'graph', message: expect.stringContaining('no luck') });
  });

  it('starts the tokens anew at a second attempt, whose ids begin again', async () => {
    const { script, hi } = await started();
    await script.emit(event('metadata', { attempt: 1 }, '0'), { ...token('a', 'first'), id: '1' });
    await script.emit(event('metadata', { attempt: 2 }, '0'), { ...token('b', 'second'), id: '1' });
    expect(script.rows).toEqual([`${hi.content}:done`, 'second:streaming']);
  });
});

describe('pauses', () => {
  it("keeps a finished sibling's message when the resumed run starts over", async () => {
    const { script, agent, hi } = await started();
    const done = ai('s', 'sibling');
    const tasks = [task('work', { result: { messages: [done] } }), task('ask', { interrupts: [{ id: 'ok' }] })];
    await script.emit(event('updates', ask('ok')));
    await script.end({ values: { messages: [hi, done] }, next: ['ask'], tasks });
    void agent.submit(null, { resume: true });
    await script.emit(event('metadata', { attempt: 1 }), values([hi]), event('metadata', { attempt: 2 }), values([hi]));
    expect(script.rows).toEqual(['hi:done', 'sibling:done']);
  });

  it('does not retry a failure that the run before the retry has moved on from', async () => {
    const { script, agent, hi } = await started();
    await script.emit(token('a', 'partial'));
    await script.end({ values: { messages: [hi] }, next: ['agent'], tasks: [task('agent')] }, 'error');
    const next = await script.say('next', [hi]);
    const retried = agent.retry();
    await script.emit(event('updates', ask('ok')));
    const tasks = [task('ask', { interrupts: [{ id: 'ok' }] })];
    await script.end({ values: { messages: [hi, next] }, next: ['ask'], tasks });
    expect([agent.interrupt()?.id, script.bodies.length]).toEqual(['ok', 2]);
    expect(await retried).toEqual({ status: 'stopped' });
    expect(script.rows).toEqual(['hi:done', 'partial:failed', 'next:done']);
  });

  it('holds a send back from an approval that could not be fetched when the run failed', async () => {
    const { script, agent, hi } = await started();
    const getState = jest.spyOn(script.transport, 'getState');
    const unavailable = new StreamResourceError('network', 'down');
    getState.mockRejectedValueOnce(unavailable).mockRejectedValueOnce(unavailable);
    const tasks = [task('ask', { interrupts: [{ id: 'ok' }] })];
    await script.end({ values: { messages: [hi] }, next: ['ask'], tasks }, 'error');
    void agent.submit({ messages: [{ role: 'user', content: 'next' }] });
    await script.emit();
    expect([agent.interrupt()?.id, agent.queue().length, script.bodies.length]).toEqual(['ok', 1, 1]);
  });

  it("takes the state from Python's interrupt, and clears no interrupt at a plain snapshot", async () => {
    const { script, agent, hi } = await started();
    await script.emit(values([hi], { count: 1, ...ask('ok') }));
    expect(agent.value()).toEqual({ messages: agent.messages(), count: 1 });
    await script.emit(values([hi], { count: 2 }));
    expect(agent.interrupt()?.id).toBe('ok');
  });

  it("counts a subgraph's interrupt once", async () => {
    const { script, agent } = await started();
    await script.emit(event('updates|child:1', ask('ok')), event('updates', ask('ok')));
    expect(agent.interrupts()).toHaveLength(1);
  });

  it.each([
    ['values', 'success'],
    ['updates', 'interrupted'],
  ])('sees a breakpoint in %s, in a run that ends as %s', async (mode, status) => {
    const onFinish = jest.fn();
    const { script, agent, hi } = await started({ onFinish });
    await script.emit(event(mode, ask()));
    await script.end({ values: { messages: [hi] }, next: ['act'], tasks: [task('act')] }, status);
    expect(onFinish.mock.calls).toMatchObject([[{ status: 'interrupted' }]]);
    expect([agent.interrupts(), agent.nextNodes()]).toEqual([[], ['act']]);
  });

  it.each([
    ['one of two is answered', ['b'], [{ result: { count: 1 } }, {}]],
    ['a node asks a second time', [], [{ result: { count: 1 } }, { result: null }]],
    ['a Python node asks a second time', [], [{ result: { count: 1 } }, { result: {} }]],
  ])('finds the pending interrupt in the state after %s', async (_, next, results) => {
    const { script, agent, hi } = await started();
    const tasks = ['a', 'b'].map((id, at) => task(id, { interrupts: ask(id).__interrupt__, ...results[at] }));
    await script.emit(event('updates', ask('b')));
    await script.end({ values: { messages: [hi] }, next, tasks });
    expect(agent.interrupts()).toEqual(ask('b').__interrupt__);
  });
});

it("does not take a graph's damaged snapshot for the result of an entrypoint", async () => {
  const { script, agent, hi } = await started();
  await script.emit(values([hi], { count: 1 }), event('values', 7));
  expect(agent.value()).toEqual({ messages: [expect.objectContaining({ text: 'hi' })], count: 1 });
});
