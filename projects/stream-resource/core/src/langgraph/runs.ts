import {
  asString,
  filterKeys,
  isRecord,
  parseJson,
  type RunEnd,
  type RunInfo,
  type RunRecord,
  type RunSettings,
  toStreamError,
  unlessMissing,
  type Values,
} from 'stream-resource/internal';
import { readMark, RUN_FORK, RUN_GIVEN, RUN_KEY } from 'stream-resource/internal/client';
import type { Client } from './client';

/** The JS server cannot page its list of runs, so it is asked for in one piece. */
export const RUN_LIST_LIMIT = 1000;

/** What servers add to a run's `configurable`. Sent back, it would tie the new run to the old. */
const SERVER_KEYS = /^((run|thread|graph|assistant)_id$|checkpoint_|langgraph_|__|x-)/;

/** `undefined` while the run goes on. Aegra's `interrupted` may also be a pause, which only the state tells. */
export function endOf(status: string | undefined, problem?: unknown): RunEnd | undefined {
  if (!status || status === 'pending' || status === 'running') return undefined;
  if (status === 'error') return { status, problem };
  if (status === 'timeout') return { status: 'error', problem: problem ?? status };
  return { status: status === 'success' ? status : 'cancelled' };
}

export function parseRun(run: RunInfo): RunRecord {
  const { input, config } = run.kwargs ?? run;
  const end = endOf(run.status ?? 'ended', asString(run.error_message));
  const answered = Object.keys(answersOf(run));
  return {
    id: run.run_id,
    status: end ? 'ended' : (run.status as RunRecord['status']),
    end,
    key: readMark(run, RUN_KEY),
    input: isRecord(input) ? input : null,
    forkedAt: readMark(run, RUN_FORK) ?? asString(config?.configurable?.['checkpoint_id']),
    answered: answered.length ? answered : undefined,
    settings: settingsOf(run),
  };
}

/** By interrupt id. Aegra does not list them. */
export function answersOf(run: RunInfo): Values {
  const resume = run.kwargs?.command?.resume;
  return isRecord(resume) ? resume : {};
}

/** Servers differ in the order in which they list runs. */
export function oldestFirst(runs: readonly RunInfo[]): RunInfo[] {
  return [...runs].sort((a, b) => String(a.created_at).localeCompare(String(b.created_at)));
}

async function activeRuns(client: Client): Promise<RunRecord[]> {
  const list = async (status: 'pending' | 'running'): Promise<RunInfo[]> =>
    (await client('listRuns', { status, limit: 100 }).catch(unlessMissing)) ?? [];
  // One after the other, so that a run that starts between the two requests is in one of them.
  const pending = await list('pending');
  const runs = [...(await list('running')), ...oldestFirst(pending)].map(parseRun).filter(({ end }) => !end);
  return [...new Map(runs.map((run) => [run.id, run])).values()];
}

/** Aegra counts the list as a search, which an auth handler may deny. The state still names the run that last wrote. */
export async function visibleActiveRuns(client: Client): Promise<RunRecord[]> {
  try {
    return await activeRuns(client);
  } catch (problem) {
    if (toStreamError(problem).status !== 403) throw problem;
    const runId = asString((await client('getState', {}).catch(unlessMissing))?.metadata?.['run_id']);
    const run = runId ? await client('getRun', { runId }).then(parseRun, unlessMissing) : undefined;
    return run && !run.end ? [run] : [];
  }
}

export async function findRun(client: Client, key: string): Promise<RunRecord | undefined> {
  const isOurs = (run: RunRecord): boolean => run.key === key;
  return (
    (await activeRuns(client)).find(isOurs) ??
    (await client('listRuns', { limit: RUN_LIST_LIMIT }).catch(unlessMissing))?.map(parseRun).find(isOurs)
  );
}

export async function cancelRun(client: Client, runId: string, action: 'interrupt' | 'rollback'): Promise<void> {
  try {
    await client('cancelRun', { runId, action });
  } catch (problem) {
    const { status, code } = toStreamError(problem);
    // Not every server can roll back, but the run must stop all the same.
    if (action === 'rollback' && code !== 'busy' && (status === 400 || status === 422)) {
      return cancelRun(client, runId, 'interrupt');
    }
    // A run that is over is refused as missing or as a conflict.
    if (code !== 'busy') unlessMissing(problem);
  }
}

/** The settings of an earlier run, without what we or the server put in for that run alone. */
function settingsOf(run: RunInfo): RunSettings {
  const { config, context } = run.kwargs ?? run;
  const stored = config?.configurable ?? {};
  // LangChain's Python server, which alone adds this key, stores all that was given in `context` too.
  const isOneContext = !!context && '__after_seconds__' in stored;
  const configurable = filterKeys(stored, (key) => !isOneContext && !SERVER_KEYS.test(key));
  const { tags, recursion_limit } = config ?? {};
  // Some servers refuse a run that has both `configurable` and `context`, so neither is sent empty.
  const isFilled = (_: string, value: unknown): boolean =>
    value != null && (typeof value !== 'object' || Object.keys(value).length > 0);
  const settings = { config: filterKeys({ configurable, tags, recursion_limit }, isFilled), context };
  const given = parseJson(readMark(run, RUN_GIVEN) ?? '');
  return { ...filterKeys(settings, isFilled), givenNames: Array.isArray(given) ? given : undefined, isOneContext };
}
