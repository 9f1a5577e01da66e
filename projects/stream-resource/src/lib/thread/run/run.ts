import type { AgentEvent, RunEnd } from '../../backend/agent-event';
import type { RunSpec } from '../../backend/run';
import type { Snapshot } from '../../backend/snapshot';
import type { Fold } from '../../protocol/channels';
import { type StreamResourceError, toStreamError } from '../../protocol/error';
import type { ConnectionState, RunOutcome } from '../../protocol/progress';
import type { StreamEvent } from '../../protocol/wire';
import { uuid } from '../../protocol/uuid';
import { tasksOf } from '../../state/tasks';
import type { Change } from '../../state/thread-model';
import { childController, sleep } from '../abort';
import { beginFork, type FindStart } from '../branches/fork';
import { alreadyAnswered, graphError } from '../errors';
import { answeredBy, isContinuation } from '../outbox/intent';
import type { Turn } from '../outbox/turn';
import { cancelSubmission } from './cancel';
import { confirmEnd } from './confirm-end';
import { Follower } from './follower';
import type { Ending, Job, JobContext, StopAction } from './job';
import { adoptLastState, explainFailure, explainRefusal } from './last-state';
import { startFold } from './lean';
import { showAhead } from './optimistic';
import { isLiveAnswer, prepareJoin, prepareRequest, type Request } from './prepare';
import { watchForStall } from './stall';

/** One run, from its request to its outcome. */
export class Run implements Job {
  readonly #context: JobContext;
  readonly #abort: AbortController;
  readonly #follower: Follower;
  /** Aborts when the run's id is known, or never will be. */
  readonly #identifying = new AbortController();
  /** Brings back the state from before the run. */
  readonly #undo: () => void;
  readonly #findFork: FindStart | undefined;
  /** Absent if the run is joined. */
  #request: Request | undefined;
  #fold: Fold | undefined;
  /** A run that is stopped goes on listening for its id, but no longer touches the view. */
  #isSettled = false;

  /** Throws for a fork that has no place to start. */
  constructor(
    context: JobContext,
    readonly turn: Turn,
  ) {
    const { link, model, publisher } = (this.#context = context);
    const { submission } = turn;
    this.#undo = model.conversation.save();
    this.#findFork = submission.isGoing ? undefined : beginFork(context, submission.intent);
    this.#abort = childController(link.signal);
    this.#follower = new Follower(link, submission, this.#abort.signal, {
      take: (wire, events) => this.#isSettled || this.#take(wire, events),
      identified: (runId) => {
        if (!this.#isSettled) model.identify(runId);
        this.#identifying.abort();
        link.announceChange();
      },
      changed: () => this.#isSettled || publisher.now(),
    });
  }

  get connection(): ConnectionState {
    return this.#follower.connection;
  }

