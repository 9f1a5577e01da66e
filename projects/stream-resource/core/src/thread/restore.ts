import {
  type RunRecord,
  type Snapshot,
  type Standstill,
  type StreamResourceError,
  toStreamError,
  unlessMissing,
} from 'stream-resource/internal';
import { threadDeleted } from 'stream-resource/internal/client';
import { childController } from './abort';
import { reviewed } from './branches/shown-state';
import { graphError, isThreadGone } from './errors';
import { followFound, noteStored, rejoinFound } from './found-runs';
import { handoverKey, publicPart } from './handover';
import type { Link } from './link';
import { forgetThread } from './outcomes';
import type { Parts } from './parts';
import { cancelActiveRuns } from './run/cancel';
import type { Scheduler } from './scheduler';

/**
 * Why the thread is fetched. In the last three the view is already filled, and does not show it.
 *
 * - `loading`, `reloading`: as in `status()`.
 * - `checking`: whether the user may still see it.
 * - `catching-up`: before a submission, as we may have missed something.
 * - `resolving`: a submission has found that we did.
 */
export type RestorePhase = 'loading' | 'reloading' | 'checking' | 'catching-up' | 'resolving';

/** What a restore has learnt of the user. `unchecked`: the server has not shown the thread. `denied`: it did, and no longer does. */
export type Access = 'granted' | 'unchecked' | 'denied';

interface Found {
  snapshot: Snapshot;
  runs: RunRecord[];
  standstill: Standstill | undefined;
}

/** Fetches a thread's state, and joins its active run. */
export class Restore {
  readonly #parts: Parts;
  readonly #scheduler: Scheduler;
  readonly #onAccess: (access: Access) => void;
  #after: Promise<unknown> | undefined;
  /** `joins` is false once the user has stopped or disconnected. */
  #current: { phase: RestorePhase; joins: boolean; abort: AbortController } | undefined;

  /** @param onAccess Is called when the state has been taken or has failed to come. It may close the thread. */
  constructor(parts: Parts, scheduler: Scheduler, onAccess: (access: Access) => void) {
    this.#parts = parts;
    this.#scheduler = scheduler;
    this.#onAccess = onAccess;
  }

  get phase(): RestorePhase | undefined {
    return this.#current?.phase;
  }

  /** @param after What has to be over before the thread is fetched. */
  open(after?: Promise<unknown>): void {
    this.#after = after;
    const { link, model } = this.#parts;
    const handover = link.platform.takeHandover(handoverKey(link.address));
    if (handover) {
      link.learn('current');
      model.adopt(handover.snapshot, handover.isRunning ? 'running' : 'idle');
    }
    void this.start(handover ? 'checking' : 'loading');
  }

