import { ask, connect, FINISHED, frames, rows, STARTED, stream, text } from './script';

const delta = (...operations: unknown[]) => ({ type: 'STATE_DELTA', delta: operations });
const snapshot = (state: unknown) => ({ type: 'STATE_SNAPSHOT', snapshot: state });
const setN = (value: number) => ({ op: 'replace', path: '/n', value });

it.each([
  ['a missing key', { op: 'replace', path: '/gone', value: 1 }],
  ['a missing parent', { op: 'add', path: '/a/b', value: 1 }],
  ['an index past the end', { op: 'add', path: '/list/2', value: 1 }],
  ['a list’s length', { op: 'replace', path: '/list/length', value: 0 }],
  ['a failed test', { op: 'test', path: '/n', value: 0 }],
  ['a move into itself', { op: 'move', from: '/list', path: '/list/0' }],
  ['an unknown operation', { op: 'merge', path: '/n', value: 1 }],
  ['no operation', null],
  ['__proto__', { op: 'add', path: '/__proto__/polluted', value: 1 }],
  ['a constructor’s prototype', { op: 'add', path: '/constructor/prototype/polluted', value: 1 }],
])('applies nothing of a patch with %s, nor any later one', async (_, operation) => {
  const { agent, server } = connect();
  server.run(snapshot({ n: 0, list: [1] }), delta(setN(1)), delta(setN(2), operation), delta(setN(3)), text('a', 'Hi'));
  expect((await agent.submit(ask('Hi'))).error).toMatchObject({
    code: 'protocol',
    message: expect.stringContaining('Patch'),
  });
  expect(agent.value()).toEqual({ n: 1, list: [1], messages: expect.anything() });
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Hi']);
  expect({}).not.toHaveProperty('polluted');
});

it('recovers from a bad patch at the next snapshot', async () => {
  const { agent, server } = connect();
  server.run(delta(setN(1)), snapshot({ n: 5 }), delta(setN(6)));
  expect((await agent.submit(ask('Hi'))).status).toBe('success');
  expect(agent.value()['n']).toBe(6);
});

it.each([
  { type: 'TEXT_MESSAGE_CONTENT', messageId: 'never', delta: 'x' },
  { type: 'TOOL_CALL_ARGS', toolCallId: 'never', delta: '{' },
  { type: 'TEXT_MESSAGE_CHUNK', delta: 'x' },
  { type: 'MESSAGES_SNAPSHOT' },
])('ends in a protocol error at %j, and can be retried', async (event) => {
  const { agent, server } = connect();
  server.run(text('a', 'So'), event, text('b', 'Later'));
  expect((await agent.submit(ask('Hi'))).error).toMatchObject({ code: 'protocol' });
  expect(rows(agent)).toEqual(['human: Hi', 'ai: So (failed)']);
  await agent.retry();
  expect(server.sent).toEqual(['user: Hi']);
});

it('does not pass over an event that cannot be read', async () => {
  const { agent, server } = connect();
  server.respond(() => stream(`${frames([STARTED])}data: {"type":"TEXT_MESS\n\n${frames([FINISHED])}`));
  expect((await agent.submit(ask('Hi'))).error?.code).toBe('protocol');
});

it('reads CRLF, comments, named frames and nulls for absent fields', async () => {
  const { agent, server } = connect();
  const nulls = { subagentRunId: null, metadata: null, name: null, role: null, outcome: null, usage: null };
  const events = [STARTED, ...text('a', 'Yes'), FINISHED].map((event) => ({ ...event, ...nulls }));
  server.respond(() => stream(`: ping\n\ndata:\n\nevent: run\n${frames(events)}`.replaceAll('\n', '\r\n')));
  await agent.submit(ask('Hi'));
  await agent.submit(ask('More'));
  expect(server.sent).toEqual(['user: Hi', 'assistant: Yes', 'user: More']);
});

it('applies maxEventBytes', async () => {
  const { agent, server } = connect({ maxEventBytes: 1000 });
  server.run(text('a', 'x'.repeat(2000)));
  expect((await agent.submit(ask('Hi'))).error?.code).toBe('limit');
});

const double = (at: number) => ({ op: 'copy', from: '', path: `/k${at}` });
const doublings = Array.from({ length: 60 }, (_, at) => double(at));

it.each([
  ['one patch', [delta(...doublings)]],
  ['many patches', doublings.flatMap((one) => [delta(one), { type: 'CUSTOM', name: 'step', value: 1 }])],
  ['an activity', [{ type: 'ACTIVITY_DELTA', messageId: 'p', activityType: 'plan', patch: doublings }]],
])('refuses copies without end in %s, and keeps the rest', async (_, events) => {
  const { agent, server } = connect();
  server.run(snapshot({ n: 'x'.repeat(1000) }), delta(double(-1)), events, text('a', 'Hi'));
  expect((await agent.submit(ask('Hi'))).error).toMatchObject({
    code: 'limit',
    message: expect.stringContaining('10 MB'),
  });
  expect([agent.value()['k-1'], rows(agent)]).toEqual([{ n: 'x'.repeat(1000) }, ['human: Hi', 'ai: Hi']]);
  expect((await agent.submit(ask('More'))).status).toBe('success');
});

it('keeps a message unsent if the first event is an error', async () => {
  const { agent, server } = connect();
  server.respond(() => stream(frames([{ type: 'RUN_ERROR', message: 'Thread already running' }])));
  expect((await agent.submit(ask('Hi'))).error?.message).toContain('already running');
  expect(agent.unsent()).toHaveLength(1);
});

it('says so when the stream is LangGraph’s', async () => {
  const { agent, server } = connect();
  server.respond(() => stream('event: metadata\ndata: {"run_id":"1"}\n\n'));
  expect((await agent.submit(ask('Hi'))).error?.message).toMatch(/LangGraph.*protocol/);
});

it('refuses goto', async () => {
  const { agent } = connect();
  await agent.submit(ask('Hi'));
  expect((await agent.submit(null, { command: { goto: 'review' } })).error?.code).toBe('usage');
});
