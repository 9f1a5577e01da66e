import { type Dialect, isPython, type NodePlan, type TurnPlan } from './world';

export interface StoredMessage {
  id?: string;
  type?: string;
  role?: string;
  content: string;
  tool_calls?: { id: string; name: string; args: object }[];
  tool_call_id?: string;
}

export interface Task {
  id: string;
  name: string;
  /** Absent on the node that runs tools. */
  plan?: NodePlan;
  /** The latest question, which stays listed once it is answered. Its value is unique, and starts with the thread's id. */
  interrupts: { id: string; value: string }[];
  /** Stored when the task ends or asks again, so a cancel loses the newest. */
  answers: unknown[];
  error?: string;
  result?: { messages?: StoredMessage[] };
}

export interface Checkpoint {
  id: string;
  parent?: Checkpoint;
  source: 'input' | 'loop' | 'fork' | 'update';
  runId?: string;
  /** The reducer of `notes` appends, so a write that is applied twice shows twice. */
  values: { owner: string; steps: number; messages: StoredMessage[]; notes: string[] };
  tasks: Task[];
  laterSteps: TurnPlan;
}

export interface Thread {
  id: string;
  user?: string;
  metadata?: object;
  /** Of all branches, oldest first. The last is the head. */
  checkpoints: Checkpoint[];
}

export const headOf = (thread: Thread | undefined) => thread?.checkpoints.at(-1);

/** With what the finished tasks of an unfinished step wrote. */
export function valuesAt({ values, tasks }: Checkpoint): Checkpoint['values'] {
  return { ...values, messages: [...values.messages, ...tasks.flatMap(({ result }) => result?.messages ?? [])] };
}

/** A checkpoint as `/state` gives it. */
export function stateAt(checkpoint: Checkpoint | undefined, dialect: Dialect) {
  const tasks = checkpoint?.tasks ?? [];
  return {
    values: checkpoint ? valuesAt(checkpoint) : {},
    // A task that has stored an answer is not in `next`, though it asks again.
    next: tasks.filter(({ result, answers }) => !result && !answers.length).map(({ name }) => name),
    tasks: tasks.map(({ id, name, interrupts, answers, error = null, result }) => ({
      id,
      name,
      interrupts,
      error,
      result: result ?? (isPython(dialect) && answers.length && !error ? {} : null),
    })),
    metadata: { run_id: checkpoint?.runId, source: checkpoint?.source },
    created_at: checkpoint?.id ?? null,
    checkpoint: checkpoint || dialect === 'aegra' ? { checkpoint_id: checkpoint?.id ?? null } : null,
    ...(isPython(dialect) && { checkpoint_id: checkpoint?.id ?? null }),
    parent_checkpoint: checkpoint?.parent ? { checkpoint_id: checkpoint.parent.id } : null,
  };
}

export interface HistoryQuery {
  limit?: number | string;
  before?: string | { checkpoint_id: string };
  metadata?: { source?: string };
}

/** Newest first, all branches mixed. Unlike a state, an entry shows its checkpoint as it was before its tasks ran. */
export function historyOf({ checkpoints }: Thread, { limit = 10, before, metadata }: HistoryQuery, dialect: Dialect) {
  const beforeId = typeof before === 'object' ? before.checkpoint_id : before;
  return checkpoints
    .filter(({ id, source }) => (!beforeId || id < beforeId) && source === (metadata?.source ?? source))
    .reverse()
    .slice(0, Number(limit))
    .map((at) => ({ ...stateAt(at, dialect), values: at.values, next: at.tasks.map(({ name }) => name) }));
}
