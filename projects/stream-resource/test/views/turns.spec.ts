import { conversationTurns } from 'stream-resource';
import { ask, scripted } from './support';

it('groups by question, sums the usage, and leaves finished turns alone while tokens stream', async () => {
  const { server, open } = scripted();
  const usage_metadata = { input_tokens: 1, output_tokens: 2, total_tokens: null };
  const messages = [
    { role: 'assistant', content: 'Hello' },
    { role: 'user', content: 'One' },
    { role: 'user', content: 'Two' },
    { role: 'assistant', content: 'Both', usage_metadata },
  ];
  const agent = open({ threadId: server.seedThread({ messages }) });
  const turns = conversationTurns(agent);
  await server.settle();
  const before = turns();
  expect(before.map(({ question, messages, usage }) => [question?.text, messages.length, usage])).toEqual([
    [undefined, 1, undefined],
    ['One', 0, undefined],
    ['Two', 1, { input_tokens: 1, output_tokens: 2, total_tokens: 3 }],
  ]);

  void agent.submit(ask('Three'));
  const key = turns()[3].key;
  const run = await server.expectRun();
  const call = await run.sendToolCall('add');
  await run.sendUsage(10, 1);
  await run.sendToolResult(call, 5);
  await run.sendTokens('Fi');
  expect(turns()[3].messages.map(({ text }) => text)).toEqual(['', '5', 'Fi']);
  await run.sendTokens('ve');
  await run.sendUsage(20, 2);
  await run.finish();
  expect(turns()[3]).toMatchObject({ key, runId: run.runId, usage: { input_tokens: 30, total_tokens: 33 } });
  before.forEach((turn, at) => expect(turns()[at]).toBe(turn));
  expect(turns().flatMap(({ question, messages }) => [question ?? [], messages].flat())).toEqual(agent.messages());
});
