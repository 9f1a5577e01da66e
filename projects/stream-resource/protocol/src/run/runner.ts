import { type BrowserToolDefinition, StreamResourceError } from 'stream-resource';
import type { Connection } from '../connection';
import { withClosedCalls } from '../conversation/messages';
import { withoutMessages } from '../conversation/values';
import type { CancelledRun, ProtocolRun, ProtocolTool } from '../definition';
import {
  describe,
  type PreparedRun,
  type RunEnd,
  type RunRecord,
  type RunSpec,
  uuid,
  isRecord,
  writeJson,
} from '../engine';
import { type Checkpoint, pendingQuestions } from '../store/checkpoint';
import type { LocalRun, LocalThread } from '../store/local-thread';
import { type Listener, send, ServerEvents } from './http';
import {
  bringsInput,
  copyAsJson,
  overlay,
  type Plan,
  planCancel,
  planInput,
  planResume,
  questionsPassed,
  waitsForAnswer,
} from './plan';
import { endedRun, Run, type RunSource } from './run';

type Settings = Partial<Pick<RunSpec, 'key' | 'input' | 'config' | 'context' | 'metadata' | 'page'>>;

/** The thread does not show until its server has said whether the run goes on. */
const REJOIN_WAIT_MS = 3000;

/** Starts, rejoins and cancels the runs of one thread, through the protocol. */
export class Runner {
  readonly #connection: Connection;
  readonly #thread: LocalThread;
  readonly #messagesKey: string;

  constructor(connection: Connection, thread: LocalThread, messagesKey: string) {
    this.#connection = connection;
    this.#thread = thread;
    this.#messagesKey = messagesKey;
  }

  async prepare(from: Checkpoint, spec: RunSpec, signal: AbortSignal): Promise<PreparedRun> {
    const thread = this.#thread;
    if (!bringsInput(spec)) {
      // Another tab has carried the run on since this one last looked, so there is only catching up to do.
      const isOvertaken = !spec.checkpointId && !spec.command && from !== thread.seen && !from.unfinished;
      if (isOvertaken) return this.#prepareEnded(spec, { status: 'success' });
      return this.#prepare(from, planResume(thread.contentOf(from), from, spec, this.#messagesKey), spec);
    }
    let passed = thread.hasMovedPast(from) ? [] : questionsPassed(from);
    if (passed.length && this.#connection.definition.cancelsInOwnRun) {
      const { head } = thread;
      const hasCancelled = await this.#runAside(from, planCancel(thread.contentOf(from), from, passed), spec, signal);
      if (thread.head !== head) from = thread.head;
      const asksAgain = hasCancelled && pendingQuestions(from).some(({ form }) => form !== 'tool');
      if (asksAgain) return this.#prepareEnded(spec, { status: 'error', problem: waitsForAnswer() });
      passed = [];
    }
    return this.#prepare(from, planInput(thread.contentOf(from), from, passed, spec.input, this.#messagesKey), spec);
  }

  /** Picks up a run that a reload has cut off, if the server still has it and no other tab is reading it. */
  async rejoin(signal: AbortSignal): Promise<void> {
    const thread = this.#thread;
    const { head } = thread;
    const { runId = '', unfinished, stopped, error } = head;
    if (!runId || !unfinished || stopped || error !== undefined || thread.run?.record.id === runId) return;
    const start = thread.checkpoints.find((checkpoint) => checkpoint.runId === runId && checkpoint.unfinished)!;
    const plan = planResume(thread.contentOf(start), start, { input: null, command: undefined }, this.#messagesKey);
    const { run, source } = this.#create(head, plan, {}, runId);
    if (!source.rejoin || !(await holdRun(run))) return;
    const timer = setTimeout(() => run.stop(), REJOIN_WAIT_MS);
    await run.start({ ...source, run: source.rejoin }, signal).catch(() => run.stop());
    clearTimeout(timer);
  }

  async cancel({ record, branchId }: LocalRun): Promise<void> {
    try {
      await this.#connection.definition.cancel?.(this.#addressOf(record.id, branchId, new AbortController().signal));
    } catch (cause) {
      throw new StreamResourceError('http', `The cancel option failed: ${describe(cause)}`, { cause });
    }
  }

  #prepare(from: Checkpoint, plan: Plan, spec: RunSpec): PreparedRun {
    const { run, source } = this.#create(from, plan, spec);
    return {
      reader: run.feed.reader(),
      open: ({ signal, onOpen }) => {
        const started = run.start(source, signal);
        if (source.rejoin) void holdRun(run);
        return run.feed.from(
          0,
          started.then(() => onOpen(run.record.id)),
        );
      },
    };
  }

