import { pendingApprovals, uiMessages } from 'stream-resource';
import { ask, frames, rows, stream } from '../ag-ui/script';
import { eventually } from '../support/eventually';
import { call, connect, DONE, output, step, text } from './script';

const START = { type: 'start' };
const askApproval = (toolCallId: string) => ({
  type: 'tool-approval-request',
  approvalId: `ok-${toolCallId}`,
  toolCallId,
  signature: 'sig',
});

async function running(options = {}) {
  const connected = connect(options);
  const live = connected.server.live();
  const done = connected.agent.submit(ask('Hi'));
  await live.send(START, { type: 'start-step' });
  return { ...connected, live, done };
}

it('posts the chat with the page’s state, tools and context, under one id', async () => {
  const browserTools = { paint: { description: 'Paints.', inputSchema: { type: 'object' }, execute: () => 1 } };
  const { agent, server } = connect({ browserTools, context: { city: 'Oslo' } }, { body: { model: 'small' } });
  await agent.submit({ ...ask('Hi'), draft: 'mine' });
  expect(server.last).toEqual({
    id: agent.threadId(),
    trigger: 'submit-message',
    messages: [{ id: agent.messages()[0]!.id, role: 'user', parts: [{ type: 'text', text: 'Hi' }] }],
    state: { draft: 'mine' },
    tools: { paint: { description: 'Paints.', parameters: { type: 'object' } } },
    context: [{ description: 'city', value: 'Oslo' }],
    model: 'small',
  });
  await agent.regenerate();
  expect(server.last).toMatchObject({ id: agent.threadId(), trigger: 'regenerate-message', messages: { length: 1 } });
});

it('shows a call from its first arguments, through its progress, to its result', async () => {
  const { agent, live } = await running();
  await live.send({ type: 'tool-input-start', toolCallId: 'c', toolName: 'weather' });
  await live.send({ type: 'tool-input-delta', toolCallId: 'c', inputTextDelta: '{"city":"Os' });
  expect(agent.toolCalls()).toMatchObject([{ args: { city: 'Os' }, status: 'streaming' }]);
  await live.send(call('c', 'weather', { city: 'Oslo' }), { ...output('c', 'Looking'), preliminary: true });
  expect(agent.toolCalls()).toMatchObject([{ args: { city: 'Oslo' }, status: 'pending', progress: 'Looking' }]);
  await live.send(output('c', { degrees: 21 }));
  expect(agent.toolCalls()).toMatchObject([{ status: 'done', result: { text: '{"degrees":21}' } }]);
});

it('streams an answer under one key and the server’s id, with its sources and metadata', async () => {
  const { agent, live, done } = await running();
  await live.send({ type: 'start', messageId: 'm', messageMetadata: { model: 'small' } }, text('One '));
  const { key } = agent.messages()[1]!;
  await live.send({ type: 'source-url', sourceId: 's', url: 'https://a.test/', title: 'A' }, text('two'));
  const annotations = [{ type: 'citation', url: 'https://a.test/', title: 'A' }];
  const answer = { key, id: 'm', text: 'One two', content: [{ annotations }], response_metadata: { model: 'small' } };
  expect(agent.messages().slice(1)).toMatchObject([{ ...answer, delivery: 'streaming' }]);
  await live.send({ type: 'finish' });
  live.close();
  expect((await done).status).toBe('success');
  expect(agent.messages().slice(1)).toMatchObject([answer]);
});

it('shows data parts as UI messages, and passes a transient one on', async () => {
  const onCustomEvent = jest.fn();
  const { agent, server } = connect({ onCustomEvent });
  const card = (data: unknown) => ({ type: 'data-weather', id: 'w', data });
  server.run(card({ status: 'loading' }), card({ degrees: 21 }), { type: 'data-note', data: 'Wait', transient: true });
  server.run(card('Rain'));
  await agent.submit(ask('Today?'));
  await agent.submit(ask('Tomorrow?'));
  expect(uiMessages(agent)()).toMatchObject([
    { name: 'weather', props: { degrees: 21 } },
    { props: { value: 'Rain' } },
  ]);
  expect(onCustomEvent.mock.calls).toEqual([[{ name: 'note', value: 'Wait' }]]);
});

