// What a submission's kind means: what may start, what replaces what, and what a retry repeats. Pure.
import { asString, type MultitaskStrategy } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import { type Delivery, isGoing, isStored } from './delivery';
import type { Answer, Pause, RunOptions, Submission, ValueEdit } from './entry';

export const isWrite = ({ kind }: Submission): boolean => kind === 'write';
export const isRun = ({ kind }: Submission): boolean => kind !== 'write';
export const isUsers = ({ given }: Submission): boolean => given !== undefined;

export function checkpointIdIn({ options: { checkpoint } }: Submission): string | undefined {
  return asString(typeof checkpoint === 'string' ? checkpoint : checkpoint?.checkpoint_id);
}

/** Whether it runs from an earlier checkpoint. */
export function isFork(entry: Submission): boolean {
  return entry.kind === 'edit' || entry.kind === 'regenerate' || (isRun(entry) && !!checkpointIdIn(entry));
}

/** Whether it carries on with the step that the thread stands before. */
export function isContinuation(entry: Submission): boolean {
  return (entry.kind === 'continue' || entry.kind === 'answer') && !isFork(entry);
}

/** Whether it answers a question of the thread as it stands, which someone else may answer first. */
export function isLiveAnswer(entry: Submission): entry is Answer {
  return entry.kind === 'answer' && !isFork(entry);
}

/** Whether it adds to the end of the thread, and so cancels an approval that waits there. */
export function addsInput(entry: Submission): boolean {
  return (entry.kind === 'send' || isWrite(entry)) && !isFork(entry);
}

/** Whether it brings a message that the agent answers from its start. */
export function startsTurn({ kind, messages }: Submission): boolean {
  return kind !== 'answer' && kind !== 'continue' && messages.length > 0;
}

/** The ids of the interrupts that it answers, as far as they are known. `undefined` if it is no answer. */
export function answeredBy(entry: Submission): string[] | undefined {
  if (entry.kind !== 'answer') return undefined;
  return entry.answers ? Object.keys(entry.answers) : [entry.options.interruptId ?? []].flat();
}

/** The options of a `submit()` that also hold for the runs which carry it on, such as the one after a browser tool. */
export function lastingOptions({ options }: Submission): RunOptions {
  const { config, context, metadata, interruptBefore, interruptAfter, durability } = options;
  return { config, context, metadata, interruptBefore, interruptAfter, durability };
}

/** The keys of the rows that show its input. */
export function rowKeysOf({ messages, guessed = [] }: Submission): string[] {
  return [...messages.map(({ key }) => key), ...guessed];
}

/** @param hasRow A state that holds a message takes its row out of the outbox. */
export function isUnsent(entry: Submission, hasRow: (key: string) => boolean): boolean {
  if (isStored(entry) || isWrite(entry)) return !isStored(entry);
  return entry.messages.length ? entry.messages.some(({ key }) => hasRow(key)) : !!entry.input && !isGoing(entry);
}

/** A message typed while an approval is on screen may cancel it. One queued earlier may not, as the user had not seen it. */
export function mayStart(entry: Submission, pause: Pause): boolean {
  const { passes } = entry;
  if (!pause || isGoing(entry) || !addsInput(entry)) return true;
  return !!passes && pause.every((interrupt) => passes.some((seen) => isEqual(seen, interrupt)));
}

/** LangGraph's JS server drops a pending `interrupt()` at a write. With `asNode` or a `checkpoint`, the app means that. */
export function erasesQuestion(entry: Submission): boolean {
  return isWrite(entry) && !!entry.passes?.length && !entry.options.asNode && !checkpointIdIn(entry);
}

/** Only new input competes for the thread: an answer, a write or a retry waits its turn. */
export function strategyOf(entry: Submission, fallback: MultitaskStrategy): MultitaskStrategy {
  const competes = !entry.isRetry && (entry.kind === 'send' || isFork(entry));
  return competes ? (entry.options.multitaskStrategy ?? fallback) : 'enqueue';
}

/** Whether both decide one thing: they answer one interrupt, edit one message or regenerate one turn. */
export function areRivals(a: Submission, b: Submission): boolean {
  if (a.kind !== b.kind || a.kind === 'send') return false;
  const subjects = new Set(subjectsOf(a));
  return subjectsOf(b).some((subject) => subjects.has(subject));
}

/** A message has another key once its thread has been opened anew, so its id counts too. */
function subjectsOf(entry: Submission): string[] {
  if (entry.kind !== 'edit' && entry.kind !== 'regenerate') return answeredBy(entry) ?? [];
  const names = entry.kind === 'edit' ? entry.targets : [entry.message, entry.question];
  return names.flatMap((name) => [name?.key ?? [], name?.id ?? []].flat());
}

/** Whether both answer the very same question. One that has not found its question yet may mean any of that id. */
export function answerAlike(a: Submission, b: Submission): boolean {
  if (a.kind !== 'answer' || b.kind !== 'answer' || !areRivals(a, b)) return false;
  return b.questions?.some((question) => a.questions?.some((other) => isEqual(other, question))) ?? true;
}

/**
 * Whether the user moves on from a failed submission by making `later`. For example, a message that cancels an approval
 * overtakes a failed Approve, so that `retry()` does not send both.
 */
export function overtakes(later: Submission, failed: Submission): boolean {
  // A run that was stopped or has failed is not carried on once the user has asked for another.
  if (isStored(failed)) return later.kind === 'send' || isFork(later);
  if (!isUsers(failed)) return false;
  if (isFork(failed)) return isFork(later) || isContinuation(later);
  if (!isContinuation(failed)) return isContinuation(later);
  // An answer that never found its question cannot be told from a later one to the same.
  if (later.kind === 'answer' && failed.kind === 'answer') return !failed.questions;
  return !!later.passes || isFork(later) || isContinuation(later);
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

/** What a retry does once the server has said what it stored. `repeat` joins the entry's run, or else sends it. */
export function planRetry({ state, canRejoin, isOutstanding, isFinished }: RetryFacts): 'repeat' | 'continue' | 'none' {
  const wasStored = state === 'stored' || state === 'cut-short';
  if (canRejoin || state === 'unsent' || (!wasStored && isOutstanding)) return 'repeat';
  return isFinished ? 'none' : 'continue';
}

/** Whether a save would go over a value that the user has neither started from nor typed. */
export function conflicts({ value, base, sent }: ValueEdit, theirs: unknown): boolean {
  return theirs !== undefined && ![value, base, ...sent].some((known) => isEqual(known, theirs));
}
