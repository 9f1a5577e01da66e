// What becomes of a submission, and of those around it, when its turn ends.
import type { StreamResourceError } from '../protocol/error';
import type { RunOutcome } from '../protocol/progress';
import { ALREADY_ANSWERED, THREAD_DELETED } from './errors';
import type { Submission } from './outbox/submission';
import type { Turn } from './outbox/turn';
import type { Parts } from './parts';
import type { Ending } from './run/job';

/** Returns the outcome to tell. */
export function recordFate(parts: Parts, turn: Turn, ending: Ending): RunOutcome {
  const { model, outbox, failures } = parts;
  const { submission } = turn;
  const isWrite = submission.intent.kind === 'write';
  // A run that we have lost goes on, and changes the thread unseen.
  if (submission.isStored || submission.isGoing) supersede(parts, turn);
  if (ending.outcome.status === 'success' || ending.outcome.status === 'interrupted') return ending.outcome;

  const { outcome, isKept } = reportFailure(parts, submission, ending.outcome);
  if (outbox.hasRivalOf(submission.intent) && !submission.isStored && !submission.isGoing) {
    // The user has decided otherwise since, and that decision is about to go.
    outbox.discard(submission);
    failures.withdraw(submission);
    return outcome;
  }
  if (isKept && !ending.isErased) keepForRetry(parts, submission);
  // What waits was written for an answer that did not come. Behind an approval it can go on waiting.
  if (isWrite) outbox.shelveWaiting((other) => other.submission.intent.kind === 'write');
  else if (!model.isPaused) outbox.shelveWaiting();
  if (outcome.error?.reason === THREAD_DELETED) forgetThread(parts);
  return outcome;
}

/** After a write, `retry()` must not first carry on a run that was stopped or had failed before it. */
function keepForRetry({ outbox: { shelf } }: Parts, submission: Submission): void {
  if (submission.intent.kind === 'write') shelf.setAside(({ isStored, isGoing }) => isStored && !isGoing);
  shelf.add(submission);
}

/** Ends a turn that has not started. */
export function refuse(parts: Parts, turn: Turn, error: StreamResourceError): void {
  const { outcome, isKept } = reportFailure(parts, turn.submission, { status: 'error', error });
  if (isKept) parts.outbox.shelve([turn], outcome);
  else turn.resolve(outcome);
}

/** Shows a submission's error under its source, and says whether it is worth keeping for `retry()`. */
function reportFailure(
  { failures }: Parts,
  submission: Submission,
  outcome: RunOutcome,
): { outcome: RunOutcome; isKept: boolean } {
  const { kind, given, messages } = submission.intent;
  if (!outcome.error) return { outcome, isKept: true };
  const { code, reason } = outcome.error;
  const isKept = messages.length > 0 || (code !== 'usage' && reason !== ALREADY_ANSWERED);
  // Every tab runs a browser tool, and it is no fault that another was first.
  if (reason === ALREADY_ANSWERED && given === undefined) return { outcome: { status: 'stopped' }, isKept };
  const source = code === 'usage' ? 'call' : kind === 'write' ? kind : 'run';
  return { outcome: { ...outcome, error: failures.report(source, outcome.error, { of: submission }) }, isKept };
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

/** The thread has changed, so there is no carrying on with what failed before, even if that retry already waits. */
function supersede({ outbox }: Parts, { submission, isRetry }: Turn): void {
  if (submission.intent.kind === 'write') return outbox.shelf.setAside(({ intent }) => intent.kind === 'write');
  outbox.shelf.supersede();
  const isStale = (other: Turn): boolean => !!other.isRetry && other.submission.delivery.state === 'cut-short';
  if (!isRetry) for (const { resolve } of outbox.take(isStale)) resolve({ status: 'stopped' });
}
