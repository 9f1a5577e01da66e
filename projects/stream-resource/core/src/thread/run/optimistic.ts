import { type BaseMessage, filterKeys, usageError, type Values } from 'stream-resource/internal';
import { isGoing } from '../outbox/delivery';
import type { Attempt } from '../outbox/outbox';
import { readInput } from '../outbox/read-input';
import { isFork, isRun } from '../outbox/rules';
import type { Parts } from '../parts';

/** Shows a submission before the server has answered: its messages, and its other keys if we know how they merge. */
export function showAhead({ model, failures }: Parts, { entry, sender }: Attempt): void {
  const { conversation, messagesKey } = model;
  const { input, options, messages } = entry;
  if (isRun(entry) && sender.asksForLean && !sender.channels) {
    failures.report(
      'call',
      usageError("streamMode 'updates' needs channels: stateChannels({ … }). Snapshots are used instead."),
    );
  }
  // The state of a run that is joined may hold its input already.
  if (isGoing(entry)) return conversation.send(messages);
  let values: Values | undefined;
  try {
    // A fork merges into another checkpoint's state, which is not known yet.
    if (input && !isFork(entry)) values = sender.channels?.ɵmerge(conversation.values, input, messagesKey);
  } catch (error) {
    failures.report('call', error);
  }
  const guess = options.optimisticValues;
  if (!guess) return conversation.send(messages, values);
  values = { ...(values ?? conversation.values), ...filterKeys(guess, (key) => key !== messagesKey) };
  conversation.send(standIns(readInput(guess, conversation).messages, messages), values);
}

/** Guessed messages stand in for the input's, one for one, and take over their keys and ids. */
function standIns(guessed: readonly BaseMessage[], messages: readonly BaseMessage[]): BaseMessage[] {
  const shown = guessed.map((message, at) => {
    const sent = messages[at];
    return sent?.type === message.type ? { ...message, key: sent.key, id: sent.id } : message;
  });
  return shown.concat(messages.filter((sent) => !shown.some(({ key }) => key === sent.key)));
}
