import type { Snapshot } from 'stream-resource/internal';
import { NO_THREAD } from 'stream-resource/internal/client';
import type { ThreadAddress } from './member';

export function handoverKey({ assistantId, threadId }: ThreadAddress): string {
  return `${assistantId} ${threadId}`;
}

/** A server's own record can hold the request's headers and its user, which must not be written into a page. */
export function publicPart({ values, checkpointId, runId, next, tasks = [] }: Snapshot): Snapshot {
  return {
    ...NO_THREAD,
    values,
    checkpointId,
    runId,
    next,
    tasks: tasks.map(({ id, name, interrupts, writes, subgraph }) => ({
      id,
      name,
      interrupts,
      writes,
      subgraph: subgraph && publicPart(subgraph),
    })),
  };
}
