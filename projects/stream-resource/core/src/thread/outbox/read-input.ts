import { asString, type BaseMessage, toList, uuid, type Values } from 'stream-resource/internal';
import { fieldsOf, idOf, toMessage, toWireMessage, typeOf } from 'stream-resource/internal/client';
import type { Conversation } from '../../state/conversation';

/** Gives each message an id, and works out which of them are new and should show. */
export function readInput(
  given: Values | null | undefined,
  conversation: Conversation,
): { input: Values | null; messages: BaseMessage[] } {
  const { messagesKey, keys, base, transcript } = conversation;
  if (given?.[messagesKey] == null) return { input: given ?? null, messages: [] };
  const list = toList(given[messagesKey]).map(fieldsOf);
  const stored = transcript.messages;
  // Where input replaces the history, apps send the whole list, and may have dropped its ids.
  const repeats = stored.length > 1 && stored.every(({ type }, at) => list[at] && typeOf(list[at]) === type);
  const shown = new Set(base.map(({ key }) => key));
  const messages: BaseMessage[] = [];
  const wire = list.map((fields, at) => {
    const message = toWireMessage(fields);
    const id = idOf(message);
    const isKnown = id ? transcript.indexOf(id) >= 0 : repeats && at < stored.length;
    if (isKnown || shown.has(asString(fields['key'])!) || typeOf(message) === 'remove') return message;
    message['id'] = id ?? uuid();
    messages.push(toMessage(message, keys.mint(), 'sending'));
    return message;
  });
  return { input: { ...given, [messagesKey]: wire }, messages };
}
