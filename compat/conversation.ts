import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  type ApprovalRequest,
  type ApprovalResponse,
  type BaseMessage,
  streamResource,
  StreamResourceError,
} from 'stream-resource';
import { create, say, start, texts, until } from './support';

function open(assistantId: string, configurable = {}) {
  start();
  return create(() => streamResource({ assistantId, config: { configurable } }));
}

test('edit, regenerate and versions', async () => {
  const agent = open('takes');
  assert.equal((await agent.submit(say('one'))).status, 'success');
  await agent.regenerate();
  assert.deepEqual(texts(agent), ['one', 'Take 2: one']);
  await agent.edit(agent.messages()[0]!, 'two');
  assert.deepEqual(texts(agent), ['two', 'Take 1: two']);
  await until(() => agent.versions(agent.messages()[0]!).branches.length === 2);
  await agent.setBranch(agent.versions(agent.messages()[0]!).branches[0]!);
  assert.deepEqual(texts(agent), ['one', 'Take 2: one']);
  assert.notEqual(agent.branch(), '');
  await agent.loadMoreHistory();
  await until(() => agent.checkpoints().length > agent.history().length && !agent.hasMoreHistory());
});

test('an approval, and several interrupts', async () => {
  start();
  const agent = create(() =>
    streamResource<{ messages: BaseMessage[] }, { interrupt: ApprovalRequest; resume: ApprovalResponse }>({
      assistantId: 'approval',
    }),
  );
  assert.equal((await agent.submit(say('go'))).status, 'interrupted');
  const { name } = agent.interrupt()!.value.actionRequests[0]!;
  assert.equal(agent.toolCalls()[0]?.status, 'interrupted');
  await agent.submit(null, { resume: { decisions: [{ type: 'edit', editedAction: { name, args: { to: 'Bo' } } }] } });
  assert.equal(agent.toolCalls()[0]?.result?.text, 'Sent to Bo');

  const both = open('parallel_interrupts');
  await both.submit(say('go'));
  await both.resumeAll(Object.fromEntries(both.interrupts().map(({ id }) => [id, true])));
  assert.deepEqual(texts(both), ['go', 'Left? true', 'Right? true']);
});

test('a browser tool', async () => {
  start();
  const agent = create(() =>
    streamResource({ assistantId: 'browser_tools', browserTools: { get_location: () => 'Oslo' } }),
  );
  await agent.submit(say('go'));
  await until(() => assert.equal(texts(agent).at(-1), 'Results: Oslo'));
});

test('a failure, and its retry', async () => {
  const agent = open('fails_once');
  const { error } = await agent.submit(say('go'));
  assert.ok(error instanceof StreamResourceError);
  assert.deepEqual([error.code, agent.error(), agent.status(), agent.hasValue()], ['graph', error, 'error', false]);
  assert.equal((await agent.retry()).status, 'success');
  assert.deepEqual(texts(agent), ['go', 'You said: go']);
});

test('the queue, leaving a run, joining it and stopping it', async () => {
  const agent = open('long', { words: 5000 });
  void agent.submit(say('go'));
  await until(() => !!texts(agent)[1] && agent.connection() === 'open');
  const waiting = agent.submit(say('later'));
  agent.queue()[0]!.cancel();
  assert.equal((await waiting).status, 'stopped');

  const runId = agent.runId()!;
  agent.disconnect();
  const heard = texts(agent)[1]!.length;
  const joined = agent.joinStream(runId);
  await until(() => (texts(agent)[1]?.length ?? 0) > heard);
  await agent.stop();
  assert.deepEqual([(await joined).status, agent.messages()[1]?.delivery], ['stopped', 'stopped']);
});

test('a breakpoint, a write, and a switch of thread', async () => {
  const agent = open('steps');
  await agent.submit(say('go'), { interruptBefore: ['third'] });
  assert.deepEqual(agent.nextNodes(), ['third']);
  await agent.updateState({ note: 'mine' });
  await agent.submit(null);
  const threadId = agent.threadId();
  agent.switchThread(null);
  assert.deepEqual(texts(agent), []);
  agent.switchThread(threadId);
  await agent.reload();
  assert.deepEqual([texts(agent), agent.isThreadLoading()], [['go', 'Note: mine'], false]);
  agent.switchThread(crypto.randomUUID());
  await until(agent.isThreadMissing);
  agent.destroy();
});

test('nodes, subgraphs and custom events', async () => {
  const agent = open('subgraph');
  await agent.submit(say('go'));
  assert.deepEqual(
    agent.subgraphs().map(({ name, status, value }) => [name, status, value['scratch']]),
    [['child', 'done', 'child only']],
  );
  assert.deepEqual(agent.nodes().at(-1), { name: 'finish', namespace: [], status: 'done' });

  const noisy = open('custom_events');
  await noisy.submit(say('go'));
  assert.equal(noisy.customEvent(), 'last');
});
