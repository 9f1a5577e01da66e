import type { Interrupt } from 'stream-resource';
import { toList } from 'stream-resource/internal';
import { NODE, type Task, type Values } from './stored-thread';

/** The step that a run is in. If the run ends there, a server shows it as the tasks of the last checkpoint. */
export class OpenStep {
  /** By an interrupt or a breakpoint. */
  isPaused = false;
  readonly #interrupts = new Map<string, Interrupt>();
  /** The task of each interrupt that a subgraph raised. */
  readonly #askers = new Map<string, string>();
  readonly #tasks: Task[] = [];

  /** Only a subgraph's events say which task asked. The first that is unfinished has the other interrupts. */
  get tasks(): Task[] {
    const [first = { name: NODE }, ...others] = this.#tasks.filter(({ result }) => !result);
    const finished = this.#tasks.filter(({ result }) => result);
    const askerOf = ({ id }: Interrupt): Task =>
      others.find((task) => task.id && task.id === this.#askers.get(id)) ?? first;
    const interruptsOf = (task: Task): Interrupt[] =>
      [...this.#interrupts.values()].filter((one) => askerOf(one) === task);
    return [...[first, ...others].map((task) => ({ ...task, interrupts: interruptsOf(task) })), ...finished];
  }

  ask(interrupts: unknown, taskId: string | undefined): void {
    this.isPaused = true;
    for (const interrupt of toList(interrupts) as Interrupt[]) {
      this.#interrupts.set(interrupt.id, interrupt);
      if (taskId) this.#askers.set(interrupt.id, taskId);
    }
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

  /** A task has its result, which the next snapshot will store. */
  finish(isIt: (task: Task) => boolean): void {
    const task = this.#tasks.find((other) => isIt(other) && !other.result);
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
