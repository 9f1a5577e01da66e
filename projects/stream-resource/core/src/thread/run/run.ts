import {
  type AgentEvent,
  type ConnectionState,
  type Fold,
  type RunEnd,
  type RunOutcome,
  type RunSpec,
  type Snapshot,
  type StreamEvent,
  type StreamResourceError,
  toStreamError,
  uuid,
} from 'stream-resource/internal';
import type { ViewChange } from '../../state/thread-model';
import { childController, sleep } from '../abort';
import { beginFork, type FindStart } from '../branches/fork';
import { alreadyAnswered, graphError, OUT_OF_DATE } from '../errors';
import { type DeliveryStep, isGoing, isStored, mayBeGoing, runIdOf } from '../outbox/delivery';
import type { Attempt } from '../outbox/outbox';
import { cancelSubmission } from './cancel';
import { mayBeLate } from './check-standing';
import { Claim } from './claim';
import { confirmEnd } from './confirm-end';
import { Follower } from './follower';
import type { Ending, Job, JobContext, StopAction } from './job';
import { adoptLastState, explainFailure, explainRefusal } from './last-state';
import { startFold } from './lean';
import { showAhead } from './optimistic';
import { beginRun, prepareJoin, prepareRequest, type Request } from './prepare';
import { watchForStall } from './stall';

type Finish = Partial<Ending> & { isConfirmed?: boolean; shownAs?: RunOutcome['status'] };

