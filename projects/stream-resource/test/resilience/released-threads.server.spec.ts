// The fixture has every write that release 0.1.0 sent for four threads, and what a new page of that release showed of
// each. Ids that the server makes stand there as THREAD and CHECKPOINT_<position in the history>.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { agentUrl, itOnJs, server } from '../support/server';
import { statuses, texts } from './harness';

const recordings = JSON.parse(readFileSync(join(__dirname, '../fixtures/threads-of-0.1.0.json'), 'utf8'));

/** Makes the thread on the server as the release did, and opens it in a new page. */
async function open({ assistantId, writes, shown }, staysRunning = false) {
  const [threadId, apiUrl] = [crypto.randomUUID(), agentUrl()];
  for (const write of writes) {
    let text = JSON.stringify(write).replaceAll('THREAD', threadId);
    if (text.includes('CHECKPOINT_')) {
      const history = (await server.history(threadId)).reverse();
      text = text.replace(/CHECKPOINT_(\d+)/g, (_, at) => history[at].checkpoint.checkpoint_id);
    }
    const { method, path, body } = JSON.parse(text);
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(apiUrl + path, { method, headers, body: JSON.stringify(body) });
    expect(response.ok).toBe(true);
    await (staysRunning && write === writes.at(-1) ? response.body.cancel() : response.text());
  }
  const app = page();
  const list = app.create(() => threadsResource({ apiUrl, assistantId, metadata: { team: 'blue' } }));
  await eventually(() => expect(list.threads().find(({ id }) => id === threadId)?.title).toBe(shown.title));
  return app.open({ apiUrl, assistantId, threadId });
}

async function openWhole(recording) {
  const agent = await open(recording);
  await eventually(() => {
    const messages = agent.messages().map((message) => {
      const { index, branches } = agent.versions(message);
      return { text: message.text, version: index, versions: branches.length };
    });
    const interrupts = agent.interrupts().map(({ value }) => value);
    expect({ title: recording.shown.title, messages, interrupts }).toEqual(recording.shown);
  });
  return agent;
}

describe('a thread that release 0.1.0 has stored opens', () => {
  itOnJs('that was written to and renamed', async () => {
    expect((await openWhole(recordings.renamed)).error()).toBeUndefined();
  });

  itOnJs('that has forked', async () => {
    const agent = await openWhole(recordings.forked);
    await agent.setBranch(agent.versions(agent.messages()[1]).branches[0]);
    expect(texts(agent)[1]).toBe(`Take 1: ${texts(agent)[0]}`);
  });

  itOnJs('that waits for approval', async () => {
    const agent = await openWhole(recordings.paused);
    await agent.submit(null, { resume: { decisions: [{ type: 'approve' }] } });
    expect(texts(agent).at(-1)).toBe('Results: Sent to a@example.com');
  });

  itOnJs('whose run is still going', async () => {
    const agent = await open(recordings.running, true);
    await eventually(() => (texts(agent)[1]?.length ?? 0) > 100);
    const [question, answer] = texts(agent);
    const words = answer.trim().split(' ');
    expect([question, ...words]).toEqual([recordings.running.shown.title, ...words.map((_, at) => `w${at}`)]);
    await agent.stop();
    expect(await statuses(agent.threadId())).toEqual(['interrupted']);
  });
});
