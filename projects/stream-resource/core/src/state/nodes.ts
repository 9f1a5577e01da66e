import type { NodeProgress, NodeStatus } from 'stream-resource/internal';
import { setMember } from './groups';
import { namespaceOf } from './namespace';

/** One run's nodes. Without the `tasks` mode, a node is first seen at its first token, subgraph or update. */
export class Nodes {
  readonly #nodes: NodeProgress[] = [];
  #list: NodeProgress[] | undefined;
  readonly #byTask = new Map<string, number>();
  /** The positions of the running tasks of each node, oldest first. */
  readonly #running = new Map<string, Set<number>>();
  #hasTasks = false;

  get list(): NodeProgress[] {
    return (this.#list ??= this.#nodes.slice());
  }

  start(path: string, name: string, taskId: string): void {
    if (name && !(this.#hasTasks && this.#byTask.has(taskId))) this.set(path, name, taskId, 'running');
  }

  set(path: string, name: string, taskId: string, status: NodeStatus): void {
    const at = this.#byTask.get(taskId) ?? this.#nodes.length;
    if (taskId) this.#byTask.set(taskId, at);
    if (this.#nodes[at]?.status === status) return;
    this.#write(at, this.#nodes[at] ?? { name, namespace: namespaceOf(path), status }, status);
  }

  /** An update names no task, so it ends the node's oldest. */
  update(path: string, name: string): void {
    if (this.#hasTasks) return;
    const [at] = this.#running.get(`${path}|${name}`) ?? [];
    if (at === undefined) this.set(path, name, '', 'done');
    else this.#write(at, this.#nodes[at]!, 'done');
  }

  task(path: string, name: string, taskId: string, status: NodeStatus): void {
    this.#hasTasks = true;
    this.set(path, name, taskId, status);
  }

  endAll(status: NodeStatus): void {
    for (const running of this.#running.values()) for (const at of running) this.#write(at, this.#nodes[at]!, status);
  }

  #write(at: number, node: NodeProgress, status: NodeStatus): void {
    this.#nodes[at] = { ...node, status };
    this.#list = undefined;
    setMember(this.#running, `${node.namespace.join('|')}|${node.name}`, at, status === 'running');
  }
}
