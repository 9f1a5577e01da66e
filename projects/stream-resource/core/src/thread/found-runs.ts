import type { RunRecord, Snapshot } from 'stream-resource/internal';
import { alreadyAnswered } from './errors';
import { joinEntry } from './outbox/create-entry';
import { isStored, mayBeGoing, runIdOf } from './outbox/delivery';
import type { Submission } from './outbox/entry';
import { readInput } from './outbox/read-input';
import { isLiveAnswer, isWrite, strategyOf } from './outbox/rules';
import { refuse } from './outcomes';
import type { Parts } from './parts';
import { cancelSubmission } from './run/cancel';
import { hasArrived } from './run/find-write';
import type { Scheduler } from './scheduler';

/** Puts the active runs that a restore has found ahead of all that waits, unless the user has stopped or replaces them. */
export function followFound(
  parts: Parts,
  scheduler: Scheduler,
  { snapshot, runs: [run, ...later], joins }: { snapshot: Snapshot; runs: RunRecord[]; joins: boolean },
): void {
  const { link, outbox } = parts;
  const entry = { ...joinOf(parts, run!, snapshot), isRetry: false };
  // Not left to the send that replaces the run, which may be stopped before its turn.
  const action = outbox.waiting
    .map((waiting) => strategyOf(waiting, outbox.attemptOf(waiting).sender.multitaskStrategy))
    .find((how) => how === 'interrupt' || how === 'rollback');
  outbox.dispatch({ type: 'overtaken', lost: action || joins ? undefined : entry });
  if (action) return void scheduler.block(() => cancelSubmission(parts, entry, action));
  if (!joins) return;
  refuseLateAnswers(parts, run!);
  for (const { id } of later.reverse()) outbox.queue(joinEntry({}, id), link.member, true);
  outbox.queue(entry, link.member, true, { found: { snapshot, answered: run!.answered } });
}

/**
 * A run that an earlier restore found may still wait for its turn. The state that was fetched beside it is out of date,
 * so it is joined like any other. Returns whether it is among `runs`.
 */
export function rejoinFound({ outbox }: Parts, runs: readonly RunRecord[]): boolean {
  const attempt = outbox.waiting.map((entry) => outbox.attemptOf(entry)).find(({ found }) => found);
  if (attempt) attempt.found = undefined;
  return !!attempt && runs.some(({ id }) => id === runIdOf(attempt.entry));
}

/** A state has been fetched. What it holds has been stored, and stays so once another branch is shown. */
export function noteStored({ model, outbox }: Parts): void {
  const sent = [...outbox.failed, ...outbox.waiting].filter((entry) => runIdOf(entry) && entry.messages.length);
  const keys = new Set(sent.length ? model.conversation.transcript.messages.map(({ key }) => key) : []);
  for (const entry of sent) if (keys.has(entry.messages[0]!.key)) outbox.deliver(entry, { type: 'stored' });
}

/** Asks the server what became of requests that an earlier page sent, and heard no answer to. Never rejects. */
export async function settleDoubts(parts: Parts, entries: readonly Submission[]): Promise<void> {
  const { link, outbox } = parts;
  for (const { id } of entries) {
    const entry = outbox.get(id);
    if (!entry || !outbox.failed.includes(entry)) continue;
    // A message that the state holds has no row of its own any more.
    const isShownStored = entry.messages.length > 0 && !outbox.isUnsent(entry);
    const isThere = isShownStored || (await lookUp(parts, entry).catch(() => false));
    if (!isThere || link.signal.aborted) continue;
    for (const type of ['stored', 'ended'] as const) outbox.deliver(entry, { type });
    outbox.dispatch({ type: 'discarded', ids: [id] });
  }
}

/** Resolves to whether it has been stored. A run that failed may have ended before it stored its input. */
async function lookUp({ link, outbox }: Parts, entry: Submission): Promise<boolean> {
  const { delivery } = entry;
  if (isWrite(entry)) return hasArrived(link, entry, 'later', link.signal);
  const run =
    delivery.state === 'in-doubt'
      ? await link.call('findRun', { key: delivery.mark })
      : await link.call('getRun', { runId: runIdOf(entry)! });
  if (run) outbox.deliver(entry, { type: 'accepted', runId: run.id });
  if (run?.end) outbox.deliver(entry, { type: 'ended' });
  return run?.end?.status === 'success';
}

/** Until the run has stored its input, that shows as being sent. */
function joinOf({ link, model, outbox }: Parts, run: RunRecord, snapshot: Snapshot): Submission {
  const { conversation } = model;
  // It may be one of ours, whose response was lost.
  const own = outbox.failed.find((entry) =>
    entry.delivery.state === 'in-doubt'
      ? entry.delivery.mark === run.key
      : !isStored(entry) && runIdOf(entry) === run.id,
  );
  if (own) {
    outbox.deliver(own, { type: 'accepted', runId: run.id });
    return outbox.get(own.id)!;
  }
  const isUnstored = run.status === 'pending' || (snapshot.runId ?? run.id) !== run.id || !snapshot.checkpointId;
  const known = new Set([
    ...conversation.base.map(({ id }) => id),
    ...conversation.overlay.kept.drafts.flatMap(({ ids }) => ids),
  ]);
  const { input, messages: all } = readInput(isUnstored ? run.input : null, conversation);
  const messages = all.filter(({ id }) => !known.has(id));
  return { ...joinEntry(link.member.defaults(), run.id), messages, input: messages.length ? input : null };
}

/** Another client's run has settled every question, unless it answers only others. There is no need to wait for it. */
function refuseLateAnswers(parts: Parts, { id, answered }: RunRecord): void {
  if (id === parts.model.run.runId) return;
  const isLate = (entry: Submission): boolean =>
    isLiveAnswer(entry) &&
    !mayBeGoing(entry) &&
    !!entry.questions?.some((question) => !answered || answered.includes(question.id));
  for (const entry of parts.outbox.waiting.filter(isLate)) refuse(parts, entry, alreadyAnswered());
}
