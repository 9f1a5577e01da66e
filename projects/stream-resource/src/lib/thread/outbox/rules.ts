// What may start, what replaces what, and what a retry repeats. Pure.
import type { BaseMessage } from '../../protocol/messages';
import type { Interrupt, MultitaskStrategy } from '../../protocol/wire';
import { isEqual } from '../../state/share';
import type { Delivery } from './delivery';
import { answeredBy, type Intent, isContinuation, isFork } from './intent';
import type { Submission } from './submission';
import type { Turn } from './turn';

/** The interrupts at which the thread stands: none at a breakpoint, and `undefined` if it is not paused. */
export type Pause = readonly Interrupt[] | undefined;

/** A send or a write would discard an approval, so it passes only one that the user saw. */
export function mayStart(intent: Intent, passes: Pause, pause: Pause): boolean {
  const discards = (intent.kind === 'send' || intent.kind === 'write') && !isFork(intent);
  return !discards || !pause || (!!passes && pause.every((interrupt) => passes.includes(interrupt)));
}

/** Only new input competes for the thread: an answer, a write or a retry waits its turn. */
export function strategyOf({
  submission: { intent },
  sender,
  isRetry,
}: Pick<Turn, 'submission' | 'sender' | 'isRetry'>): MultitaskStrategy {
  const competes = !isRetry && (intent.kind === 'send' || isFork(intent));
  return competes ? (intent.options.multitaskStrategy ?? sender.multitaskStrategy) : 'enqueue';
}

/** Whether both decide one thing: they answer one interrupt, edit one message or regenerate one turn. */
export function areRivals(a: Intent, b: Intent): boolean {
  if (a.kind !== b.kind || a.kind === 'send') return false;
  const subjects = new Set(subjectsOf(a));
  return subjectsOf(b).some((subject) => subjects.has(subject));
}

/** A message has another key once its thread has been opened anew, so its id counts too. */
function namesOf(message: BaseMessage | undefined): string[] {
  return [message?.key ?? [], message?.id ?? []].flat();
}

/** Whether both answer the very same question. One that has not found its question yet may mean any of that id. */
export function answerAlike(a: Intent, b: Intent): boolean {
  if (a.kind !== 'answer' || b.kind !== 'answer' || !areRivals(a, b)) return false;
  return b.questions?.some((question) => a.questions?.some((other) => isEqual(other, question))) ?? true;
}

function subjectsOf(intent: Intent): string[] {
  if (intent.kind === 'edit') return intent.targets.flatMap(namesOf);
  if (intent.kind === 'regenerate') return [intent.message, intent.question].flatMap(namesOf);
  return answeredBy(intent) ?? [];
}

/**
 * Whether the user takes a failed submission back by making `later`. An answer, a continuation, and input that passes a
 * pause by are ways to settle one step, and only the newest holds.
 */
export function overtakes(later: Intent, passes: Pause, { intent: failed, isStored }: Submission): boolean {
  // A run that was stopped or has failed is not carried on once the user has asked for another.
  if (isStored) return later.kind === 'send' || isFork(later);
  if (failed.given === undefined) return false;
  if (isFork(failed)) return isFork(later) || isContinuation(later);
  if (!isContinuation(failed)) return isContinuation(later);
  // An answer that never found its question cannot be told from a later one to the same.
  if (later.kind === 'answer' && failed.kind === 'answer') return !failed.questions;
  return !!passes || isFork(later) || isContinuation(later);
}

export interface RetryFacts {
  state: Delivery['state'];
  /** Its run may still be going, and can be followed. */
  canRejoin: boolean;
  /** What it brought is still outstanding: its messages are in no state, or its question is still asked. */
  isOutstanding: boolean;
  /** The server has said that no step is unfinished. */
  isFinished: boolean;
}

/**
 * What a retry does at its turn, when the server has said what it stored.
 * `repeat` joins the submission's run if it has one, and otherwise sends it.
 */
export function planRetry({ state, canRejoin, isOutstanding, isFinished }: RetryFacts): 'repeat' | 'continue' | 'none' {
  const isStored = state === 'stored' || state === 'cut-short';
  if (canRejoin || state === 'unsent' || (!isStored && isOutstanding)) return 'repeat';
  return isFinished ? 'none' : 'continue';
}
