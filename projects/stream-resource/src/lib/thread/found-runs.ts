import type { RunRecord } from '../backend/run';
import type { Snapshot } from '../backend/snapshot';
import { alreadyAnswered } from './errors';
import { refuse } from './fate';
import { type Intent, intentBase, isFork } from './outbox/intent';
import { readInput } from './outbox/read-input';
import { strategyOf } from './outbox/rules';
import { Submission } from './outbox/submission';
import { createTurn, type Turn } from './outbox/turn';
import type { Parts } from './parts';
import { cancelSubmission } from './run/cancel';
import type { Scheduler } from './scheduler';

/** Puts the active runs that a restore has found ahead of all that waits, unless the user has stopped or replaces them. */
export function followFound(
  parts: Parts,
  scheduler: Scheduler,
  { snapshot, runs: [run, ...later], joins }: { snapshot: Snapshot; runs: RunRecord[]; joins: boolean },
): void {
  const { link, outbox } = parts;
  const submission = joinOf(parts, run!, snapshot);
  outbox.shelf.supersede();
  // Not left to the send that replaces the run, which may be stopped before its turn.
  const action = outbox.waiting.map(strategyOf).find((how) => how === 'interrupt' || how === 'rollback');
  if (action) return void scheduler.block(() => cancelSubmission(parts, submission, action));
  if (!joins) return outbox.shelf.add(submission);
  refuseLateAnswers(parts, run!);
  for (const { id } of later.reverse()) {
    outbox.addFirst(createTurn(new Submission({ ...intentBase({}), kind: 'join' }, id), link.member));
  }
  outbox.addFirst(createTurn(submission, link.member, { found: { snapshot, answered: run!.answered } }));
}

/**
 * A run that an earlier restore found may still wait, as the thread had no ref. The state that was fetched beside it is
 * out of date, so it is joined like any other. Returns whether it is among `runs`.
 */
export function rejoinFound({ outbox }: Parts, runs: readonly RunRecord[]): boolean {
  const [turn] = outbox.take(({ found }) => !!found);
  if (turn) outbox.addFirst(createTurn(turn.submission, turn.sender, { outcome: turn.outcome, resolve: turn.resolve }));
  return runs.some(({ id }) => id === turn?.submission.runId);
}

/** Until the run has stored its input, that shows as being sent. */
function joinOf({ link, model, outbox }: Parts, run: RunRecord, snapshot: Snapshot): Submission {
  const { conversation } = model;
  // It may be one of ours, whose answer was lost.
  const own = outbox.shelf.all.find(({ delivery }) => delivery.state === 'in-doubt' && delivery.mark === run.key);
  if (own) {
    outbox.shelf.remove(own);
    own.advance({ type: 'accepted', runId: run.id });
    return own;
  }
  const isUnstored = run.status === 'pending' || (snapshot.runId ?? run.id) !== run.id || !snapshot.checkpointId;
  const known = new Set([
    ...conversation.base.map(({ id }) => id),
    ...conversation.overlay.kept.drafts.flatMap(({ ids }) => ids),
  ]);
  const { input, messages: all } = readInput(isUnstored ? run.input : null, conversation);
  const messages = all.filter(({ id }) => !known.has(id));
  const intent: Intent = { ...intentBase(link.member.defaults()), kind: 'join', messages };
  return new Submission(messages.length ? { ...intent, input } : intent, run.id);
}

/** Another client's run has settled every question, unless it answers only others. There is no need to wait for it. */
function refuseLateAnswers(parts: Parts, { id, answered }: RunRecord): void {
  if (id === parts.model.run.runId) return;
  const isLate = ({ submission: { intent, mayBeGoing } }: Turn): boolean =>
    intent.kind === 'answer' &&
    !mayBeGoing &&
    !isFork(intent) &&
    !!intent.questions?.some((question) => !answered || answered.includes(question.id));
  for (const turn of parts.outbox.take(isLate)) refuse(parts, turn, alreadyAnswered());
}
