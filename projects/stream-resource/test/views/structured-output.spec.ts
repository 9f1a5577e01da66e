import { structuredOutput } from 'stream-resource';
import { ask, scripted } from './support';

async function started(options = {}) {
  const { server, open } = scripted();
  const agent = open();
  const output = structuredOutput(agent, ({ node }) => node === 'planner', options);
  void agent.submit(ask('Plan'));
  const run = await server.expectRun();
  await run.enterNode('planner');
  return { server, agent, output, run };
}

it('finds JSON behind a fence that comes in pieces, and keeps finished parts', async () => {
  const { output, run } = await started();
  await run.sendTokens('See [1] {sic}:\n`', '``js');
  expect(output()).toBeUndefined();
  await run.sendTokens('on\n{"steps": [{"a": 1}, {"b": "t');
  const before = output();
  expect(before).toEqual({ steps: [{ a: 1 }, { b: 't' }] });
  await run.sendTokens('wo"}]}\n```\nDone {}');
  expect(output().steps[0]).toBe(before.steps[0]);
  await run.enterNode('writer');
  await run.sendTokens('{"other": true}');
  await run.finish();
  expect(output()).toEqual({ steps: [{ a: 1 }, { b: 'two' }] });
});

it('reads all of a long text once it is whole, and follows an edit of it', async () => {
  const { agent, output, run } = await started();
  await run.sendTokens(`["${'x'.repeat(50_000)}"`);
  expect(output()).toHaveLength(1);
  await run.sendTokens(', 2]');
  await run.finish();
  expect(output()[1]).toBe(2);
  await agent.updateState({ messages: [{ ...agent.messages()[1], content: '[3]' }] });
  expect(output()).toEqual([3]);
});

it('keeps what was never stored until the thread changes, and shows no older value in mid-run', async () => {
  const { agent, output, run } = await started({ stateKey: 'plan' });
  await run.sendState({ plan: { old: true } });
  const metadata = { langgraph_node: 'planner', langgraph_checkpoint_ns: 'child:1|planner:2', ls_model_type: 'chat' };
  await run.sendEvent('messages|child:1', [{ type: 'ai', id: 'm', content: '{"new": true}' }, metadata]);
  expect(output()).toEqual({ new: true });
  await run.sendEvent('updates|child:1', { planner: {} });
  await run.sendEvent('values|child:1', { messages: [] });
  await run.sendState({});
  expect(output()).toEqual({ new: true });
  await run.finish({ plan: null });
  expect(output()).toEqual({ new: true });
  agent.switchThread(null);
  expect(output()).toBeUndefined();
});

it.each([
  ['[The docs](https://example.com) say so.', undefined],
  ['[1] Smith says so.', undefined],
  ['[2024 report](https://example.com)', undefined],
  ['["Quoted"](https://example.com)', undefined],
  ['[ ] Buy milk', undefined],
  ['[[Wiki page]]', undefined],
  ['{name} is a placeholder.', undefined],
  ['[1](https://example.com) has it:\n```json\n[2]\n```', [2]],
  ['[1, true]\r\nThat is all.', [1, true]],
  ['[{"a": 1}] is the list.', [{ a: 1 }]],
  [' []', []],
])('reads %j as %j, by the character and whole', async (text, value) => {
  const { output, run, agent } = await started();
  for (const character of text) {
    await run.sendTokens(character);
    output();
  }
  expect(output()).toEqual(value);
  await run.finish();
  expect(output()).toEqual(value);
  expect(structuredOutput(agent, () => true)()).toEqual(value);
});
