import type { Snapshot } from 'stream-resource/internal';
import { tasksOf } from 'stream-resource/internal/client';
import type { Conversation } from './conversation';
import { sourceOf } from './namespace';
import type { Subgraphs } from './subgraphs';

/** Takes the unfinished subgraphs of a fetched state. A paused one's messages are only in its own state. */
export function adoptSubgraphs(
  snapshot: Snapshot,
  subgraphs: Subgraphs,
  conversation: Conversation,
  parent = '',
): void {
  const tasks = tasksOf(snapshot);
  const pathOf = (name: string, id: string): string => `${parent && `${parent}|`}${name}:${id}`;
  for (const { id, name, subgraph, writes } of tasks) {
    if (!subgraph || writes) continue;
    const path = pathOf(name, id);
    const { own, owner } = subgraphs.enter(path, subgraph.values);
    const source = sourceOf({ node: name, path, task: '', tags: [], fromModel: false }, null, !!owner);
    // What comes before its first answer is the task that it was handed.
    const first = own.findIndex(({ type }) => type === 'ai');
    for (const message of first < 0 ? [] : own.slice(first)) conversation.hold(message, undefined, source);
    adoptSubgraphs(subgraph, subgraphs, conversation, path);
  }
  // A task's questions are those of its subgraph, unless it has started a second one.
  const ids = new Set(tasks.map(({ id }) => id));
  for (const { id, name, interrupts } of tasks) {
    subgraphs.raise(parent, interrupts);
    if (!ids.has(`${id}|1`)) subgraphs.raise(pathOf(name, id), interrupts);
  }
}
