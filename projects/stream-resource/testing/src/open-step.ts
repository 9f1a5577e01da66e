import type { Interrupt } from 'stream-resource';
import { listOf, NODE, type Task, type Values } from './stored-thread';

/** The step that a run is in. If the run ends there, a server shows it as the tasks of the last checkpoint. */
export class OpenStep {
  /** By an interrupt or a breakpoint. */
  isPaused = false;
  readonly #interrupts = new Map<string, Interrupt>();
  readonly #subgraphs: Task[] = [];

  /** Events do not say which task asked, so the first has all the interrupts. */
  get tasks(): Task[] {
    const [first = { name: NODE }, ...others] = this.#subgraphs;
    return [{ ...first, interrupts: [...this.#interrupts.values()] }, ...others];
  }

  ask(interrupts: unknown): void {
    this.isPaused = true;
    for (const interrupt of listOf(interrupts) as Interrupt[]) this.#interrupts.set(interrupt.id, interrupt);
  }

  /** Keeps a subgraph's state. @param namespace Steps of the form `node:taskId`, outermost first. */
  enter(namespace: readonly string[], values: Values): void {
    let tasks = this.#subgraphs;
    let task: Task | undefined;
    // A bare number tells the subgraphs of one task apart, and belongs to the step before it.
    for (const step of namespace.join('|').split(/\|(?!\d+(?:\||$))/)) {
      const [name = '', id] = step.split(':');
      task = tasks.find((other) => other.id === id);
      if (!task) tasks.push((task = { name, id, state: { values: {}, tasks: [] } }));
      tasks = task.state!.tasks;
    }
    task!.state = { values, tasks: [] };
  }
}
