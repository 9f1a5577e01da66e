import { AIMessage, HumanMessage, RemoveMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import { StreamResourceError } from 'stream-resource';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { say } from './fake-transport';

const SECRET = 'secret-token-123';
const answerAll = (answer) => (proxy) => proxy.on(ROUTES.any, { answer, times: Infinity });
const html = { headers: { 'content-type': 'text/html' }, body: '<!doctype html><title>App</title>' };

describe('a send that cannot succeed', () => {
  it.each([
    ['the server is down', {}, (proxy) => proxy.down(), 'network', /cannot be reached.*running.*retry\(\)/],
    ['the assistant is unknown', { assistantId: 'nobody' }, null, 'not-found', /nobody.*assistantId/],
    ['the answer is 401', {}, answerAll({ status: 401, body: `Bad ${SECRET}` }), 'auth', /401.*credentials/],
    ['the answer is 403', {}, answerAll({ status: 403, body: { detail: 'Not yours' } }), 'auth', /403: Not yours/],
    ['apiUrl is a page', {}, answerAll({ status: 200, ...html }), 'protocol', /HTML page.*apiUrl/],
    ['apiUrl is a missing page', {}, answerAll({ status: 404, ...html }), 'not-found', /HTML page.*apiUrl/],
    ['the graph throws', { assistantId: 'throws' }, null, 'graph', /failed on purpose.*retry\(\)/],
    ['the thread id is refused', { threadId: 'my-chat' }, null, 'http', /UUID as threadId/],
  ])('names the cause and the fix when %s', async (_, options, prepare, code, message) => {
    const proxy = await startProxy();
    await prepare?.(proxy);
    const app = page();
    const headers = { authorization: `Bearer ${SECRET}` };
    const agent = app.open({ assistantId: 'echo', apiUrl: proxy.url, headers, ...options });
    const outcome = await agent.submit(say('Keep me'));

    expect(agent.error()).toBeInstanceOf(StreamResourceError);
    expect(agent.error()).toMatchObject({ code, message: expect.stringMatching(message) });
    expect(agent.error().message).not.toContain(SECRET);
    expect(outcome).toMatchObject({ status: 'error', error: agent.error() });
    expect([agent.isLoading(), agent.status(), agent.hasValue()]).toEqual([false, 'error', false]);
    expect(agent.snapshot()).toEqual({ status: 'error', error: agent.error() });
    expect(agent.value().messages[0]).toMatchObject({
      text: 'Keep me',
      delivery: code === 'graph' ? 'done' : 'failed',
    });
    expect(app.errors).toEqual([]);
  });

  it('refuses a resume with no interrupt pending, and takes the next send', async () => {
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl() });
    await agent.submit(say('One'));
    expect((await agent.submit(null, { resume: true })).status).toBe('error');
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining('no pending interrupt') });
    expect([agent.isLoading(), agent.messages().length]).toEqual([false, 2]);
    expect(await server.runs(agent.threadId())).toHaveLength(1);

    await agent.submit(say('Two'));
    expect([agent.error(), agent.messages().length]).toEqual([undefined, 4]);
  });

  it('refuses input that is not JSON, and keeps the message', async () => {
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl() });
    await agent.submit({ ...say('Keep me'), count: 1n });
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining('JSON') });
    expect(agent.messages()).toMatchObject([{ text: 'Keep me', delivery: 'failed' }]);
  });
});

describe('messages in every spelling', () => {
  const content = 'Hi\r\n<b>é😀</b>';
  const call = { id: 'c1', name: 'add', args: { a: 1 } };
  const openAiCall = { id: 'c1', type: 'function', function: { name: 'add', arguments: '{"a":1}' } };
  const human = { type: 'human', text: content };
  const SPELLINGS = [
    ...[
      { role: 'user', content },
      { role: 'human', content },
      { role: 'User', content },
      { type: 'human', content },
      { type: 'user', content },
      { type: 'HumanMessage', content },
      { type: 'message', role: 'user', content },
      { type: 'human', role: null, id: null, name: null, additional_kwargs: null, content },
      { role: 'user', content: [{ type: 'text', text: content }] },
      new HumanMessage(content),
      new HumanMessage(content).toJSON(),
      new HumanMessage(content).toDict(),
      ['user', content],
      content,
    ].map((given) => [given, human]),
    ...[{ role: 'system', content }, { role: 'developer', content }, new SystemMessage(content)].map((given) => [
      given,
      { type: 'system', text: content },
    ]),
    ...[{ role: 'assistant', content: null, tool_calls: [openAiCall] }, new AIMessage({ tool_calls: [call] })].map(
      (given) => [given, { type: 'ai', text: '', tool_calls: [call] }],
    ),
    ...[{ role: 'tool', content, tool_call_id: 'c1' }, new ToolMessage({ content, tool_call_id: 'c1' })].map(
      (given) => [given, { type: 'tool', text: content, tool_call_id: 'c1' }],
    ),
  ];

  it.each(['echo', 'no_ids'])('show at once as %s stores them, under the same keys', async (assistantId) => {
    // The first spelling of a call has no result, and would be given one.
    const agent = page().open({ assistantId, apiUrl: agentUrl(), closeToolCalls: false });
    const messages = SPELLINGS.map(([given]) => given);
    const before = JSON.stringify(messages);
    const outcome = agent.submit({ messages });
    const sent = agent.messages();
    expect(sent).toMatchObject(SPELLINGS.map(([, shown]) => ({ ...shown, delivery: 'sending' })));

    expect(await outcome).toEqual({ status: 'success', runId: expect.any(String) });
    expect(agent.messages().slice(0, -1)).toMatchObject(
      SPELLINGS.map(([, shown], at) => ({ ...shown, key: sent[at].key, delivery: 'done' })),
    );
    expect(JSON.stringify(messages)).toBe(before);
  });

  it('include one that is not in a list, and removals', async () => {
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl() });
    await agent.submit({ messages: new HumanMessage('One') });
    const [one, answer] = agent.messages();
    await agent.submit({ messages: [new RemoveMessage({ id: one.id }), { type: 'remove', id: answer.id }, 'Two'] });
    expect(agent.messages().map(({ text }) => text)).toEqual(['Two', 'You said: Two']);
  });
});
