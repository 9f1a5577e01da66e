import type { StateChannels } from 'stream-resource';
import { Edges } from './edges';
import type { StateReducer } from './reducers';
import { ChannelFold } from './channel-fold';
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

/**
 * Describes how a graph's state merges, for the `channels` option. Keys that it does not list keep the last value, and
 * messages use `addMessages`. One definition can serve many threads.
 *
 * ```ts
 * channels: stateChannels({ sources: new TopicChannel(), total: sumNumbers })
 * ```
 */
export function stateChannels<T extends object = Record<string, unknown>>(
  spec: NoInfer<ChannelSpec<T>> = {},
): StateChannels<T> {
  const rules = new Rules(spec);
  const edgesByThread = new WeakMap<object, Edges>();
  return {
    ɵmerge: (values, update, messagesKey) => rules.step({ values }, [update], messagesKey).values,
    ɵfold: (host) => {
      // A joined run is not folded, so it needs none.
      const isWanted = edgesByThread.get(host.model)?.isWorthAskingAgain ?? true;
      if (host.spec && isWanted) edgesByThread.set(host.model, new Edges(host));
      return new ChannelFold(host, rules, edgesByThread.get(host.model));
    },
  };
}
