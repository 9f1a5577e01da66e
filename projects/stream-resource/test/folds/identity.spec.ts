import { StreamResourceError } from 'stream-resource';
import { ai, ask, event, human, pythonChunk, Script, started, task, token, values, whole } from './script';

const LAST = { chunk_position: 'last' };
const anonymous = (content: string) => ({ role: 'assistant', content });
const asking = (name: string) => task(name, { interrupts: ask('ok').__interrupt__ });
const finished = (name: string, message: object) => task(name, { result: { messages: [message] } });

describe('an answer with several ids', () => {
  it.each([
    ["the provider's id", ai('a', 'one two')],
    ['a new id', ai('new', 'one two')],
    ['no id', anonymous('one two')],
  ])('keeps its key when it is stored with %s', async (_, stored) => {
    const { script, hi } = await started();
    await script.emit(pythonChunk('a', 'one'));
    const { key } = script.last;
    await script.emit(pythonChunk('lc_run--1', ' two'), pythonChunk('lc_run--2', '', LAST), values([hi, stored]));
    expect([script.rows, script.last.key]).toEqual([['hi:done', 'one two:done'], key]);
  });

  it('shows once when its node sends it again after a last chunk with a third id', async () => {
    const { script } = await started();
    await script.emit(pythonChunk('a', 'one'), pythonChunk('lc_run--1', ' two'), pythonChunk('lc_run--2', '', LAST));
    await script.emit(whole(ai('new', 'one two')));
    expect(script.rows).toEqual(['hi:done', 'one two:done']);
  });

  it("ends a task's earlier message, even if it opens with an empty chunk", async () => {
    const { script } = await started();
    await script.emit(token('x', 'thought'), token('a', ''), token('a', 'answer'));
    expect(script.rows).toEqual(['hi:done', 'thought:done', 'answer:streaming']);
  });
});

describe('parallel nodes', () => {
  it('keep their keys without ids, in whatever order they stream, and beside internal calls', async () => {
    const { script, hi } = await started();
    await script.emit(token('x', 'thought', 'b'), token('b', 'B', 'b'), token('a', 'A', 'a'), token('b', 'B', 'b'));
    const keys = [script.keyOf('A'), script.keyOf('BB')];
    await script.emit(values([hi, anonymous('A'), anonymous('BB')]));
    expect(script.rows).toEqual(['hi:done', 'A:done', 'BB:done']);
    expect([script.keyOf('A'), script.keyOf('BB')]).toEqual(keys);
  });

  it('do not double a renamed answer when a sibling fails', async () => {
    const { script, hi } = await started();
    await script.emit(token('a', 'A', 'a'), token('b', 'B', 'b'));
    const key = script.keyOf('A');
    const stored = ai('new', 'A');
    await script.end({ values: { messages: [hi, stored] }, tasks: [finished('a', stored), task('b')] }, 'error');
    expect([script.rows, script.keyOf('A')]).toEqual([['hi:done', 'A:done', 'B:failed'], key]);
  });

  async function pausedBesideAnswer() {
    const { script, agent, hi } = await started();
    await script.emit(token('b', 'B', 'b'), event('values', ask('ok')));
    const tasks = [asking('a'), finished('b', anonymous('B'))];
    await script.end({ values: { messages: [hi, anonymous('B')] }, next: ['a'], tasks });
    void agent.submit(null, { resume: true });
    await script.emit(values([hi]));
    return { script, agent, hi };
  }

  it('keep their keys without ids across a pause', async () => {
    const { script, hi } = await pausedBesideAnswer();
    await script.emit(token('a', 'A', 'a'));
    const keys = [script.keyOf('A'), script.keyOf('B')];
    await script.emit(values([hi, anonymous('A'), anonymous('B')]));
    expect([script.keyOf('A'), script.keyOf('B')]).toEqual(keys);
  });

  it("show a sibling's answer once when the resume is rolled back", async () => {
    const { script, agent } = await pausedBesideAnswer();
    void agent.submit({ messages: [{ role: 'user', content: 'instead' }] }, { multitaskStrategy: 'rollback' });
    expect(script.rows.filter((row) => row.startsWith('B'))).toEqual(['B:done']);
  });

  it("neither rewind nor repeat a sibling's answer when the run is joined", async () => {
    const [hi, first, second] = [human('q', 'hi'), ai('first', 'one'), ai('a', 'AA')];
    const script = new Script();
    script.running = [{ run_id: 'run', status: 'running' }];
    script.state = {
      values: { messages: [hi, first, second] },
      tasks: [finished('a', second), task('b')],
      metadata: { run_id: 'run' },
      checkpoint: { checkpoint_id: 'c' },
    };
    script.agent.switchThread('thread');
    await script.emit(event('metadata', { run_id: 'run' }), values([hi]));
    const earlierStep = [event('updates', { a: { messages: [first] } }), values([hi, first])];
    for (const replayed of [...earlierStep, pythonChunk('a', 'A', {}, 'a'), pythonChunk('lc_run--1', 'A', {}, 'a')]) {
      await script.emit(replayed);
      expect(script.rows).toEqual(['hi:done', 'one:done', 'AA:done']);
    }
    for (const live of [token('b', 'B', 'b'), event('updates', ask('ok')), values([hi, first], ask('ok'))]) {
      await script.emit(live);
      expect(script.rows).toEqual(['hi:done', 'one:done', 'AA:done', 'B:streaming']);
    }
  });
});

