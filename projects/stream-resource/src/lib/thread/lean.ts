import type { Fold } from '../protocol/channels';
import type { RunBody } from '../protocol/wire';
import type { Member } from './member';
import { asksForLean } from './run-body';
import type { Thread } from './thread';

/** Connects a ref's channels to a run that sends no snapshots. `undefined` for any other ref. */
export function startFold(
  thread: Thread,
  sender: Member,
  body: RunBody | undefined,
  signal: AbortSignal,
  isOver: () => boolean,
): Fold | undefined {
  if (!asksForLean(sender)) return undefined;
  const { model, publisher } = thread;
  return sender.channels?.ɵfold({
    model,
    body,
    commit: (values, ends) => {
      model.snapshot(values, ends);
      publisher.throttled();
    },
    fetch: (checkpointId) =>
      thread.call('getState', { checkpointId }, signal).then(
        (state) => (isOver() ? undefined : state),
        () => undefined,
      ),
    graph: () => thread.call('getGraph', { assistantId: thread.address.assistantId }),
    report: (error) => void thread.fail(error),
  });
}
