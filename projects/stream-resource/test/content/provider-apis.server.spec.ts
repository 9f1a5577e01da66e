// The real server runs LangChain's real provider packages, which call a mock of their API on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { say } from '../basics/fake-transport';
import { changes, filmed } from './frames';
import { block, sse } from './provider-streams';

/** Runs one turn. The mock gives each request the next answer. */
async function ask(provider: string, ...answers: object[][]) {
  const attempts = answers.length;
  const mock = createServer((request, response) => {
    request.resume();
    response.writeHead(200, { 'content-type': 'text/event-stream', connection: 'close' }).end(sse(answers.shift()));
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  try {
    const { agent, frames } = filmed('provider', { provider, port: mock.address().port, attempts });
    expect(await agent.submit(say('Hi'))).toMatchObject({ status: 'success' });
    const streamed = frames.findLast(({ event }) => event === 'messages');
    return { agent, frames, streamed: streamed.messages.at(-1), stored: agent.messages().at(-1) };
  } finally {
    mock.close();
  }
}

const delta = (id, delta, finish_reason = null) => ({ id, model: 'm', choices: [{ index: 0, delta, finish_reason }] });
const calling = (id, name, args) => ({
  role: 'assistant',
  tool_calls: [{ index: 0, id, type: 'function', function: { name, arguments: args } }],
});
const response = (...events) => [
  { type: 'response.created', response: { id: 'r1', model: 'm', output: [] } },
  ...events,
  { type: 'response.completed', response: { id: 'r1', model: 'm', output: [] } },
];

it("makes no call of Anthropic's web search, and keeps its blocks", async () => {
  const input = ['{"query":', '"tides"}'].map((partial_json) => ({ type: 'input_json_delta', partial_json }));
  const { agent, frames, streamed, stored } = await ask('anthropic', [
    { type: 'message_start', message: { id: 'a1', role: 'assistant', content: [], usage: { input_tokens: 3 } } },
    ...block(0, { type: 'server_tool_use', id: 's1', name: 'web_search', input: {} }, ...input),
    ...block(1, { type: 'web_search_tool_result', tool_use_id: 's1', content: [] }),
    ...block(2, { type: 'text', text: '' }, { type: 'text_delta', text: 'High at noon.' }),
    ...block(3, { type: 'tool_use', id: 'c1', name: 'note', input: {} }, ...input),
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { output_tokens: 9 } },
    { type: 'message_stop' },
  ]);
  expect(changes(frames.map(({ calls }) => calls.map(({ name }) => name)))).toEqual([[], ['note']]);
  expect(agent.toolCalls()).toMatchObject([{ args: { query: 'tides' }, messageKey: stored.key }]);
  for (const { content } of [streamed, stored]) {
    expect(content.map(({ type }) => type)).toEqual(['server_tool_use', 'web_search_tool_result', 'text', 'tool_use']);
  }
});

it('shows a call whose arguments are not JSON as an error, under the key that it streamed with', async () => {
  const { agent, frames } = await ask('completions', [
    delta('a1', calling('c1', 'weather', 'city=Oslo')),
    delta('a1', {}, 'tool_calls'),
  ]);
  const { key } = frames.find(({ calls }) => calls.length).calls[0];
  expect(agent.toolCalls()).toMatchObject([{ key, name: 'weather', status: 'error', args: {}, rawArgs: 'city=Oslo' }]);
});

it("reads Mistral's thinking", async () => {
  const thought = (text) => ({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] });
  const { streamed, stored } = await ask('mistral', [
    delta('a1', thought('Let me')),
    delta('a1', thought(' think.')),
    delta('a1', { content: 'It is 42.' }, 'stop'),
  ]);
  expect([streamed, stored]).toMatchObject(Array(2).fill({ reasoning: 'Let me think.', text: 'It is 42.' }));
});

it("gives OpenAI's refusal as the text", async () => {
  const { streamed, stored } = await ask(
    'responses',
    response({ type: 'response.refusal.done', refusal: 'I cannot.' }),
  );
  expect([streamed, stored]).toMatchObject(Array(2).fill({ type: 'ai', text: 'I cannot.' }));
});

it("streams the text input of OpenAI's custom tool", async () => {
  const item = { type: 'custom_tool_call', id: 'ct1', call_id: 'c1', name: 'sql', input: '' };
  const { frames } = await ask(
    'responses',
    response(
      { type: 'response.output_item.added', output_index: 0, item },
      ...['SELECT ', '"a"'].map((delta) => ({ type: 'response.custom_tool_call_input.delta', output_index: 0, delta })),
    ),
  );
  const inputs = frames.flatMap(({ calls }) => calls.map(({ args }) => args));
  expect(changes(inputs)).toEqual(['', 'SELECT ', 'SELECT "a"'].map((input) => ({ input })));
});
