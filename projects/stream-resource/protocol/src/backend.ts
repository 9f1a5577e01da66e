import { StreamResourceError } from 'stream-resource';
import { type Connection, notFound } from './connection';
import { type Backend, type OnThread, type RequestOf, threadDeleted, threadMetadata } from './engine';
import { copyAsJson, withInput } from './run/plan';
import { Runner } from './run/runner';
import { type Checkpoint, pendingQuestions } from './store/checkpoint';
import type { LocalRun, LocalThread } from './store/local-thread';
import { snapshotOf } from './store/snapshots';

/** Runs go to the server. All else that a thread needs is served from the page. */
export function createBackend(
  connection: Connection,
  { assistantId, messagesKey }: { assistantId: string; messagesKey: string },
): Backend {
  const { definition, http, store, storage } = connection;
  const threadOf = ({ threadId }: OnThread): LocalThread => store().thread(threadId);
  const runnerOf = (thread: LocalThread): Runner => new Runner(connection, thread, messagesKey);

  /** With what other tabs have added. */
  async function current(request: OnThread): Promise<LocalThread> {
    const thread = threadOf(request);
    const existed = thread.exists;
    await thread.load(storage);
    if (thread.exists) return thread;
    if (existed) throw threadDeleted();
    // A storage that cannot be read may well have it.
    await thread.checkSaved(storage);
    throw notFound('thread');
  }

  async function describe(request: RequestOf<'createThread'>): Promise<void> {
    const thread = threadOf(request);
    await thread.load(storage);
    thread.mergeMetadata({
      ...copyAsJson(threadMetadata(assistantId, request.messages, request.metadata)),
      ...thread.header?.metadata,
    });
    await thread.save(storage);
  }

  function runOf(request: OnThread & { runId: string }): LocalRun {
    const { run } = threadOf(request);
    if (run?.record.id !== request.runId) throw notFound('run');
    return run;
  }

  return {
    async settled(request) {
      const thread = threadOf(request);
      await thread.run?.done;
      await thread.save(storage);
    },
    createThread: describe,
    nameThread: describe,
    async prepare({ spec, ...request }) {
      const thread = await current(request);
      return runnerOf(thread).prepare(startOf(thread, spec.checkpointId), spec, request.signal);
    },
    getRun: async (request) => runOf(request).record,
    async activeRuns(request) {
      const thread = threadOf(request);
      if (definition.rejoin && !thread.run && !http.hidesAddress) {
        await thread.load(storage);
        await runnerOf(thread).rejoin(request.signal);
      }
      return thread.isRunning ? [thread.run!.record] : [];
    },
    join: (request) => runOf(request).feed.from(Number(request.position)),
    reader: (runId) => store().runOf(runId)!.feed.reader(),
    async cancel(request) {
      const thread = threadOf(request);
      const { runId, action } = request;
      const run = thread.run?.record.id === runId ? thread.run : undefined;
      run?.stop();
      if (action === 'rollback') {
        await thread.load(storage);
        thread.removeRun(runId);
      }
      void thread.save(storage);
      if (run) await runnerOf(thread).cancel(run);
    },
    async snapshot(request) {
      const thread = await current(request);
      const { checkpointId } = request;
      if (!checkpointId) thread.seen = thread.head;
      return snapshotOf(thread, checkpointId ? checkpointOf(thread, checkpointId) : thread.head, messagesKey);
    },
    async standstill({ snapshot }) {
      const text = snapshot.tasks?.[0]?.error;
      return text ? { at: 'failure', problem: new StreamResourceError('graph', String(text)) } : undefined;
    },
    async history({ limit, before, ...request }) {
      const thread = threadOf(request);
      const older = thread.checkpoints.filter((checkpoint) => !before || checkpoint.id < before);
      // Oldest first, so that each builds on the one before.
      return older
        .slice(-limit)
        .map((checkpoint) => snapshotOf(thread, checkpoint, messagesKey))
        .reverse();
    },
    async write({ values, checkpointId, ...request }) {
      const thread = await current(request);
      const from = startOf(thread, checkpointId);
      const { questions, answers, unfinished } = from;
      const standing = { questions, answers, unfinished, branchId: thread.branchAfter(from, questions) };
      thread.add(from, withInput(thread.contentOf(from), values, messagesKey), standing);
      await thread.save(storage);
    },
    checkSaved: (request) => threadOf(request).checkSaved(storage),
    lacks: (member) => new StreamResourceError('usage', `This protocol has nothing like LangGraph's ${member}.`),
  };
}

function startOf(thread: LocalThread, checkpointId: string | undefined): Checkpoint {
  if (thread.isRunning) throw new StreamResourceError('busy', 'The thread has an active run.');
  if (checkpointId) return checkpointOf(thread, checkpointId);
  if (thread.head === thread.seen || !pendingQuestions(thread.head).length) return thread.head;
  throw new StreamResourceError('busy', 'The agent has asked a question in another tab. Call reload() to see it.');
}

function checkpointOf(thread: LocalThread, id: string): Checkpoint {
  const checkpoint = thread.find(id);
  if (!checkpoint) throw notFound('checkpoint');
  return checkpoint;
}
