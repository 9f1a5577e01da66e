import type { ThreadModel } from '../../state/thread-model';
import { tasksOf } from '../../state/tasks';
import { alreadyAnswered } from '../errors';
import { areAsked, bindAnswer } from './answers';
import { intentBase, lastingOptions } from './intent';
import { planRetry } from './rules';
import type { Shelf } from './shelf';
import { Submission } from './submission';
import type { Turn } from './turn';

/** The thread as a turn finds it. */
export interface Situation {
  model: ThreadModel;
  shelf: Shelf;
  /** The interrupts that nothing answers yet. */
  open: ThreadModel['interrupts'];
  /** A run that is going can be followed. */
  canRejoin: boolean;
}

/** What to submit now that the turn has come, if anything is left to do. Throws if it can no longer be done. */
export function revise(turn: Turn, situation: Situation): Submission | undefined {
  const submission = turn.isRetry ? forRetry(turn.submission, situation) : turn.submission;
  const intent = submission?.intent;
  // What has become of a request that may have arrived is for the server to say.
  if (intent?.kind !== 'answer' || submission!.mayBeGoing) return submission;
  if (!intent.questions) return new Submission(bindAnswer(intent, situation.open, situation.model));
  if (!areAsked(intent.questions, situation.model)) throw alreadyAnswered();
  if (turn.conflict?.retryable === false) throw turn.conflict;
  return submission;
}

function forRetry(failed: Submission, situation: Situation): Submission | undefined {
  const { intent } = failed;
  const { head, nextNodes } = situation.model;
  if (intent.kind === 'write') return failed.isStored ? undefined : failed;
  if (!situation.canRejoin) failed.advance({ type: 'ended' });
  const plan = planRetry({
    state: failed.delivery.state,
    canRejoin: failed.isGoing,
    isOutstanding: isOutstanding(failed, situation),
    isFinished: !!head?.next && !tasksOf(head).length && !nextNodes.length,
  });
  if (plan !== 'continue') return plan === 'repeat' ? failed : undefined;
  // The node runs from its start, and its answer takes the place of the part that it left.
  const replaces = failed.left.filter(({ source }) => source);
  return new Submission({ ...intentBase(intent.defaults, lastingOptions(intent)), kind: 'continue', replaces });
}

function isOutstanding(failed: Submission, { model, shelf }: Situation): boolean {
  const { intent } = failed;
  if (intent.messages.length) return shelf.isUnsent(failed);
  if (intent.kind !== 'answer' || failed.mayBeGoing) return intent.kind !== 'join';
  return areAsked(intent.questions ?? [], model);
}
