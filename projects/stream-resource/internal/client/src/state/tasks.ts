import type { Interrupt, Snapshot, Task, ThreadState, Values } from 'stream-resource/internal';

/** A thread that the server does not have. */
export const NO_THREAD: Snapshot = { values: {}, next: [], tasks: [], state: {} as ThreadState };

export function tasksOf(snapshot: Snapshot | undefined): Task[] {
  return snapshot?.tasks ?? [];
}

/** What the finished tasks of an unfinished step wrote. The state shows it, but no checkpoint holds it yet. */
export function pendingWritesOf(snapshot: Snapshot | undefined): Values[] {
  return tasksOf(snapshot).flatMap(({ writes }) => (writes ? [writes] : []));
}

export function waitingTasksOf(snapshot: Snapshot): Task[] {
  return tasksOf(snapshot).filter(({ interrupts }) => interrupts.length);
}

export function interruptsOf(snapshot: Snapshot): Interrupt[] {
  return addInterrupts(
    [],
    tasksOf(snapshot).flatMap(({ interrupts }) => interrupts),
  );
}

/** Adds by id: a subgraph's interrupt arrives twice. */
export function addInterrupts(pending: readonly Interrupt[], added: readonly Interrupt[]): Interrupt[] {
  return [...new Map([...pending, ...added].map((interrupt) => [interrupt.id, interrupt])).values()];
}

/** Returns a test of whether a writer's task is one of these, or runs in the subgraph of one. */
export function withinAny(tasks: readonly Task[]): (path: string | undefined) => boolean {
  const ids = new Set(tasks.map(({ id }) => id));
  return (path) => !!path?.split('|').some((step) => ids.has(step.slice(step.indexOf(':') + 1)));
}
