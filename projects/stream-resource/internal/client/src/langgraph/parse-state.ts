import {
  advise,
  asString,
  filterKeys,
  type Interrupt,
  isRecord,
  parseJson,
  type Snapshot,
  StreamResourceError,
  type Task,
  type ThreadState,
  toList,
  type Values,
} from 'stream-resource/internal';

export const INTERRUPT = '__interrupt__';

export function parseState(state: ThreadState): Snapshot {
  const next = state.next ? (toList(state.next) as string[]) : undefined;
  const tasks = toList(state.tasks).filter(isRecord);
  // The checkpoint before an input records that input.
  const input = tasks.find(({ name }) => name === '__start__')?.['result'];
  return {
    values: parseValues(state.values),
    checkpointId: asString(state.checkpoint?.checkpoint_id),
    parentId: asString(state.parent_checkpoint?.checkpoint_id),
    runId: asString(state.metadata?.['run_id']),
    isStored: !!state.created_at,
    isWrite: state.metadata?.source === 'update',
    input: isRecord(input) ? input : undefined,
    next,
    tasks: state.tasks || !state.values ? tasks.map((task) => parseTask(task, next ?? [])) : undefined,
    state,
  };
}

/** An entrypoint of the functional API has no state until it returns, and then whatever it has returned. */
export function parseValues(values: unknown): Values {
  if (isRecord(values)) return withoutInterrupts(values);
  const items = toList(values);
  if (!items.length) return {};
  return items.every((item) => isRecord(item) && 'content' in item) ? { messages: values } : { result: values };
}

export function explainNoState(problem: unknown): never {
  if (!(problem instanceof StreamResourceError) || problem.status !== 500) throw problem;
  const advice = ngDevMode && 'Aegra answers so for an entrypoint that is paused, or has returned no object.';
  throw new StreamResourceError(problem.code, advise(problem.message, advice), { ...problem, cause: problem });
}

export function parseInterrupts(raw: unknown): Interrupt[] {
  return toList(raw)
    .filter(isRecord)
    .map(({ id, value, response_schema: responseSchema }) => ({
      id: asString(id) ?? '',
      value,
      ...(isRecord(responseSchema) && { responseSchema }),
    }));
}

function withoutInterrupts(values: Values): Values {
  return INTERRUPT in values ? filterKeys(values, (key) => key !== INTERRUPT) : values;
}

/** Whether a task has finished, and has left something in the state. */
export function hasWritten<Found extends { result?: unknown }>(task: Found): task is Found & { result: Values } {
  return isRecord(task.result) && Object.keys(task.result).length > 0;
}

function parseTask(task: Values, next: readonly string[]): Task {
  const { id, name, result, error, state } = task as Values & Pick<Task, 'id' | 'name'>;
  const writes = hasWritten(task) ? task.result : undefined;
  // A state goes on listing the interrupt of a task that has had its answer. At a node's second question `next` leaves
  // the task out, and Python gives it an empty result.
  const mayWait = result == null || (isRecord(result) && !writes);
  return {
    id,
    name,
    interrupts: mayWait ? parseInterrupts(task['interrupts']) : [],
    asksAgain: !next.includes(name),
    error: (asString(error) && parseJson(error as string)) || error || undefined,
    writes,
    subgraph: isRecord(state) && isRecord(state['values']) ? parseState(state as unknown as ThreadState) : undefined,
  };
}
