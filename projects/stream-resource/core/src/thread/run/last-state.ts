// What a run that was cut short has left on the server.
import { describe, type RunEnd, type StreamResourceError, toStreamError } from 'stream-resource/internal';
import { tasksOf, threadDeleted } from 'stream-resource/internal/client';
import { Backoff } from '../backoff';
import { fetchLastState } from '../branches/shown-state';
import { graphError, isThreadGone } from '../errors';
import type { Link } from '../link';
import type { Submission } from '../outbox/entry';
import type { Parts } from '../parts';

/** The view is already settled, so only one try is waited for. */
export async function adoptLastState(parts: Parts, entry?: Submission, runId?: string): Promise<void> {
  const { link, model, outbox } = parts;
  try {
    const snapshot = await fetchLastState(parts);
    model.adopt(snapshot, 'idle');
    // Input without messages leaves no other trace by which to tell.
    if (runId && runId === snapshot.runId && !entry!.messages.length) outbox.deliver(entry!, { type: 'stored' });
  } catch (problem) {
    if (!toStreamError(problem).retryable) return;
    // The state may hold an approval, which a send must not pass unseen.
    link.fallBehind();
    void adoptLater(parts);
  }
}

/** Keeps trying, until another run or state has taken the view over. */
async function adoptLater(parts: Parts): Promise<void> {
  const { link, model, failures } = parts;
  const { run, head } = model;
  const isWanted = (): boolean => model.run === run && model.head === head && !link.signal.aborted;
  try {
    const snapshot = await new Backoff(link, link.signal).repeat(async () => isWanted() && fetchLastState(parts));
    if (!snapshot || !isWanted()) return;
    model.adopt(snapshot, 'idle');
  } catch (problem) {
    if (!isWanted() || failures.has('run')) return;
    failures.report('restore', problem, { redo: () => adoptLater(parts) });
  }
  parts.publisher.now();
}

/** Looks for the cause where the stream gave none, or only the exception's class. */
export async function explainFailure(
  { link, model }: Parts,
  runId: string | undefined,
  { problem }: RunEnd,
): Promise<StreamResourceError | undefined> {
  const run = runId ? await link.call('getRun', { runId }).catch(() => undefined) : undefined;
  const cause = run?.end?.problem ?? (problem ? undefined : tasksOf(model.head).find(({ error }) => error)?.error);
  return cause && !describe(problem).includes(describe(cause)) ? graphError(cause, link.member) : undefined;
}

/** Servers refuse a request to a thread that has been deleted in misleading ways, and only the thread tells. */
export async function explainRefusal(
  link: Link,
  error: StreamResourceError,
  signal: AbortSignal,
): Promise<StreamResourceError> {
  const mayBeDeleted = link.exists && link.can('snapshot') && !!error.status && error.code !== 'auth';
  const failure = mayBeDeleted
    ? await link.call('snapshot', {}, signal).then(() => undefined, toStreamError)
    : undefined;
  return failure && isThreadGone(failure) ? threadDeleted(error) : error;
}
