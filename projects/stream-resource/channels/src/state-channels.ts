import type { StateChannels } from 'stream-resource';
import type { StateReducer } from './reducers';
import { RunFold } from './run-fold';
import { Rules } from './rules';

/** For each key of the state that does not just keep the last value: its channel, or its reducer. */
export type ChannelSpec<T> = {
  [Key in keyof T]?: unknown extends T[Key]
    ? ChannelOf<unknown> | ((current: never, update: never) => unknown)
    : ChannelOf<T[Key]> | StateReducer<NonNullable<T[Key]>>;
};

/** Only `get()` is compared, so that `new TopicChannel()` infers its items from the key. */
interface ChannelOf<Value> {
  get(): Value | undefined;
  fromCheckpoint: object;
}

export interface StateChannelsOptions {
  /**
   * For lean mode: groups of nodes that run in one step. The server merges their updates in the order of their names,
   * and the stream tells that they belong together only if they send messages.
   */
  parallel?: readonly (readonly string[])[];
}

/**
 * Describes how a graph's state merges, for the `channels` option. Keys that it does not list keep the last value, and
 * messages use `addMessages`. It holds no state, so one definition can serve many threads.
 *
 * ```ts
 * channels: stateChannels({ sources: new TopicChannel(), total: sumNumbers })
 * ```
 */
export function stateChannels<T extends object = Record<string, unknown>>(
  spec: NoInfer<ChannelSpec<T>> = {},
  { parallel = [] }: StateChannelsOptions = {},
): StateChannels<T> {
  const rules = new Rules(spec);
  return {
    ɵmerge: (values, update, messagesKey) => rules.step({ values }, [update], messagesKey).values,
    ɵfold: (host) => new RunFold(host, rules, parallel),
  };
}
