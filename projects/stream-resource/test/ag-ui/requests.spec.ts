import { withInterceptors } from '@angular/common/http';
import { provideStreamResource, withHttpClient } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ask, call, connect, FINISHED, result, rows, Script, STARTED, text } from './script';

it('posts the state, the context and the browser tools to apiUrl, with the headers', async () => {
  const server = new Script();
  const fetch = jest.fn(server.fetch);
  const inputSchema = { type: 'object', properties: { color: { type: 'string' } } };
  const { agent } = connect(
    {
      fetch,
      headers: () => ({ authorization: 'Bearer me' }),
      userKey: 'me',
      initialValues: { title: 'Draft', tone: 'dry' },
      context: { city: 'Oslo', cart: [1] },
      browserTools: { paint: { description: 'Paints the page.', inputSchema, execute: () => 'ok' }, now: () => 1 },
    },
    { forwardedProps: { model: 'small' } },
  );
  await agent.updateState({ title: 'Plan' });
  await agent.submit({ ...ask('Hi'), pages: 2 }, { config: { tags: ['a'] } });

  expect(fetch.mock.calls).toMatchObject([['/agent', { method: 'POST', headers: { authorization: 'Bearer me' } }]]);
  expect(server.last).toEqual({
    protocolVersion: '1.0',
    threadId: agent.threadId(),
    runId: expect.any(String),
    messages: [{ id: agent.messages()[0]!.id, role: 'user', content: 'Hi' }],
    state: { title: 'Plan', tone: 'dry', pages: 2 },
    context: [
      { description: 'city', value: 'Oslo' },
      { description: 'cart', value: '[1]' },
    ],
    tools: [
      { name: 'paint', description: 'Paints the page.', parameters: inputSchema },
      { name: 'now', description: '', parameters: { type: 'object', properties: {} } },
    ],
    forwardedProps: { model: 'small', config: { tags: ['a'] } },
  });
});

it('goes through interceptors', async () => {
  const server = new Script();
  const fetch = jest.fn(server.fetch);
  const tagged = withHttpClient(
    withInterceptors([(request, next) => next(request.clone({ setHeaders: { team: 'a' } }))]),
  );
  const agent = page([provideStreamResource({ protocol: agUi(), fetch, userKey: null }, tagged)]).open({
    assistantId: 'support',
  });
  await agent.submit(ask('Hi'));
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Answer 1']);
  expect(new Headers(fetch.mock.calls[0]![1].headers).get('team')).toBe('a');
});

const PNG = { type: 'image', source: { type: 'data', value: 'AAAA', mimeType: 'image/png' } };
const PDF = {
  type: 'document',
  source: { ...PNG.source, mimeType: 'application/pdf' },
  metadata: { filename: 'a.pdf' },
};

it.each([
  [{ type: 'image', data: 'AAAA', mimeType: 'image/png' }, PNG],
  [{ type: 'image', base64: 'AAAA', mime_type: 'image/png' }, PNG],
  [{ type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }, PNG],
  [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } }, PNG],
  [PNG, PNG],
  [
    { type: 'image_url', image_url: '/a.png' },
    { type: 'image', source: { type: 'url', value: '/a.png' } },
  ],
  [{ type: 'file', data: 'AAAA', mimeType: 'application/pdf', metadata: { filename: 'a.pdf' } }, PDF],
  [{ type: 'file', file: { file_data: 'data:application/pdf;base64,AAAA', filename: 'a.pdf' } }, PDF],
  [
    { type: 'audio', fileId: 'f1' },
    { type: 'audio', source: { type: 'file', value: 'f1' } },
  ],
])('sends the attachment %j, also after an edit', async (block, part) => {
  const { agent, server } = connect();
  await agent.submit(ask([{ type: 'text', text: 'Look' }, block]));
  expect(server.last.messages[0]!.content).toEqual([{ type: 'text', text: 'Look' }, part]);
  const [question] = agent.messages();
  await agent.edit(question!, question!.content);
  expect(server.requests[1]!.messages[0]!.content).toEqual([{ type: 'text', text: 'Look' }, part]);
});

