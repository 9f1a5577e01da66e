import { toStreamError } from '../protocol/error';
import { filterKeys } from '../protocol/json';
import type { ThreadState } from '../protocol/wire';
import { checkpointIdOf, runIdOf, tasksOf } from '../state/tasks';
import { childController } from './abort';
import type { History } from './history';
import { joinOf, joinOfFound } from './join';
import { completeState, isAtBreakpoint } from './paused-state';
import type { Queue } from './queue';
import { cancelSubmission } from './run-closing';
import { activeRuns, unlessMissing } from './run-lookup';
import { strategyOf } from './submission';
import { missingMember, type Thread } from './thread';

/** `quiet`: the view is already filled, and is only checked. */
export type RestorePhase = 'loading' | 'reloading' | 'quiet';

/** Fetches a thread's state, and joins its active run. */
export class Restore {
  phase: RestorePhase | undefined;
  /** The user stopped while we were looking for a run. */
  onFound: 'join' | 'cancel' | 'leave' = 'join';
  readonly #thread: Thread;
  readonly #queue: Queue;
  readonly #history: History;
  readonly #onDenied: () => void;
  #abort: AbortController | undefined;

  /** @param onDenied What is shown is not this user's to see. */
  constructor(thread: Thread, queue: Queue, history: History, onDenied: () => void) {
    this.#thread = thread;
    this.#queue = queue;
    this.#history = history;
    this.#onDenied = onDenied;
  }

  open(): void {
    const thread = this.#thread;
    const handover = thread.platform.takeHandover(this.#handoverKey);
    if (handover) {
      thread.exists = true;
      thread.model.adopt(handover.state, handover.isRunning ? 'running' : 'idle');
    }
    void this.start(handover ? 'quiet' : 'loading');
  }

  /** A ref takes over a thread that had none. The user may have changed meanwhile. */
  checkAccess(): void {
    const thread = this.#thread;
    if (!thread.can('getState')) return;
    if (this.phase || !this.#queue.active) void this.start(this.phase ?? 'quiet');
    else if (thread.exists) thread.call('getState', {}).catch((error) => isDenial(error) && this.#onDenied());
  }

  /**
   * Before a submission. A thread whose restore failed may hold an approval that the user has not seen. And not every
   * server queues, so a submission that `waits` needs a run that we have stopped following to be picked up again.
   */
  ensureCurrent(waits: boolean): void {
    const thread = this.#thread;
    if (this.phase || !thread.id || !thread.can('getState')) return;
    if (thread.exists === undefined) void this.start('loading');
    else if (waits && thread.mayBeBehind && thread.can('listRuns')) void this.start('quiet');
  }

  start(phase: RestorePhase): Promise<void> {
    const thread = this.#thread;
    if (!thread.can('getState')) {
      thread.fail(missingMember('getState'));
      return Promise.resolve(thread.publisher.now());
    }
    this.#abort?.abort();
    const controller = (this.#abort = childController(thread.signal));
    this.phase = this.phase === 'loading' ? this.phase : phase;
    this.onFound = 'join';
    const done = this.#queue.block(() => this.#restore(controller));
    thread.platform.track(done);
    thread.publisher.now();
    return done;
  }

  get #handoverKey(): string {
    const { assistantId, threadId } = this.#thread.address;
    return `${assistantId} ${threadId}`;
  }

  async #restore(controller: AbortController): Promise<void> {
    const thread = this.#thread;
    const { signal } = controller;
    try {
      await this.#fetch(signal);
      if (thread.failure?.redo === this.#redo) thread.failure = undefined;
    } catch (problem) {
      if (signal.aborted) return;
      // What waits is not sent blind: the thread may hold an approval or a run that we have not seen.
      if (this.phase !== 'quiet') this.#queue.shelveAll(thread.fail(problem, this.#redo));
      else if (isDenial(problem)) this.#onDenied();
      else if (!thread.failure) thread.fail(problem, this.#redo);
    }
    if (!signal.aborted) this.phase = undefined;
    controller.abort();
    // In this tick, as the promises of sends that failed with the restore have been resolved.
    thread.publisher.now();
  }

  readonly #redo = (): Promise<void> => this.start('loading');

  async #fetch(signal: AbortSignal): Promise<void> {
    const thread = this.#thread;
    const { model, platform } = thread;
    const history = this.#history;
    // Runs before the state: the other way round, a run that ends between the two would be in neither.
    const [run, ...later] = await activeRuns(thread, signal);
    const fetched = thread
      .call('getState', {}, signal)
      .then((found) => (run ? found : completeState(thread, found, signal)));
    const state = await (thread.exists && this.phase === 'quiet' ? fetched : fetched.catch(unlessMissing));
    const isBreakpoint = !!state && !run && (await isAtBreakpoint(thread, state, signal));
    signal.throwIfAborted();
    thread.exists = !!state;
    if (!state) return model.adopt({} as ThreadState, 'idle');
    if (!platform.canStream) platform.saveHandover(this.#handoverKey, { state: publicPart(state), isRunning: !!run });
    // A check keeps the branch that the user has chosen.
    if (history.selected && this.phase === 'quiet' && !run) return;
    if (history.selected) model.adopt(state, 'elsewhere');
    model.adopt(state, run ? 'running' : 'idle');
    model.isAtBreakpoint ||= isBreakpoint;
    history.reset();
    void history.afterRun(1);
    thread.mayBeBehind = !!run && this.onFound === 'leave';
    if (!platform.canStream) return;
    if (!run) {
      if (this.onFound === 'join') this.#queue.runTools();
      return;
    }
    const join = joinOfFound(thread, run, state);
    this.#queue.retries.supersede();
    // Not left to the send that replaces the run, which may be stopped before its turn.
    const replacing = this.#queue.waiting.map(strategyOf).find((how) => how === 'interrupt' || how === 'rollback');
    const action = this.onFound === 'cancel' ? 'interrupt' : replacing;
    if (action) void this.#queue.block(() => cancelSubmission(thread, join, action));
    if (this.onFound === 'leave') this.#queue.retries.add({ ...join, isLost: true });
    if (action || this.onFound === 'leave') return;
    for (const { run_id } of later.reverse()) this.#queue.addFirst(joinOf(thread, thread.latest, run_id));
    this.#queue.addFirst(join);
  }
}

function isDenial(problem: unknown): boolean {
  const { code } = toStreamError(problem);
  return code === 'auth' || code === 'not-found';
}

/** A state's metadata can hold the request's headers and its user, which must not be written into a page. */
function publicPart(state: ThreadState): ThreadState {
  const tasks = tasksOf(state).map((task) => ({
    ...filterKeys({ ...task }, (key) => /^(id|name|interrupts|result)$/.test(key)),
    state: task.state && publicPart(task.state as ThreadState),
  }));
  const { values, next } = state;
  const metadata = { run_id: runIdOf(state) };
  return {
    values,
    next,
    tasks,
    metadata,
    checkpoint: { checkpoint_id: checkpointIdOf(state) },
  } as unknown as ThreadState;
}
