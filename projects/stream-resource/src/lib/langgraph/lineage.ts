import type { RunRecord } from '../backend/run';
import type { Client } from './client';
import { oldestFirst, parseRun, RUN_LIST_LIMIT } from './runs';
import { readMark, RUN_FORK, RUN_KEY } from './stored-metadata';

/** The thread's runs, oldest first. `undefined` if it may have forked in a way that our marks on them do not show. */
export async function findLineage(client: Client): Promise<RunRecord[] | undefined> {
  const runs = await client('listRuns', { limit: RUN_LIST_LIMIT });
  if (!runs.length || runs.length >= RUN_LIST_LIMIT || !runs.every((run) => readMark(run, RUN_KEY))) return undefined;
  // A write to the state can fork too, and is no run.
  if ((await client('getHistory', { limit: 1, metadata: { source: 'update' } })).length) return undefined;
  return oldestFirst(runs).map((run) => ({ ...parseRun(run), forkedAt: readMark(run, RUN_FORK) }));
}
