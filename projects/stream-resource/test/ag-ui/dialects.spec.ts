// What AG-UI's specification allows and some servers do, where no recording shows it.
import { pendingApprovals } from 'stream-resource';
import { eventually } from '../support/eventually';
import { ask, call, connect, FINISHED, frames, pause, result, rows, STARTED, stream, text } from './script';

const approval = (more = {}) => pause({ id: 'i', reason: 'tool_call', toolCallId: 'c', ...more });

describe('an id that is used again', () => {
  const chunk = (delta: string) => ({ type: 'TEXT_MESSAGE_CHUNK', messageId: 'm', delta });
  const [start, before, after, end] = text('m', 'Before', 'After');
  const tool = [...call('c', 'add', {}, 'm'), result('c', '2')];

  it.each([
    ['whole messages', [...text('m', 'Before'), ...tool, ...text('m', 'After')]],
    ['chunks', [chunk('Before'), ...tool, chunk('After')]],
    ['one message that stays open', [start!, before!, ...tool, after!, end!]],
  ])('keeps the order of text around a call, in %s', async (_, events) => {
    const { agent, server } = connect();
    const live = server.live();
    const done = agent.submit(ask('Hi'));
    for (const event of [STARTED, ...events]) await live.send(event);
    const texts = () => agent.messages().map(({ text }) => text);
    expect(texts()).toEqual(['Hi', 'Before', '2', 'After']);
    await live.send(FINISHED);
    await done;
    expect(texts()).toEqual(['Hi', 'Before', '2', 'After']);
    expect(new Set(agent.messages().map(({ id }) => id)).size).toBe(4);
  });

  it('makes two answers in one run', async () => {
    const { agent, server } = connect();
    server.run(text('m', 'One'), text('m', 'Two'));
    await agent.submit(ask('Hi'));
    expect(rows(agent)).toEqual(['human: Hi', 'ai: One', 'ai: Two']);
  });

  it('skips no browser tool in the next run of a turn', async () => {
    const execute = jest.fn(({ n }) => `Step ${n}`);
    const { agent, server } = connect({ browserTools: { step: execute } });
    for (const n of [1, 2]) server.run(text('m', `Doing ${n}`), call('call_0', 'step', { n }, 'm'));
    server.run(text('m', 'Done'));
    await agent.submit(ask('Go'));
    await eventually(() => rows(agent).at(-1) === 'ai: Done');
    expect(rows(agent).slice(1)).toEqual(['ai: Doing 1', 'tool: Step 1', 'ai: Doing 2', 'tool: Step 2', 'ai: Done']);
  });

  it('does not give a browser tool the decision on the call before it', async () => {
    const { agent, server } = connect({ browserTools: { locate: () => 'Oslo' } });
    server.run(call('c', 'send', {}, 'm'), approval());
    server.run(result('c', 'Sent'), call('c', 'locate', {}, 'n'));
    await agent.submit(ask('Go'));
    await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }]);
    await eventually(() => expect(agent.toolCalls().map(({ result }) => result?.text)).toEqual(['Sent', 'Oslo']));
  });

  it('does not mark the next call as rejected', async () => {
    const { agent, server } = connect();
    server.run(call('c', 'send', {}, 'm'), approval());
    server.run(result('c', 'No'), call('c', 'draft', {}, 'm'), result('c', 'Saved'));
    await agent.submit(ask('Go'));
    await pendingApprovals(agent)()[0]!.decide([{ type: 'reject' }]);
    expect(agent.toolCalls()).toMatchObject([
      { name: 'send', status: 'error' },
      { name: 'draft', status: 'done' },
    ]);
  });
});

