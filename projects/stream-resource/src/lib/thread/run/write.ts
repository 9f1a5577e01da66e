import type { Snapshot } from '../../backend/snapshot';
import { type StreamResourceError, toStreamError } from '../../protocol/error';
import type { RunOutcome } from '../../protocol/progress';
import { isEqual } from '../../state/share';
import { interruptsOf } from '../../state/tasks';
import { childController } from '../abort';
import { Backoff } from '../backoff';
import { verifyCheckpoint } from '../branches/fork';
import { reviewed } from '../branches/shown-state';
import { busyError } from '../errors';
import { checkpointIdIn } from '../outbox/intent';
import type { Turn } from '../outbox/turn';
import { ensureThread } from './ensure-thread';
import { hasArrived } from './find-write';
import type { Job, JobContext } from './job';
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
  readonly #forksAt: string | undefined;
  readonly #checkpointId: string | undefined;
  #done = Promise.resolve();

  constructor(
    context: JobContext,
    readonly turn: Turn,
  ) {
    this.#context = context;
    this.#settled = childController(context.link.signal);
    this.#forksAt = checkpointIdIn(turn.submission.intent);
    this.#checkpointId = this.#forksAt ?? context.history.viewed;
  }

  start(): void {
    // Only channels tell how a write merges, and at a fork not even they know what it merges into.
    if (this.turn.sender.channels && !this.#forksAt) showAhead(this.#context, this.turn);
    this.#done = this.#execute();
  }

  stop(): void {
    this.#settle({ status: 'stopped' });
  }

  async #execute(): Promise<void> {
    const { link } = this.#context;
    const { submission } = this.turn;
    const { signal } = this.#settled;
    try {
      if (!(await hasArrived(link, submission, 'later', signal)) && !(await this.#send(signal))) return;
      submission.advance({ type: 'stored' });
      await this.#showResult();
      this.#settle({ status: 'success' });
    } catch (problem) {
      if (submission.mayBeGoing) link.fallBehind();
      this.#settle({ status: 'error', error: await explainRefusal(link, toStreamError(problem), signal) });
    }
  }

  /** Once this write has gone out, it could be taken for an earlier one that is in doubt. */
  async #settleDoubts(signal: AbortSignal): Promise<void> {
    const { link, outbox } = this.#context;
    for (const other of outbox.submissions) {
      if (other.intent.kind !== 'write' || !other.mayBeGoing) continue;
      other.advance({ type: (await hasArrived(link, other, 'later', signal)) ? 'stored' : 'unsent' });
    }
  }

  /** Resolves to `false` if the write has been put off. */
  async #send(signal: AbortSignal): Promise<boolean> {
    const context = this.#context;
    const { link } = context;
    const { submission, sender, conflict } = this.turn;
    const { input: values, options } = submission.intent;
    if (link.exists && link.can('claim')) await link.call('claim', {}, signal);
    if (this.#forksAt) await verifyCheckpoint(context, this.#forksAt, signal);
    await this.#settleDoubts(signal);
    const head = link.exists && link.can('snapshot') ? await link.call('snapshot', {}, signal) : undefined;
    if (head && !this.#checkpointId && (await this.#isUnexpected(head, signal))) {
      if (conflict) throw conflict;
      return this.#postpone(busyError());
    }
    await ensureThread(context, this.turn, signal);
    signal.throwIfAborted();
    submission.advance({ type: 'sent', mark: head?.checkpointId ?? '' });
    try {
      await link.call('write', { values, asNode: options.asNode, checkpointId: this.#checkpointId }, undefined, sender);
    } catch (problem) {
      if (isRefusal(toStreamError(problem))) submission.advance({ type: 'unsent' });
      if (!(await hasArrived(link, submission, 'at-once', link.signal).catch(() => false))) throw problem;
    }
    return true;
  }

  /** Another client's run may have paused, and the write would erase an approval that this user has not seen. */
  async #isUnexpected(head: Snapshot, signal: AbortSignal): Promise<boolean> {
    if (this.turn.expects?.(head) === false) return true;
    const seen = this.turn.passes ?? [];
    const hasUnseen = (snapshot: Snapshot): boolean =>
      interruptsOf(snapshot).some((asked) => !seen.some((other) => isEqual(other, asked)));
    return hasUnseen(head) && hasUnseen(await reviewed(this.#context.link, head, signal));
  }

  async #showResult(): Promise<void> {
    const { link, model, history, failures } = this.#context;
    const wasPaused = model.isPaused && !this.#forksAt;
    try {
      const fetch = async (): Promise<Snapshot> => reviewed(link, await link.call('snapshot', {}));
      const snapshot = await new Backoff(link, link.signal).repeat(fetch, FETCH_ATTEMPTS);
      model.adopt(snapshot, this.#forksAt ? 'elsewhere' : 'idle');
      if (this.#checkpointId) history.reset();
      // A server may drop the question with the write. Its step is still to be done, and sends go on waiting for that.
      if (wasPaused) model.pauseAtBreakpoint();
      if (!model.interrupts.length) model.conversation.overlay.remove((draft) => draft.isPaused);
    } catch (problem) {
      // The write itself has succeeded, and must not be repeated.
      link.fallBehind();
      failures.report('restore', problem, { redo: () => this.#context.refresh() });
    }
  }

  #postpone(conflict: StreamResourceError): false {
    if (this.#endView()) this.#context.postpone(conflict);
    return false;
  }

  /** Returns `false` if it had ended before. */
  #endView(): boolean {
    const { conversation } = this.#context.model;
    if (this.#settled.signal.aborted) return false;
    this.#settled.abort();
    conversation.dropOptimistic();
    conversation.overlay.remove((draft) => !draft.isPaused);
    return true;
  }

  #settle(outcome: RunOutcome): void {
    const { link, history, settle } = this.#context;
    const { submission } = this.turn;
    const close = async (): Promise<void> => {
      await this.#done;
      await history.catchUp(submission.delivery.state === 'unsent' ? 0 : 1);
      if (submission.isStored) link.announceChange('write');
    };
    if (this.#endView()) settle({ outcome, close });
  }
}
