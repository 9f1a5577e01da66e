import { tasksOf } from 'stream-resource/internal/client';
import type { ThreadModel } from '../../state/thread-model';
import { ALREADY_ANSWERED, alreadyAnswered } from '../errors';
import { areAsked, bindAnswer } from './answers';
import { newSubmission } from './create-entry';
import { isGoing, isStored, mayBeGoing } from './delivery';
import type { RunOptions, Submission, SubmissionBase } from './entry';
import type { Attempt, Outbox } from './outbox';
import { isWrite, lastingOptions, planRetry } from './rules';

/** The thread as a submission finds it when its turn comes. */
export interface Situation {
  model: ThreadModel;
  outbox: Outbox;
  /** The interrupts that nothing answers yet. */
  open: ThreadModel['interrupts'];
}

/** What to submit now, if anything is left to do. Throws if it can no longer be done. */
export function revise({ entry: queued, conflict }: Attempt, situation: Situation): Submission | undefined {
  if (conflict?.reason === ALREADY_ANSWERED && queued.kind === 'continue') throw conflict;
  const entry = queued.isRetry ? forRetry(queued, situation) : queued;
  // What has become of a request that may have arrived is for the server to say.
  if (entry?.kind !== 'answer' || mayBeGoing(entry)) return entry;
  if (!entry.questions) return bindAnswer(entry, situation.open, situation.model);
  if (!areAsked(entry.questions, situation.model)) throw alreadyAnswered();
  if (conflict?.retryable === false) throw conflict;
  return entry;
}

/** The unfinished node runs from its start, so its answer takes the place of the part that it left. */
export function continuation(
  model: ThreadModel,
  defaults: SubmissionBase['defaults'],
  options?: RunOptions,
): Submission {
  const { base, overlay } = model.conversation;
  const question = base.findLastIndex(({ type, delivery }) => type === 'human' && delivery === 'done');
  const inTurn = new Set(base.slice(question + 1).map(({ key }) => key));
  const parts = overlay.kept.drafts.filter(
    ({ key, source, message }) => source && inTurn.has(key) && message.delivery !== 'done',
  );
  const replaces = parts.map(({ key }) => key);
  return {
    ...newSubmission(defaults, options),
    kind: 'continue',
    replaces,
    follows: model.head?.checkpointId,
    isRetry: true,
  };
}

function forRetry(failed: Submission, situation: Situation): Submission | undefined {
  const { head, nextNodes } = situation.model;
  if (isWrite(failed)) return isStored(failed) ? undefined : failed;
  const plan = planRetry({
    state: failed.delivery.state,
    canRejoin: isGoing(failed),
    isOutstanding: isOutstanding(failed, situation),
    isFinished: !!head?.next && !tasksOf(head).length && !nextNodes.length,
  });
  if (plan !== 'continue') return plan === 'repeat' ? failed : undefined;
  return continuation(situation.model, failed.defaults, lastingOptions(failed));
}

function isOutstanding(failed: Submission, { model, outbox }: Situation): boolean {
  if (failed.messages.length) return outbox.isUnsent(failed);
  if (failed.kind !== 'answer' || mayBeGoing(failed)) return failed.kind !== 'join';
  return areAsked(failed.questions ?? [], model);
}
