// Turns how a submission has ended into an event for the outbox, and an error for the user.
import type { RunOutcome, StreamResourceError } from 'stream-resource/internal';
import { THREAD_DELETED } from 'stream-resource/internal/client';
import { ALREADY_ANSWERED } from './errors';
import type { Submission } from './outbox/entry';
import { isUsers, isWrite } from './outbox/rules';
import type { Parts } from './parts';
import type { Ending } from './run/job';

/**
 * Returns the outcome to tell.
 *
 * @param isStopped The user has stopped it, and the caller sees to the entries that wait.
 */
export function recordEnding(parts: Parts, entry: Submission, ending: Ending, isStopped: boolean): RunOutcome {
  const { outcome, isFinal } = report(parts, entry, ending.outcome);
  parts.outbox.dispatch({
    type: 'ended',
    id: entry.id,
    status: ending.outcome.status,
    isFinal: isFinal || !!ending.isErased,
    guessed: ending.guessed,
    // Behind an approval, sends can go on waiting.
    holdsQueue: isStopped || (parts.model.isPaused && !isWrite(entry)),
  });
  if (outcome.error?.reason === THREAD_DELETED) forgetThread(parts);
  return outcome;
}

/** Ends a submission that waits. */
export function refuse(parts: Parts, entry: Submission, error: StreamResourceError): void {
  parts.outbox.dispatch({ type: 'refused', ids: [entry.id], ...report(parts, entry, { status: 'error', error }) });
}

/** The server no longer has the thread. What the user typed stays. */
export function forgetThread({ link, model, history, outbox }: Parts): void {
  outbox.shelveWaiting();
  link.learn('missing');
  model.forget();
  history.store.clear();
  history.reset();
  link.announceChange('thread');
}

/** Shows the error under its source. `isFinal`: a retry would fail in the same way, and no message would be lost. */
function report(
  { failures }: Parts,
  entry: Submission,
  outcome: RunOutcome,
): { outcome: RunOutcome; isFinal: boolean } {
  if (!outcome.error) return { outcome, isFinal: false };
  const { code, reason } = outcome.error;
  // What is wrong with the page's context or tools is no fault of this submission, and can pass.
  const isMisuse = code === 'usage' && reason !== 'page';
  const isFinal = !entry.messages.length && (isMisuse || reason === ALREADY_ANSWERED);
  // It is no fault that another tab was first with a browser tool's result, or with carrying on a stopped run.
  if (reason === ALREADY_ANSWERED && !isUsers(entry)) return { outcome: { status: 'stopped' }, isFinal };
  const source = isMisuse ? 'call' : isWrite(entry) ? 'write' : 'run';
  return { outcome: { ...outcome, error: failures.report(source, outcome.error, { of: entry.id }) }, isFinal };
}
