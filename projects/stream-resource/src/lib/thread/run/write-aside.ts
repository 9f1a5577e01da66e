import type { Snapshot } from '../../backend/snapshot';
import { type StreamResourceError, toStreamError } from '../../protocol/error';
import type { Values } from '../../protocol/json';
import { abortable } from '../abort';
import { intentBase } from '../outbox/intent';
import { Submission } from '../outbox/submission';
import { createTurn } from '../outbox/turn';
import type { Scheduler } from '../scheduler';
import type { Ending } from './job';
import { Write } from './write';

export interface WriteRequest {
  values: Values;
  asNode: string | undefined;
  /** Whether the state that the server holds just before the write may be written over. */
  mayReplace(theirs: Values): boolean;
}

export interface WriteResult {
  /** With the code `busy` if the thread is not as we thought. */
  error: StreamResourceError | undefined;
  /** False if the server certainly has nothing of it. */
  mayHaveArrived: boolean;
}

/**
 * An editor's write, with the care that `updateState()` takes. It stays out of the outbox: there it would show in the
 * ref's signals, and `retry()` could repeat it after the user has typed on. The caller must block the scheduler.
 */
export async function writeAside(scheduler: Scheduler, request: WriteRequest): Promise<WriteResult> {
  const { context, next } = scheduler;
  const { link, model, publisher } = context;
  const { values: input, asNode, mayReplace } = request;
  const submission = new Submission({ ...intentBase(link.member.defaults(), { asNode }), kind: 'write', input });
  const passes = next?.passes;
  const expects = (head: Snapshot): boolean => {
    // The send that was to drop an approval may have been taken back since.
    const mayPass = !passes || !!scheduler.next?.passes;
    // Only a restore can tell whether a step that we have not seen waits at a breakpoint.
    const isSeen = !head.next?.length || head.checkpointId === model.head?.checkpointId;
    return mayPass && isSeen && mayReplace(head.values);
  };
  const turn = createTurn(submission, link.member, { passes, expects });
  let error: StreamResourceError | undefined;
  try {
    const ended = new Promise<Ending>((settle, postpone) => new Write({ ...context, settle, postpone }, turn).start());
    const { outcome, close } = await abortable(link.signal, ended);
    await close();
    error = outcome.error;
  } catch (problem) {
    error = toStreamError(problem);
  }
  publisher.now();
  return { error, mayHaveArrived: submission.delivery.state !== 'unsent' };
}
