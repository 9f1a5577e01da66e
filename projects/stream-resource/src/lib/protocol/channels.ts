import type { StreamResourceError } from './error';
import type { Values } from './json';
import type { RunBody, StreamEvent } from './wire';

/** How a graph's state merges. Make one with `stateChannels()` from `stream-resource/channels`. */
export interface StateChannels<T extends object = object> {
  /** Carries the state's type. Never set. */
  readonly ɵstate?: T;
  /** The state after one step's updates. Throws a `StreamResourceError` that names the key. */
  ɵmerge(state: Values, updates: readonly Values[], messagesKey: string): Values;
  /** Starts folding a run that has no snapshots. It lives here so that other apps do not pay for it. */
  ɵfold(host: FoldHost): Fold;
}

/** What the thread offers to a fold. */
export interface FoldHost {
  readonly messagesKey: string;
  /** The request that started the run; absent if the run was joined. */
  readonly body: RunBody | undefined;
  /** The state as last committed or fetched. */
  values(): Values;
  /** Stands for a root snapshot. With `nodes`, only the streamed messages of those root nodes end. */
  commit(values: Values, nodes?: readonly string[]): void;
  /** Fetches the server's state. Resolves to `undefined` if that fails or the run has ended. */
  fetch(): Promise<Values | undefined>;
  /** Shows in `error()`, and lets the run go on. */
  report(error: StreamResourceError): void;
}

export interface Fold {
  /** Gets each event but tokens, once, after the thread has applied it. */
  apply(event: StreamEvent): void;
  /** Gets the server's state when the run ends or pauses, just before it replaces the folded one. */
  verify(values: Values): void;
}

/** A write that `updateState()` accepts. Make one with `Channel.writeTo()` from `stream-resource/channels`. */
export interface StateWrite<Update> {
  ɵupdate(): Update;
}