it('refuses a block that the protocol cannot carry, and keeps the message', async () => {
  const { agent, server } = connect();
  const { error } = await agent.submit(ask([{ type: 'hologram' }]));
  expect(error).toMatchObject({ code: 'usage', message: expect.stringContaining('"hologram"') });
  expect([server.requests.length, agent.unsent().length]).toEqual([0, 1]);
});

it('gives encrypted reasoning and metadata back', async () => {
  const { agent, server } = connect();
  const sealed = (subtype: string, entityId: string) => ({
    type: 'REASONING_ENCRYPTED_VALUE',
    subtype,
    entityId,
    encryptedValue: `${entityId}!`,
  });
  server.run(
    { type: 'REASONING_MESSAGE_CHUNK', messageId: 'r', delta: 'Hm', metadata: { signature: 's' } },
    sealed('message', 'r'),
    call('c', 'add', {}, 'a'),
    sealed('tool-call', 'c'),
    result('c', '2'),
  );
  await agent.submit(ask('Hi'));
  await agent.submit(ask('More'));
  expect(server.last.messages.slice(1, 3)).toMatchObject([
    { id: 'r', role: 'reasoning', content: 'Hm', encryptedValue: 'r!', metadata: { signature: 's' } },
    { id: 'a', toolCalls: [{ id: 'c', encryptedValue: 'c!' }] },
  ]);
});

describe('a run that is cut short', () => {
  const finishedPart = ['user: Hi', 'assistant: ', 'tool: 2'];
  async function halfway(protocol = {}) {
    const { agent, server } = connect({}, protocol);
    const live = server.live();
    const done = agent.submit(ask('Hi'));
    await live.send(STARTED, call('c', 'add', {}, 'a'), result('c', '2'), text('b', 'It is').slice(0, 2));
    return { agent, server, live, done };
  }

  it('is a retryable error without RUN_FINISHED, and keeps the partial answer out of the retry', async () => {
    const { agent, server, live, done } = await halfway();
    live.close();
    expect((await done).error).toMatchObject({ code: 'network', retryable: true });
    expect(rows(agent)).toEqual(['human: Hi', 'ai: ', 'tool: 2', 'ai: It is (failed)']);
    expect(server.requests).toHaveLength(1);
    expect((await agent.retry()).status).toBe('success');
    expect(server.sent).toEqual(finishedPart);
    expect(rows(agent)).toEqual(['human: Hi', 'ai: ', 'tool: 2', 'ai: Answer 2']);
  });

  it('does not trust the end of a message that an error follows', async () => {
    const { agent, server, live, done } = await halfway();
    await live.send({ type: 'TEXT_MESSAGE_END', messageId: 'b' }, { type: 'RUN_ERROR', message: 'Overloaded' });
    expect((await done).error).toMatchObject({ code: 'graph', message: expect.stringContaining('Overloaded') });
    await agent.submit(ask('Well?'));
    expect(server.sent).toEqual([...finishedPart, 'user: Well?']);
    expect(rows(agent).slice(3)).toEqual(['ai: It is (failed)', 'human: Well?', 'ai: Answer 2']);
  });

  it('calls the cancel hook on stop()', async () => {
    const cancel = jest.fn();
    const { agent, server, done } = await halfway({ cancel });
    await agent.stop();
    expect((await done).status).toBe('stopped');
    const { threadId, runId } = server.last;
    expect(cancel.mock.calls).toEqual([[{ threadId, runId }]]);
    await agent.submit(ask('Never mind'));
    expect(server.sent).toEqual([...finishedPart, 'user: Never mind']);
    expect(rows(agent)).toEqual([
      'human: Hi',
      'ai: ',
      'tool: 2',
      'ai: It is (stopped)',
      'human: Never mind',
      'ai: Answer 2',
    ]);
  });

  it('reports a cancel hook that fails', async () => {
    const { agent } = await halfway({ cancel: () => Promise.reject(new Error('No route')) });
    await agent.stop();
    await eventually(() =>
      expect(agent.error()).toMatchObject({ source: 'cancel', message: expect.stringContaining('No route') }),
    );
  });

  it('is stopped when the server cancels it', async () => {
    const { agent, live, done } = await halfway();
    await live.send({ ...FINISHED, outcome: { type: 'cancelled' } });
    expect((await done).status).toBe('stopped');
    expect(rows(agent).at(-1)).toBe('ai: It is (stopped)');
  });

  it('is erased by a rollback', async () => {
    const { agent, server } = await halfway();
    await agent.submit(ask('Instead'), { multitaskStrategy: 'rollback' });
    expect(server.sent).toEqual(['user: Instead']);
    expect(rows(agent)).toEqual(['human: Instead', 'ai: Answer 2']);
  });

  it('closes a call that got no result', async () => {
    const { agent, server } = connect();
    server.run(call('c', 'add', {}, 'a'), call('d', 'wait', {}, 'a'), result('c', '2'), {
      type: 'RUN_ERROR',
      message: '',
    });
    await agent.submit(ask('Hi'));
    await agent.submit(ask('Well?'));
    expect(server.last.messages.slice(2)).toMatchObject([
      { toolCallId: 'c', content: '2' },
      { toolCallId: 'd', error: expect.stringContaining('cancelled') },
      { role: 'user' },
    ]);
  });
});