  /** A ref takes over a thread that had none. The user may have changed in a way that the page cannot see. */
  checkAccess(): void {
    const { link } = this.#parts;
    if (!link.id || !link.can('snapshot')) return;
    if (this.phase || !this.#scheduler.active)
      void this.start(this.phase ?? 'checking', this.#current?.joins !== false);
    else if (link.exists) link.call('snapshot', {}).catch((error) => isDenial(error) && this.#onAccess('denied'));
  }

  /**
   * Before a submission. A thread whose restore failed may hold an approval that the user has not seen. And not every
   * server queues, so a submission that `waits` needs a run that we have stopped following to be picked up again.
   */
  ensureCurrent(waits: boolean): void {
    const { link } = this.#parts;
    if (this.phase || this.#scheduler.active || !link.id || !link.can('snapshot')) return;
    if (link.knowledge === 'unknown') void this.start('loading');
    else if (waits && link.knowledge === 'stale' && link.can('activeRuns')) void this.start('catching-up');
  }

  /** The user has stopped or disconnected. A cancel must not depend on the restore, which a switch of thread ends. */
  halt(action: 'interrupt' | 'detach'): void {
    const { link } = this.#parts;
    const current = this.#current;
    if (!current) return;
    current.joins = false;
    if (action === 'detach' || !link.platform.canStream || !link.can('cancel') || !link.can('activeRuns')) return;
    current.abort.abort();
    void this.#scheduler.block(() => cancelActiveRuns(this.#parts));
    void this.start(current.phase, false);
  }

  start(phase: RestorePhase, joins = true): Promise<void> {
    const { link, failures, publisher } = this.#parts;
    if (!link.can('snapshot')) {
      failures.report('restore', link.member.backend.lacks('snapshot'));
      return Promise.resolve(publisher.now());
    }
    this.#current?.abort.abort();
    const abort = childController(link.signal);
    this.#current = { phase: this.phase === 'loading' ? this.phase : phase, joins, abort };
    const done = this.#scheduler.block(() => this.#restore(abort));
    link.platform.track(done);
    publisher.now();
    return done;
  }

  async #restore(abort: AbortController): Promise<void> {
    const { link, publisher } = this.#parts;
    if (this.#after) await this.#after;
    link.hasNews = false;
    const result = await fetchThread(link, abort.signal).catch(toStreamError);
    if (abort.signal.aborted) return;
    if (result instanceof Error) this.#fail(result);
    else if (result) this.#take(result);
    else this.#miss();
    this.#current = undefined;
    abort.abort();
    // In this tick, as the promises of sends that failed with the restore have been resolved.
    publisher.now();
  }

  #fail(problem: StreamResourceError): void {
    const { link, failures, outbox, publisher } = this.#parts;
    if (isDenial(problem) && this.phase === 'checking') return this.#onAccess('denied');
    this.#onAccess('unchecked');
    const error = failures.report('restore', problem, { redo: () => this.start('loading') });
    // What waits is not sent blind: the thread may hold an approval or a run that we have not seen.
    outbox.shelveWaiting({ status: 'error', error });
    // The thread and its outbox are still this user's when they have signed in again.
    const hasExpired = problem.status === 401 && link.address.userKey !== null;
    if (isDenial(problem) && !hasExpired && this.phase === 'loading') publisher.notify({ type: 'refused' });
  }

  #miss(): void {
    const parts = this.#parts;
    const { link, failures, outbox } = parts;
    failures.clear('restore');
    if (this.phase === 'loading') parts.publisher.notify({ type: 'refused' });
    if (!link.exists) link.learn('missing');
    // A server may hide another user's thread in this way.
    else if (this.phase === 'checking') return this.#onAccess('denied');
    else {
      outbox.shelveWaiting({ status: 'error', error: failures.report('restore', threadDeleted()) });
      forgetThread(parts);
    }
    this.#onAccess('unchecked');
  }

  #take(found: Found): void {
    const { link, history, failures } = this.#parts;
    const { snapshot, runs } = found;
    const { joins, phase } = this.#current!;
    const { canStream } = link.platform;
    failures.clear('restore');
    link.learn(runs.length && !joins ? 'stale' : 'current');
    if (!canStream) {
      link.platform.saveHandover(handoverKey(link.address), { snapshot: publicPart(snapshot), isRunning: !!runs[0] });
    }
    // Fetching unasked does not take the user off the branch that they have chosen.
    const { viewed } = history;
    if (viewed && !runs.length && (phase === 'checking' || phase === 'catching-up')) {
      history.reset(viewed);
      return void history.catchUp(1);
    }
    this.#show(found);
    this.#onAccess('granted');
    if (!canStream || link.signal.aborted) return;
    if (rejoinFound(this.#parts, runs)) return;
    if (runs.length) followFound(this.#parts, this.#scheduler, { snapshot, runs, joins });
    else if (joins) this.#scheduler.context.tools.queueNew();
  }

  /** Someone else has gone on from a run that failed here. Input that was never sent keeps its error. */
  #dropOldFailure(): void {
    const { failures, outbox } = this.#parts;
    const isOwn = outbox.unsent.length || outbox.lost || outbox.waiting.length;
    if (this.phase === 'catching-up' && !isOwn) failures.clear('run');
  }

  #show({ snapshot, runs, standstill }: Found): void {
    const { link, model, history, failures, outbox } = this.#parts;
    const before = model.conversation.values;
    if (history.viewed) model.adopt(snapshot, 'elsewhere');
    model.adopt(snapshot, runs.length ? 'running' : 'idle');
    noteStored(this.#parts);
    if (runs.length || (model.conversation.values !== before && !model.nextNodes.length)) this.#dropOldFailure();
    if (standstill?.at === 'breakpoint') model.pauseAtBreakpoint();
    // A submission that waits has moved on from the failure, as it would have on the page that saw it.
    if (standstill?.at === 'failure' && !outbox.waiting.length && !failures.has('run')) {
      failures.report('run', graphError(standstill.problem, link.member));
    }
    history.reset();
    void history.catchUp(1);
  }
}

/** `undefined` if the server has no such thread. */
async function fetchThread(link: Link, signal: AbortSignal): Promise<Found | undefined> {
  // Runs before the state: the other way round, a run that ends between the two would be in neither.
  const runs = link.can('activeRuns') ? await link.call('activeRuns', {}, signal) : [];
  const fetched = await link.call('snapshot', {}, signal).catch((error) => {
    if (link.exists && !isThreadGone(error)) throw error;
    return unlessMissing(error);
  });
  if (!fetched || runs.length) return fetched && { snapshot: fetched, runs, standstill: undefined };
  const snapshot = await reviewed(link, fetched, signal);
  const standstill = link.can('standstill') ? await link.call('standstill', { snapshot }, signal) : undefined;
  return { snapshot, runs, standstill };
}

function isDenial({ code }: StreamResourceError): boolean {
  return code === 'auth' || code === 'not-found';
}
