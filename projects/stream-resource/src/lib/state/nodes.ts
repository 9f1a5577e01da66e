import type { NodeProgress, NodeStatus } from '../protocol/progress';
import { namespaceOf } from './namespace';

/** One run's nodes. Without the `tasks` mode, a node is first seen at its first token, subgraph or update. */
export class Nodes {
  list: NodeProgress[] = [];
  readonly #byTask = new Map<string, number>();
  #hasTasks = false;

  start(path: string, name: string, taskId: string): void {
    const at = this.#byTask.get(taskId);
    if (name && (at === undefined || !this.#hasTasks)) this.set(path, name, taskId, 'running');
  }

  set(path: string, name: string, taskId: string, status: NodeStatus): void {
    const at = this.#byTask.get(taskId) ?? this.list.length;
    if (taskId) this.#byTask.set(taskId, at);
    this.#write(at, this.list[at] ?? { name, namespace: namespaceOf(path), status }, status);
  }

  /** An update names no task, so it ends the node's oldest. */
  update(path: string, name: string): void {
    if (this.#hasTasks) return;
    const at = this.list.findIndex(
      (node) => node.status === 'running' && node.name === name && node.namespace.join('|') === path,
    );
    if (at < 0) this.set(path, name, '', 'done');
    else this.#write(at, this.list[at]!, 'done');
  }

  task(path: string, name: string, taskId: string, status: NodeStatus): void {
    this.#hasTasks = true;
    this.set(path, name, taskId, status);
  }

  endAll(status: NodeStatus): void {
    this.list.forEach((node, at) => node.status === 'running' && this.#write(at, node, status));
  }

  #write(at: number, node: NodeProgress, status: NodeStatus): void {
    if (this.list[at]?.status === status) return;
    this.list = [...this.list];
    this.list[at] = { ...node, status };
  }
}
