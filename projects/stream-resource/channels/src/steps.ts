import type { ThreadState } from 'stream-resource';
import { isRecord, toList } from 'stream-resource/internal';
import { hasWritten } from 'stream-resource/internal/client';
import type { Edges } from './edges';
import type { Report } from './events';
import type { Values } from './rules';

/** A task of the root graph that is known to have started. */
interface Task {
  node: string;
  /** Its position among the step's `Send` tasks, if it is one. */
  sendIndex?: number | undefined;
  /** Its `langgraph_step`. */
  step?: unknown;
  messageIds: Set<unknown>;
  /** An update has been put down to it that may have been a sibling's. */
  isCounted?: boolean;
}

interface Write extends Report {
  task: Task | undefined;
  /** Read from the paused state. The server is about to repeat it. */
  isAwaited?: boolean;
  /** Its task's, if it is awaited. */
  id?: string;
}

/**
 * Groups a run's updates into steps, in the order in which the server merges them. An update names neither its step nor
 * its task, so it starts a new step unless something shows that it ran beside the last one.
 */
export class Steps {
  readonly #edges: Edges | undefined;
  /** The nodes of the step before the latest. */
  #before: readonly string[] = [];
  /** The nodes that the run starts with, until its second step. */
  #first: readonly string[] = [];
  /** By `node:taskId`. */
  readonly #running = new Map<string, Task>();
  readonly #reported = new Set<string>();
  /** The ids of the latest step's finished tasks and of their messages. An event that names one has come late. */
  readonly #finished = new Set<unknown>();
  #writes: Write[] = [];
  /** A task was still running at the last update, so the step cannot have ended. */
  #isOpen = false;

  constructor(edges: Edges | undefined) {
    this.#edges = edges;
  }

