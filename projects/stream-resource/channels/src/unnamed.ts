// A node may return a message without an id. The server gives it one, which only a later update or state reveals.
import { type FoldHost, toList } from 'stream-resource/internal';
import { fieldsOf, idOf, REMOVE_ALL, typeOf } from 'stream-resource/internal/client';
import { isRemoval } from './reducers';

/** Lets the messages that are shown without an id keep their keys under the ids that `stored` has in their places. */
export function keepKeys({ conversation }: FoldHost['model'], stored: unknown): void {
  const { messages } = conversation.transcript;
  const known = new Set(messages.map(({ id }) => id));
  const named = toList(stored).filter((message) => !known.has(idOf(message)));
  for (const { id, key, type } of messages) {
    const at = id ? -1 : named.findIndex((message) => typeOf(fieldsOf(message)) === type);
    if (at >= 0) conversation.keys.give(idOf(named.splice(at, 1)[0])!, key);
  }
}

/** If `update` repeats the whole list with ids that `current` lacks, as a subgraph's does: the list with those ids. */
export function withIdsFrom(update: unknown, current: unknown): unknown[] | undefined {
  const [given, messages] = [toList(update), toList(current)];
  const isRepeat = (message: unknown, at: number): boolean =>
    idOf(message)
      ? idOf(message) === idOf(given[at])
      : !!idOf(given[at]) && typeOf(fieldsOf(message)) === typeOf(fieldsOf(given[at]));
  const repeats = given.length >= messages.length && messages.some(idOf) && messages.every(isRepeat);
  return repeats && !messages.every(idOf) ? given.slice(0, messages.length) : undefined;
}

/** Whether `update` removes a message that may be one of those without an id. */
export function removesUnnamed(update: unknown, current: unknown): boolean {
  const removed = toList(update).filter(isRemoval).map(idOf);
  const ids = new Set(removed.length ? toList(current).map(idOf) : []);
  return ids.has(undefined) && removed.some((id) => id !== REMOVE_ALL && !ids.has(id));
}
