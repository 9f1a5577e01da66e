import { type MessageInput, StreamResourceError } from 'stream-resource';
import { fieldsOf, mergeMessages, typeOf } from 'stream-resource/internal/client';
import { toList } from 'stream-resource/internal';

/** Merges an update into a value, and changes neither. */
export type BinaryOperator<Value, Update = Value> = (current: Value, update: Update) => Value;

/** Merges a node's update into one key of the state, and changes neither. */
export type StateReducer<Value, Update = Value> = BinaryOperator<Value, Update>;

type Removal = { type: 'remove'; id: string };

/**
 * Appends messages. One with a known id replaces that message, `{ type: 'remove', id }` removes it, and with the id
 * `'__remove_all__'` removes all that come before. Messages keep their spelling, and get no id.
 */
export function addMessages<Message = MessageInput, Added = Message>(
  current: readonly Message[],
  update: Added | Removal | readonly (Added | Removal)[],
): (Message | Added)[] {
  return mergeMessages(toList(current) as Message[], toList(update) as Message[], (id) => {
    throw new StreamResourceError('usage', `There is no message "${id}" to remove.`);
  });
}

/** Takes the update in place of the value. */
export function replaceValue<Value>(_current: Value, update: Value): Value {
  return update;
}

/** Lays the update's keys over the value's, one level deep. */
export function mergeObjects<Value extends object, Update extends object = Partial<Value>>(
  current: Value,
  update: Update,
): Value & Update {
  return { ...current, ...update };
}

export function sumNumbers(current: number, update: number): number {
  return current + update;
}

export function maxValue(current: number, update: number): number {
  // Python's `None` is no number, though `Math.max` takes it for 0.
  return Math.max(current ?? update, update ?? current);
}

/** Appends the items of a list, or one item that is no list. */
export function appendList<Item>(current: readonly Item[], update: Item | readonly Item[]): Item[] {
  return [...toList(current), ...toList(update)] as Item[];
}

/** A step's updates as one where that gives the same, since a list reducer copies the whole list for each. */
export function joinUpdates<Update>(reducer: unknown, updates: readonly Update[]): readonly Update[] {
  if (updates.length < 2 || (reducer !== appendList && reducer !== addMessages)) return updates;
  const items = updates.flatMap(toList);
  return reducer === addMessages && items.some(isRemoval) ? updates : [items as Update];
}

export function isRemoval(message: unknown): boolean {
  return typeOf(fieldsOf(message)) === 'remove';
}
