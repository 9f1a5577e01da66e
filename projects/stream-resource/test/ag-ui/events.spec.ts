import { conversationTurns, uiMessages } from 'stream-resource';
import { deepFreeze } from '../folds/deep-freeze';
import { ask, call, connect, FINISHED, result, rows, STARTED, text } from './script';

async function running(options = {}) {
  const connected = connect(options);
  const live = connected.server.live();
  const done = connected.agent.submit(ask('Hi'));
  await live.send(STARTED);
  return { ...connected, live, done };
}

const words = (messageId: string, delta: string, more = {}) => ({
  type: 'TEXT_MESSAGE_CHUNK',
  messageId,
  delta,
  ...more,
});
const thinks = (messageId: string, delta: string) => ({ type: 'REASONING_MESSAGE_CHUNK', messageId, delta });

it('streams text under one key, while the state changes in mid-answer', async () => {
  const { agent, live, done } = await running();
  await live.send(text('a', 'One ').slice(0, 2));
  const { key } = agent.messages()[1]!;
  await live.send({ type: 'STATE_SNAPSHOT', snapshot: { steps: ['plan'], kept: { a: 1 } } });
  const { kept } = deepFreeze(agent.value());
  await live.send({ type: 'STATE_DELTA', delta: [{ op: 'add', path: '/steps/-', value: 'write' }] });
  await live.send({ type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: 'two' });
  expect(rows(agent)).toEqual(['human: Hi', 'ai: One two (streaming)']);
  expect(agent.value()['steps']).toEqual(['plan', 'write']);
  expect(agent.value()['kept']).toBe(kept);

  await live.send({ type: 'TEXT_MESSAGE_END', messageId: 'a' }, FINISHED);
  expect((await done).status).toBe('success');
  expect(agent.messages()[1]).toMatchObject({ key, id: 'a', text: 'One two', delivery: 'done' });
});

it('shows reasoning as part of the answer that follows it', async () => {
  const { agent, live, done } = await running();
  await live.send(thinks('r1', 'First.'), thinks('r2', 'Second.'));
  const { key, reasoning, text } = agent.messages()[1]!;
  expect([reasoning, text]).toEqual(['First.\n\nSecond.', '']);
  await live.send(words('a', 'Yes'));
  expect(agent.messages().slice(1)).toMatchObject([{ key, reasoning, text: 'Yes', delivery: 'streaming' }]);
  await live.send(FINISHED);
  await done;
  expect(agent.messages().slice(1)).toMatchObject([{ key, id: 'a', reasoning, text: 'Yes' }]);
});

it('follows a call that comes after its message’s text, from its arguments to its result', async () => {
  const { agent, live } = await running();
  await live.send(text('a', 'Looking.'));
  await live.send({ type: 'TOOL_CALL_CHUNK', toolCallId: 'c', toolCallName: 'weather', parentMessageId: 'a' });
  await live.send({ type: 'TOOL_CALL_CHUNK', delta: '{"city":"Os' });
  expect(agent.toolCalls()).toMatchObject([{ name: 'weather', args: { city: 'Os' }, status: 'streaming' }]);
  await live.send({ type: 'TOOL_CALL_CHUNK', delta: 'lo"}' }, { type: 'STEP_STARTED', stepName: 'tools' });
  expect(agent.toolCalls()).toMatchObject([{ args: { city: 'Oslo' }, status: 'pending' }]);
  await live.send(result('c', 'Sunny'));
  expect(agent.toolCalls()).toMatchObject([{ status: 'done', result: { text: 'Sunny', name: 'weather' } }]);
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Looking.', 'tool: Sunny']);
});

it('keeps streaming through a snapshot of the messages', async () => {
  const { agent, live, done } = await running();
  await live.send({ type: 'STEP_STARTED', stepName: 'write' }, text('a', 'One ').slice(0, 2));
  const { key } = agent.messages()[1]!;
  const messages = [{ id: 'summary', role: 'user', content: 'Summary', name: null }];
  await live.send(
    { type: 'MESSAGES_SNAPSHOT', messages },
    { type: 'TEXT_MESSAGE_CONTENT', messageId: 'a', delta: 'two' },
  );
  expect(agent.messages().at(-1)).toMatchObject({ key, text: 'One two', delivery: 'streaming' });
  await live.send({ type: 'TEXT_MESSAGE_END', messageId: 'a' });
  expect(rows(agent)).toEqual(['human: Summary', 'ai: One two']);
  expect(agent.nodes()).toMatchObject([{ name: 'write', status: 'running' }]);
  await live.send(FINISHED);
  await done;
  expect(agent.messages().at(-1)!.key).toBe(key);
});