it('shows a data part once after the retry of its turn', async () => {
  const { agent, server } = connect();
  server.run({ type: 'data-weather', data: { status: 'loading' } }, { type: 'error', errorText: 'Overloaded' });
  server.run({ type: 'data-weather', data: { degrees: 21 } }, step(text('Warm')));
  await agent.submit(ask('Today?'));
  await agent.retry();
  expect(uiMessages(agent)().map(({ props }) => props)).toEqual([{ degrees: 21 }]);
});

it('does not pass off a call as approved whose run failed after it had asked', async () => {
  const { agent, server } = connect();
  server.run(call('c', 'send'), askApproval('c'), call('d', 'add'), output('d', 2), {
    type: 'error',
    errorText: 'Down',
  });
  await agent.submit(ask('Mail'));
  await agent.submit(ask('Never mind'));
  const part = server.last.messages[1]!.parts.find(({ type }) => type === 'tool-send');
  expect(part).toMatchObject({ state: 'output-error' });
  expect(part).not.toHaveProperty('approval');
});

describe('an approval', () => {
  async function atApproval(options = {}, ...more: object[]) {
    const { agent, server } = connect(options);
    server.run(
      { type: 'start', messageId: 'm' },
      step(...(more as never[]), call('c', 'send', { to: 'a' }), askApproval('c')),
    );
    await agent.submit(ask('Mail'));
    await eventually(() => !agent.isLoading() && agent.interrupts().length === 1);
    const toolPart = () => server.last.messages[1]!.parts.findLast(({ type }) => type === 'tool-send');
    return { agent, server, toolPart, approval: pendingApprovals(agent)()[0]! };
  }

  it('goes back in its message, with its signature', async () => {
    const { agent, server, approval, toolPart } = await atApproval();
    expect(approval.actions).toMatchObject([{ name: 'send', args: { to: 'a' }, allowed: ['approve', 'reject'] }]);
    server.run(output('c', 'Sent'), step(text('Done')));
    await approval.decide([{ type: 'approve' }]);
    const given = { id: 'ok-c', approved: true, signature: 'sig' };
    expect(server.last).toMatchObject({ trigger: 'submit-message', messageId: 'm' });
    expect(toolPart()).toMatchObject({ state: 'approval-responded', approval: given });
    await agent.submit(ask('Thanks'));
    expect(toolPart()).toMatchObject({ state: 'output-available', output: 'Sent', approval: given });
    expect(server.last.messages[1]!.parts.map(({ type }) => type)).toEqual([
      'step-start',
      'tool-send',
      'step-start',
      'text',
    ]);
  });

  it('is denied by a new message, in the same request', async () => {
    const { agent, server, toolPart } = await atApproval();
    await agent.submit(ask('Never mind'));
    expect(server.requests).toHaveLength(2);
    expect(toolPart()).toMatchObject({ state: 'output-denied', approval: { approved: false } });
    expect(agent.toolCalls()).toMatchObject([{ status: 'error' }]);
    expect(rows(agent).slice(-2)).toEqual(['human: Never mind', 'ai: Answer 2']);
  });

  it('is not denied by the rejection of a later call with its id', async () => {
    const { agent, server, approval } = await atApproval();
    server.run(output('c', 'Sent'), step(call('c', 'send', { to: 'b' }), { ...askApproval('c'), approvalId: 'next' }));
    await approval.decide([{ type: 'approve' }]);
    await pendingApprovals(agent)()[0]!.decide([{ type: 'reject' }]);
    expect(server.last.messages[1]!.parts.filter(({ type }) => type === 'tool-send')).toMatchObject([
      { state: 'output-available', output: 'Sent' },
      { state: 'approval-responded', approval: { approved: false } },
    ]);
  });

  it('tells the model that it may have run, if a message passes an approval that got no response', async () => {
    const { agent, server, approval, toolPart } = await atApproval();
    server.respond(() => new Response('', { status: 502 }));
    await approval.decide([{ type: 'approve' }]);
    await agent.submit(ask('Never mind'));
    expect(toolPart()).toMatchObject({ approval: { reason: expect.stringContaining('may have run') } });
  });

  it('stays denied when the run that denied it fails', async () => {
    const { agent, server, approval, toolPart } = await atApproval();
    server.run({ type: 'error', errorText: 'Overloaded' });
    await approval.decide([{ type: 'reject', message: 'No' }]);
    await agent.submit(ask('Something else'));
    expect(toolPart()).toMatchObject({ state: 'output-denied', approval: { approved: false, reason: 'No' } });
  });

  it('is sent together with the result of a browser tool beside it', async () => {
    const { server, approval } = await atApproval(
      { browserTools: { locate: () => ({ city: 'Oslo' }) } },
      call('b', 'locate'),
    );
    await approval.decide([{ type: 'approve' }]);
    expect(server.requests).toHaveLength(2);
    expect(server.last.messages[1]!.parts.slice(1)).toMatchObject([
      { state: 'output-available', output: { city: 'Oslo' } },
      { state: 'approval-responded' },
    ]);
  });
});

