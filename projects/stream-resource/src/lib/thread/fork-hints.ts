import { RUN_LIST_LIMIT } from './run-lookup';
import { readMark, RUN_FORK, RUN_KEY } from './stored-metadata';
import type { Thread } from './thread';

/**
 * The checkpoints at which the thread has forked, read off its runs. Versions need no history older than these, and a
 * thread that never forked needs none. `null` if it may have forked in a way that our marks do not show.
 */
export async function findForks(thread: Thread): Promise<string[] | null> {
  try {
    const runs = await thread.call('listRuns', { limit: RUN_LIST_LIMIT });
    if (!runs.length || runs.length >= RUN_LIST_LIMIT || !runs.every((run) => readMark(run, RUN_KEY))) return null;
    // A write to the state can fork too, and is no run.
    if ((await thread.call('getHistory', { limit: 1, metadata: { source: 'update' } })).length) return null;
    return runs.flatMap((run) => readMark(run, RUN_FORK) ?? []);
  } catch {
    return null;
  }
}
