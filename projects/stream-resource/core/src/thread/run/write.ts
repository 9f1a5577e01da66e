import {
  type RunOutcome,
  type Snapshot,
  type StreamResourceError,
  toStreamError,
  withDigits,
} from 'stream-resource/internal';
import { childController } from '../abort';
import { Backoff } from '../backoff';
import { verifyCheckpoint } from '../branches/fork';
import { reviewed } from '../branches/shown-state';
import { OUT_OF_DATE, UNSEEN_PAUSE, unseenPause } from '../errors';
import { mayBeGoing } from '../outbox/delivery';
import type { Attempt } from '../outbox/outbox';
import { checkpointIdIn, isWrite } from '../outbox/rules';
import type { Parts } from '../parts';
import { checkNoRun, hasUnseenPause } from './check-standing';
import { Claim } from './claim';
import { ensureThread } from './ensure-thread';
import { hasArrived } from './find-write';
import type { Ending, Job, JobContext } from './job';
import { explainRefusal } from './last-state';
import { showAhead } from './optimistic';
import { isRefusal } from './rules';

const FETCH_ATTEMPTS = 3;

/** One `updateState()`. A reducer would apply it twice, so it is sent again only once it is known not to have arrived. */
export class Write implements Job {
  readonly connection = 'idle';
  readonly #context: JobContext;
  /** Aborts when the write has settled. A request that has gone out is seen through all the same. */
  readonly #settled: AbortController;
  readonly #claim: Claim;
  readonly #forksAt: string | undefined;
  readonly #checkpointId: string | undefined;
  #done = Promise.resolve();

  constructor(
    context: JobContext,
    readonly attempt: Attempt,
  ) {
    this.#context = context;
    this.#settled = childController(context.link.signal);
    this.#claim = new Claim(context.link, attempt.sender);
    this.#forksAt = checkpointIdIn(attempt.entry);
    this.#checkpointId = this.#forksAt ?? context.history.viewed;
  }

  start(): void {
    // Only channels tell how a write merges, and at a fork not even they know what it merges into.
    if (this.attempt.sender.channels && !this.#forksAt) showAhead(this.#context, this.attempt);
    this.#done = this.#execute();
  }

  stop(): Ending {
    return this.#end({ status: 'stopped' });
  }

  async #execute(): Promise<void> {
    const context = this.#context;
    const { link, outbox, failures } = context;
    const { signal } = this.#settled;
    try {
      await this.#claim.take('thread', signal);
      if (!(await hasArrived(link, this.attempt.entry, 'later', signal))) await this.#send(signal);
      outbox.deliver(this.attempt.entry, { type: 'stored' });
      await showWritten(context, this.#forksAt).catch((problem) => {
        // The write itself has succeeded, and must not be repeated.
        failures.report('restore', problem, { redo: () => context.refresh() });
      });
      link.announceChange('write');
      if (!signal.aborted) context.settle(this.#end({ status: 'success' }));
    } catch (problem) {
      await this.#fail(toStreamError(problem));
    } finally {
      void this.#claim.release();
    }
  }

  async #send(signal: AbortSignal): Promise<void> {
    const context = this.#context;
    const { link, outbox } = context;
    const { entry, sender } = this.attempt;
    const values = withDigits(entry.input, context.model.conversation.values);
    if (this.#forksAt) await verifyCheckpoint(context, this.#forksAt, signal);
    // Once this write has gone out, it could be taken for an earlier one that is in doubt.
    for (const other of [...outbox.failed, ...outbox.waiting].filter((other) => isWrite(other) && mayBeGoing(other))) {
      outbox.deliver(other, { type: (await hasArrived(link, other, 'later', signal)) ? 'stored' : 'unsent' });
    }
    const head = await fetchHead(link, signal);
    if (head && !this.#checkpointId && (await hasUnseenPause(link, head, entry.passes, signal))) throw unseenPause();
    this.#claim.check();
    await ensureThread(context, sender, entry, signal);
    const mark = head?.checkpointId ?? '';
    await outbox.stored.saveAsInDoubt(entry, mark);
    signal.throwIfAborted();
    outbox.deliver(entry, { type: 'sent', mark });
    try {
      const request = { values, asNode: entry.options.asNode, checkpointId: this.#checkpointId };
      await link.call('write', request, undefined, sender);
    } catch (problem) {
      if (isRefusal(toStreamError(problem))) outbox.deliver(entry, { type: 'unsent' });
      if (!(await hasArrived(link, this.attempt.entry, 'at-once', link.signal).catch(() => false))) throw problem;
    }
  }

  async #fail(failure: StreamResourceError): Promise<void> {
    const { link, postpone, settle } = this.#context;
    const { signal } = this.#settled;
    const { entry, conflict } = this.attempt;
    if (mayBeGoing(entry)) link.fallBehind();
    const error = await explainRefusal(link, failure, signal);
    if (signal.aborted) return;
    const ending = this.#end({ status: 'error', error });
    if (error.reason === OUT_OF_DATE || (error.reason === UNSEEN_PAUSE && !conflict)) postpone(error);
    else settle(ending);
  }

  #end(outcome: RunOutcome): Ending {
    const { model, history } = this.#context;
    this.#settled.abort();
    model.conversation.dropOptimistic();
    model.conversation.overlay.remove((draft) => !draft.isPaused);
    const close = async (): Promise<void> => {
      await this.#done;
      await history.catchUp(this.attempt.entry.delivery.state === 'unsent' ? 0 : 1);
    };
    return { outcome, close };
  }
}

/** The state that a write goes over. Throws if a run is at work on it. */
export async function fetchHead(link: Parts['link'], signal: AbortSignal): Promise<Snapshot | undefined> {
  await checkNoRun(link, signal);
  return link.exists && link.can('snapshot') ? link.call('snapshot', {}, signal) : undefined;
}

/** Shows the state after a write. */
export async function showWritten({ link, model, history }: Parts, forksAt?: string): Promise<void> {
  const wasPaused = model.isPaused && !forksAt;
  const fetch = async (): Promise<Snapshot> => reviewed(link, await link.call('snapshot', {}));
  const snapshot = await new Backoff(link, link.signal).repeat(fetch, FETCH_ATTEMPTS).catch((problem) => {
    link.fallBehind();
    throw problem;
  });
  model.adopt(snapshot, forksAt ? 'elsewhere' : 'idle');
  if (forksAt ?? history.viewed) history.reset();
  // A server may drop the question with the write. Its step is still to be done, and sends go on waiting for that.
  if (wasPaused) model.pauseAtBreakpoint();
  if (!model.interrupts.length) model.conversation.overlay.remove((draft) => draft.isPaused);
}