it('shows an activity as a UI message, and not as an answer', async () => {
  const { agent, live, done, server } = await running();
  const cards = uiMessages(agent);
  const activity = { messageId: 'plan', activityType: 'checklist' };
  await live.send(text('a', 'Working.'), { type: 'ACTIVITY_SNAPSHOT', ...activity, content: { done: 0 } });
  await live.send({ type: 'ACTIVITY_DELTA', ...activity, patch: [{ op: 'replace', path: '/done', value: 1 }] });
  const card = { id: 'plan', name: 'checklist', props: { done: 1 }, messageKey: agent.messages()[1]!.key };
  expect(cards()).toEqual([card]);
  await live.send(FINISHED);
  await done;
  await agent.submit(ask('More'));
  expect(cards()).toEqual([card]);
  expect(server.sent).toEqual(['user: Hi', 'assistant: Working.', 'user: More']);
  expect(server.last.state).toEqual({});
});

it('shows steps as nodes, and a sub-agent in a tool as a subgraph', async () => {
  const { agent, live, done } = await running();
  const sub = { subagentRunId: 's1' };
  await live.send({ type: 'STEP_STARTED', stepName: 'plan' }, call('c', 'research', {}, 'a'));
  await live.send({ type: 'STEP_FINISHED', stepName: 'plan' });
  await live.send({ type: 'SUBAGENT_STARTED', ...sub, name: 'web: researcher', parentToolCallId: 'c' });
  await live.send(words('s', 'Notes', sub));
  expect(agent.nodes()[0]).toMatchObject({ name: 'plan', status: 'done' });
  expect(agent.subgraphs()).toMatchObject([
    { label: 'web: researcher', toolCallId: 'c', status: 'running', messages: [{ text: 'Notes' }] },
  ]);
  await live.send({ type: 'SUBAGENT_ERROR', ...sub, message: 'Blocked' }, result('c', 'Nothing'));
  expect(rows(agent)).toEqual(['human: Hi', 'ai: ', 'tool: Nothing']);
  await live.send(FINISHED);
  await done;
  expect(agent.subgraphs()).toMatchObject([{ status: 'error', messages: [{ text: 'Notes' }] }]);
  expect(rows(agent)).toEqual(['human: Hi', 'ai: ', 'tool: Nothing']);
});

it('shows the answer of a sub-agent that has taken the conversation over', async () => {
  const { agent, live, done } = await running();
  const sub = { subagentRunId: 's1' };
  await live.send(call('c', 'handoff', {}, 'a'), { type: 'SUBAGENT_STARTED', ...sub, name: 'billing' });
  await live.send(words('s', 'Refunded', sub));
  expect(rows(agent).at(-1)).toBe('ai: Refunded (streaming)');
  await live.send({ type: 'SUBAGENT_FINISHED', ...sub }, FINISHED);
  await done;
  expect(rows(agent).at(-1)).toBe('ai: Refunded');
});

it('passes custom events on, and gives every event to onEvent', async () => {
  const [onCustomEvent, onEvent] = [jest.fn(), jest.fn()];
  const { agent, server } = connect({ onCustomEvent, onEvent });
  server.run({ type: 'CUSTOM', name: 'progress', value: 0 }, { type: 'RAW', event: {} }, { type: 'FROM_THE_FUTURE' });
  expect((await agent.submit(ask('Hi'))).status).toBe('success');
  expect(onCustomEvent.mock.calls).toEqual([[{ name: 'progress', value: 0 }]]);
  const types = ['RUN_STARTED', 'CUSTOM', 'RAW', 'FROM_THE_FUTURE', 'RUN_FINISHED'];
  expect(onEvent.mock.calls.map(([{ data }]) => data.type)).toEqual(types);
});

it('counts a run’s tokens in its turn', async () => {
  const { agent, server } = connect();
  server.run(text('a', 'Yes'), { ...FINISHED, usage: [{ inputTokens: 3, outputTokens: 1 }, { inputTokens: 2 }] });
  const { runId } = await agent.submit(ask('Hi'));
  expect(runId).toBe(server.last.runId);
  expect(conversationTurns(agent)()).toMatchObject([
    { runId, usage: { input_tokens: 5, output_tokens: 1, total_tokens: 6 } },
  ]);
});

it('does not write into an earlier turn when a server uses an id again', async () => {
  const { agent, server } = connect();
  for (const answer of ['One', 'Two']) {
    server.run(call('c', 'count', {}, '1'), result('c', answer), text('2', answer));
    await agent.submit(ask('Next'));
  }
  expect(rows(agent)).toEqual(['One', 'Two'].flatMap((n) => ['human: Next', 'ai: ', `tool: ${n}`, `ai: ${n}`]));
});

it('keeps a key that a snapshot leaves out until the run has finished', async () => {
  const { agent, server } = connect();
  const live = server.live();
  const done = agent.submit({ ...ask('Hi'), draft: 'mine' });
  await live.send(STARTED, { type: 'STATE_SNAPSHOT', snapshot: {} });
  expect(agent.value()['draft']).toBe('mine');
  await live.send(FINISHED);
  await done;
  expect(agent.value()['draft']).toBeUndefined();
});
