import type { RunInfo, RunRecord, ThreadState, Values } from 'stream-resource/internal';
import { readMark, RUN_KEY } from 'stream-resource/internal/client';
import type { Client } from './client';
import { oldestFirst, parseRun, RUN_LIST_LIMIT } from './runs';

/** The thread's runs, oldest first. `undefined` if it may have forked in a way that they do not show. */
export async function findLineage(client: Client): Promise<RunRecord[] | undefined> {
  const runs = await client('listRuns', { limit: RUN_LIST_LIMIT });
  if (!runs.length || runs.length >= RUN_LIST_LIMIT || !runs.every(tellsItsStart)) return undefined;
  const find = (metadata: Values): Promise<ThreadState[]> => client('getHistory', { limit: 1, metadata });
  // A write to the state can fork too, and is no run. A copied thread has the checkpoints without their runs.
  const [[write], [first]] = await Promise.all([find({ source: 'update' }), find({ step: -1 })]);
  if (write || (first && !runs.some(({ run_id }) => run_id === first.metadata?.['run_id']))) return undefined;
  return oldestFirst(runs).map(parseRun);
}

/** We mark our own forks. LangChain's servers also store any client's checkpoint in the run's config. */
function tellsItsStart(run: RunInfo): boolean {
  return !!(readMark(run, RUN_KEY) ?? run.kwargs?.config?.configurable);
}
