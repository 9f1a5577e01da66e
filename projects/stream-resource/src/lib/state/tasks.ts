import { asString, isRecord, toList, type Values } from '../protocol/json';
import type { Interrupt, ThreadState } from '../protocol/wire';

/** A task of the step that a state stands before. */
export interface Task {
  id: string;
  name: string;
  interrupts?: unknown;
  error?: unknown;
  /** What it wrote, if it has finished. */
  result?: unknown;
  /** The state of its subgraph. */
  state?: unknown;
  /** Ours, on a task that was answered and cut short: the answers that the server lost, by interrupt id. */
  answers?: Values;
}

export function valuesOf(state: Partial<ThreadState>): Values {
  return isRecord(state.values) ? state.values : {};
}

export function checkpointIdOf(state: Partial<ThreadState>): string | undefined {
  return asString(state.checkpoint?.checkpoint_id);
}

export function runIdOf(state: Partial<ThreadState>): string | undefined {
  return asString(state.metadata?.['run_id']);
}

export function tasksOf(state: Partial<ThreadState>): Task[] {
  return toList(state.tasks).filter(isRecord) as unknown as Task[];
}

export function nextNodesOf(state: Partial<ThreadState>): string[] {
  return toList(state.next) as string[];
}

/** Whether a task has finished, and has left something in the state. */
export function hasWritten<Found extends { result?: unknown }>(task: Found): task is Found & { result: Values } {
  return isRecord(task.result) && Object.keys(task.result).length > 0;
}

/** What the finished tasks of an unfinished step wrote. The state shows it, but no checkpoint holds it yet. */
export function pendingWritesOf(state: Partial<ThreadState>): Values[] {
  return tasksOf(state)
    .filter(hasWritten)
    .map(({ result }) => result);
}

export function toInterrupts(raw: unknown): Interrupt[] {
  return toList(raw)
    .filter(isRecord)
    .map(({ id, value }) => ({ id: asString(id) ?? '', value }));
}

/** The tasks that wait for an answer. A state goes on listing the interrupt of a task that has had its answer. */
export function waitingTasksOf(state: Partial<ThreadState>): Task[] {
  const next = nextNodesOf(state);
  return tasksOf(state).filter(({ name, result, interrupts }) => {
    if (!toList(interrupts).length) return false;
    // At a node's second question `next` leaves it out, and Python gives it an empty result.
    const wroteNothing = isRecord(result) && !Object.keys(result).length;
    return result == null || (wroteNothing && (!next.length || next.includes(name)));
  });
}

export function interruptsOf(state: Partial<ThreadState>): Interrupt[] {
  return addInterrupts(
    [],
    waitingTasksOf(state).flatMap((task) => toInterrupts(task.interrupts)),
  );
}

/** Adds by id: a subgraph's interrupt arrives twice. */
export function addInterrupts(pending: readonly Interrupt[], added: readonly Interrupt[]): Interrupt[] {
  return [...new Map([...pending, ...added].map((interrupt) => [interrupt.id, interrupt])).values()];
}
