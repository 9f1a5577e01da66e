import { StreamResourceError } from 'stream-resource';
import { describe, getOwn } from 'stream-resource/internal';
import { type BaseChannel, BinaryOperatorAggregate, LastValueChannel } from './channels';
import { addMessages, appendList, type StateReducer } from './reducers';

export type Values = Record<string, unknown>;

/** A state between two steps. */
export interface Folded {
  readonly values: Values;
  /** By key. A barrier holds more than its value shows. */
  readonly checkpoints?: ReadonlyMap<string, unknown>;
}

/** The channel of each key. They serve as patterns and are never updated, so any number of threads can share them. */
export class Rules {
  readonly #listed: ReadonlyMap<string, BaseChannel<unknown>>;
  readonly #messages = toChannel('messages', addMessages);
  readonly #other = new LastValueChannel<unknown>();

  constructor(spec: object) {
    const given = Object.entries(spec).filter(([, rule]) => rule !== undefined);
    this.#listed = new Map(given.map(([key, rule]) => [key, toChannel(key, rule)]));
  }

  /** The state after one step. Throws an error that names the key. */
  step(before: Folded, updates: readonly Values[], messagesKey: string): Folded {
    const values = new Map(Object.entries(before.values));
    const checkpoints = new Map(before.checkpoints);
    for (const key of new Set([...this.#listed.keys(), ...updates.flatMap((update) => Object.keys(update))])) {
      const rule = this.#listed.get(key) ?? (key === messagesKey ? this.#messages : this.#other);
      try {
        const channel = rule.fromCheckpoint(checkpoints.has(key) ? checkpoints.get(key) : values.get(key));
        const value = channel.update(updates.map((update) => getOwn(update, key)).filter((one) => one !== undefined));
        if (value === undefined) values.delete(key);
        else values.set(key, value);
        if (value === undefined) checkpoints.set(key, channel.checkpoint());
        else checkpoints.delete(key);
      } catch (cause) {
        const problem = `The channel of "${key}" failed: ${describe(cause).replace(/\.$/, '')}.`;
        const fix = "Make it match the graph's in stateChannels(). The server's state is used instead.";
        throw new StreamResourceError('usage', `${problem} ${fix}`, { cause });
      }
    }
    return { values: Object.fromEntries(values), checkpoints };
  }
}

function toChannel(key: string, rule: unknown): BaseChannel<unknown> {
  if (typeof (rule as Partial<BaseChannel<unknown>> | null)?.fromCheckpoint === 'function') {
    return rule as BaseChannel<unknown>;
  }
  if (typeof rule !== 'function' || rule.prototype?.fromCheckpoint) {
    const fix = 'Give it a channel such as new TopicChannel(), or a reducer such as sumNumbers.';
    throw new StreamResourceError('usage', `stateChannels() has no rule for "${key}". ${fix}`);
  }
  // These also take a single item, which could not be the start of a list.
  const start = rule === appendList || rule === addMessages ? [] : undefined;
  return new BinaryOperatorAggregate(rule as StateReducer<unknown>, start);
}
