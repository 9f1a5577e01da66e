import { ChangeDetectionStrategy, Component, input } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import {
  provideStreamResource,
  streamResource,
  StreamResourceError,
  type StreamResourceOptions,
} from 'stream-resource';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { threadsResource } from 'stream-resource/threads';

const user = (content: string) => ({ role: 'user', content });
const ai = (content: string) => ({ role: 'assistant', content });

function setUp(testing?: { messagesKey: string }) {
  TestBed.configureTestingModule({
    providers: [provideStreamResourceTesting(testing), provideStreamResource({ throttle: 60_000 })],
  });
  const server = TestBed.inject(StreamResourceTestingController);
  const open = (options: Partial<StreamResourceOptions> = {}) => {
    const agent = TestBed.runInInjectionContext(() => streamResource({ assistantId: 'chat', ...options }));
    const texts = () => agent.messages().map(({ text }) => text);
    return { agent, texts, say: (text: string) => agent.submit({ messages: [user(text)] }) };
  };
  return { server, open };
}

afterEach(() => jest.useRealTimers());

it.each(['real', 'fake'])('plays a run step by step, with %s timers', async (timers) => {
  if (timers === 'fake') jest.useFakeTimers();
  const { server, open } = setUp();
  const { agent, texts, say } = open({ context: { tone: 'dry' } });
  const outcome = say('Weather?');
  const run = await server.expectRun('chat');
  expect(run.input).toMatchObject({ messages: [user('Weather?')] });
  expect(run.body.context).toEqual({ tone: 'dry' });

  await run.sendReasoning('Hm', 'm.');
  await run.sendTokens('Let ', 'me');
  expect(agent.messages()[1]).toMatchObject({ text: 'Let me', reasoning: 'Hmm.', delivery: 'streaming' });
  const { key } = agent.messages()[1];
  const first = await run.sendToolCall('weather', { city: 'Oslo' });
  const second = await run.sendToolCall('clock');
  await run.sendToolResult(first, { degrees: 3 });
  expect(agent.toolCalls().map(({ status }) => status)).toEqual(['done', 'pending']);
  await run.sendToolResult(second, 'Broken', 'error');
  expect(agent.toolCalls()).toMatchObject([{ args: { city: 'Oslo' } }, { name: 'clock', status: 'error' }]);
  await run.sendCustomEvent(0);
  await run.sendState({ percent: 50 }, 'meter');
  expect([agent.customEvent(), agent.value()['percent'], agent.isLoading()]).toEqual([0, 50, true]);
  expect(agent.nodes().at(-1)).toMatchObject({ name: 'meter', status: 'done' });
  await run.sendTokens('Cold.');
  await run.finish({ percent: 100 });

  expect(texts()).toEqual(['Weather?', 'Let me', '{"degrees":3}', 'Broken', 'Cold.']);
  expect(agent.messages()[1]).toMatchObject({ key, reasoning: 'Hmm.', delivery: 'done' });
  expect(agent.isLoading()).toBe(false);
  expect(await outcome).toEqual({ status: 'success', runId: run.runId });
  expect(server.storedThread(run.threadId)).toMatchObject({
    metadata: { title: 'Weather?' },
    values: { percent: 100 },
  });
  server.verify();
});

it('shows a seeded thread once the fixture is stable', async () => {
  @Component({
    template: '{{ agent.messages()[1]?.text }} {{ agent.interrupt()?.value }} {{ list.threads()[0]?.title }}',
    changeDetection: ChangeDetectionStrategy.OnPush,
  })
  class Chat {
    readonly id = input.required<string>();
    readonly agent = streamResource({ assistantId: 'chat', threadId: this.id });
    readonly list = threadsResource({ assistantId: 'chat' });
  }
  const { server } = setUp();
  const id = server.seedThread({
    assistantId: 'chat',
    title: 'Old',
    messages: [user('a'), ai('b')],
    interrupts: ['Go?'],
  });
  server.seedThread({ assistantId: 'other', title: 'Not ours' });
  const fixture = TestBed.createComponent(Chat);
  fixture.componentRef.setInput('id', id);
  await fixture.whenStable();
  expect(fixture.nativeElement.textContent).toBe('b Go? Old');
});

