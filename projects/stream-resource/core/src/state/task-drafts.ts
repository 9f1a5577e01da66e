import { isRecord, toList, type Values } from 'stream-resource/internal';
import { idOf } from 'stream-resource/internal/client';
import type { Draft } from './draft';
import { setMember } from './groups';
import { lastStep } from './namespace';

interface Task {
  node: string;
  drafts: Set<Draft>;
  latest: Draft | undefined;
  /** Those that no other of their type has followed yet. */
  leading: Set<Draft>;
}

/** What a node has returned. */
export interface NodeOutput {
  /** Where it says so, the messages that it adds to the conversation. */
  messages: readonly unknown[] | undefined;
  /** What it wrote under any key. */
  items: readonly unknown[];
}

/** The streamed messages of the step in flight, by the task that writes them. */
export class TaskDrafts {
  readonly #byTask = new Map<string | undefined, Task>();
  /** The tasks that have not returned. */
  readonly #byNode = new Map<string, Set<Task>>();

  latestOf(task: string): Draft | undefined {
    return this.#byTask.get(task)?.latest;
  }

  add(draft: Draft): void {
    if (!draft.source?.task) return;
    const { origin, task: path } = draft.source;
    const node = `${origin.namespace.join('|')}|${origin.node}`;
    const task = this.#byTask.get(path) ?? { node, drafts: new Set(), latest: draft, leading: new Set() };
    this.#byTask.set(path, task);
    task.drafts.add((task.latest = draft));
    task.leading.add(draft);
    setMember(this.#byNode, task.node, task);
  }

  delete(draft: Draft): void {
    const task = this.#byTask.get(draft.source?.task);
    if (!task?.drafts.delete(draft)) return;
    task.leading.delete(draft);
    if (task.latest === draft) task.latest = undefined;
    if (task.drafts.size) return;
    this.#byTask.delete(draft.source!.task);
    setMember(this.#byNode, task.node, task, false);
  }

  /** A task has moved on to this message. Returns the earlier ones that it follows. */
  supersede(draft: Draft): Draft[] {
    const leading = this.#byTask.get(draft.source!.task)?.leading ?? new Set();
    const earlier = [...leading.add(draft)].filter((old) => old !== draft);
    for (const old of earlier) {
      // A result shows that the calls before it were complete.
      if (draft.type === 'tool' && !old.isFollowed) old.mark('done');
      else old.finish();
      if (old.type === draft.type) old.isFollowed = leading.delete(old);
    }
    return earlier.filter((old) => old.isFollowed);
  }

  /**
   * A node has returned, so its messages are complete, and those that it leaves out will not be stored.
   *
   * @param find The draft that has this id.
   * @param isStored Whether the conversation already has this id.
   */
  settle(
    path: string,
    node: string,
    { messages, items }: NodeOutput,
    find: (id: unknown) => Draft | undefined,
    isStored: (id: string | undefined) => boolean,
  ): void {
    const open = this.#byNode.get(`${path}|${node}`);
    if (!open) return;
    // An update does not say which of a node's parallel tasks it ends, but its messages may.
    const named = items.map((item) => this.#byTask.get(find(idOf(item))?.source?.task)).find((task) => open.has(task!));
    const [task] = named ? [named] : open.size === 1 ? open : [];
    if (!task) return;
    const [{ source }] = task.drafts as Iterable<Draft> as [Draft];
    const isSure = !!named || !source!.isFannedOut;
    const ids = messages?.map(idOf);
    const written = new Set(ids?.map(find));
    // A message with an unknown id may be any of them. A task that a node has started writes through that node.
    const isAll = isSure && lastStep(source!.task).parent === path && !!ids?.every((id) => find(id) || isStored(id));
    for (const draft of task.drafts) {
      if (written.has(draft)) draft.mark('done');
      else draft.finish();
      draft.isInternal ||= isAll && !written.has(draft) && !draft.isPaused;
    }
    setMember(this.#byNode, task.node, task, !isSure);
  }
}

/** A node returns one write or several. One of the functional API returns anything, such as a message or its text. */
export function outputOf(outputs: Values, node: string, messagesKey: string): NodeOutput {
  const writes = toList(outputs[node]);
  const isState = (write: unknown): write is Values => isRecord(write) && !('content' in write);
  const messages = writes.flatMap((write) => (isState(write) ? toList(write[messagesKey]) : [write]));
  const items = writes.flatMap((write) => (isState(write) ? Object.values(write).flat() : [write])).filter(isRecord);
  return { messages: Object.hasOwn(outputs, node) ? messages : undefined, items };
}
