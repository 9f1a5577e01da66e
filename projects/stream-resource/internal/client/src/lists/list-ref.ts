import type { Injector, ResourceStatus, Signal } from '@angular/core';
import type { ConnectionOptions, StreamResourceError } from 'stream-resource/internal';

/** What the options of every list have. Each overrides the provider's. */
export interface ListOptions extends ConnectionOptions {
  /** How many rows come at first, and with each `loadMore()`. */
  pageSize?: number;
  /** Needed outside an injection context. The list is destroyed with it. */
  injector?: Injector;
}

/** What every list has. It can stand in for Angular's read-only `Resource`, and each member works detached. */
export interface ListRef<Item> {
  /** The rows. They stay while the list reloads or fails, and reading them never throws. */
  readonly value: Signal<Item[]>;
  readonly status: Signal<ResourceStatus>;
  /** True for the first page, `loadMore()` and `reload()`, but not while the list catches up by itself. */
  readonly isLoading: Signal<boolean>;
  /** Why the last load or write failed. The next one that you ask for clears it, as does the end of an outage. */
  readonly error: Signal<StreamResourceError | undefined>;
  readonly hasMore: Signal<boolean>;
  readonly snapshot: Signal<
    | { readonly status: Exclude<ResourceStatus, 'error'>; readonly value: Item[] }
    | { readonly status: 'error'; readonly error: Error }
  >;
  hasValue(): this is ListRef<Item>;
  /** Adds a page. Like the other methods it never rejects: a failure shows in `error()`. */
  loadMore(): Promise<void>;
  /** Fetches every loaded page again, to see what other tabs and users have changed. */
  reload(): Promise<void>;
  destroy(): void;
}