it('sends a message once when the server refuses it at first', async () => {
  const { agent, server } = connect();
  server.respond(() => new Response('Expired', { status: 401 }));
  expect((await agent.submit(ask('Hi'))).error?.code).toBe('auth');
  expect(agent.unsent()).toHaveLength(1);
  await agent.retry();
  expect(server.sent).toEqual(['user: Hi']);
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Answer 2']);
});

it('does not repeat a request that may have arrived', async () => {
  const { agent, server } = connect();
  server.respond(() => {
    throw new TypeError('Failed to fetch');
  });
  expect((await agent.submit(ask('Hi'))).error).toMatchObject({ code: 'network', retryable: true });
  expect(server.requests).toHaveLength(1);
});

it('gives a fork a threadId of its own, and keeps it for that branch', async () => {
  const { agent, server } = connect();
  await agent.submit(ask('Hi'));
  await agent.regenerate();
  await agent.submit(ask('More'));
  const [first, fork, next] = server.requests.map(({ threadId }) => threadId);
  expect(first).toBe(agent.threadId());
  expect(fork).not.toBe(first);
  expect(next).toBe(fork);
});

it('gives way to the test controller', async () => {
  const server = new Script();
  const tab = page([provideStreamResourceTesting()]);
  const agent = tab.open({ assistantId: 'support', protocol: agUi(), fetch: server.fetch });
  const done = agent.submit(ask('Hi'));
  const run = await tab.injector.get(StreamResourceTestingController).expectRun();
  await run.sendTokens('Hello');
  await run.finish();
  await done;
  expect(rows(agent)).toEqual(['human: Hi', 'ai: Hello']);
  expect(server.requests).toEqual([]);
});

it('reads on while another thread is open, and shows the answer on the way back', async () => {
  const { agent, server } = connect();
  const live = server.live();
  void agent.submit(ask('Hi'));
  const [start, one, two, three, end] = text('a', 'One ', 'two ', 'three');
  await live.send(STARTED, start!, one!, { type: 'STATE_SNAPSHOT', snapshot: { n: 1 } });
  const threadId = agent.threadId();
  agent.disconnect();
  agent.switchThread(null);
  await live.send(two!);
  agent.switchThread(threadId);
  await eventually(() => expect(rows(agent)).toEqual(['human: Hi', 'ai: One two  (streaming)']));
  expect(agent.value()['n']).toBe(1);
  await live.send(three!, end!, FINISHED);
  await eventually(() => !agent.isLoading());
  expect([rows(agent), server.requests.length]).toEqual([['human: Hi', 'ai: One two three'], 1]);
});