it('pauses at interrupts, and shows the answer of the resume', async () => {
  const { server, open } = setUp();
  const { agent, say } = open();
  const outcome = say('Hi');
  await (await server.expectRun()).interrupt({ question: 'Sure?' });
  expect((await outcome).status).toBe('interrupted');
  expect(agent.interrupt()?.value).toEqual({ question: 'Sure?' });
  void agent.submit(null, { resume: false });
  const resumed = await server.expectRun((run) => run.resume === false);
  expect([resumed.input, agent.interrupt()]).toEqual([null, null]);
  await resumed.interrupt('Left?', 'Right?');
  const answers = Object.fromEntries(agent.interrupts().map(({ id, value }) => [id, `${value} Yes`]));
  void agent.resumeAll(answers);
  const last = await server.expectRun();
  expect(Object.values(last.resume as object)).toEqual(['Left? Yes', 'Right? Yes']);
  await last.finish();
  expect(agent.interrupts()).toEqual([]);
});

it('keeps an answer and its call through an interrupt and the resume', async () => {
  const { server, open } = setUp();
  const { agent, texts, say } = open();
  void say('Hi');
  const run = await server.expectRun();
  await run.sendTokens('May ', 'I?');
  const { key } = agent.messages()[1];
  const call = await run.sendToolCall('erase');
  await run.interrupt('Sure?');
  expect(agent.messages()[1]).toMatchObject({ key, text: 'May I?', delivery: 'done' });
  expect(agent.toolCalls()[0].status).toBe('interrupted');
  void agent.submit(null, { resume: true });
  const resumed = await server.expectRun();
  await resumed.sendToolResult(call, 'Erased');
  await resumed.finish();
  expect([texts(), agent.messages()[1].key]).toEqual([['Hi', 'May I?', 'Erased'], key]);
});

it.each([
  ['a node', 'messages', 'ask:1'],
  ['a subgraph', 'messages|ask:1', 'ask:1|model:2'],
])('keeps the raw tokens of %s that then pauses, beside those of a finished sibling', async (_, event, namespace) => {
  const { server, open } = setUp();
  const { agent, texts, say } = open();
  const token = (content: string, task: string) => [
    { type: 'ai', id: content, content },
    { langgraph_node: task.split('|').at(-1)!.split(':')[0], langgraph_checkpoint_ns: task },
  ];
  void say('Hi');
  const run = await server.expectRun();
  await run.sendEvent('messages', token('Aside', 'aside:3'));
  await run.sendEvent('updates', { aside: { messages: [{ type: 'ai', id: 'Aside', content: 'Aside' }] } });
  await run.sendEvent(event, token('May I?', namespace));
  await run.interrupt('Sure?');
  expect(texts().sort()).toEqual(['Aside', 'Hi', 'May I?']);
  expect([agent.interrupt()?.value, agent.nextNodes()]).toEqual(['Sure?', ['ask']]);
});

it('fails a run or a request, and serves the retry', async () => {
  const { server, open } = setUp();
  const { agent, texts, say } = open();
  server.failNext('stream', new StreamResourceError('auth', 'No.', { status: 401 }));
  expect((await say('Hi')).error?.code).toBe('auth');
  void agent.retry();
  const run = await server.expectRun();
  await run.sendTokens('Par');
  await run.fail('Overloaded');
  expect(agent.error()).toMatchObject({ code: 'graph', message: expect.stringContaining('Overloaded') });
  expect(agent.messages()[1].delivery).toBe('failed');
  void agent.retry();
  await (await server.expectRun()).finish({ messages: [ai('Whole')] });
  expect(texts()).toEqual(['Hi', 'Whole']);
});

