// Fetches the state of the branch that is shown, or is about to be.
import { type Interrupt, type Snapshot, usageError } from 'stream-resource/internal';
import { tasksOf } from 'stream-resource/internal/client';
import type { Link } from '../link';
import type { Parts } from '../parts';

/** @param pending The interrupts that wait, where a stream has just told. */
export async function reviewed(
  link: Link,
  snapshot: Snapshot,
  signal = link.signal,
  pending?: readonly Interrupt[],
): Promise<Snapshot> {
  return link.can('review') ? link.call('review', { snapshot, pending }, signal) : snapshot;
}

/** The state that the last run has left. It is not the thread's head if that run wrote no checkpoint. */
export async function fetchLastState({ link, model, history }: Parts, signal = link.signal): Promise<Snapshot> {
  let snapshot = await link.call('snapshot', {}, signal);
  const checkpointId = history.olderBranch;
  const hasStayed = !!checkpointId && snapshot.checkpointId === history.store.tree.nodes.at(-1)?.id;
  if (hasStayed) snapshot = await link.call('snapshot', { checkpointId }, signal);
  history.move({ type: hasStayed ? 'stayed' : 'moved' });
  const { run, interrupts } = model;
  return reviewed(link, snapshot, signal, run.isPaused || !run.hasTakenOver ? interrupts : undefined);
}

/** Shows the newest branch through a checkpoint, or with `''` the latest. Resolves to whether that is another. */
export async function showBranch({ link, model, history }: Parts, id: string): Promise<boolean> {
  const { store } = history;
  if (!id && !history.viewed) return false;
  if (store.behind || (id && !history.reaches(id))) await store.load(() => !id || history.reaches(id));
  const tree = store.outlined;
  const latest = tree.nodes.at(-1);
  const node = id ? tree.get(id) : latest;
  if (!node) {
    throw usageError(`This thread has no branch "${id}".`, ngDevMode && 'Take an id from versions(message).branches.');
  }
  const leaf = tree.leafOf(node);
  const checkpointId = leaf === latest ? undefined : leaf.id;
  if (checkpointId === history.viewed) return false;
  // A paused checkpoint changes with each answer, and history leaves out its subgraphs.
  const isUnfinished = tasksOf(leaf).length && link.can('snapshot');
  const snapshot = isUnfinished ? await reviewed(link, await link.call('snapshot', { checkpointId })) : leaf;
  history.move({ type: 'select', id: checkpointId });
  model.adopt(snapshot, 'elsewhere');
  return true;
}
