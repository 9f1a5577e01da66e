import { ai, human, started, values } from './script';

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
