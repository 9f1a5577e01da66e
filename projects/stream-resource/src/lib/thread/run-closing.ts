import { describe, StreamResourceError, toStreamError } from '../protocol/error';
import { asString, parseJson } from '../protocol/json';
import { tasksOf } from '../state/tasks';
import { Backoff } from './backoff';
import { cancelRun, findRun } from './run-lookup';
import type { Submission } from './submission';
import type { Thread } from './thread';

/** Takes what a run that was cut short has left on the server. The view is already settled, so only one try is waited for. */
export async function adoptLastState(thread: Thread): Promise<void> {
  try {
    thread.model.adopt(await thread.history.fetchState(), 'idle');
  } catch (problem) {
    if (!toStreamError(problem).retryable) return;
    // The state may hold an approval, which a send must not pass unseen.
    thread.mayBeBehind = true;
    void adoptLater(thread);
  }
}

/** Keeps trying, until another run or state has taken the view over. */
async function adoptLater(thread: Thread): Promise<void> {
  const { model, signal } = thread;
  const { run, head } = model;
  const isWanted = (): boolean => model.run === run && model.head === head && !signal.aborted;
  try {
    const state = await new Backoff(thread, signal).repeat(async () => isWanted() && thread.history.fetchState());
    if (!state || !isWanted()) return;
    model.adopt(state, 'idle');
  } catch (problem) {
    if (!isWanted() || thread.failure) return;
    thread.fail(problem, () => adoptLater(thread));
  }
  thread.publisher.now();
}

/** Reports a cancel that fails, for `retry()` to repeat. */
export async function cancelSubmission(
  thread: Thread,
  submission: Submission,
  action: 'interrupt' | 'rollback',
): Promise<void> {
  // Not the thread's signal: a user who presses Stop and leaves still wants the run stopped.
  const { signal } = new AbortController();
  try {
    submission.runId ??= await findRun(thread, submission.key, signal);
    if (submission.runId) await cancelRun(thread, submission.runId, action, signal);
    submission.isLost = false;
    await adoptLastState(thread);
  } catch (problem) {
    const cause = toStreamError(problem);
    const message = `The run could not be cancelled, and may still be going. ${cause.message}`;
    thread.fail(new StreamResourceError(cause.code, message, { ...cause, cause }), () =>
      cancelSubmission(thread, submission, action),
    );
  }
}

export function graphError(problem: unknown): StreamResourceError {
  const message = `The graph failed: ${describe(problem).replace(/\.$/, '')}. See the server's log, then call retry().`;
  return new StreamResourceError('graph', message, { cause: problem });
}

/** Looks for the cause where the stream gave none, or, as Aegra does, only the exception's class. */
export async function explainFailure(
  thread: Thread,
  runId: string,
  error: StreamResourceError,
  problem: unknown,
): Promise<StreamResourceError> {
  const run = await thread.call('getRun', { runId }).catch(() => undefined);
  const stored = problem ? undefined : tasksOf(thread.model.head ?? {}).find((task) => task.error)?.error;
  const cause = asString(run?.error_message) ?? (asString(stored) && parseJson(stored as string)) ?? stored;
  if (!cause || error.message.includes(describe(cause))) return error;
  const explained = graphError(cause);
  if (thread.failure?.error === error) thread.fail(explained);
  return explained;
}

export function unreadable(): StreamResourceError {
  return new StreamResourceError(
    'protocol',
    'The server sent an event that cannot be read, and the transport has no getState() to recover with.',
  );
}
