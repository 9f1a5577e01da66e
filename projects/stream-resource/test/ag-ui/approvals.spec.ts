import { pendingApprovals } from 'stream-resource';
import { eventually } from '../support/eventually';
import { ask, call, connect, FINISHED, pause, result, rows, STARTED, text } from './script';

const responseSchema = {
  type: 'object',
  properties: { approved: { type: 'boolean' }, editedArgs: { type: 'object' } },
};
const question = (id: string) => ({ id, reason: 'input_required', message: `${id}?` });

async function atApproval() {
  const { agent, server } = connect();
  server.run(
    call('c', 'send', { to: 'a' }, 'm'),
    pause({ id: 'i', reason: 'tool_call', toolCallId: 'c', responseSchema }),
  );
  expect((await agent.submit(ask('Mail'))).status).toBe('interrupted');
  return { agent, server, approval: pendingApprovals(agent)()[0]! };
}

it.each([
  [{ type: 'approve' }, { approved: true }, 'done'],
  [
    { type: 'edit', editedAction: { name: 'send', args: { to: 'b' } } },
    { approved: true, editedArgs: { to: 'b' } },
    'done',
  ],
  [{ type: 'reject', message: 'No' }, { approved: false, reason: 'No' }, 'error'],
] as const)('sends the decision %j, and settles a call that gets no result', async (decision, payload, status) => {
  const { agent, server, approval } = await atApproval();
  expect(approval.actions).toMatchObject([{ name: 'send', args: { to: 'a' }, allowed: ['approve', 'edit', 'reject'] }]);
  expect(agent.toolCalls()).toMatchObject([{ status: 'interrupted', interruptId: 'i' }]);
  expect((await approval.decide([decision])).status).toBe('success');
  expect(server.last.resume).toEqual([{ interruptId: 'i', status: 'resolved', payload }]);
  expect(server.sent).toEqual(['user: Mail', 'assistant: ']);
  expect(agent.toolCalls()).toMatchObject([{ status }]);
  expect(agent.interrupts()).toEqual([]);
});

it.each([
  ['refused', () => new Response('', { status: 403 })],
  ['lost', () => Promise.reject(new TypeError('Failed to fetch'))],
])('retries only the last of two decisions that were %s', async (_, failure) => {
  const { agent, server, approval } = await atApproval();
  for (const type of ['approve', 'reject'] as const) {
    server.respond(failure);
    expect((await approval.decide([{ type }])).status).toBe('error');
  }
  await agent.retry();
  expect(server.requests.slice(3).map(({ resume }) => resume![0]!.payload)).toEqual([{ approved: false }]);
});

it('repeats an answer that the server has not acted on', async () => {
  const { agent, server, approval } = await atApproval();
  server.run({ type: 'RUN_ERROR', message: 'Overloaded' });
  await approval.decide([{ type: 'approve' }]);
  await agent.retry();
  expect(server.requests.slice(1).map(({ resume }) => resume?.[0]!.payload)).toEqual([
    { approved: true },
    { approved: true },
  ]);
});

it('does not repeat an answer that the server has acted on', async () => {
  const { agent, server, approval } = await atApproval();
  server.run(result('c', 'Sent'), { type: 'RUN_ERROR', message: 'Overloaded' });
  await approval.decide([{ type: 'approve' }]);
  await agent.retry();
  expect([server.last.resume, server.sent]).toEqual([undefined, ['user: Mail', 'assistant: ', 'tool: Sent']]);
});

it('does not double the arguments of a call that the resumed run announces again', async () => {
  const { agent, server, approval } = await atApproval();
  server.run(call('c', 'send', { to: 'b' }, 'm'));
  await approval.decide([{ type: 'approve' }]);
  expect(agent.toolCalls()).toMatchObject([{ args: { to: 'b' } }]);
});

it('collects single answers into one run', async () => {
  const { agent, server } = connect();
  server.run(pause(question('day'), question('seat')));
  await agent.submit(ask('Book'));
  expect(agent.interrupts().map(({ value }) => value)).toEqual([question('day'), question('seat')]);
  expect((await agent.submit(null, { resume: false, interruptId: 'seat' })).status).toBe('interrupted');
  expect([server.requests.length, agent.interrupts().map(({ id }) => id)]).toEqual([1, ['day']]);
  expect((await agent.submit(null, { resume: null })).status).toBe('success');
  expect(server.last.resume).toEqual([
    { interruptId: 'day', status: 'resolved' },
    { interruptId: 'seat', status: 'resolved', payload: false },
  ]);
});

