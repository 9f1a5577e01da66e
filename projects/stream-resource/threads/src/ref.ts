import type { Injector, ResourceStatus, Signal } from '@angular/core';
import type { ConnectionOptions, Interrupt, StreamResourceError } from 'stream-resource';

/** One row of a thread list. */
export interface ThreadSummary {
  id: string;
  /** The start of its first message, or what `rename()` gave it. `''` if it has none. */
  title: string;
  status: 'idle' | 'busy' | 'interrupted' | 'error';
  /** As the server wrote it, in ISO 8601. */
  createdAt: string;
  updatedAt: string;
  metadata: Record<string, unknown>;
  /** The questions at which it is paused. The rows of a list always have it. */
  interrupts?: Interrupt[];
}

/** Options of `threadsResource()`. Each overrides the provider's `assistants[assistantId]`, then the provider's own. */
export interface ThreadsResourceOptions extends ConnectionOptions {
  /** Lists only the threads of this graph or assistant. Default: those of all. A change starts the list over. */
  assistantId?: string | Signal<string | null | undefined>;
  /** Lists only threads with this status. A change starts the list over. */
  status?: ThreadSummary['status'] | Signal<ThreadSummary['status'] | null | undefined>;
  /**
   * Lists only threads whose title holds each of these words, whatever their case and accents. It reads the 1,000 most
   * recently updated threads, and 1,000 more with each `loadMore()`.
   */
  search?: string | Signal<string | null | undefined>;
  /** Lists only threads whose metadata holds these values. A change starts the list over. */
  metadata?: Record<string, unknown> | Signal<Record<string, unknown> | undefined>;
  /** How many threads come at first, and with each `loadMore()`. Default: 20. */
  pageSize?: number;
  /** Needed outside an injection context. The list is destroyed with it. */
  injector?: Injector;
}

/** A list of threads. It can stand in for Angular's read-only `Resource`, and each member works detached. */
export interface ThreadsResourceRef {
  /** The most recently updated first. It keeps its rows while it reloads or fails, and never throws. */
  readonly threads: Signal<ThreadSummary[]>;
  /** The same signal as `threads`. */
  readonly value: Signal<ThreadSummary[]>;
  readonly status: Signal<ResourceStatus>;
  /** True for the first page, `loadMore()` and `reload()`, but not while the list catches up with a run. */
  readonly isLoading: Signal<boolean>;
  /** Why the last load, rename or delete failed. The next of those that you call clears it. */
  readonly error: Signal<StreamResourceError | undefined>;
  readonly hasMore: Signal<boolean>;
  readonly snapshot: Signal<
    | { readonly status: Exclude<ResourceStatus, 'error'>; readonly value: ThreadSummary[] }
    | { readonly status: 'error'; readonly error: Error }
  >;
  hasValue(): this is ThreadsResourceRef;
  /** Adds a page. Like the other methods it never rejects: a failure shows in `error()`. */
  loadMore(): Promise<void>;
  /** Fetches every loaded page again, to see what other tabs and users have changed. */
  reload(): Promise<void>;
  /** Shows the title at once, and takes it back if the server refuses. Resolves to whether it was stored. */
  rename(id: string, title: string): Promise<boolean>;
  /** Hides the row at once, and brings it back if the server refuses. Resolves to whether the thread is gone. */
  delete(id: string): Promise<boolean>;
  destroy(): void;
}
