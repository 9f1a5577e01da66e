import type { Interrupt, ThreadState } from 'stream-resource';
import { valuesOf } from '../conversation/values';
import type { Snapshot } from '../engine';
import { type Checkpoint, pendingQuestions, ROOT, timeOf } from './checkpoint';
import type { LocalThread } from './local-thread';

/** A protocol does not say which step is next, so the agent as a whole stands for it. */
const NODE = 'agent';

export function interruptsOf(checkpoint: Checkpoint): Interrupt[] {
  return pendingQuestions(checkpoint).map(({ id, value, responseSchema, blocksInput }) => ({
    id,
    value,
    ...(responseSchema && { responseSchema }),
    ...(blocksInput && { blocksInput }),
  }));
}

export function snapshotOf(thread: LocalThread, checkpoint: Checkpoint, messagesKey: string): Snapshot {
  const { id, parent, runId, unfinished, error } = checkpoint;
  const values = checkpoint === ROOT ? {} : valuesOf(thread.contentOf(checkpoint), messagesKey);
  const interrupts = interruptsOf(checkpoint);
  const next = unfinished || interrupts.length ? [NODE] : [];
  const tasks = next.map((name) => ({ id, name, interrupts, error }));
  const isWrite = !runId && !!parent;
  const address = (at: Checkpoint): object => ({ thread_id: thread.id, checkpoint_ns: '', checkpoint_id: at.id });
  const state = {
    values,
    next,
    tasks: tasks.map((task) => ({ ...task, checkpoint: null, state: null })),
    metadata: { source: isWrite ? 'update' : runId ? 'loop' : 'input', run_id: runId },
    created_at: parent ? new Date(timeOf(id)).toISOString() : null,
    checkpoint: address(checkpoint),
    parent_checkpoint: parent ? address(parent) : null,
  } as ThreadState;
  return { values, checkpointId: id, parentId: parent?.id, runId, isStored: true, isWrite, next, tasks, state };
}