  start(): void {
    const { submission, found } = this.turn;
    // A run that is over has no part in this try.
    if (!submission.mayBeGoing) submission.advance({ type: 'unsent' });
    this.#begin(found?.snapshot);
    this.#context.announcer.rewind(submission.runId);
    showAhead(this.#context, this.turn);
    void this.#execute();
  }

  stop(action: StopAction): void {
    const { link } = this.#context;
    const { submission, sender } = this.turn;
    const cancels = action !== 'detach' && link.can('cancel') && submission.mayBeGoing;
    // A request that has gone out stays open for the run's id, without which it cannot be cancelled.
    if (!cancels || submission.runId || !this.#follower.hasBegun) this.#abort.abort();
    if (action === 'rollback') this.#erase();
    if (action === 'detach') link.fallBehind();
    else if (!cancels) submission.advance({ type: 'ended' });
    const close = async (): Promise<void> => {
      if (!cancels) return;
      if (!submission.runId) await sleep(sender.reconnect.idleMs, this.#identifying.signal).catch(() => undefined);
      this.#abort.abort();
      await cancelSubmission(this.#context, submission, action);
    };
    this.#settle({ status: 'stopped' }, { close, isErased: action === 'rollback' });
  }

  async #execute(): Promise<void> {
    const { signal } = this.#abort;
    try {
      const followed = this.turn.submission.isGoing ? this.#join(signal) : this.#send(signal);
      const end = await Promise.race([followed, watchForStall(this.#context.link, () => this.#follower.pulse, signal)]);
      if (!this.#isSettled) await this.#conclude(end);
    } catch (problem) {
      if (!this.#isSettled && !signal.aborted) await this.#fail(toStreamError(problem));
    } finally {
      this.#identifying.abort();
      this.#abort.abort();
    }
  }

  /** @param snapshot For a run that is joined: the state to catch up with. */
  #begin(snapshot: Snapshot | undefined): void {
    const { submission, found } = this.turn;
    const { intent, runId, isGoing } = submission;
    // A run that finds the thread paused, and brings no message, is most likely its resume.
    const seemsResume = !intent.messages.length && tasksOf(snapshot).length > 0 && snapshot!.runId !== runId;
    this.#context.model.begin({
      runId: runId ?? null,
      continues: isGoing ? seemsResume : isContinuation(intent),
      catchesUp: !!snapshot,
      update: intent.input ?? undefined,
      answered: found?.answered ?? answeredBy(intent),
    });
  }

  async #send(signal: AbortSignal): Promise<RunEnd> {
    const { link, history } = this.#context;
    const { submission, sender } = this.turn;
    const { delivery, intent } = submission;
    const start = this.#findFork ? await this.#findFork(signal) : { checkpointId: history.viewed, input: intent.input };
    // Starting a run is not idempotent, so an earlier request is looked for, and its key is kept.
    const key = delivery.state === 'in-doubt' ? delivery.mark : uuid();
    if (delivery.state === 'in-doubt' && (await this.#follower.find(key))) return this.#follow(undefined, signal);
    const { spec } = (this.#request = await prepareRequest(this.#context, this.turn, { ...start, key }, signal));
    const prepared = await link.call('prepare', { spec }, signal, sender);
    await this.#startFold(spec);
    signal.throwIfAborted();
    link.backendOf(sender);
    return this.#follower.start(prepared, key);
  }

  async #join(signal: AbortSignal): Promise<RunEnd> {
    const { found } = this.turn;
    if (found) return this.#follow(found.snapshot, signal);
    const { end, snapshot } = await prepareJoin(this.#context, this.turn, signal);
    signal.throwIfAborted();
    this.#begin(snapshot);
    return end ?? this.#follow(snapshot, signal);
  }

  async #follow(from: Snapshot | undefined, signal: AbortSignal): Promise<RunEnd> {
    await this.#startFold(undefined);
    signal.throwIfAborted();
    return this.#follower.join(this.#context.link.backendOf().reader?.(this.turn.submission.runId!, from));
  }

  #startFold(spec: RunSpec | undefined): Promise<void> | undefined {
    this.#fold = startFold(this.#context, this.turn.sender, spec, this.#abort.signal, () => this.#isSettled);
    return this.#fold?.ready;
  }

  #take(wire: StreamEvent, events: readonly AgentEvent[]): void {
    const { model, publisher, announcer } = this.#context;
    const { submission } = this.turn;
    let change: Change | undefined;
    for (let at = 0; at < events.length; at++) {
      const own = model.apply(events[at]!);
      if (own !== 'tokens') this.#react(events[at]!);
      if (!change || change === 'tokens' || own === 'urgent') change = own;
    }
    if (change !== 'tokens') {
      this.#fold?.apply(wire);
      if (model.run.hasTakenOver && !submission.isStored) this.#markStored();
    }
    if (events[0]?.type !== 'end') publisher.throttled(change);
    if (publisher.isOverheard && announcer.isUnheard(wire, submission.runId)) publisher.overhear(wire);
  }

  #react(event: AgentEvent): void {
    const { announcer, publisher } = this.#context;
    const { runId } = this.turn.submission;
    if (event.type === 'custom' || event.type === 'update') {
      if (announcer.isNews(event, runId)) publisher.notify(event);
    } else if (event.type === 'restart') {
      announcer.restart(runId);
      void this.#startFold(undefined);
    }
  }

  /** @param isPlaced The state that has just been fetched has told which branch this is. */
  #markStored(isPlaced = false): void {
    const { model, precedent, history } = this.#context;
    const { submission } = this.turn;
    const { intent } = submission;
    if (intent.kind === 'continue') model.conversation.overlay.kept.remove((old) => !!intent.replaces?.includes(old));
    submission.advance({ type: 'stored' });
    precedent.stored(submission, this.#request?.spec);
    if (!isPlaced) history.move({ type: 'moved' });
  }

  async #conclude(end: RunEnd): Promise<void> {
    const context = this.#context;
    const { submission } = this.turn;
    context.announcer.forget();
    if (end.status === 'error') return this.#concludeFailure(end);
    if (end.status === 'gone') {
      this.#erase();
      return this.#settle({ status: 'stopped' }, { close: () => adoptLastState(context), isErased: true });
    }
    const seen = { stream: this.#follower.stream, request: this.#request, fold: this.#fold };
    const { status, isConfirmed, wasIgnored } = await confirmEnd(context, end.status, seen, this.#abort.signal);
    const hasWritten = status !== 'stopped' || (isConfirmed && context.model.head?.runId === submission.runId);
    if (hasWritten && !submission.isStored) this.#markStored(isConfirmed);
    submission.advance({ type: 'ended' });
    if (!wasIgnored) return this.#settle({ status }, { isConfirmed });
    this.#settle({ status: 'error', error: alreadyAnswered() }, { isConfirmed, shownAs: status });
  }

  #concludeFailure(end: RunEnd): void {
    const context = this.#context;
    const { submission } = this.turn;
    const { messages } = submission.intent;
    // Without snapshots, only the state can tell whether the input was stored.
    if (this.#fold?.isSilent && messages.length) {
      this.#undo();
      submission.advance({ type: 'unproven' });
      context.model.conversation.send(messages);
    }
    submission.advance({ type: 'ended' });
    const close = (): Promise<StreamResourceError | undefined> =>
      adoptLastState(context, submission).then(() => explainFailure(context, submission.runId, end));
    this.#settle({ status: 'error', error: graphError(end.problem, this.turn.sender) }, { close });
  }

  async #fail(failure: StreamResourceError): Promise<void> {
    const { link, postpone } = this.#context;
    const { submission, conflict } = this.turn;
    const error = submission.runId ? failure : await explainRefusal(link, failure, this.#abort.signal);
    if (this.#isSettled) return;
    if (submission.mayBeGoing) link.fallBehind();
    // Each of these can mean that someone else has answered first.
    const isRefused = error.code === 'busy' || (error.code === 'http' && !error.retryable);
    if (isRefused && isLiveAnswer(submission.intent) && !submission.runId && !conflict && link.can('snapshot')) {
      this.#endView('stopped', false);
      return postpone(error);
    }
    this.#settle({ status: 'error', error }, {});
  }

  #erase(): void {
    const { overlay } = this.#context.model.conversation;
    const { runId } = this.turn.submission;
    overlay.remove((draft) => !draft.isPaused);
    this.#undo();
    // A run that was joined again has left messages before.
    if (runId) overlay.kept.remove(({ source }) => source?.origin.runId === runId);
  }

  #endView(status: RunOutcome['status'], isConfirmed: boolean): void {
    const { model } = this.#context;
    const { submission } = this.turn;
    this.#isSettled = true;
    if (this.#findFork && !submission.isStored && !isConfirmed) this.#undo();
    submission.leave(model.conversation.overlay.live);
    model.end(status, isConfirmed);
  }

  #settle(outcome: RunOutcome, how: Partial<Ending> & { isConfirmed?: boolean; shownAs?: RunOutcome['status'] }): void {
    const { link, model, history, settle } = this.#context;
    const { submission } = this.turn;
    const steps = model.run.snapshots + 1;
    this.#endView(how.shownAs ?? outcome.status, !!how.isConfirmed);
    settle({
      outcome: submission.runId ? { ...outcome, runId: submission.runId } : outcome,
      isErased: how.isErased,
      close: async () => {
        const explained = await how.close?.();
        await history.catchUp(submission.runId || submission.isStored ? steps : 0);
        if (submission.runId) link.announceChange();
        return explained;
      },
    });
  }
}
