import {
  assertInInjectionContext,
  DestroyRef,
  ErrorHandler,
  inject,
  Injector,
  type Signal,
  signal,
  untracked,
} from '@angular/core';
import type {
  RunOutcome,
  StreamEvent,
  StreamResourceRef,
  StreamTypes,
  ɵRefInternals as RefInternals,
} from 'stream-resource';
import { isEqual } from 'stream-resource/internal/client';
import type { BaseChannel } from './channels';
import { isCached, reportsIn, splitName } from './events';

/** What `channelSignal()` offers to `pick`. `namespace` lists the subgraphs around it, and is empty in the root graph. */
export type ChannelEvent<T = Record<string, unknown>, Custom = unknown> =
  | { type: 'update'; node: string; update: Partial<T>; namespace: readonly string[] }
  | { type: 'custom'; data: Custom; namespace: readonly string[] };

/**
 * Feeds a copy of `channel` from an agent's updates and custom events, and gives its value as a Signal. It starts over
 * when the agent moves to another thread. Call it in an injection context, or pass an injector.
 *
 * ```ts
 * readonly finished = channelSignal(this.agent, new TopicChannel<string>(), (event) =>
 *   event.type === 'update' ? event.node : undefined,
 * );
 * ```
 *
 * @param pick Returns the update for the channel, or `undefined` to pass over the event.
 */
export function channelSignal<T extends object, Types extends StreamTypes, Value, Update>(
  agent: StreamResourceRef<T, Types>,
  channel: BaseChannel<Value, Update>,
  pick: (event: ChannelEvent<T, Types['customEvent']>) => NoInfer<Update> | undefined,
  options: { injector?: Injector } = {},
): Signal<Value> {
  if (!options.injector) assertInInjectionContext(channelSignal);
  const injector = options.injector ?? inject(Injector);
  const errors = injector.get(ErrorHandler);
  const start = channel.checkpoint();
  let own = channel.fromCheckpoint(start);
  let feed = new Feed();
  const value = signal(own.get());

  const take = (event: StreamEvent | null): void => {
    if (!event) {
      feed = new Feed();
      own = channel.fromCheckpoint(start);
      return value.set(own.get());
    }
    for (const offered of feed.read(event)) {
      try {
        const update = pick(offered as ChannelEvent<T, Types['customEvent']>);
        if (update !== undefined) value.set(own.update([update]));
      } catch (error) {
        errors.handleError(error);
      }
    }
  };
  const subscription = (agent as unknown as RefInternals).ɵevents.subscribe((event) => untracked(() => take(event)));
  injector.get(DestroyRef).onDestroy(() => subscription.unsubscribe());
  return value.asReadonly();
}

/** Turns one thread's events into what `pick` is offered, without the updates that a resumed run repeats. */
class Feed {
  #ofThisRun: ChannelEvent[] = [];
  #repeatable: ChannelEvent[] = [];

  read({ event, data }: StreamEvent): ChannelEvent[] {
    const { mode, namespace } = splitName(event);
    if (mode === 'custom') return [{ type: 'custom', data, namespace }];
    if (mode === 'end') {
      const isFinished = (data as RunOutcome).status === 'success';
      this.#repeatable = isFinished ? [] : [...this.#repeatable, ...this.#ofThisRun];
      this.#ofThisRun = [];
      return [];
    }
    return reportsIn(data)
      .flatMap(({ node, updates }) =>
        (updates.length ? updates : [{}]).map((update): ChannelEvent => ({ type: 'update', node, update, namespace })),
      )
      .filter((offered) => {
        const at = isCached(data) ? this.#repeatable.findIndex((old) => isEqual(old, offered)) : -1;
        if (at >= 0) this.#repeatable.splice(at, 1);
        this.#ofThisRun.push(offered);
        return at < 0;
      });
  }
}
