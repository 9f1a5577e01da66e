import type { Client } from './client';
import { RUN_LIST_LIMIT } from './runs';
import { readMark, RUN_FORK, RUN_KEY } from './stored-metadata';

/**
 * The checkpoints at which the thread has forked, read off its runs. Versions need no history older than these, and a
 * thread that never forked needs none. `undefined` if it may have forked in a way that our marks do not show.
 */
export async function findForks(client: Client): Promise<string[] | undefined> {
  const runs = await client('listRuns', { limit: RUN_LIST_LIMIT });
  if (!runs.length || runs.length >= RUN_LIST_LIMIT || !runs.every((run) => readMark(run, RUN_KEY))) return undefined;
  // A write to the state can fork too, and is no run.
  if ((await client('getHistory', { limit: 1, metadata: { source: 'update' } })).length) return undefined;
  return runs.flatMap((run) => readMark(run, RUN_FORK) ?? []);
}