it('does not show a stored question as failed when its retry never gets a turn', async () => {
  const { script, agent, hi } = await started();
  await script.end({ values: { messages: [hi] }, next: ['agent'], tasks: [task('agent')] }, 'error');
  script.refusal = new StreamResourceError('http', 'Refused.', { status: 400 });
  await Promise.all([agent.submit({ messages: [{ role: 'user', content: 'next' }] }), agent.retry()]);
  expect(script.rows).toEqual(['hi:done', 'next:failed']);
});

it('keeps a refused message when the turn before it is rolled back', async () => {
  const { script, agent } = await started();
  void agent.submit({ messages: [{ role: 'user', content: 'refused' }] }, { multitaskStrategy: 'reject' });
  void agent.submit({ messages: [{ role: 'user', content: 'instead' }] }, { multitaskStrategy: 'rollback' });
  expect(script.rows).toEqual(['refused:failed', 'instead:sending']);
});

it('drops at a pause what is left of a step whose end was missed', async () => {
  const { script, hi } = await started();
  await script.emit(token('x', 'stale', 'earlier'), token('a', 'asking', 'a'), event('values', ask('ok')));
  await script.end({ values: { messages: [hi] }, next: ['a'], tasks: [asking('a')] });
  expect(script.rows).toEqual(['hi:done', 'asking:done']);
});

it('restores a thread whole, with repeated fields held once and equal messages kept apart', async () => {
  const script = new Script();
  const answer = (id, model) => ai(id, id, { response_metadata: { model } });
  const messages = [human('', 'again'), answer('a', 'x'), human('', 'again'), answer('b', 'x'), answer('c', 'y')];
  script.state = { values: { messages } };
  script.agent.switchThread('stored');
  await script.emit();
  const shown = script.agent.messages();
  expect(shown).toMatchObject(messages);
  expect(shown[3].response_metadata).toBe(shown[1].response_metadata);
  expect(new Set(shown.map(({ key }) => key)).size).toBe(5);
});

it('has a snapshot() that follows each token, and stays the same object until something changes', async () => {
  const { script, agent, hi } = await started();
  await script.emit(token('a', 'one'), token('a', ' two'));
  const streaming = agent.snapshot();
  expect(streaming).toEqual({ status: 'loading', value: agent.value() });
  await script.emit(event('custom', 'aside'));
  expect(agent.snapshot()).toBe(streaming);
  await script.emit(values([hi, ai('a', 'one two')]));
  await script.end();
  expect(agent.snapshot()).toEqual({ status: 'resolved', value: agent.value() });
});

it.each([
  ['by an argument that is their input', (topic) => topic, [2, 1, 3, 0]],
  ['in order where none is', (topic) => `Look into ${topic}, briefly.`, [0, 1, 2, 3]],
])('links sub-agents to calls %s', async (_, brief, calls) => {
  const { script, agent, hi } = await started();
  const topics = ['cats', 'cats and dogs', 'birds', 'birds'];
  const tool_calls = topics.map((topic, at) => ({ id: `call-${at}`, name: 'research', args: { topic } }));
  await script.emit(values([hi, ai('a', '', { tool_calls })]));
  for (const at of [2, 1, 3, 0]) {
    await script.emit(event(`values|tools:task-${at}`, { messages: [human(`brief-${at}`, brief(topics[at]))] }));
  }
  expect(agent.subgraphs().map(({ toolCallId }) => toolCallId)).toEqual(calls.map((at) => `call-${at}`));
});

it('shows the new words of an unsent message that is edited, and the rest of its optimistic values', async () => {
  const script = new Script();
  const { agent } = script;
  const messages = [{ type: 'human', content: 'old' }] as const;
  script.refusal = new StreamResourceError('http', 'No.', { status: 400 });
  await agent.submit({ messages }, { optimisticValues: { messages, count: 1 } });
  void agent.edit(script.last, 'new');
  await script.emit();
  expect([script.rows, agent.value().count]).toEqual([['new:sending'], 1]);
});