/** One run, from its request to its outcome. */
export class Run implements Job {
  readonly #context: JobContext;
  readonly #abort: AbortController;
  readonly #follower: Follower;
  readonly #claim: Claim;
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
    readonly attempt: Attempt,
  ) {
    const { link, model, publisher } = (this.#context = context);
    const { entry, sender } = attempt;
    this.#undo = model.conversation.save();
    this.#findFork = isGoing(entry) ? undefined : beginFork(context, entry);
    this.#abort = childController(link.signal);
    this.#claim = new Claim(link, sender);
    this.#follower = new Follower(link, isGoing(entry) ? runIdOf(entry) : undefined, this.#abort.signal, {
      take: (wire, events) => this.#isSettled || this.#take(wire, events),
      delivered: (step) => {
        this.#deliver(step);
        if (step.type !== 'accepted') return;
        if (!this.#isSettled) model.identify(step.runId);
        this.#identifying.abort();
        link.announceChange();
        this.#claim.accepted();
      },
      changed: () => this.#isSettled || publisher.now(),
    });
  }

  get connection(): ConnectionState {
    return this.#follower.connection;
  }

  start(): void {
    const { entry, found } = this.attempt;
    this.#context.publisher.trace({ type: 'start', kind: entry.kind });
    // A run that is over has no part in this try.
    if (!mayBeGoing(entry) && entry.delivery.state !== 'unsent') this.#deliver({ type: 'unsent' });
    beginRun(this.#context, this.attempt, found?.snapshot);
    this.#context.announcer.rewind(this.#follower.runId);
    showAhead(this.#context, this.attempt);
    void this.#execute();
  }

  stop(action: StopAction): Ending {
    const { link } = this.#context;
    const { entry, sender } = this.attempt;
    const follower = this.#follower;
    const cancels = action !== 'detach' && link.can('cancel') && mayBeGoing(entry);
    // A request that has gone out stays open for the run's id, without which it cannot be cancelled.
    if (!cancels || follower.runId || !follower.hasBegun) this.#abort.abort();
    if (action === 'rollback') this.#erase();
    if (action === 'detach') link.fallBehind();
    else if (!cancels) this.#deliver({ type: 'ended' });
    const close = async (): Promise<void> => {
      if (!cancels) return;
      if (!follower.runId) await sleep(sender.reconnect.idleMs, this.#identifying.signal).catch(() => undefined);
      this.#abort.abort();
      await cancelSubmission(this.#context, entry, action, follower.runId);
    };
    return this.#end({ status: 'stopped' }, { close, isErased: action === 'rollback' });
  }

  async #execute(): Promise<void> {
    const { signal } = this.#abort;
    try {
      const followed = this.#follower.runId ? this.#join(signal) : this.#send(signal);
      const end = await Promise.race([followed, watchForStall(this.#context.link, () => this.#follower.pulse, signal)]);
      if (!this.#isSettled) await this.#conclude(end);
    } catch (problem) {
      if (!this.#isSettled && !signal.aborted) await this.#fail(toStreamError(problem));
    } finally {
      this.#identifying.abort();
      this.#abort.abort();
      void this.#claim.release();
    }
  }

  async #send(signal: AbortSignal): Promise<RunEnd> {
    const { link, history, outbox } = this.#context;
    const { entry, sender } = this.attempt;
    const { id, delivery } = entry;
    const start = (await this.#findFork?.(signal)) ?? { checkpointId: history.viewed, input: entry.input };
    signal.throwIfAborted();
    if (start.keeps?.length)
      outbox.dispatch({ type: 'started', id, as: { ...this.attempt.entry, keeps: start.keeps } });
    // Starting a run is not idempotent, so an earlier request is looked for, and its key is kept.
    const key = delivery.state === 'in-doubt' ? delivery.mark : uuid();
    if (delivery.state === 'in-doubt' && (await this.#follower.find(key))) return this.#follow(undefined, signal);
    this.#request = await prepareRequest(this.#context, this.attempt, { ...start, key }, this.#claim, signal);
    const { spec } = this.#request;
    this.#context.publisher.trace({ type: 'request', spec });
    const prepared = await link.call('prepare', { spec }, signal, sender);
    await Promise.all([this.#startFold(spec), outbox.stored.saveAsInDoubt(this.attempt.entry, key)]);
    signal.throwIfAborted();
    link.backendOf(sender);
    return this.#follower.start(prepared, key);
  }

  async #join(signal: AbortSignal): Promise<RunEnd> {
    const { found } = this.attempt;
    if (found) return this.#follow(found.snapshot, signal);
    const { end, snapshot } = await prepareJoin(this.#context, this.attempt, signal);
    signal.throwIfAborted();
    beginRun(this.#context, this.attempt, snapshot);
    return end ?? this.#follow(snapshot, signal);
  }

  async #follow(from: Snapshot | undefined, signal: AbortSignal): Promise<RunEnd> {
    await this.#startFold(undefined);
    signal.throwIfAborted();
    return this.#follower.join(this.#context.link.backendOf().reader?.(this.#follower.runId!, from));
  }

  #startFold(spec: RunSpec | undefined): Promise<void> | undefined {
    this.#fold = startFold(this.#context, this.attempt.sender, spec, this.#abort.signal, () => this.#isSettled);
    return this.#fold?.ready;
  }

  #take(wire: StreamEvent, events: readonly AgentEvent[]): void {
    const { model, publisher, announcer } = this.#context;
    let change: ViewChange | undefined;
    for (let at = 0; at < events.length; at++) {
      const own = model.apply(events[at]!);
      if (own !== 'tokens') this.#react(events[at]!);
      if (!change || change === 'tokens' || own === 'urgent') change = own;
    }
    if (change !== 'tokens') {
      this.#fold?.apply(wire);
      if (model.run.hasTakenOver && !isStored(this.attempt.entry)) this.#markStored();
    }
    if (events[0]?.type !== 'end') publisher.throttled(change);
    if (publisher.isOverheard && announcer.isUnheard(wire, this.#follower.runId)) publisher.overhear(wire);
  }

  #react(event: AgentEvent): void {
    const { announcer, publisher } = this.#context;
    const { runId } = this.#follower;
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
    const { entry } = this.attempt;
    if (entry.kind === 'continue') model.conversation.overlay.kept.remove(({ key }) => !!entry.replaces?.includes(key));
    this.#deliver({ type: 'stored' });
    precedent.stored(this.#follower.runId, this.#request?.spec);
    if (!isPlaced) history.move({ type: 'moved' });
  }

  async #conclude(end: RunEnd): Promise<void> {
    const context = this.#context;
    const { runId, stream } = this.#follower;
    context.announcer.forget();
    context.link.lastRunId = runId;
    if (end.status === 'error') return this.#concludeFailure(end);
    if (end.status === 'gone') {
      this.#erase();
      return this.#settle({ status: 'stopped' }, { close: () => adoptLastState(context), isErased: true });
    }
    const seen = { stream, request: this.#request, fold: this.#fold };
    const { status, isConfirmed, wasIgnored } = await confirmEnd(context, end.status, seen, this.#abort.signal);
    const hasWritten = status !== 'stopped' || (isConfirmed && context.model.head?.runId === runId);
    if (hasWritten && !isStored(this.attempt.entry)) this.#markStored(isConfirmed);
    this.#deliver({ type: 'ended' });
    if (!wasIgnored) return this.#settle({ status }, { isConfirmed });
    this.#settle({ status: 'error', error: alreadyAnswered() }, { isConfirmed, shownAs: status });
  }

  #concludeFailure(end: RunEnd): void {
    const context = this.#context;
    const { entry, sender } = this.attempt;
    const { runId } = this.#follower;
    // Without snapshots, only the state can tell whether the input was stored.
    if (this.#fold?.isSilent && entry.messages.length) {
      this.#undo();
      this.#deliver({ type: 'unproven' });
      context.model.conversation.send(entry.messages);
    }
    this.#deliver({ type: 'ended' });
    const close = (): Promise<StreamResourceError | undefined> =>
      adoptLastState(context, entry, runId).then(() => explainFailure(context, runId, end));
    this.#settle({ status: 'error', error: graphError(end.problem, sender) }, { close });
  }

  async #fail(failure: StreamResourceError): Promise<void> {
    const { link, model, postpone } = this.#context;
    const { entry, conflict } = this.attempt;
    const { runId } = this.#follower;
    const error = runId ? failure : await explainRefusal(link, failure, this.#abort.signal);
    if (this.#isSettled) return;
    if (mayBeGoing(entry)) link.fallBehind();
    const catchesUp = mayBeLate(entry, error) && !runId && !conflict && link.can('snapshot');
    if (!catchesUp && error.reason !== OUT_OF_DATE) return this.#settle({ status: 'error', error }, {});
    // It goes back into the queue, and has not failed.
    if (!entry.isRetry) model.conversation.overlay.remove(({ source, isPaused }) => !source && !isPaused);
    this.#end({ status: 'stopped' }, {});
    postpone(error);
  }

  #deliver(step: DeliveryStep): void {
    this.#context.outbox.deliver(this.attempt.entry, step);
  }

  #erase(): void {
    const { overlay } = this.#context.model.conversation;
    const { runId } = this.#follower;
    overlay.remove((draft) => !draft.isPaused);
    this.#undo();
    // A run that was joined again has left messages before.
    if (runId) overlay.kept.remove(({ source }) => source?.origin.runId === runId);
  }

  #settle(outcome: RunOutcome, how: Finish): void {
    this.#context.settle(this.#end(outcome, how));
  }

  /** Makes the view final. */
  #end(outcome: RunOutcome, { isConfirmed = false, shownAs = outcome.status, isErased, close }: Finish): Ending {
    const { link, model, history } = this.#context;
    const follower = this.#follower;
    const steps = model.run.snapshots + 1;
    this.#isSettled = true;
    if (this.#findFork && !isStored(this.attempt.entry) && !isConfirmed) this.#undo();
    const input = model.conversation.overlay.live.filter(({ source, isPaused }) => !source && !isPaused);
    model.end(shownAs, isConfirmed);
    return {
      outcome: follower.runId ? { ...outcome, runId: follower.runId } : outcome,
      isErased,
      guessed: this.attempt.entry.options.optimisticValues && input.map(({ key }) => key),
      close: async () => {
        const explained = await close?.();
        await history.catchUp(follower.runId || isStored(this.attempt.entry) ? steps : 0);
        if (follower.runId) link.announceChange();
        return explained;
      },
    };
  }
}
