// Looks at the server just before a request, since another tab or client may have moved the thread on.
import { type Snapshot, type StreamResourceError, toStreamError } from 'stream-resource/internal';
import { interruptsOf, isEqual } from 'stream-resource/internal/client';
import { reviewed } from '../branches/shown-state';
import { ALREADY_ANSWERED, alreadyAnswered, busyError, outOfDate, TOOL_INTERRUPTED } from '../errors';
import type { Link } from '../link';
import { areAsked } from '../outbox/answers';
import type { Pause, Submission } from '../outbox/entry';
import { isLiveAnswer } from '../outbox/rules';
import type { Parts } from '../parts';

/**
 * A server ignores an answer that comes too late, or applies it to the node's next question. And a continuation would
 * go past a breakpoint that the user has not seen. Resolves to the checkpoint at which an answer's questions wait.
 */
export async function checkStanding(parts: Parts, entry: Submission, signal: AbortSignal): Promise<string | undefined> {
  const { link, model, history } = parts;
  if (!link.can('snapshot')) return undefined;
  if (entry.kind === 'continue' && entry.follows && !history.viewed) await checkNoStep(link, entry.follows, signal);
  if (!isLiveAnswer(entry)) return undefined;
  try {
    // Runs before the state, which does not show an answer until its run has ended. Not every server lists them.
    if ((await link.call('activeRuns', {}, signal).catch(() => [])).length) throw busyError();
    const head = await reviewed(link, await link.call('snapshot', { checkpointId: history.viewed }, signal), signal);
    // A state that does not list its tasks cannot tell.
    if (head.tasks && !areAsked(entry.questions!, { interrupts: interruptsOf(head), head })) throw alreadyAnswered();
    return head.checkpointId;
  } catch (problem) {
    // Some servers never give the state of a stateless graph that is paused, and refuse a late answer themselves.
    if (model.run.isStateless && toStreamError(problem).status === 500) return undefined;
    throw problem;
  }
}

/** Throws if another tab's run has moved the thread past the checkpoint that was on screen. */
async function checkNoStep(link: Link, seen: string, signal: AbortSignal): Promise<void> {
  if (!link.platform.tabs.locks) return;
  const { checkpointId, runId, isWrite } = await link.call('snapshot', {}, signal);
  if (checkpointId !== seen && !isWrite && runId !== link.lastRunId) throw alreadyAnswered();
}

/**
 * Throws if another tab's run is active: Aegra would run both, and lose one. Without Web Locks the two tabs could
 * both pass this, so it is not worth its requests.
 *
 * @param key Of a run that is our own.
 */
export async function checkNoRun(link: Link, signal: AbortSignal, key?: string): Promise<void> {
  if (!link.platform.tabs.locks || !link.exists || !link.can('activeRuns') || !link.can('snapshot')) return;
  const runs = await link.call('activeRuns', {}, signal);
  if (runs.some((run) => run.id !== link.lastRunId && (!key || run.key !== key))) throw outOfDate();
}

/** Whether this refusal of an answer or a continuation can mean that someone else was first. */
export function mayBeLate(entry: Submission, { code, retryable, reason }: StreamResourceError): boolean {
  if (reason === ALREADY_ANSWERED || reason === TOOL_INTERRUPTED) return reason === ALREADY_ANSWERED;
  return isLiveAnswer(entry) && (code === 'busy' || (code === 'http' && !retryable));
}

/** Whether a write would erase an approval that this user has not seen. */
export async function hasUnseenPause(link: Link, head: Snapshot, seen: Pause, signal: AbortSignal): Promise<boolean> {
  const hasUnseen = (snapshot: Snapshot): boolean =>
    interruptsOf(snapshot).some((asked) => !seen?.some((other) => isEqual(other, asked)));
  return hasUnseen(head) && hasUnseen(await reviewed(link, head, signal));
}
