import type { Snapshot } from '../../backend/snapshot';
import { StreamResourceError, toStreamError } from '../../protocol/error';
import { getOwn } from '../../protocol/json';
import { isEqual } from '../../state/share';
import { abortable } from '../../thread/abort';
import { busyError } from '../../thread/errors';
import type { LiveThread } from '../../thread/live-thread';
import { intentBase } from '../../thread/outbox/intent';
import { Submission } from '../../thread/outbox/submission';
import { createTurn } from '../../thread/outbox/turn';
import type { Ending } from '../../thread/run/job';
import { Write } from '../../thread/run/write';

export interface SaveRequest {
  key: string;
  /** As JSON carries it. */
  value: unknown;
  asNode: string | undefined;
  /** Whether the value that the server holds just before the write may be replaced. */
  mayReplace(theirs: unknown): boolean;
}

export interface SaveResult {
  /** With the code `busy` if the thread is not as we thought. */
  error: StreamResourceError | undefined;
  /** False if the server certainly has nothing of it. */
  mayHaveArrived: boolean;
}

export function storedValue({ scheduler }: LiveThread, key: string): unknown {
  return getOwn(scheduler.context.model.conversation.values, key);
}

/**
 * Writes one key, with the care that `updateState()` takes. It stays out of the outbox: there it would show in the
 * ref's signals, and `retry()` could repeat it after the user has typed on. The caller must block the scheduler.
 */
export async function save(thread: LiveThread, { key, value, asNode, mayReplace }: SaveRequest): Promise<SaveResult> {
  const { context, next } = thread.scheduler;
  const { link, model, publisher } = context;
  const before = storedValue(thread, key);
  const intent = { ...intentBase(link.member.defaults(), { asNode }), kind: 'write', input: { [key]: value } } as const;
  const submission = new Submission(intent);
  const passes = next?.passes;
  const expects = (head: Snapshot): boolean => {
    // The send that was to drop an approval may have been taken back since.
    const mayPass = !passes || !!thread.scheduler.next?.passes;
    // Only a restore can tell whether a step that we have not seen waits at a breakpoint.
    const isSeen = !head.next?.length || head.checkpointId === model.head?.checkpointId;
    return mayPass && isSeen && mayReplace(getOwn(head.values, key));
  };
  const turn = createTurn(submission, link.member, { passes, expects });
  let error: StreamResourceError | undefined;
  try {
    const ended = new Promise<Ending>((settle, postpone) => new Write({ ...context, settle, postpone }, turn).start());
    const { outcome, close } = await abortable(link.signal, ended);
    await close();
    error = outcome.error ?? checkStored(thread, key, value, before);
  } catch (problem) {
    error = toStreamError(problem);
  }
  publisher.now();
  return { error, mayHaveArrived: submission.delivery.state !== 'unsent' };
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
