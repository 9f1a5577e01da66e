import type { Fold } from '../protocol/channels';
import type { RunBody } from '../protocol/wire';
import { valuesOf } from '../state/tasks';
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
    messagesKey: model.messagesKey,
    body,
    values: () => model.conversation.values,
    commit: (values, nodes) => {
      model.snapshot(values, nodes);
      publisher.throttled();
    },
    fetch: async () => {
      const state = await thread.call('getState', {}, signal).catch(() => undefined);
      return state && !isOver() ? valuesOf(state) : undefined;
    },
    report: (error) => void thread.fail(error),
  });
}
