import { type Interrupt, ɵtoList } from 'stream-resource';
import { NODE, type Task, type Values } from './stored-thread';

/** The step that a run is in. If the run ends there, a server shows it as the tasks of the last checkpoint. */
export class OpenStep {
  /** By an interrupt or a breakpoint. */
  isPaused = false;
  readonly #interrupts = new Map<string, Interrupt>();
  readonly #tasks: Task[] = [];

  /** Events do not say which task asked, so the first that is unfinished has all the interrupts. */
  get tasks(): Task[] {
    const [first = { name: NODE }, ...others] = this.#tasks.filter(({ result }) => !result);
    const finished = this.#tasks.filter(({ result }) => result);
    return [{ ...first, interrupts: [...this.#interrupts.values()] }, ...others, ...finished];
  }

  ask(interrupts: unknown): void {
    this.isPaused = true;
    for (const interrupt of ɵtoList(interrupts) as Interrupt[]) this.#interrupts.set(interrupt.id, interrupt);
  }

  /** A static breakpoint stands before these nodes. */
  stopBefore(nodes: readonly string[]): void {
    this.#tasks.push(...nodes.map((name) => ({ name })));
  }

  /** Notes the task that a message came from. At a pause the library drops the messages of tasks that are not listed. */
  hear(namespace: string): void {
    const [name = '', id] = namespace.split('|')[0]!.split(':');
    if (id && !this.#tasks.some((task) => task.id === id)) this.#tasks.push({ name, id });
  }

  /** A node has sent its update, which the next snapshot will store. */
  finish(node: string): void {
    const task = this.#tasks.find(({ name, result }) => name === node && !result);
    if (task) task.result = {};
  }

  /** Keeps a subgraph's state. @param namespace Steps of the form `node:taskId`, outermost first. */
  enter(namespace: readonly string[], values: Values): void {
    let tasks = this.#tasks;
    let task: Task | undefined;
    // A bare number tells the subgraphs of one task apart, and belongs to the step before it.
    for (const step of namespace.join('|').split(/\|(?!\d+(?:\||$))/)) {
      const [name = '', id] = step.split(':');
      task = tasks.find((other) => other.id === id);
      if (!task) tasks.push((task = { name, id }));
      tasks = (task.state ??= { values: {}, tasks: [] }).tasks;
    }
    task!.state = { values, tasks: [] };
  }
}
