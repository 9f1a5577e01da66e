// stored-threads.json has every write that release 0.1.0 sent for four threads, and what a new page of that release
// showed of each. Ids that the server makes stand there as THREAD and CHECKPOINT_<position in the history>.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { type RunInfo, streamResource, type ThreadState } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { apiUrl, create, request, start, texts, until } from './support';

interface Recording {
  assistantId: string;
  writes: { method: string; path: string; body: unknown }[];
  shown: { title: string; messages: { text: string; version: number; versions: number }[]; interrupts: unknown[] };
}

const recordings: Record<'renamed' | 'forked' | 'paused' | 'running', Recording> = JSON.parse(
  readFileSync('compat/stored-threads.json', 'utf8'),
);

/** Makes the thread on the server as the release did, and opens it in a new page. */
async function open({ assistantId, writes, shown }: Recording, staysRunning = false) {
  const threadId = crypto.randomUUID();
  for (const write of writes) {
    let text = JSON.stringify(write).replaceAll('THREAD', threadId);
    if (text.includes('CHECKPOINT_')) {
      const history = (await request<ThreadState[]>('POST', `/threads/${threadId}/history`, { limit: 100 })).reverse();
      text = text.replace(/CHECKPOINT_(\d+)/g, (_, at) => history[at]!.checkpoint.checkpoint_id!);
    }
    const { method, path, body } = JSON.parse(text);
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(apiUrl + path, { method, headers, body: JSON.stringify(body) });
    assert.ok(response.ok, `${method} ${path} answered ${response.status}`);
    await (staysRunning && write === writes.at(-1) ? response.body!.cancel() : response.text());
  }
  start();
  const list = create(() => threadsResource({ assistantId, metadata: { team: 'blue' } }));
  await until(() => assert.equal(list.threads().find(({ id }) => id === threadId)?.title, shown.title));
  return create(() => streamResource({ assistantId, threadId }));
}

async function openWhole(recording: Recording) {
  const agent = await open(recording);
  await until(() => {
    const messages = agent.messages().map((message) => {
      const { index, branches } = agent.versions(message);
      return { text: message.text, version: index, versions: branches.length };
    });
    const interrupts = agent.interrupts().map(({ value }) => value);
    assert.deepEqual({ title: recording.shown.title, messages, interrupts }, recording.shown);
  });
  assert.equal(agent.error(), undefined);
  return agent;
}

test('a stored thread that was written to and renamed', () => openWhole(recordings.renamed).then(() => undefined));

test('a stored thread that has forked', async () => {
  const agent = await openWhole(recordings.forked);
  await agent.setBranch(agent.versions(agent.messages()[1]!).branches[0]!);
  assert.equal(texts(agent)[1], `Take 1: ${texts(agent)[0]}`);
});

test('a stored thread that waits for approval', async () => {
  const agent = await openWhole(recordings.paused);
  await agent.submit(null, { resume: { decisions: [{ type: 'approve' }] } });
  assert.equal(texts(agent).at(-1), 'Results: Sent to a@example.com');
});

test('a stored thread whose run is still going', async () => {
  const agent = await open(recordings.running, true);
  await until(() => (texts(agent)[1]?.length ?? 0) > 100);
  const [question, answer = ''] = texts(agent);
  const words = answer.trim().split(' ');
  assert.deepEqual([question, ...words], [recordings.running.shown.title, ...words.map((_, at) => `w${at}`)]);
  await agent.stop();
  const runs = await request<RunInfo[]>('GET', `/threads/${agent.threadId()}/runs`);
  assert.deepEqual(
    runs.map(({ status }) => status),
    ['interrupted'],
  );
});
