import type { Interrupt, ThreadState, ɵSnapshot } from 'stream-resource';
import { valuesOf } from '../wire/values';
import { type Checkpoint, pendingQuestions, ROOT, timeOf } from './checkpoint';

/** The protocol does not say which step is next, so the agent as a whole stands for it. */
const NODE = 'agent';

export function interruptsOf(checkpoint: Checkpoint): Interrupt[] {
  return pendingQuestions(checkpoint).map(({ id, value, responseSchema }) => ({
    id,
    value,
    ...(responseSchema && { responseSchema }),
  }));
}

export function snapshotOf(checkpoint: Checkpoint, threadId: string, messagesKey: string): ɵSnapshot {
  const { id, parent, runId, unfinished, error } = checkpoint;
  const values = checkpoint === ROOT ? {} : valuesOf(checkpoint, messagesKey);
  const interrupts = interruptsOf(checkpoint);
  const next = unfinished || interrupts.length ? [NODE] : [];
  const tasks = next.map((name) => ({ id, name, interrupts, error }));
  const isWrite = !runId && !!parent;
  const address = (at: Checkpoint): object => ({ thread_id: threadId, checkpoint_ns: '', checkpoint_id: at.id });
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
