import { usageError } from '../protocol/error';
import { filterKeys, type Values } from '../protocol/json';
import { asksForLean } from './run-body';
import { readInput, type Submission } from './submission';
import type { Thread } from './thread';

/** Shows a submission before the server has answered: its messages, and its other keys if we know how they merge. */
export function showAhead(thread: Thread, { kind, sender, input, options, messages }: Submission): void {
  const { conversation, messagesKey } = thread.model;
  const { optimisticValues } = options;
  let values: Values | undefined;
  try {
    // A fork merges into another checkpoint's state, which is not known yet.
    if (input && kind !== 'fork') values = sender.channels?.ɵmerge(conversation.values, input, messagesKey);
  } catch (error) {
    thread.fail(error);
  }
  if (kind !== 'write' && asksForLean(sender) && !sender.channels) {
    thread.fail(usageError("streamMode 'updates' needs channels: stateChannels({ … }). Snapshots are used instead."));
  }
  let shown = messages;
  if (optimisticValues) {
    values = { ...(values ?? conversation.values), ...filterKeys(optimisticValues, (key) => key !== messagesKey) };
    // They stand in for the input's messages, one for one, and take over their keys and ids.
    const guessed = readInput(optimisticValues, conversation).messages;
    shown = guessed.map((message, at) => {
      const sent = messages[at];
      return sent?.type === message.type ? { ...message, key: sent.key, id: sent.id } : message;
    });
    shown.push(...messages.filter((sent) => !shown.some(({ key }) => key === sent.key)));
  }
  conversation.send(shown, values);
}
