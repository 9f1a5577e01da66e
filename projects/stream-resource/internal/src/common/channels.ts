import type { StreamResourceError } from './error';
import type { Values } from './json';
import type { StreamEvent, ThreadState } from './wire';

/** How a graph's state merges. Make one with `stateChannels()` from `stream-resource/channels`. */
export interface StateChannels<T extends object = object> {
  /** Carries the state's type. Never set. */
  readonly ɵstate?: T;
  /** The state after one update. Throws a `StreamResourceError` that names the key. */
  ɵmerge(state: Values, update: Values, messagesKey: string): Values;
  /** Starts folding a run that has no snapshots. It lives here so that other apps do not pay for it. */
  ɵfold(host: FoldHost): Fold;
}

/** What the thread offers to a fold. */
export interface FoldHost {
  readonly model: {
    readonly messagesKey: string;
    /** The state as last fetched, without its values. */
    readonly head: { readonly state: ThreadState } | undefined;
    readonly conversation: {
      readonly values: Values;
      readonly transcript: { readonly messages: readonly { id?: string; key: string; type: string }[] };
      readonly keys: { give(id: string, key: string): unknown };
    };
  };
  /** How the run starts; absent if it is joined. With a command, `input` is its update. */
  readonly spec: { input: Values | null; command: unknown; checkpointId: string | undefined } | undefined;
  /** Stands for a root snapshot. With `ends`, only the streamed messages of the tasks that it picks end. */
  commit(values: Values, ends?: (source: { task: string; rootNode: string }) => boolean): void;
  /** Fetches the server's state. Resolves to `undefined` if that fails or the run has ended. */
  fetch(checkpointId?: string): Promise<ThreadState | undefined>;
  /** Fetches the graph's nodes and edges. */
  graph(): Promise<unknown>;
  /** Shows in `error()`, and lets the run go on. */
  report(error: StreamResourceError): void;
}

export interface Fold {
  /** Resolves once the run may be sent. Never rejects. */
  readonly ready: Promise<void>;
  /** Nothing shows yet that the graph has started, so its input may not have been stored. */
  readonly isSilent: boolean;
  /** Gets each event, once, after the thread has applied it. Tokens that only extend a message are left out. */
  apply(event: StreamEvent): void;
  /** Gets the server's state when the run ends or pauses, just before it replaces the folded one. */
  verify(values: Values, wasBroken: boolean): void;
}

/** A write that `updateState()` accepts. Make one with `Channel.writeTo()` from `stream-resource/channels`. */
export interface StateWrite<Update> {
  ɵupdate(): Update;
}
