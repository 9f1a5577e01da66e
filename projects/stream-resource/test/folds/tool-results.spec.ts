import { ai, human, started, task, values } from './script';

const calling = (id: string) => ai(id, '', { tool_calls: [{ id: 'call_0', name: 'add', args: {} }] });
const result = (id: string, content: string) => ({ type: 'tool', id, content, tool_call_id: 'call_0' });

it('gives each result to one call where a provider uses the same id in every answer', async () => {
  const { script, agent, hi } = await started();
  const answered = [calling('a2'), result('t2', 'second'), calling('a3'), result('t3', 'third'), ai('a4', 'Done')];
  await script.emit(values([hi, calling('a1'), human('h2', 'never mind'), ...answered]));
  expect(agent.toolCalls().map(({ status, result }) => [status, result?.text])).toEqual([
    ['cancelled', undefined],
    ['done', 'second'],
    ['done', 'third'],
  ]);
});

it('gives every call a key of its own, and the key of its message', async () => {
  const { script, agent, hi } = await started();
  const twice = ai('a2', '', { tool_calls: ['call_0', 'call_0', null].map((id) => ({ id, name: 'add', args: {} })) });
  await script.emit(values([hi, calling('a1'), result('t1', 'first'), twice]));
  const [, first, , second] = agent.messages().map(({ key }) => key);
  expect(agent.toolCalls().map(({ messageKey }) => messageKey)).toEqual([first, second, second, second]);
  expect(new Set(agent.toolCalls().map(({ key }) => key)).size).toBe(4);
});

it('keeps an invalid call an error when the graph answers it, and skips entries that are no calls', async () => {
  const { script, agent, hi } = await started();
  const invalid_tool_calls = [null, { name: '', args: '{}' }, { id: 'call_0', name: 'add', args: null }];
  await script.emit(values([hi, ai('a', '', { invalid_tool_calls }), result('t', 'Try again')]));
  expect(agent.toolCalls()).toMatchObject([{ status: 'error', rawArgs: '', result: { text: 'Try again' } }]);
});

it('sends no result without its call, where new input discards the step that made the call', async () => {
  const { script, hi } = await started();
  const calling = ai('a', '', { tool_calls: [{ id: 'c', name: 'find', args: {} }] });
  const tasks = [task('finished', { result: { messages: [calling] } }), task('slow')];
  await script.end({ values: { messages: [hi, calling] }, next: ['slow'], tasks }, 'error');
  await script.say('next');
  expect(script.bodies[1].input['messages']).toMatchObject([{ id: 'a' }, { tool_call_id: 'c' }, { content: 'next' }]);
});
