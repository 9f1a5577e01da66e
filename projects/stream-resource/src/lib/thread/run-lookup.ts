import { toStreamError } from '../protocol/error';
import type { RunInfo } from '../protocol/wire';
import { Backoff } from './backoff';
import { readMark, RUN_KEY } from './stored-metadata';
import type { Thread } from './thread';

/** The JS server cannot page its list of runs, so it is asked for in one piece. */
export const RUN_LIST_LIMIT = 1000;
const CANCEL_ATTEMPTS = 3;
/** How often to ask whether a cancelled run has let go of the thread. */
const CANCEL_POLLS = 7;

export function isActive(status: string | undefined): boolean {
  return status === 'pending' || status === 'running';
}

/** Turns a 404 into `undefined`. */
export function unlessMissing(problem: unknown): undefined {
  const error = toStreamError(problem);
  if (error.code !== 'not-found' && error.status !== 404) throw error;
  return undefined;
}

/** The thread's running and pending runs, in the order in which they run. */
export async function activeRuns(thread: Thread, signal: AbortSignal): Promise<RunInfo[]> {
  if (!thread.can('listRuns')) return [];
  const list = async (status: 'pending' | 'running'): Promise<RunInfo[]> =>
    (await thread.call('listRuns', { status, limit: 100 }, signal).catch(unlessMissing)) ?? [];
  // One after the other, so that a run that starts between the two requests is in one of them.
  const pending = await list('pending');
  const running = await list('running');
  pending.sort((a, b) => String(a.created_at).localeCompare(String(b.created_at)));
  const runs = [...running, ...pending].filter(({ status }) => isActive(status));
  return [...new Map(runs.map((run) => [run.run_id, run])).values()];
}

/** The id of the run that a submission made, if it made one. */
export async function findRun(thread: Thread, key: string, signal: AbortSignal): Promise<string | undefined> {
  if (!thread.can('listRuns')) return undefined;
  const isOurs = (run: RunInfo): boolean => readMark(run, RUN_KEY) === key;
  const run =
    (await activeRuns(thread, signal)).find(isOurs) ??
    (await thread.call('listRuns', { limit: RUN_LIST_LIMIT }, signal).catch(unlessMissing))?.find(isOurs);
  return run?.run_id;
}

/** Cancels a run, and waits for it to let go of the thread: a server may only signal it, or start the next beside it. */
export async function cancelRun(
  thread: Thread,
  runId: string,
  action: 'interrupt' | 'rollback',
  signal: AbortSignal,
): Promise<void> {
  try {
    await new Backoff(thread, signal).repeat(async () => {
      await thread.call('cancelRun', { runId, action }, signal).catch((error) => {
        // A run that is over is refused as missing or as a conflict.
        if (toStreamError(error).code !== 'busy') unlessMissing(error);
      });
    }, CANCEL_ATTEMPTS);
  } catch (error) {
    // Not every server can roll back, but the run must stop all the same.
    const { status } = toStreamError(error);
    if (action === 'rollback' && (status === 400 || status === 422))
      return cancelRun(thread, runId, 'interrupt', signal);
    throw error;
  }
  const pace = new Backoff(thread, thread.signal);
  try {
    for (let polls = CANCEL_POLLS; polls-- && isActive((await thread.call('getRun', { runId })).status);) {
      await pace.wait();
    }
  } catch {
    // The cancel itself was accepted, and a run that is rolled back is missing.
  }
}
