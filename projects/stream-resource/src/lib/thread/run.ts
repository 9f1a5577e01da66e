import type { Fold } from '../protocol/channels';
import { toStreamError } from '../protocol/error';
import type { ConnectionState, RunOutcome } from '../protocol/progress';
import type { RunBody, StreamEvent } from '../protocol/wire';
import { runIdOf, valuesOf } from '../state/tasks';
import type { RunFacts } from '../state/thread-model';
import { childController, sleep } from './abort';
import { Backoff } from './backoff';
import type { Job, JobContext, StopAction } from './job';
import { startFold } from './lean';
import { showAhead } from './optimistic';
import { adoptLastState, cancelSubmission, explainFailure, graphError, unreadable } from './run-closing';
import type { RunEnd } from './run-connection';
import { RunEvents } from './run-events';
import type { Submission } from './submission';

const OPTIONAL_FETCH_ATTEMPTS = 3;

/** One run, from its request to its outcome. */
export class Run implements Job {
  readonly #context: JobContext;
  readonly #abort: AbortController;
  readonly #events: RunEvents;
  readonly #facts: RunFacts;
  /** Aborts when the run's id is known, or never will be. */
  readonly #identifying = new AbortController();
  /** Brings back the state from before the run. */
  readonly #undo: () => void;
  #body: RunBody | undefined;
  #fold: Fold | undefined;
  #isSettled = false;

  constructor(
    context: JobContext,
    readonly submission: Submission,
    undo: () => void,
  ) {
    const { thread, announcer } = context;
    const { kind, input, answers, runId } = submission;
    this.#context = context;
    this.#abort = childController(thread.signal);
    this.#undo = undo;
    this.#facts = {
      runId: runId ?? null,
      continues: kind === 'continue',
      update: input ?? undefined,
      answered: answers && Object.keys(answers),
      snapshots: 0,
    };
    this.#events = new RunEvents(thread, submission, this.#abort.signal, {
      event: (event) => this.#isSettled || this.#apply(event),
      restart: () => {
        if (this.#isSettled) return;
        thread.model.restart();
        announcer.rewind(submission.runId);
        this.#startFold(undefined);
      },
      change: () => {
        if (submission.runId && !this.#facts.runId) thread.platform.threadChanged(thread.id!);
        this.#facts.runId = submission.runId ?? null;
        if (submission.runId) this.#identifying.abort();
        if (!this.#isSettled) thread.publisher.now();
      },
    });
  }

  get connection(): ConnectionState {
    return this.#events.connection;
  }

  start(): void {
    const { thread, announcer } = this.#context;
    const { submission } = this;
    thread.model.begin(this.#facts, submission.joined?.state);
    announcer.rewind(submission.runId);
    showAhead(thread, submission);
    void this.#execute();
  }

  stop(action: StopAction): void {
    const { thread } = this.#context;
    const { submission } = this;
    const cancels = action !== 'detach' && thread.can('cancelRun') && !!(submission.runId ?? submission.mayExist);
    // The request stays open for the run's id, without which it cannot be cancelled.
    if (!cancels || submission.runId) this.#abort.abort();
    if (action === 'rollback') this.#erase();
    submission.isLost = action === 'detach' && !!submission.runId;
    thread.mayBeBehind ||= action === 'detach';
    this.#settle({ status: 'stopped' }, false, async () => {
      if (!cancels) return;
      if (!submission.runId) await sleep(submission.sender.reconnect.idleMs, this.#identifying.signal).catch(() => 0);
      this.#abort.abort();
      await cancelSubmission(thread, submission, action);
    });
  }