  /** The updates of the latest step. Nodes write in the order of their names, and then come the tasks of `Send`. */
  get updates(): Values[] {
    const indexOf = ({ task }: Write): number => task?.sendIndex ?? -1;
    return [...this.#writes]
      .sort((a, b) => indexOf(a) - indexOf(b) || (a.node < b.node ? -1 : +(a.node > b.node)))
      .flatMap(({ updates }) => updates);
  }

  /** The run has input, so it starts at the top of the graph. */
  enter(): void {
    this.#before = ['__start__'];
  }

  /** The run does the whole step that a state stands before. */
  repeat(tasks: ThreadState['tasks']): void {
    this.#first = tasks.map(({ name }) => name);
  }

  /** Carries on with the step that a state stands before. */
  resume(tasks: ThreadState['tasks']): void {
    for (const stored of tasks as (ThreadState['tasks'][number] & { path?: unknown })[]) {
      const { id, name, result, path } = stored;
      const task = { node: name, sendIndex: sendIndexIn(path), messageIds: new Set() };
      if (hasWritten(stored)) {
        const updates = updatesIn(stored.result);
        this.#writes.push({ node: name, updates, task, isAwaited: true, id: `${name}:${id}` });
      } else if (!isRecord(result)) this.#running.set(`${name}:${id}`, task);
    }
    this.#isOpen = true;
  }

  /** Notes a sign of life: a message with its metadata, or any event of a subgraph. */
  hear(namespace: readonly string[], message?: unknown, given?: unknown): void {
    const metadata = isRecord(given) && !namespace.length ? given : {};
    const name = namespace[0] ?? metadata['langgraph_checkpoint_ns'] ?? metadata['langgraph_node'];
    if (typeof name !== 'string') return;
    const id = rootOf(name);
    const step = metadata['langgraph_step'];
    const messageId = isRecord(message) && message['id'];
    if ((id.includes(':') && this.#finished.has(id)) || (messageId && this.#finished.has(messageId))) return;
    for (const [other, task] of this.#running) {
      // A task that is hidden from the stream never reports.
      if (!(Number(task.step) < Number(step))) continue;
      this.#running.delete(other);
      this.#isOpen = false;
    }
    const task = this.#running.get(id) ?? { node: id.split(':')[0]!, messageIds: new Set() };
    this.#running.set(id, task);
    task.step ??= step;
    task.sendIndex ??= sendIndexIn(metadata['langgraph_path']);
    if (messageId) task.messageIds.add(messageId);
  }

  /** Takes a task's update. Returns whether it starts a new step. */
  add(report: Report, messageIds: readonly unknown[], isCached: boolean): boolean {
    const { node } = report;
    const own = [...this.#running].filter(([, task]) => task.node === node);
    // A server may also run a finished task again, in place of repeating its update.
    const mayRepeat = isCached || (this.#isOpen && own.every(([id]) => this.#writes.some((write) => write.id === id)));
    const repeated = mayRepeat && this.#writes.find((write) => write.isAwaited && write.node === node);
    if (repeated) {
      Object.assign(repeated, report, { isAwaited: false });
      this.#running.delete(repeated.id!);
      this.#reported.add(node);
      this.#isOpen = this.#hasRunning() || this.#writes.some(({ isAwaited }) => isAwaited) || isCached;
      return false;
    }
    const [id, task] = this.#finish(own, messageIds) ?? [];
    const isNew = !this.#isOpen && !this.#ranBeside(node, task);
    if (isNew) {
      if (this.#writes.length) [this.#before, this.#first] = [this.#writes.map((write) => write.node), []];
      this.#writes = [];
      this.#finished.clear();
      for (const [key, other] of this.#running) if (other.isCounted && other.node !== node) this.#running.delete(key);
    }
    this.#writes.push({ ...report, task });
    this.#reported.add(node);
    for (const name of [task?.isCounted ? undefined : id, ...messageIds]) this.#finished.add(name);
    this.#isOpen = this.#hasRunning();
    return isNew;
  }

  /** Returns a test for whether the task behind a streamed message has ended by now. */
  ended(): (source: { task: string; rootNode: string }) => boolean {
    const [reported, running] = [new Set(this.#reported), new Set(this.#running.keys())];
    const isKnown = (id: string): boolean => running.has(id) || this.#running.has(id);
    return ({ task, rootNode }) => reported.has(rootNode) && !isKnown(rootOf(task));
  }

  #hasRunning(): boolean {
    return [...this.#running.values()].some(({ isCounted }) => !isCounted);
  }

  /** Picks, of a node's running tasks, the one that an update belongs to. */
  #finish(own: [string, Task][], messageIds: readonly unknown[]): [string, Task] | undefined {
    const isOnly = own.length === 1 && own[0]![1].sendIndex === undefined;
    const found = isOnly ? own[0] : own.find(([, task]) => messageIds.some((id) => task.messageIds.has(id)));
    if (found) {
      this.#running.delete(found[0]);
      return found;
    }
    // Which of the node's tasks has ended is not known, so their messages all stay until the next step.
    const guessed = own.find(([, task]) => !task.isCounted);
    if (guessed) guessed[1].isCounted = true;
    return guessed;
  }

  #ranBeside(node: string, task: Task | undefined): boolean {
    const known = this.#writes.find((write) => write.task?.step !== undefined)?.task;
    if (known && task?.step !== undefined) return known.step === task.step;
    const nodes = this.#writes.map((write) => write.node);
    if (!nodes.length) return false;
    const isDue = this.#first.includes(node) && nodes.length < this.#first.length;
    return isDue || !!this.#edges?.leadBeside(node, this.#before, nodes);
  }
}

/** A stored result lists the values of a key that was written more than once under `$writes`. */
function updatesIn(result: Values): Values[] {
  return Object.entries(result).flatMap(([key, value]) =>
    (isRecord(value) && Array.isArray(value['$writes']) ? value['$writes'] : [value]).map((one) => ({ [key]: one })),
  );
}

function sendIndexIn(path: unknown): number | undefined {
  const [, index] = toList(path);
  return typeof index === 'number' ? index : undefined;
}

function rootOf(task: string): string {
  return task.split('|')[0]!;
}
