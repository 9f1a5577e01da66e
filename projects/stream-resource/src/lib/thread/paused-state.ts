import { filterKeys, isRecord, type Values } from '../protocol/json';
import type { Interrupt, RunInfo, ThreadState } from '../protocol/wire';
import { nextNodesOf, runIdOf, type Task, tasksOf, toInterrupts, waitingTasksOf } from '../state/tasks';
import { RUN_LIST_LIMIT } from './run-lookup';
import type { Thread } from './thread';

/**
 * Corrects a fetched state. It goes on listing an interrupt whose task was answered and then failed, was cancelled or
 * returned nothing, and it leaves out the sub-agents that are paused inside tools.
 *
 * @param pending The interrupts that wait, where a stream has just told.
 */
export async function completeState(
  thread: Thread,
  state: ThreadState,
  signal: AbortSignal,
  pending?: readonly Interrupt[],
): Promise<ThreadState> {
  const waiting = waitingTasksOf(state);
  if (!waiting.length) return state;
  const next = nextNodesOf(state);
  // A task that has had an answer is not in `next`, whether it has ended or asks again.
  const isUnclear = waiting.length > Math.max(1, next.length);
  const runs = pending ? [] : await runsAt(thread, waiting, isUnclear, signal);
  const last = runs.at(-1);
  const isCutShort = (task: Task): boolean =>
    !!last &&
    last.status !== 'success' &&
    (isAnsweredBy(last, task) || (!!task.error && last.status !== 'interrupted'));
  const hasEnded = (task: Task): boolean =>
    pending ? !pending.some(({ id }) => asks(task, id)) : runs.some((run) => isAnsweredBy(run, task));
  // If all had ended, so would the step have: some servers give a node's second question the id of its first.
  const ended = isUnclear && !waiting.every(hasEnded) ? waiting.filter(hasEnded) : [];
  const unfinished = waiting.filter(isCutShort);

  const tasks = tasksOf(state).map((task): Task => {
    // A cancelled task loses its answer, and is then still in `next`.
    const answers = last && !task.error && next.includes(task.name) ? answersOf(last, task) : {};
    if (unfinished.includes(task)) return { ...task, interrupts: [], answers };
    return ended.includes(task) ? { ...task, interrupts: [] } : task;
  });
  const inTools = tasks.filter((task) => !pending && !task.state && waiting.includes(task) && /tool/i.test(task.name));
  tasks.push(...(await Promise.all(inTools.map((task) => subAgentsOf(thread, task, signal)))).flat());
  signal.throwIfAborted();
  const missing = unfinished.map(({ name }) => name).filter((name) => !next.includes(name));
  return { ...state, tasks, next: [...next, ...missing] } as ThreadState;
}

/** Whether a state with no interrupt stands at a static breakpoint: its run succeeded, and yet left work to do. */
export async function isAtBreakpoint(thread: Thread, state: ThreadState, signal: AbortSignal): Promise<boolean> {
  const runId = runIdOf(state);
  const isUntouched = !waitingTasksOf(state).length && tasksOf(state).every(({ error, answers }) => !error && !answers);
  if (!runId || !nextNodesOf(state).length || !isUntouched) return false;
  return (await thread.call('getRun', { runId }, signal).catch(() => undefined))?.status === 'success';
}

/** Each subgraph that a task has started, as a task of its own. From the second on, a number ends the namespace. */
async function subAgentsOf(thread: Thread, { id: taskId, name }: Task, signal: AbortSignal): Promise<Task[]> {
  const found: Task[] = [];
  for (let id = taskId; ; id = `${taskId}|${found.length}`) {
    const namespace = `${name}:${id}`;
    const state = await thread.call('getState', { namespace }, signal).catch(() => undefined);
    if (!state?.created_at || state.checkpoint?.checkpoint_ns !== namespace) return found;
    found.push({ id, name, state });
  }
}

/** The runs that answered these tasks or continued without input, oldest first. None if they could change nothing. */
async function runsAt(thread: Thread, tasks: Task[], isUnclear: boolean, signal: AbortSignal): Promise<RunInfo[]> {
  const list = (status?: 'interrupted'): Promise<RunInfo[]> =>
    thread.call('listRuns', { status, limit: RUN_LIST_LIMIT }, signal).catch(() => []);
  const answers = (run: RunInfo): boolean => tasks.some((task) => isAnsweredBy(run, task));
  // The whole list repeats every input, while the cancelled runs are few.
  if (!isUnclear && !tasks.some(({ error }) => error) && !(await list('interrupted')).some(answers)) return [];
  return (await list())
    .filter((run) => answers(run) || !(run.kwargs?.command ?? Object.keys((run.kwargs ?? run).input ?? {}).length))
    .sort((a, b) => String(a.created_at).localeCompare(String(b.created_at)));
}

function answersOf(run: RunInfo, task: Task): Values {
  const resume = run.kwargs?.command?.resume;
  return filterKeys(isRecord(resume) ? resume : {}, (id) => asks(task, id));
}

function isAnsweredBy(run: RunInfo, task: Task): boolean {
  return Object.keys(answersOf(run, task)).length > 0;
}

function asks(task: Task, interruptId: string): boolean {
  return toInterrupts(task.interrupts).some(({ id }) => id === interruptId);
}
