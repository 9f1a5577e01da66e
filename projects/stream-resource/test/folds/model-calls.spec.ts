import { ai, ask, chunk, event, started, task, values, whole } from './script';

/** A chunk as LangChain writes it, under a provider's id. */
const piece = (id: string, content: string, rest = {}) => chunk(ai(id, content, { tool_call_chunks: [], ...rest }));
const half = piece('dead', '', { tool_call_chunks: [{ index: 0, id: 'c', name: 'pay', args: '{"n": 1' }] });

describe('model calls of one node whose first chunks could be one message', () => {
  it.each([
    ['in parallel', 'a1 b1 c1 a2 c2 b2', ['a1a2', 'b1b2', 'c1c2']],
    ['in parallel, the last being the fastest', 'a1 b1 c1 c2 c3 a2 b2', ['a1a2', 'b1b2', 'c1c2c3']],
    ['in turn, the first being one chunk', 'a1 b1 b2', ['a1', 'b1b2']],
    ['in turn', 'a1 a2 b1 b2', ['a1a2', 'b1b2']],
  ])('stay apart %s', async (_, order, expected) => {
    const { script, agent } = await started();
    await script.emit(...order.split(' ').map((text) => piece(text[0]!, text)));
    expect(agent.messages().slice(1)).toMatchObject(expected.map((text) => ({ id: text[0], text })));
  });

  it('are one where an id repeats by chance', async () => {
    const { script } = await started();
    await script.emit(...[...'abccd'].map((id) => piece(id, id)));
    expect(script.rows).toEqual(['hi:done', 'abccd:streaming']);
  });
});

describe('the half call of a model that failed', () => {
  it('is not made pending by an answer that the node builds in its place', async () => {
    const { script, agent } = await started();
    const sorry = ai('s', 'Sorry', { tool_calls: [] });
    await script.emit(half, whole(sorry));
    expect([script.last.text, agent.toolCalls()[0]!.status]).toEqual(['Sorry', 'streaming']);
    await script.emit(event('updates', { agent: { messages: [sorry] } }));
    expect([script.rows, agent.toolCalls()]).toEqual([['hi:done', 'Sorry:done'], []]);
  });

  it('does not wait at a pause in its node', async () => {
    const { script, agent, hi } = await started();
    await script.emit(half, half, piece('b', 'Again'), event('updates', ask('ok')));
    await script.end({
      values: { messages: [hi] },
      next: ['agent'],
      tasks: [task('agent', { interrupts: [{ id: 'ok' }] })],
    });
    expect([script.rows, agent.toolCalls()]).toEqual([['hi:done', 'Again:done'], []]);
  });
});

describe("a node's update", () => {
  it('leaves an answer that it may store under another id', async () => {
    const { script } = await started();
    await script.emit(piece('a', 'Answer'), event('updates', { agent: { messages: [['ai', 'Answer']] } }));
    expect(script.rows).toEqual(['hi:done', 'Answer:done']);
  });

  it('drops only the messages of the parallel task that it names', async () => {
    const { script } = await started();
    const sent = (n: number) =>
      whole(ai(`a${n}`, `Note ${n}`), 'work', { langgraph_checkpoint_ns: `work:${n}`, langgraph_path: ['push', n] });
    await script.emit(sent(0), event('updates', { work: { count: 1 } }), sent(1));
    await script.emit(event('updates', { work: { notes: [ai('a1', 'Note 1')] } }));
    expect(script.rows).toEqual(['hi:done', 'Note 0:done']);
  });
});

describe('calls at work', () => {
  const calls = ['c1', 'c2'].map((id) => ({ id, name: 'task', args: { n: id === 'c1' ? 1 : 2 } }));
  const lifecycle = (path: string, data: unknown) => event(`lifecycle|${path}`, data);

  async function calling() {
    const { script, agent, hi } = await started({ toolProgress: true });
    const messages = [hi, ai('a', '', { tool_calls: calls })];
    await script.emit(values(messages));
    return { script, agent, messages };
  }

  it("take the server's word over a guess", async () => {
    const { script, agent } = await calling();
    await script.emit(event('values|tools:x', {}), event('values|tools:y', {}));
    await script.emit(lifecycle('tools:x', { event: 'started', tool_call_id: 'c2' }));
    expect(agent.subgraphs()).toMatchObject([{ toolCallId: 'c2', label: 'task' }, { toolCallId: 'c1' }]);
    await script.emit(lifecycle('tools:x', { event: 'failed' }));
    expect(agent.subgraphs().map(({ status }) => status)).toEqual(['error', 'running']);
  });

  it("are matched by a sub-agent's name where the server says nothing", async () => {
    const { script, agent, hi } = await started();
    const tool_calls = ['reader', 'writer'].map((name) => ({ id: name, name: 'task', args: { subagent_type: name } }));
    await script.emit(
      values([hi, ai('a', '', { tool_calls })]),
      event('values|tools:x', {}),
      event('values|tools:y', {}),
    );
    await script.emit(event('messages|tools:x', [ai('b', 'Hm'), { langgraph_node: 'model', lc_agent_name: 'writer' }]));
    expect(agent.subgraphs()).toMatchObject(['writer', 'reader'].map((name) => ({ toolCallId: name, label: name })));
  });

  it('skip progress and lifecycle events of the wrong shape', async () => {
    const { script, agent } = await calling();
    const before = agent.toolCalls();
    for (const data of [null, 7, [], {}, { event: 'on_tool_event' }, { event: 'novel', toolCallId: 'c1', data: 1 }]) {
      await script.emit(event('tools', data), lifecycle('tools:x', data));
    }
    expect([agent.toolCalls() === before, agent.subgraphs(), agent.error()]).toEqual([true, [], undefined]);
    await script.emit(event('tools', { event: 'on_tool_event', toolCallId: 'c2', data: 0 }));
    expect([agent.toolCalls()[0] === before[0], agent.toolCalls()[1]!.progress]).toEqual([true, 0]);
  });

  it.each([
    ['names one by its arguments', [{ actionRequests: [{ name: 'task', args: { n: 2 } }] }], [undefined, 'i0']],
    ['names one by its id', [{ toolCallId: 'c2' }, { tool_call: { id: 'c1' } }], ['i1', 'i0']],
    ['is the only one', ['Sure?'], ['i0', 'i0']],
    ['is one for each', ['One?', 'Two?'], ['i0', 'i1']],
    ['could be for either', ['One?', 'Two?', 'Three?'], [undefined, undefined]],
  ])('wait for an interrupt that %s', async (_, asked, expected) => {
    const { script, agent, messages } = await calling();
    const interrupts = asked.map((value, at) => ({ id: `i${at}`, value }));
    await script.emit(event('updates', { __interrupt__: [...interrupts].reverse() }));
    const early = agent.toolCalls().map(({ interruptId }) => interruptId);
    expect(early).toEqual(typeof asked[0] === 'string' ? [undefined, undefined] : expected);
    await script.end({ values: { messages }, next: ['tools'], tasks: [task('tools', { interrupts })] });
    expect(agent.toolCalls().map(({ interruptId }) => interruptId)).toEqual(expected);
  });
});