  async #execute(): Promise<void> {
    const { thread, requests } = this.#context;
    const { submission } = this;
    const { signal } = this.#abort;
    try {
      if (submission.prepare) await submission.prepare(signal);
      signal.throwIfAborted();
      const { joined } = submission;
      if (joined) this.#beginJoin();
      if (!joined) this.#body = await requests.prepare(submission, signal);
      this.#startFold(submission.mayExist ? undefined : this.#body);
      if (this.#fold) await this.#fold.ready;
      signal.throwIfAborted();
      const end = joined?.endedAs
        ? { status: joined.endedAs }
        : await (joined ? this.#events.join() : this.#events.start(this.#body!));
      if (!this.#isSettled) await this.#conclude(end);
    } catch (problem) {
      if (this.#isSettled || signal.aborted) return;
      const error = thread.fail(toStreamError(problem));
      submission.isLost = !!submission.runId;
      thread.mayBeBehind ||= !!(submission.runId ?? submission.mayExist);
      this.#settle({ status: 'error', error }, false);
    } finally {
      this.#identifying.abort();
      this.#abort.abort();
    }
  }

  #beginJoin(): void {
    const { model } = this.#context.thread;
    const state = this.submission.joined?.state;
    // A run that finds the thread paused, and brings no message, is most likely its resume.
    const { messages, runId } = this.submission;
    this.#facts.continues = !messages.length && !!state?.tasks?.length && runIdOf(state) !== runId;
    model.begin(this.#facts, state);
  }

  #startFold(body: RunBody | undefined): void {
    const { thread } = this.#context;
    this.#fold = startFold(thread, this.submission.sender, body, this.#abort.signal, () => this.#isSettled);
  }

  #apply(event: StreamEvent): void {
    const { thread, announcer } = this.#context;
    const change = thread.model.apply(event);
    if (change !== 'tokens') {
      this.#fold?.apply(event);
      if (announcer.isNews(event, this.submission.runId)) thread.publisher.notify({ type: 'event', event });
      if (this.#facts.hasTakenOver && !this.submission.isApplied) this.#markApplied();
    }
    thread.publisher.throttled(change);
  }

  #markApplied(): void {
    if (!this.submission.isApplied) this.submission.onApplied?.();
    this.submission.isApplied = true;
    this.#context.requests.applied(this.submission, this.#body);
    this.#context.history.follow();
  }

  async #conclude({ status, problem }: RunEnd): Promise<void> {
    const { thread, announcer } = this.#context;
    const { model } = thread;
    const { submission } = this;
    const facts = this.#facts;
    announcer.forget();
    if (status === 'gone') {
      this.#erase();
      return this.#settle({ status: 'stopped' }, false, () => adoptLastState(thread));
    }
    if (status === 'error' || status === 'timeout') {
      // Without snapshots, only the state can tell whether the input was stored.
      if (this.#fold?.isSilent && submission.messages.length) {
        this.#undo();
        submission.isApplied = false;
        model.conversation.send(submission.messages);
      }
      const outcome: RunOutcome = { status: 'error', error: thread.fail(graphError(problem ?? status)) };
      return this.#settle(outcome, false, async () => {
        await adoptLastState(thread);
        outcome.error = await explainFailure(thread, submission.runId!, outcome.error!, problem);
      });
    }

    const { overlay } = model.conversation;
    const mayDiffer = this.#events.hasGap || facts.isDamaged || !facts.snapshots || !!this.#fold || !!submission.joined;
    const isClean = status === 'success' && !facts.isPaused && !overlay.live.some((draft) => draft.isVisible);
    let isConfirmed = false;
    if (thread.can('getState') && (mayDiffer || !isClean)) {
      const { signal } = this.#abort;
      const fetched = new Backoff(thread, signal).repeat(
        () => thread.history.fetchState(signal),
        mayDiffer ? Infinity : OPTIONAL_FETCH_ATTEMPTS,
      );
      // Where the stream has told all that matters, an approval need not wait for the state.
      const state = await (mayDiffer ? fetched : fetched.catch(() => undefined));
      signal.throwIfAborted();
      if (state) {
        this.#fold?.verify(valuesOf(state), this.#events.wasBroken);
        // A run that succeeds without a word has still ended its interrupts, which a state without tasks cannot tell.
        const isSilent = status === 'success' && !facts.hasTakenOver;
        model.adopt(isSilent ? { ...state, tasks: state.tasks ?? [] } : state, 'idle');
        isConfirmed = true;
      }
    } else if (facts.isDamaged) throw unreadable();
    const isAtBreakpoint = (facts.isPaused || status === 'success') && model.nextNodes.length > 0;
    const isPaused = isConfirmed
      ? (model.interrupts.length > 0 && status === 'success') || facts.isPaused || isAtBreakpoint
      : facts.isPaused;
    if (status === 'success' || isPaused) this.#markApplied();
    this.#settle({ status: isPaused ? 'interrupted' : status === 'success' ? status : 'stopped' }, isConfirmed);
  }

  #erase(): void {
    const { overlay } = this.#context.thread.model.conversation;
    const { runId } = this.submission;
    overlay.remove((draft) => !draft.isPaused);
    this.#undo();
    // A run that was joined again has left messages before.
    if (runId) overlay.kept.remove(({ source }) => source?.origin.runId === runId);
    this.submission.isErased = true;
  }

  #settle(outcome: RunOutcome, isConfirmed: boolean, close?: () => Promise<void>): void {
    const { thread, history, settle } = this.#context;
    const { submission } = this;
    this.#isSettled = true;
    if (submission.kind === 'fork' && !submission.isApplied && !isConfirmed) this.#undo();
    submission.left = thread.model.conversation.overlay.live;
    thread.model.end(outcome.status, isConfirmed);
    if (submission.runId) outcome.runId = submission.runId;
    settle(outcome, async () => {
      await close?.();
      await history.afterRun(submission.runId || submission.isApplied ? this.#facts.snapshots + 1 : 0);
      if (submission.runId) thread.platform.threadChanged(thread.id!);
    });
  }
}
