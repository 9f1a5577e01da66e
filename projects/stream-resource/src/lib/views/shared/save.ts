import { StreamResourceError } from '../../protocol/error';
import { getOwn } from '../../protocol/json';
import { isEqual } from '../../state/share';
import { busyError } from '../../thread/errors';
import type { LiveThread } from '../../thread/live-thread';
import { writeAside, type WriteResult } from '../../thread/run/write-aside';

interface SaveRequest {
  key: string;
  /** As JSON carries it. */
  value: unknown;
  asNode: string | undefined;
  /** Whether the value that the server holds just before the write may be replaced. */
  mayReplace(theirs: unknown): boolean;
}

export function storedValue({ scheduler }: LiveThread, key: string): unknown {
  return getOwn(scheduler.context.model.conversation.values, key);
}

/** Writes one key, and checks that the server has stored it. The caller must block the scheduler. */
export async function save(thread: LiveThread, { key, value, asNode, mayReplace }: SaveRequest): Promise<WriteResult> {
  const before = storedValue(thread, key);
  const { error, mayHaveArrived } = await writeAside(thread.scheduler, {
    values: { [key]: value },
    asNode,
    mayReplace: (theirs) => mayReplace(getOwn(theirs, key)),
  });
  return { error: error ?? checkStored(thread, key, value, before), mayHaveArrived };
}

function checkStored(
  thread: LiveThread,
  key: string,
  value: unknown,
  before: unknown,
): StreamResourceError | undefined {
  const stored = storedValue(thread, key);
  if (isEqual(stored, value)) return undefined;
  // The state could not be fetched after the write, or someone else has written since.
  if (thread.link.knowledge === 'stale' || !isEqual(stored, before)) return busyError();
  return new StreamResourceError('usage', `The server did not store "${key}". Add that key to the graph's state.`);
}
