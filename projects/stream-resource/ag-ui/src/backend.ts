import {
  StreamResourceError,
  type ɵBackend,
  ɵdescribe,
  type ɵExchangeOptions,
  type ɵOnThread,
  type ɵPreparedRun,
  type StreamResourceOptions,
  type ɵRunSpec,
  type ɵThreadDetails,
  ɵthreadDeleted,
  ɵthreadMetadata,
  ɵuuid,
} from 'stream-resource';
import type { AgUiOptions } from './options';
import { copyAsJson, planOf, withInput } from './run/plan';
import { post } from './run/post';
import { Run } from './run/run';
import { type Checkpoint, pendingQuestions } from './store/checkpoint';
import type { LocalRun, LocalThread } from './store/local-thread';
import type { UserStorage } from './store/user-storage';
import { snapshotOf } from './store/snapshots';
import type { ThreadStore } from './store/thread-store';
import { requestBody } from './wire/request';
import { withoutMessages } from './wire/values';

export interface Connection {
  http: ɵExchangeOptions & { idleMs: number };
  store(): ThreadStore;
  storage: UserStorage | undefined;
  options: AgUiOptions;
  settings: StreamResourceOptions;
}

/** Runs go to the server. All else that a thread needs is served from the page. */
export function createBackend(
  { http, store, storage, options, settings }: Connection,
  { assistantId, messagesKey }: { assistantId: string; messagesKey: string },
): ɵBackend {
  const { browserTools = {}, initialValues } = settings;
  const threadOf = ({ threadId }: ɵOnThread): LocalThread => store().thread(threadId);

  /** With what other tabs have added. */
  async function current(request: ɵOnThread): Promise<LocalThread> {
    const thread = threadOf(request);
    const existed = thread.exists;
    await thread.load(storage);
    if (thread.exists) return thread;
    if (existed) throw ɵthreadDeleted();
    // A storage that cannot be read may well have it.
    await thread.checkSaved(storage);
    throw notFound('thread');
  }

  /** A turn that is added while another tab is in mid-answer would fork the thread. */
  async function claim(request: ɵOnThread): Promise<void> {
    const thread = threadOf(request);
    if (thread.isRunning) return;
    // A run goes on while no view follows it.
    await storage?.hold(thread.id, request.signal, async () => {
      await thread.run?.done;
      await thread.save(storage);
    });
  }

  async function describe(request: ɵOnThread & ɵThreadDetails): Promise<void> {
    const thread = threadOf(request);
    await thread.load(storage);
    thread.mergeMetadata({
      ...copyAsJson(ɵthreadMetadata(assistantId, request.messages, request.metadata)),
      ...thread.header?.metadata,
    });
    await thread.save(storage);
  }

  async function prepare({ spec, ...request }: ɵOnThread & { spec: ɵRunSpec }): Promise<ɵPreparedRun> {
    await claim(request);
    const thread = await current(request);
    const from = startOf(thread, spec.checkpointId);
    const plan = planOf(from, thread.hasMovedPast(from), spec, messagesKey);
    const state = withDefaults(plan.conversation.state);
    const branchId = thread.branchAfter(from, plan.questions);
    const runId = ɵuuid();
    const { config, context, key, input } = spec;
    const body = requestBody({
      ...plan.resume,
      threadId: branchId ?? thread.id,
      runId,
      messages: plan.conversation.messages,
      state,
      tools: browserTools,
      settings: spec,
      forwardedProps: options.forwardedProps,
    });
    const run = new Run({
      record: {
        id: runId,
        status: 'running',
        end: undefined,
        key,
        input,
        answered: undefined,
        settings: { config, context },
      },
      thread,
      from,
      branchId,
      plan,
      state,
      messagesKey,
      browserTools: Object.keys(browserTools),
      send: plan.resume && ((signal, take) => post(http, body, signal, take)),
      save: () => void thread.save(storage),
    });
    return { open: (opening) => run.open(opening), reader: run.feed.reader() };
  }

  function withDefaults(state: unknown): unknown {
    const defaults = copyAsJson(withoutMessages(initialValues, messagesKey));
    return Object.keys(defaults).length ? { ...defaults, ...(state as object) } : state;
  }

  function runOf(request: ɵOnThread & { runId: string }): LocalRun {
    const { run } = threadOf(request);
    if (run?.record.id !== request.runId) throw notFound('run');
    return run;
  }

  return {
    prepare,
    claim,
    createThread: describe,
    nameThread: describe,
    getRun: async (request) => runOf(request).record,
    activeRuns: async (request) => [threadOf(request).run?.record ?? []].flat().filter(({ end }) => !end),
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
      if (run) await cancelOnServer(options, run.serverThreadId, runId);
    },
    async snapshot(request) {
      const thread = await current(request);
      const { checkpointId } = request;
      if (!checkpointId) thread.seen = thread.head;
      return snapshotOf(checkpointId ? checkpointOf(thread, checkpointId) : thread.head, thread.id, messagesKey);
    },
    async standstill({ snapshot }) {
      const text = snapshot.tasks?.[0]?.error;
      return text ? { at: 'failure', problem: new StreamResourceError('graph', String(text)) } : undefined;
    },
    async history({ limit, before, ...request }) {
      const { id, checkpoints } = threadOf(request);
      const older = checkpoints.filter((checkpoint) => !before || checkpoint.id < before);
      return older
        .slice(-limit)
        .reverse()
        .map((checkpoint) => snapshotOf(checkpoint, id, messagesKey));
    },
    async write({ values, checkpointId, ...request }) {
      const thread = await current(request);
      const from = startOf(thread, checkpointId);
      const { questions, answers, unfinished } = from;
      const branchId = thread.branchAfter(from, questions);
      thread.add(from, withInput(from, values, messagesKey), { questions, answers, unfinished, branchId });
      await thread.save(storage);
    },
    checkSaved: (request) => threadOf(request).checkSaved(storage),
    lacks: (member) => new StreamResourceError('usage', `AG-UI has nothing like LangGraph's ${member}.`),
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

async function cancelOnServer({ cancel }: AgUiOptions, threadId: string, runId: string): Promise<void> {
  try {
    await cancel?.({ threadId, runId });
  } catch (cause) {
    throw new StreamResourceError('http', `The cancel option failed: ${ɵdescribe(cause)}`, { cause });
  }
}

export function notFound(what: string): StreamResourceError {
  return new StreamResourceError('not-found', `This page has no such ${what}.`, { status: 404 });
}
