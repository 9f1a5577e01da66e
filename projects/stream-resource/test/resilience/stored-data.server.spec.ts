// Format version 1 of docs/stored-data.md. Threads outlive releases: add to these samples, and never edit them.
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { idle, posts, say, setUp, tab, texts } from './harness';

const UUID = expect.stringMatching(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);

/** A regeneration as each kind of server lists it. `KEY` and `FORK` stand for the values that differ in each test. */
const STORED_RUNS = {
  LangGraph: `{
    "run_id": "RUN", "status": "success", "created_at": "2026-01-05T09:30:00.000Z",
    "metadata": { "stream_resource_key": "KEY", "stream_resource_fork": "FORK" },
    "kwargs": { "input": null, "config": { "configurable": {} } }
  }`,
  Aegra: `{
    "run_id": "RUN", "status": "success", "created_at": "2026-01-05T09:30:00.000000Z", "input": {},
    "config": { "metadata": { "stream_resource_key": "KEY", "stream_resource_fork": "FORK" } }
  }`,
};

describe('what is written', () => {
  it('on a thread and its runs has these names and shapes', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'takes', threadMetadata: { team: 'blue' } });
    await ref.submit(say(`  Plan\r\n a trip ${'🙂'.repeat(60)}`), { metadata: { own: 1 } });
    await ref.regenerate();

    const thread = { graph_id: 'takes', title: `Plan a trip ${'🙂'.repeat(48)}`, team: 'blue' };
    expect(proxy.requests(ROUTES.createThread)[0].body.metadata).toEqual(thread);
    expect((await server.request(`/threads/${ref.threadId()}`)).metadata).toMatchObject(thread);

    const [plain, fork] = posts(proxy).map(({ body }) => body);
    expect(plain.config.metadata).toEqual({ stream_resource_key: UUID, stream_resource_given: '[]' });
    expect(plain.metadata).toEqual({ own: 1, ...plain.config.metadata });
    expect(fork.metadata).toEqual({
      ...plain.config.metadata,
      stream_resource_key: UUID,
      stream_resource_fork: fork.checkpoint.checkpoint_id,
    });
    expect(fork.config.metadata).toEqual(fork.metadata);
    expect(fork.metadata.stream_resource_key).not.toBe(plain.metadata.stream_resource_key);
    expect(await server.runs(ref.threadId())).toMatchObject([
      { metadata: plain.metadata },
      { metadata: fork.metadata },
    ]);
  });

  it('on a thread names an assistant that is a UUID, and no title where there is no text', async () => {
    const [{ assistant_id }] = await server.request('/assistants/search', { graph_id: 'steps' });
    const { proxy, ref } = await setUp({ assistantId: assistant_id });
    await ref.submit({ note: 'x' });
    expect(proxy.requests(ROUTES.createThread)[0].body.metadata).toEqual({ assistant_id });
  });
});

describe.each(Object.entries(STORED_RUNS))('a run as %s stores it', (_, sample) => {
  const stored = (values) => JSON.parse(sample.replace(/RUN|KEY|FORK/g, (name) => values[name]));

  it('is found by its key', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    proxy.on(ROUTES.startRun, { forward: true, fault: 'reset' });
    proxy.on(ROUTES.listRuns, {
      times: Infinity,
      rewriteJson: (runs) => runs.map((run) => stored({ RUN: run.run_id, KEY: run.metadata.stream_resource_key })),
    });
    expect(await ref.submit(say('go'))).toMatchObject({ status: 'success' });
    expect([texts(ref), posts(proxy).length]).toEqual([['go', 'You said: go'], 1]);
  });

  it('tells a later page where the thread has forked', async () => {
    const [proxy, threadId] = [await startProxy(), await server.seed('takes', 'go')];
    const { checkpoint } = (await server.history(threadId)).findLast(({ values }) => values.messages?.length);
    const RUN = await server.startRun(threadId, 'takes', { input: null, checkpoint });
    await server.settled(threadId);
    // The run has our key, so without its fork mark the thread would pass for one that never forked.
    const body = [stored({ RUN, KEY: '7f3c1a52-9d0e-4b6a-8c21-5e4f7a9b0d13', FORK: checkpoint.checkpoint_id })];
    proxy.on(/^GET .*\/runs\?limit/, { times: Infinity, answer: { status: 200, body } });
    const { ref } = tab(proxy, { assistantId: 'takes', threadId });
    await idle(ref);
    await eventually(() => expect(ref.versions(ref.messages()[1]).branches).toHaveLength(2));
    expect(proxy.requests(/runs\?limit/)).not.toEqual([]);
  });
});

it('lists a thread that was stored in this format', async () => {
  const sample = '{ "graph_id": "stored_v1", "title": "Plan a trip", "team": "blue" }';
  const threadId = await server.createThread(JSON.parse(sample));
  const options = { apiUrl: agentUrl(), assistantId: 'stored_v1', metadata: { team: 'blue' } };
  const list = page().create(() => threadsResource(options));
  await eventually(() =>
    expect(list.value()).toContainEqual(expect.objectContaining({ id: threadId, title: 'Plan a trip' })),
  );
});
