import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TestBed } from '@angular/core/testing';
import { streamResource, StreamResourceError } from 'stream-resource';
import {
  provideStreamResourceTesting,
  type RunMatcher,
  type StoredThread,
  StreamResourceTestingController,
  type TestRun,
  type ThreadSeed,
} from 'stream-resource/testing';
import { create, say, start, texts } from './support';

/** Only compiled. */
export class OwnController extends StreamResourceTestingController {
  seedThread = () => 'id';
  storedThread = (threadId: string): StoredThread => ({ threadId, metadata: {}, values: {} });
  expectRun = () => Promise.reject<TestRun>();
  expectNoRun = async () => undefined;
  failNext = () => undefined;
  settle = async () => undefined;
  verify = () => undefined;
}

async function open(seed: ThreadSeed) {
  start(provideStreamResourceTesting({ messagesKey: 'messages' }));
  const server = TestBed.inject(StreamResourceTestingController);
  const threadId = server.seedThread(seed);
  const agent = create(() => streamResource({ assistantId: 'chat', threadId }));
  await server.settle();
  return { server, agent, threadId };
}

test('a test plays the graph', async () => {
  const { server, agent, threadId } = await open({
    assistantId: 'chat',
    title: 'Old',
    ...say('old'),
    values: { n: 1 },
  });
  void agent.submit(say('go'));
  const run = await server.expectRun('chat');
  assert.deepEqual([run.assistantId, run.threadId, run.runId], ['chat', threadId, agent.runId()]);
  assert.deepEqual(run.input, run.body.input);
  await run.sendReasoning('Hm');
  await run.sendTokens('Hel', 'lo');
  assert.deepEqual([texts(agent), agent.messages()[2]?.reasoning], [['old', 'go', 'Hello'], 'Hm']);
  await run.sendToolResult(await run.sendToolCall('add', { a: 1 }), 5, 'success');
  await run.sendState({ n: 2 }, 'counter');
  await run.sendCustomEvent('first');
  await run.sendEvent('custom', 'second');
  assert.deepEqual([agent.toolCalls()[0]?.result?.text, agent.value()['n'], agent.customEvent()], ['5', 2, 'second']);
  await run.interrupt('Sure?');

  void agent.submit(null, { resume: 'yes' });
  const isAnswer: RunMatcher = ({ resume }) => resume === 'yes';
  await (await server.expectRun(isAnswer)).finish({ n: 3 });
  assert.equal(server.storedThread(threadId)?.values['n'], 3);
  await server.expectNoRun();
  server.verify();
});

test('a test plays failures, a recording and a stop', async () => {
  const { server, agent } = await open({ interrupts: ['Sure?'] });
  assert.equal(agent.interrupt()?.value, 'Sure?');
  server.failNext('stream', new StreamResourceError('auth', 'Expired.', { status: 401 }));
  assert.equal((await agent.submit(say('go'))).error?.code, 'auth');

  void agent.retry();
  await (await server.expectRun()).fail('Overloaded.');
  assert.equal(agent.error()?.code, 'graph');

  void agent.retry();
  await (await server.expectRun()).replay('event: custom\ndata: "recorded"\n\n');
  assert.deepEqual([agent.customEvent(), agent.error()], ['recorded', undefined]);

  void agent.submit(say('more'));
  const run = await server.expectRun();
  await agent.stop();
  assert.equal(run.cancelled, true);
  server.verify();
});