describe('a message that is typed over a question', () => {
  async function asked(...events: Parameters<ReturnType<typeof connect>['server']['run']>) {
    const { agent, server } = connect();
    server.run(...events);
    await agent.submit(ask('Go'));
    return { agent, server };
  }

  it('is answered though the server fails at the cancel', async () => {
    const { agent, server } = await asked(pause({ id: 'i', reason: 'input_required' }));
    server.run({ type: 'RUN_ERROR', message: 'Cancelled' });
    expect((await agent.submit(ask('Never mind'))).status).toBe('success');
    expect(rows(agent).slice(1)).toEqual(['human: Never mind', 'ai: Answer 3']);
  });

  it('keeps the result of a browser tool beside the approval', async () => {
    const { agent, server } = connect({ browserTools: { locate: () => 'Oslo' } });
    server.run(call('b', 'locate', {}, 'm'), call('c', 'send', {}, 'm'), approval());
    await agent.submit(ask('Go'));
    await agent.submit(ask('Never mind'));
    const results = server.requests.map(({ messages }) => messages.filter((one) => one['toolCallId'] === 'b'));
    expect(results).toMatchObject([[], [{ content: 'Oslo' }], [{ content: 'Oslo' }]]);
  });

  it('stays unsent, with the question, if the cancel does not arrive', async () => {
    const { agent, server } = await asked(call('c', 'send', {}, 'm'), approval());
    server.respond(() => new Response('', { status: 401 }));
    expect((await agent.submit(ask('Never mind'))).error?.code).toBe('auth');
    expect({ unsent: agent.unsent().length, asked: agent.interrupts().length }).toEqual({ unsent: 1, asked: 1 });
  });

  it('does not pass the next question, which the cancel has led to', async () => {
    const { agent, server } = await asked(call('c', 'send', {}, 'm'), approval());
    server.run(result('c', 'No'), call('d', 'send', {}, 'n'), approval({ id: 'next', toolCallId: 'd' }));
    expect((await agent.submit(ask('Never mind'))).error?.code).toBe('busy');
    await eventually(() => expect(agent.interrupts()).toMatchObject([{ id: 'next' }]));
    expect({ unsent: agent.unsent().length, requests: server.requests.length }).toEqual({ unsent: 1, requests: 2 });
  });

  it('is refused on CrewAI, whose cancel may approve, and which reads its answer in resume', async () => {
    const value = { id: 'r', reason: 'crewai:human_feedback', message: 'Good?', metadata: { crewai: {} } };
    const { agent, server } = await asked({ type: 'CUSTOM', name: 'on_interrupt', value });
    expect((await agent.submit(ask('Never mind'))).error?.code).toBe('busy');
    await agent.submit(null, { resume: 'yes' });
    expect(server.requests[1]!.resume).toEqual([{ interruptId: 'r', status: 'resolved', payload: 'yes' }]);
  });

  it('only cancels one that has expired, which takes no approval', async () => {
    const { agent, server } = await asked(call('c', 'send', {}, 'm'), approval({ expiresAt: '2020-01-01T00:00:00Z' }));
    expect((await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }])).error?.reason).toBe('expired');
    await agent.submit(ask('Again'));
    expect(server.requests[1]!.resume).toEqual([{ interruptId: 'i', status: 'cancelled' }]);
  });
});

it('keeps a result that came while the call beside it was streaming', async () => {
  const { agent, server } = connect();
  const [start, ...rest] = call('b', 'slow', {}, 'm');
  server.run(call('a', 'send', {}, 'm'), start!, result('a', 'Sent'), rest, { type: 'RUN_ERROR', message: 'Down' });
  await agent.submit(ask('Go'));
  await agent.retry();
  expect(server.sent).toEqual(['user: Go', 'assistant: ', 'tool: Sent']);
});

it('keeps a text file that a snapshot has flattened', async () => {
  const { agent, server } = connect();
  const file = { type: 'text', text: '<attached_file name="a.csv">\n1,2\n</attached_file>' };
  server.run({ type: 'MESSAGES_SNAPSHOT', messages: [{ id: 'q', role: 'user', content: 'Sum' }] }, text('a', '3'));
  await agent.submit({ messages: [{ id: 'q', role: 'user', content: [{ type: 'text', text: 'Sum' }, file] }] });
  expect(agent.messages()[0]!.content).toContainEqual(expect.objectContaining(file));
});