it('tells a stop, a queue and a rejoin', async () => {
  const { server, open } = setUp();
  const { agent, texts, say } = open();
  void say('One');
  void say('Two');
  await (await server.expectRun()).finish();
  const run = await server.expectRun();
  await run.sendTokens('a');
  agent.disconnect();
  await run.sendTokens('b');
  expect(texts()).toEqual(['One', 'Two', 'a']);
  await agent.reload();
  await run.sendTokens('c');
  expect([texts(), run.cancelled]).toEqual([['One', 'Two', 'abc'], false]);
  await agent.stop();
  expect(run.cancelled).toBe(true);
  expect(() => run.sendTokens('d')).toThrow('cancelled');
  server.verify();
});

it('serves history, edits, regenerations and writes on a seeded thread', async () => {
  const { server, open } = setUp();
  const threadId = server.seedThread({ messages: [user('a'), ai('A'), user('b'), ai('B')], values: { topic: 'x' } });
  const { agent, texts } = open({ threadId });
  agent.history();
  await server.settle();
  expect(agent.history().map(({ values }) => values.messages.length)).toEqual([0, 1, 2, 2, 3, 4]);

  void agent.edit(agent.messages()[2], 'c');
  await (await server.expectRun()).finish({ messages: [ai('C')] });
  expect(texts()).toEqual(['a', 'A', 'c', 'C']);
  const { index, branches } = agent.versions(agent.messages()[2]);
  expect([index, branches.length]).toEqual([1, 2]);
  await agent.setBranch(branches[0]);
  expect(texts()).toEqual(['a', 'A', 'b', 'B']);

  void agent.regenerate();
  await (await server.expectRun()).finish({ messages: [ai('B2')] });
  expect(texts()).toEqual(['a', 'A', 'b', 'B2']);
  expect(agent.versions(agent.messages()[3]).branches).toHaveLength(2);
  await agent.updateState({ topic: 'y' });
  expect([agent.value()['topic'], server.storedThread(threadId)?.values['topic']]).toEqual(['y', 'y']);
});

it('keeps a thread list up to date', async () => {
  const { server, open } = setUp();
  const old = server.seedThread({ assistantId: 'chat', title: 'Old' });
  const list = TestBed.runInInjectionContext(() => threadsResource({ assistantId: 'chat' }));
  const rows = () => list.threads().map(({ title, status }) => `${title} ${status}`);
  void open().say('New');
  const run = await server.expectRun();
  expect(rows()).toEqual(['New busy', 'Old idle']);
  await run.interrupt('?');
  expect(rows()).toEqual(['New interrupted', 'Old idle']);
  await Promise.all([list.rename(old, 'Older'), list.delete(run.threadId)]);
  expect([rows(), server.storedThread(run.threadId)]).toEqual([['Older idle'], undefined]);
});

it('stores messages under another key, and sends only the modes that were asked for', async () => {
  const { server, open } = setUp({ messagesKey: 'chat' });
  const { agent, texts } = open({ messagesKey: 'chat', streamMode: 'values' });
  void agent.submit({ chat: [user('Hi')] });
  const run = await server.expectRun();
  await run.sendTokens('Hello');
  expect(texts()).toEqual(['Hi']);
  await run.finish();
  expect(texts()).toEqual(['Hi', 'Hello']);
});

it('says what a test has left open or got wrong', async () => {
  const { server, open } = setUp();
  await server.expectNoRun();
  await expect(server.expectRun()).rejects.toThrow('Expected one run, found 0.');
  void open().say('One');
  void open().say('Two');
  await expect(server.expectRun('other')).rejects.toThrow(/of "other", found 0[^]*One[^]*Two/);
  await expect(server.expectRun()).rejects.toThrow('found 2');
  await expect(server.expectNoRun('chat')).rejects.toThrow('Expected no run of "chat"');
  const run = await server.expectRun(({ input }) => JSON.stringify(input).includes('One'));
  server.failNext('deleteThread');
  expect(() => server.verify()).toThrow(/never took:[^]*Two[^]*need finish[^]*One[^]*deleteThread/);
  expect(() => run.replay('recordings/hello.sse')).toThrow('not its path');
  expect(() => server.seedThread({ threadId: run.threadId })).toThrow('already exists');
});
