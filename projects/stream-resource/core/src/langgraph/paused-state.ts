import {
  filterKeys,
  type Interrupt,
  type RunInfo,
  type Snapshot,
  type Standstill,
  type Task,
  type Values,
} from 'stream-resource/internal';
import { parseState } from 'stream-resource/internal/client';
import type { Client } from './client';
import { replayLastPause } from './last-pause';
import { isFromPython } from './python-forks';
import type { Replay } from './replay';
import { answersOf, oldestFirst, parseRun, RUN_LIST_LIMIT } from './runs';

/**
 * Corrects a fetched state. It goes on listing an interrupt whose task was answered and then failed, was cancelled or
 * returned nothing, and it leaves out the sub-agents that are paused inside tools.
 *
 * @param pending The interrupts that wait, where a stream has just told.
 */
export async function reviewPause(
  client: Client,
  replay: Replay,
  snapshot: Snapshot,
  pending?: readonly Interrupt[],
): Promise<Snapshot> {
  const { tasks: listed = [], next = [] } = snapshot;
  const waiting = listed.filter(({ interrupts }) => interrupts.length);
  if (!waiting.length) return snapshot;
  // A task that has had an answer is not in `next`, whether it has ended or asks again.
  const isUnclear = waiting.length > Math.max(1, next.length);
  const isPython = isFromPython(snapshot);
  const inTools = pending ? [] : waiting.filter((task) => !task.subgraph && /tool/i.test(task.name));
  const needsReplay = isPython && !pending && (isUnclear || inTools.length > 0);
  const replayed = needsReplay ? await replayLastPause(client, replay, waiting) : undefined;
  const told = pending ?? replayed?.pending;
  const runs = told ? [] : await runsAt(client, waiting, isUnclear);
  // Python gives a node's second question the id of its first, so there an answer does not show that a task is over.
  const mayAskAgain = (task: Task): boolean => isPython && !!task.asksAgain && !task.error;
  const last = runs.at(-1);
  const isCutShort = (task: Task): boolean =>
    !!last &&
    last.status !== 'success' &&
    !mayAskAgain(task) &&
    (isAnsweredBy(last, task) || (!!task.error && last.status !== 'interrupted'));
  const hasEnded = (task: Task): boolean =>
    told ? !told.some(({ id }) => asks(task, id)) : !mayAskAgain(task) && runs.some((run) => isAnsweredBy(run, task));
  // If all had ended, so would the step have: some servers give a node's second question the id of its first.
  const ended = isUnclear && !waiting.every(hasEnded) ? waiting.filter(hasEnded) : [];
  const unfinished = waiting.filter(isCutShort);

  const tasks = listed.map((task): Task => {
    // A cancelled task loses its answer, and is then still in `next`.
    const lostAnswers = last && !task.error && next.includes(task.name) ? answersTo(task, last) : {};
    if (unfinished.includes(task)) return { ...task, interrupts: [], lostAnswers };
    return ended.includes(task) ? { ...task, interrupts: [] } : task;
  });
  const subAgents = inTools
    .filter((task) => tasks.includes(task))
    .map((task) => replayed?.subAgents.filter(({ id }) => id.startsWith(task.id)) ?? subAgentsOf(client, task));
  tasks.push(...(await Promise.all(subAgents)).flat());
  const missing = unfinished.map(({ name }) => name).filter((name) => !next.includes(name));
  return {
    ...snapshot,
    tasks,
    next: [...next, ...missing],
    input: pending ? undefined : await inputAt(client, snapshot),
  };
}

/** Only an entrypoint of the functional API pauses at the checkpoint of its input, which then only its run has. */
async function inputAt(client: Client, { state, runId }: Snapshot): Promise<Values | undefined> {
  if (!runId || state.metadata?.source !== 'input') return undefined;
  return client('getRun', { runId }).then(
    (run) => parseRun(run).input ?? undefined,
    () => undefined,
  );
}

/** A state does not tell a breakpoint from a failure or a cancel. The run that left it does. */
export async function findStandstill(client: Client, snapshot: Snapshot): Promise<Standstill | undefined> {
  const { tasks = [], next = [], runId } = snapshot;
  if (tasks.some(({ interrupts }) => interrupts.length)) return undefined;
  // A run that fails in the step which it continues writes no checkpoint, so the state names an earlier one.
  if (tasks.some(({ error, lostAnswers }) => error ?? lostAnswers)) return findFailure(client, tasks);
  if (!runId || !(next.length + tasks.length)) return undefined;
  const run = await client('getRun', { runId }).then(parseRun, () => undefined);
  if (run?.end?.status === 'error') return { at: 'failure', problem: run.end.problem };
  return run?.end?.status === 'success' && next.length ? { at: 'breakpoint' } : undefined;
}

/** Some servers also give a cancelled task an error, so the last run has the last word. */
async function findFailure(client: Client, tasks: readonly Task[]): Promise<Standstill | undefined> {
  const end = (await listRuns(client)).slice(-1).map(parseRun)[0]?.end;
  const cause = tasks.find(({ error }) => error)?.error;
  return (end ? end.status === 'error' : cause) ? { at: 'failure', problem: end?.problem ?? cause } : undefined;
}

/** Each subgraph that a task has started, as a task of its own. From the second on, a number ends the namespace. */
async function subAgentsOf(client: Client, { id: taskId, name }: Task): Promise<Task[]> {
  const found: Task[] = [];
  for (let id = taskId; ; id = `${taskId}|${found.length}`) {
    const namespace = `${name}:${id}`;
    const state = await client('getState', { namespace }).catch(() => undefined);
    if (!state?.created_at || state.checkpoint?.checkpoint_ns !== namespace) return found;
    found.push({ id, name, interrupts: [], subgraph: parseState(state) });
  }
}

/** The runs that answered these tasks or continued without input, oldest first. None if they could change nothing. */
async function runsAt(client: Client, tasks: Task[], isUnclear: boolean): Promise<RunInfo[]> {
  const answers = (run: RunInfo): boolean => tasks.some((task) => isAnsweredBy(run, task));
  const isPlain = !isUnclear && !tasks.some(({ error }) => error);
  // The whole list repeats every input, while the cancelled runs are few.
  if (isPlain && !(await listRuns(client, 'interrupted')).some(answers)) return [];
  return (await listRuns(client)).filter(
    (run) => answers(run) || !(run.kwargs?.command ?? Object.keys((run.kwargs ?? run).input ?? {}).length),
  );
}

/** None where the server will not say. */
function listRuns(client: Client, status?: 'interrupted'): Promise<RunInfo[]> {
  return client('listRuns', { status, limit: RUN_LIST_LIMIT }).then(oldestFirst, () => []);
}

function answersTo(task: Task, run: RunInfo): Values {
  return filterKeys(answersOf(run), (id) => asks(task, id));
}

function isAnsweredBy(run: RunInfo, task: Task): boolean {
  return Object.keys(answersTo(task, run)).length > 0;
}

function asks(task: Task, interruptId: string): boolean {
  return task.interrupts.some(({ id }) => id === interruptId);
}