it('answers in the field that Microsoft’s schema names', async () => {
  const { agent, server } = connect();
  server.run(
    call('c', 'send', {}, 'm'),
    approval({ responseSchema: { properties: { accepted: { type: 'boolean' } } } }),
  );
  await agent.submit(ask('Go'));
  await pendingApprovals(agent)()[0]!.decide([{ type: 'approve' }]);
  expect(server.last.resume![0]!.payload).toEqual({ accepted: true });
});

it.each(['retry', 'regenerate', 'edit'] as const)('does not let %s() end in silence', async (action) => {
  const { agent, server } = connect();
  if (action === 'retry') server.run({ type: 'RUN_ERROR', message: 'Quota' });
  await agent.submit(ask('Hi'));
  server.run();
  const { error } = await (action === 'edit' ? agent.edit(agent.messages()[0]!, 'Hello') : agent[action]());
  expect(error?.message).toContain('without an answer');
});

it('fails a run whose error comes after its end', async () => {
  const { agent, server } = connect();
  server.run(text('a', 'Hi'), FINISHED, { type: 'RUN_ERROR', message: 'Not saved' });
  expect((await agent.submit(ask('Hi'))).error?.message).toContain('Not saved');
});

it('ends a run whose server leaves the stream open', async () => {
  const { agent, server } = connect();
  const bytes = new TextEncoder().encode(frames([STARTED, ...text('a', 'Yes'), FINISHED]));
  server.respond(() => stream(new ReadableStream({ start: (body) => body.enqueue(bytes) })));
  expect((await agent.submit(ask('Hi'))).status).toBe('success');
});

it.each(['our own', 'another client’s'])('passes over the replay of %s earlier run', async (whose) => {
  const { agent, server } = connect();
  await agent.submit(ask('One'));
  const earlier = { ...STARTED, runId: whose === 'our own' ? server.last.runId : 'theirs' };
  server.respond(() =>
    stream(frames([earlier, ...text('old', 'Old'), FINISHED, STARTED, ...text('new', 'New'), FINISHED])),
  );
  await agent.submit(ask('Two'));
  expect(rows(agent)).toEqual(['human: One', 'ai: Answer 1', 'human: Two', 'ai: New']);
});

describe('at the address of CopilotKit’s runtime', () => {
  async function halfway() {
    const { agent, server } = connect({ apiUrl: '/copilotkit/agent/default/run' });
    const live = server.live();
    const done = agent.submit(ask('Hi'));
    await live.send(STARTED, text('a', 'Half').slice(0, 2));
    return { agent, server, live, done };
  }

  it('stop() tells the server', async () => {
    const { agent, server } = await halfway();
    await agent.stop();
    await eventually(() => expect(server.urls[1]).toBe(`/copilotkit/agent/default/stop/${agent.threadId()}`));
  });

  it('a broken connection is rejoined', async () => {
    const { agent, server, live, done } = await halfway();
    const own = { ...STARTED, runId: server.last.runId };
    server.respond(() =>
      stream(frames([STARTED, ...text('old', 'Old'), FINISHED, own, ...text('a', 'Half', ' and all'), FINISHED])),
    );
    live.close();
    expect((await done).status).toBe('success');
    expect(server.urls[1]).toBe('/copilotkit/agent/default/connect');
    expect(rows(agent)).toEqual(['human: Hi', 'ai: Half and all']);
  });
});

it('names the AI SDK when the stream is its', async () => {
  const { agent, server } = connect();
  server.respond(() => stream(frames([{ type: 'start' }])));
  expect((await agent.submit(ask('Hi'))).error?.message).toContain('aiSdk()');
});