it('cancels all questions, answered or not, when the user moves on', async () => {
  const { agent, server } = connect();
  server.run(pause(question('day'), question('seat')));
  await agent.submit(ask('Book'));
  await agent.submit(null, { resume: 'Friday' });
  await agent.submit(ask('Forget it'));
  const [, cancel, message] = server.requests;
  expect(cancel!.resume).toEqual(['day', 'seat'].map((interruptId) => ({ interruptId, status: 'cancelled' })));
  expect(cancel!.messages).toHaveLength(1);
  expect(message!.resume).toBeUndefined();
  expect(agent.interrupts()).toEqual([]);

  await agent.edit(agent.messages()[2]!, 'Later');
  expect(server.last.resume).toBeUndefined();
  expect(server.last.threadId).not.toBe(agent.threadId());
});

it('answers an on_interrupt that has no id', async () => {
  const { agent, server } = connect();
  server.run({ type: 'CUSTOM', name: 'on_interrupt', value: '{"question":"Go?"}' });
  await agent.submit(ask('Hi'));
  expect(agent.interrupt()?.value).toEqual({ question: 'Go?' });
  await agent.submit(null, { resume: { go: true } });
  expect(server.last.forwardedProps).toEqual({ command: { resume: { go: true } } });
});

it('runs browser tools, and sends their results in the next run', async () => {
  const execute = jest.fn(({ color }) => `Now ${color}`);
  const fail = () => Promise.reject(new Error('Denied'));
  const { agent, server } = connect({ browserTools: { paint: { description: 'Paints.', execute }, locate: fail } });
  server.run(call('c', 'paint', { color: 'red' }, 'm'), call('d', 'locate', {}, 'm'));
  server.run(text('a', 'Done'));
  await agent.submit(ask('Go'));
  await eventually(() => rows(agent).at(-1) === 'ai: Done');
  expect(server.last.messages.slice(2)).toMatchObject([
    { role: 'tool', toolCallId: 'c', content: 'Now red' },
    { role: 'tool', toolCallId: 'd', error: 'Denied' },
  ]);
  expect(server.last.resume).toBeUndefined();
  expect(agent.toolCalls().map(({ status }) => status)).toEqual(['done', 'error']);
  expect(execute).toHaveBeenCalledTimes(1);
});

it('leaves a pending call to the app if no browser tool has its name', async () => {
  const { agent, server } = connect();
  server.run(call('c', 'pick', {}, 'm'), { ...FINISHED, outcome: { type: 'success', pendingToolCallIds: ['c'] } });
  await agent.submit(ask('Go'));
  await agent.submit(null, { resume: 'blue' });
  expect(server.sent.at(-1)).toBe('tool: blue');
});

it('runs no browser tool whose arguments were cut off', async () => {
  const execute = jest.fn();
  const { agent, server } = connect({ browserTools: { clear: execute } });
  const [start, args, end] = call('c', 'clear', {}, 'm');
  server.run(start!, { ...args!, delta: '{"only":"dra' }, end!);
  await agent.submit(ask('Go'));
  await eventually(() => !agent.isLoading());
  expect(execute).not.toHaveBeenCalled();
  expect(agent.toolCalls()).toMatchObject([{ status: 'error', rawArgs: '{"only":"dra' }]);
});

it('does not give an old answer again when its turn is regenerated', async () => {
  const { agent, server } = connect();
  server.run(pause(question('pay')));
  await agent.submit(ask('Book'));
  await agent.submit(null, { resume: 'yes' });
  await agent.regenerate(agent.messages()[1]!);
  expect([server.requests.length, server.last.resume]).toEqual([3, undefined]);
});

it('does not send a stopped decision with the next message', async () => {
  const { agent, server, approval } = await atApproval();
  const live = server.live();
  void approval.decide([{ type: 'approve' }]);
  await live.send(STARTED);
  await agent.stop();
  await agent.submit(ask('No, wait'));
  expect([server.sent.at(-1), server.last.resume]).toEqual(['user: No, wait', undefined]);
});
