import { StreamResourceError, toStreamError } from 'stream-resource/internal';
import { Backoff } from '../backoff';
import type { Link } from '../link';
import { mayBeGoing, runIdOf } from '../outbox/delivery';
import type { Submission } from '../outbox/entry';
import type { Parts } from '../parts';
import { adoptLastState } from './last-state';

export type CancelAction = 'interrupt' | 'rollback';

const CANCEL_ATTEMPTS = 3;
/** How often to ask whether a cancelled run has let go of the thread. */
const CANCEL_POLLS = 7;

/** Cancels a run, and waits for it to let go of the thread: a server may only signal it, or start the next beside it. */
export async function cancelRun(link: Link, runId: string, action: CancelAction, signal: AbortSignal): Promise<void> {
  await new Backoff(link, signal).repeat(() => link.call('cancel', { runId, action }, signal), CANCEL_ATTEMPTS);
  link.lastRunId = runId;
  const pace = new Backoff(link, link.signal);
  try {
    for (let polls = CANCEL_POLLS; polls-- && !(await link.call('getRun', { runId })).end;) await pace.wait();
  } catch {
    // The cancel itself was accepted, and a run that is rolled back is missing.
  }
}

/**
 * Cancels the run of a submission, if it has one that is not over. The submission may have left the outbox.
 *
 * @param knownRunId What its stream has told since.
 */
export function cancelSubmission(
  parts: Parts,
  given: Submission,
  action: CancelAction,
  knownRunId?: string,
): Promise<void> {
  const { link, outbox } = parts;
  return cancelling(parts, async (signal) => {
    const entry = outbox.get(given.id) ?? given;
    const { delivery } = entry;
    if (!mayBeGoing(entry)) return;
    let runId = knownRunId ?? runIdOf(entry);
    if (!runId && delivery.state === 'in-doubt' && link.can('findRun')) {
      runId = (await link.call('findRun', { key: delivery.mark }, signal))?.id;
      if (runId) outbox.deliver(entry, { type: 'accepted', runId });
    }
    if (runId) await cancelRun(link, runId, action, signal);
    outbox.deliver(entry, { type: 'ended' });
    await adoptLastState(parts, entry, runId);
  });
}

/** For a stop that comes before we know the thread's runs. */
export function cancelActiveRuns(parts: Parts): Promise<void> {
  const { link } = parts;
  return cancelling(parts, async (signal) => {
    // The last first, or each would start as the one before it ends.
    for (const { id } of (await link.call('activeRuns', {}, signal)).reverse()) {
      await cancelRun(link, id, 'interrupt', signal);
      link.announceChange();
    }
  });
}

/** Reports a cancel that fails, for `retry()` to repeat. */
async function cancelling(parts: Parts, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  try {
    // Not the thread's signal: a user who presses Stop and leaves still wants the run stopped.
    await work(new AbortController().signal);
    parts.failures.clear('cancel');
  } catch (problem) {
    // The run may go on to an approval, which a send must not pass unseen.
    parts.link.fallBehind();
    const cause = toStreamError(problem);
    const message = `The run could not be cancelled, and may still be going. ${cause.message}`;
    const error = new StreamResourceError(cause.code, message, { ...cause, cause });
    parts.failures.report('cancel', error, { redo: () => cancelling(parts, work) });
  }
}
