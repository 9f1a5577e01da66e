// The part of `step()` that moves a submission from `waiting` to `active`, and on to `failed`, `aside` or out.
import type { RunOutcome } from 'stream-resource/internal';
import type { Change } from './change';
import { isGoing, isStored, nextDelivery } from './delivery';
import { ofKind, type Submission } from './entry';
import type { EditEvent, SubmissionEvent } from './events';
import { answeredBy, areRivals, isContinuation, isRun, isUnsent, isWrite, overtakes, rowKeysOf } from './rules';

const STOPPED: RunOutcome = { status: 'stopped' };

const isWaiting = ({ state }: Submission): boolean => state === 'waiting';

export function stepSubmissions(change: Change, event: SubmissionEvent | EditEvent): void {
  switch (event.type) {
    case 'decided':
      return decide(change, event.entry);
    case 'queued':
      return queue(change, event.entry, event.isFirst);
    case 'started':
      if (event.as.id !== event.id) change.remove([change.find(event.id)!]);
      return change.put([{ ...event.as, state: 'active' }]);
    case 'delivered':
      return deliver(change, event);
    case 'postponed':
      return queue(change, change.find(event.id)!, true);
    case 'ended':
      return end(change, change.find(event.id)!, event);
    case 'refused': {
      const ids = new Set(event.ids);
      const refused = change.submissions(({ id }) => ids.has(id));
      return (event.isFinal ? drop : shelve)(change, refused, event.outcome);
    }
    case 'overtaken':
      supersede(change);
      return change.put(event.lost ? [{ ...event.lost, state: 'failed' }] : [], 'end');
  }
}

/** The newest decision wins. One that the server has taken cannot be replaced, and its run may still need a stop. */
function decide(change: Change, entry: Submission): void {
  discard(
    change,
    change.submissions((other) => areRivals(entry, other) && other.state !== 'active' && !isGoing(other)),
  );
  setAside(change, (failed) => overtakes(entry, failed));
}

function queue(change: Change, entry: Submission, isFirst: boolean | undefined): void {
  const { passes } = entry;
  // Writes keep their order, so what goes past an approval takes along the writes that were held by it.
  const held = passes && !isFirst ? change.submissions((other) => isWaiting(other) && isWrite(other)) : [];
  change.put(held.map((write) => ({ ...write, passes })));
  change.put([{ ...entry, state: 'waiting' }], isFirst ? 'front' : 'end');
}

function deliver(change: Change, { id, step }: Extract<SubmissionEvent, { type: 'delivered' }>): void {
  const entry = change.find(id);
  if (!entry) return;
  change.put([{ ...entry, delivery: nextDelivery(entry.delivery, step) }]);
  if (step.type !== 'stored' || isWrite(entry)) return;
  const isSpent = (interruptId: string): boolean =>
    !isContinuation(entry) || !!answeredBy(entry)?.includes(interruptId);
  change.remove(ofKind(change.entries, 'result').filter(({ interruptId }) => isSpent(interruptId)));
}

function end(change: Change, entry: Submission, event: Extract<SubmissionEvent, { type: 'ended' }>): void {
  // A run that we no longer follow goes on, and changes the thread unseen.
  const hasChangedThread = isStored(entry) || isGoing(entry);
  if (hasChangedThread) makeWayFor(change, entry);
  if (event.status === 'success' || event.status === 'interrupted') return change.remove([entry]);
  const failed: Submission = { ...entry, state: 'failed', guessed: event.guessed };
  // The user has decided otherwise since, and that decision is about to go.
  const isReplaced = change.submissions((other) => isWaiting(other) && areRivals(other, entry)).length > 0;
  if (isReplaced && !hasChangedThread) return discard(change, [failed]);
  // After a failed write, `retry()` must not first carry on a run that was stopped before it.
  if (isWrite(entry) && !event.isFinal) setAside(change, (other) => isStored(other) && !isGoing(other));
  if (event.isFinal) change.remove([entry]);
  else change.put([failed], 'end');
  if (event.holdsQueue) return;
  // What waits was written for an answer that did not come. A failed write holds back only later writes.
  shelve(
    change,
    change.submissions((other) => isWaiting(other) && (isRun(entry) || isWrite(other))),
    STOPPED,
  );
}

/** The thread has changed, so what failed before is not carried on, even if that retry already waits. */
function makeWayFor(change: Change, entry: Submission): void {
  if (isWrite(entry)) return setAside(change, isWrite);
  supersede(change);
  const isStale = (other: Submission): boolean => isWaiting(other) && other.delivery.state === 'cut-short';
  if (!entry.isRetry) drop(change, change.submissions(isStale), STOPPED);
}

/** Another run has taken the thread, so of what has failed only unsent input is left to care for. */
function supersede(change: Change): void {
  const past = change.submissions(({ state }) => state === 'failed' || state === 'aside');
  const rows = new Set(past.length ? ofKind(change.entries, 'row').map(({ id }) => id) : []);
  change.remove(past.filter((entry) => !isUnsent(entry, (key) => rows.has(key))));
  if (past.length) setAside(change, () => true);
}

/** `retry()` no longer repeats these, but their input stays, and a run of theirs can still be stopped. */
function setAside(change: Change, isPast: (entry: Submission) => boolean): void {
  const past = change.submissions((entry) => entry.state === 'failed' && isPast(entry));
  change.put(past.map((entry) => ({ ...entry, state: 'aside' })));
}

/** Ends entries that have not started, and keeps them in sight for a retry. */
function shelve(change: Change, entries: readonly Submission[], outcome: RunOutcome): void {
  for (const { id } of entries) change.effects.push({ type: 'resolve', id, outcome });
  change.put(
    entries.map((entry) => ({ ...entry, state: 'failed' })),
    'end',
  );
  show(change, entries);
}

export function show(change: Change, entries: readonly Submission[]): void {
  const messages = entries.flatMap((entry) => (isWrite(entry) || isStored(entry) ? [] : entry.messages));
  if (messages.length) change.effects.push({ type: 'show', messages });
}

function drop(change: Change, entries: readonly Submission[], outcome: RunOutcome): void {
  // The promise of one that has failed has been resolved.
  for (const { id } of entries.filter(({ state }) => state === 'waiting' || state === 'active'))
    change.effects.push({ type: 'resolve', id, outcome });
  change.remove(entries);
}

export function discard(change: Change, entries: readonly Submission[]): void {
  drop(change, entries, STOPPED);
  for (const entry of entries) change.effects.push({ type: 'withdraw', id: entry.id, keys: rowKeysOf(entry) });
}
