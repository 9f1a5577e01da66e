import type { RunOutcome } from '../protocol/progress';
import { tasksOf } from '../state/tasks';
import type { Member } from './member';
import { intentBase } from './outbox/intent';
import { Submission } from './outbox/submission';
import type { Parts } from './parts';
import type { Restore } from './restore';
import type { Scheduler } from './scheduler';

/** Repeats what has failed or been stopped. */
export async function retry(parts: Parts, scheduler: Scheduler, restore: Restore, sender: Member): Promise<RunOutcome> {
  const { link, failures, outbox, publisher } = parts;
  const { shown } = failures;
  const cleared = failures.clearAll();
  link.wake();
  // Nothing may start behind a run that the user has stopped.
  const cancel = cleared.find(({ error }) => error.source === 'cancel');
  const cancelled = cancel && scheduler.block(cancel.redo!);
  const redone = Promise.all([cancelled, ...cleared.map((failure) => failure !== cancel && failure.redo?.())]);
  // Sends that waited for a restore go with it. A cancel or a page of history stands alone.
  const standsAlone = cleared.some(({ error, redo }) => error === shown && redo) && !restore.phase;
  const retries = standsAlone ? [] : takeRetries(parts, scheduler, sender);
  // Only the state tells what a run that is over has stored. One that may be going is looked for first.
  if (retries.length) restore.ensureCurrent(!retries.some(({ mayBeGoing }) => mayBeGoing));
  const pending = retries.map((one) => scheduler.add(one, sender, true));
  // A run that the user has moved on from is not carried on, and so is no success either.
  const isOvertaken = !standsAlone && outbox.shelf.all.some(({ isStored }) => isStored);
  publisher.now();
  await redone;
  if (cleared.length) publisher.now();
  const outcomes = await Promise.all(pending);
  const own = outcomes.find(({ status }) => status === 'error') ?? outcomes.at(-1);
  const error = failures.shown;
  return own ?? (error ? { status: 'error', error } : { status: isOvertaken ? 'stopped' : 'success' });
}

/** The user moves on from every error, but a run that they have stopped is still to be cancelled. */
export function moveOn({ failures }: Parts, scheduler: Scheduler): void {
  const cancel = failures.clearAll().find(({ error }) => error.source === 'cancel' && error.retryable);
  if (cancel) void scheduler.block(cancel.redo!);
}

/** While something runs this may be a double click, which must not reach further back. */
function takeRetries({ model, outbox }: Parts, scheduler: Scheduler, sender: Member): Submission[] {
  const latest = outbox.shelf.takeLatest();
  if (latest.length || scheduler.isBusy) return latest;
  // After a refresh only the state tells that a step is unfinished.
  const isUnfinished = (model.nextNodes.length || tasksOf(model.head).length) && !model.isPaused;
  if (isUnfinished) return [new Submission({ ...intentBase(sender.defaults()), kind: 'continue' })];
  return outbox.shelf.takeAside();
}