it('sends integers past 2^53 back with their own digits', async () => {
  const { agent, server } = connect();
  const order = { id: 'DIGITS' };
  const chunks = [START, ...step(call('c', 'find', order), output('c', order), { type: 'data-order', data: order })];
  server.respond(() => stream(frames(chunks).replaceAll('"DIGITS"', '9007199254740993') + DONE));
  await agent.submit(ask('Find'));
  await agent.submit(ask('Again'));
  expect(server.bodies[1]!.match(/"id":9007\d+/g)).toEqual(Array(3).fill('"id":9007199254740993'));
});

it('takes back a step that the server starts over', async () => {
  const { agent, server } = connect();
  server.run(
    step(text('Kept')),
    { type: 'start-step' },
    text('Lost').slice(0, 2),
    { type: 'reset-step' },
    text('Again'),
  );
  await agent.submit(ask('Hi'));
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Kept', 'ai: Again']);
});

it('reads nulls for absent fields, and a stream without [DONE]', async () => {
  const { agent, server } = connect();
  const nulls = { messageId: null, messageMetadata: null, providerMetadata: null, providerExecuted: null, title: null };
  const chunks = [START, ...step(text('Yes'), call('c', 'add'), output('c', 2)), { type: 'finish' }];
  server.respond(() => stream(frames(chunks.map((chunk) => ({ ...nulls, ...chunk })))));
  expect((await agent.submit(ask('Hi'))).status).toBe('success');
  expect((await agent.submit(ask('More'))).status).toBe('success');
});

it('is stopped when the server aborts', async () => {
  const { agent, live, done } = await running();
  await live.send(text('So').slice(0, 2), { type: 'abort' });
  expect((await done).status).toBe('stopped');
  expect(rows(agent).at(-1)).toBe('ai: So (stopped)');
});

describe('a cut stream', () => {
  it.each([204, 404])('is a retryable error where a rejoin gets %d', async (status) => {
    const { agent, server, live, done } = await running({ apiUrl: '/chat/?team=a' });
    server.rejoin = () => new Response(null, { status });
    await live.send(text('Half').slice(0, 2));
    live.close();
    expect((await done).error).toMatchObject({ code: 'network', retryable: true });
    expect(server.rejoins).toEqual([`/chat/${agent.threadId()}/stream?team=a`]);
    await agent.retry();
    expect(rows(agent)).toEqual(['human: Hi', 'ai: Answer 2']);
  });

  it('keeps a result that a replay does not get to', async () => {
    const { agent, server, live, done } = await running();
    server.rejoin = () => stream(frames([START]));
    await live.send(call('c', 'send'), output('c', 'Sent'));
    live.close();
    await done;
    await agent.submit(ask('Well?'));
    expect(server.last.messages[1]!.parts.at(-1)).toMatchObject({ output: 'Sent' });
  });
});

it.each([
  ['AG-UI', frames([{ type: 'RUN_STARTED' }]), /agUi\(\)/],
  ['LangGraph', 'event: metadata\ndata: {"run_id":"1"}\n\n', /LangGraph.*protocol/],
  ['plain text', 'Hello there', /toUIMessageStreamResponse/],
  ['damaged JSON', 'data: {"type":"te\n\n', /no part of a UI message/],
])('names a stream of %s, and keeps the message', async (_, body, advice) => {
  const { agent, server } = connect();
  server.respond(() => stream(body));
  expect((await agent.submit(ask('Hi'))).error).toMatchObject({
    code: 'protocol',
    message: expect.stringMatching(advice),
  });
  expect(agent.unsent()).toHaveLength(1);
});
