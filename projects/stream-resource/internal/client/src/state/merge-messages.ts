import { fieldsOf, idOf, typeOf } from './message';

/** LangGraph's `REMOVE_ALL_MESSAGES`. */
export const REMOVE_ALL = '__remove_all__';

/**
 * LangGraph's reducer for messages. One with a known id replaces that message, `{ type: 'remove', id }` removes it,
 * and with the id `'__remove_all__'` removes all that come before. Changes neither list.
 *
 * @param onMissing Told of a removal whose message is not there.
 */
export function mergeMessages<Message>(
  current: readonly Message[],
  update: readonly Message[],
  onMissing?: (id: string | undefined) => void,
): Message[] {
  const removals = update.map((message) => typeOf(fieldsOf(message)) === 'remove');
  const cleared = update.findLastIndex((message, at) => removals[at] && idOf(message) === REMOVE_ALL);
  if (cleared >= 0) return update.slice(cleared + 1);

  const merged = [...current];
  const positions = new Map(merged.map((message, at) => [idOf(message), at]));
  const removed = new Set<string | undefined>();
  update.forEach((message, index) => {
    const id = idOf(message);
    const at = id === undefined ? undefined : positions.get(id);
    if (removals[index]) {
      if (at === undefined) onMissing?.(id);
      else removed.add(id);
    } else if (at === undefined) positions.set(id, merged.push(message) - 1);
    else {
      merged[at] = message;
      removed.delete(id);
    }
  });
  return removed.size ? merged.filter((message) => !removed.has(idOf(message))) : merged;
}