  /** A run that never goes out. The view then reads the thread as it stands. */
  #prepareEnded(spec: RunSpec, end: RunEnd): PreparedRun {
    const run = (this.#thread.run = endedRun({ ...recordOf(uuid(), spec), status: 'ended', end }, this.#thread.id));
    return { reader: run.feed.reader(), open: ({ onOpen }) => (onOpen(run.record.id), run.feed.from(0)) };
  }

  /** Resolves to whether the run succeeded. Some servers answer a cancel with an error, and then take the message. */
  async #runAside(from: Checkpoint, plan: Plan, spec: RunSpec, signal: AbortSignal): Promise<boolean> {
    const { run, source } = this.#create(from, plan, { ...spec, key: undefined, input: null });
    const stop = (): void => {
      if (this.#thread.run === run) this.cancel(run).catch(() => undefined);
      run.stop();
    };
    signal.addEventListener('abort', stop);
    await run.start(source, signal).catch(() => run.stop());
    await run.done;
    signal.throwIfAborted();
    const { status, problem } = run.record.end!;
    if (problem instanceof StreamResourceError && problem.code !== 'graph') throw problem;
    return status === 'success';
  }

  #create(from: Checkpoint, plan: Plan, spec: Settings, runId = uuid()): { run: Run; source: RunSource } {
    const { definition, http, settings, storage } = this.#connection;
    const thread = this.#thread;
    const messagesKey = this.#messagesKey;
    const { conversation, answers = [], held, movesOn } = plan;
    const defaults = copyAsJson(withoutMessages(settings.initialValues, messagesKey));
    const state = Object.keys(defaults).length ? overlay(defaults, conversation.state) : conversation.state;
    const tools = [...Object.entries(settings.browserTools ?? {}).map(toolOf), ...(spec.page?.tools ?? [])];
    const isRepeat = !movesOn && !held.questions;
    const run = new Run(recordOf(runId, spec), {
      runId,
      thread,
      from,
      branchId: thread.branchAfter(from, held.questions),
      plan,
      state,
      messagesKey,
      toolNames: tools.map(({ name }) => name),
      isRepeat: isRepeat || thread.hasMovedPast(from),
      save: () => void thread.save(storage),
    });
    const given = (signal: AbortSignal, listener: Listener): ProtocolRun => ({
      ...this.#addressOf(runId, run.branchId, signal),
      messages: withClosedCalls(conversation.messages, !movesOn && answers.length > 0),
      state,
      tools,
      context: [...contextOf(spec.context ?? {}), ...(spec.page?.context ?? [])],
      config: spec.config ?? {},
      metadata: spec.metadata ?? {},
      answers,
      isRepeat,
      earlierRunIds: [...new Set(thread.checkpoints.map((made) => made.runId))].filter(
        (id): id is string => !!id && id !== runId,
      ),
      signal,
      request: (request) => new ServerEvents(http, request, signal, listener),
    });
    const source: RunSource = {
      run: (...how) => definition.run(given(...how)),
      rejoin: definition.rejoin && ((...how) => definition.rejoin!(given(...how))),
    };
    return { run, source };
  }

  #addressOf(runId: string, branchId: string, signal: AbortSignal): CancelledRun {
    const { http } = this.#connection;
    const threadId = this.#thread.id;
    return { apiUrl: http.apiUrl ?? '', threadId, branchId, runId, send: (request) => send(http, request, signal) };
  }
}

/** Holds a lock until the run is over. Resolves to `false` if another tab has it, and so is reading the run. */
function holdRun({ record, done }: Run): Promise<boolean> {
  return new Promise((resolve) => {
    const held = globalThis.navigator?.locks?.request(
      `stream-resource run ${record.id}`,
      { ifAvailable: true },
      (lock) => {
        resolve(!!lock);
        return lock && done;
      },
    );
    Promise.allSettled([held]).then(() => resolve(true));
  });
}

function recordOf(id: string, { key, input = null, config, context }: Settings): RunRecord {
  return { id, status: 'running', end: undefined, key, input, answered: undefined, settings: { config, context } };
}

function toolOf([name, tool]: [string, unknown]): ProtocolTool {
  const { description = '', inputSchema: parameters = { type: 'object', properties: {} } } =
    tool as Partial<BrowserToolDefinition>;
  return { name, description, parameters };
}

/** Each key describes its value. A list is taken to have that form already. */
function contextOf(context: object): ProtocolRun['context'] {
  const asText = (value: unknown): string => (typeof value === 'string' ? value : writeJson(value));
  return Object.entries(context).flatMap(([key, given]: [string, unknown]) => {
    const isEntry = /^\d+$/.test(key) && isRecord(given) && 'description' in given;
    const { description, value } = isEntry ? given : { description: key, value: given };
    return value === undefined ? [] : { description: asText(description), value: asText(value) };
  });
}
