import type { Signal } from '@angular/core';
import type { ListOptions, ListRef } from 'stream-resource/internal/client';

/** One long-term memory. */
export interface StoreItem<Value extends object = Record<string, unknown>> {
  /** The list's own namespace, or one below it. */
  namespace: readonly string[];
  key: string;
  value: Value;
  /** As the server wrote it, in ISO 8601. `''` for a new item that it has not listed yet. */
  createdAt: string;
  updatedAt: string;
  /** How well it matches `query`: the higher, the better. Aegra gives none. */
  score: number | undefined;
}

/** Options of `storeResource()`. The default `pageSize` is 20. A change of a Signal starts the list over. */
export interface StoreResourceOptions extends ListOptions {
  /** Lists the items in this namespace and below it. While it is `undefined`, the list is empty and asks nothing. */
  namespace: readonly string[] | Signal<readonly string[] | null | undefined>;
  /** Ranks the items by meaning. The server's store needs an index for that. */
  query?: string | Signal<string | null | undefined>;
  /** Lists only items whose value has these fields. */
  filter?: Record<string, unknown> | Signal<Record<string, unknown> | undefined>;
}

/** A list of long-term memories. */
export interface StoreResourceRef<Value extends object = Record<string, unknown>> extends ListRef<StoreItem<Value>> {
  /** The same signal as `value`. */
  readonly items: Signal<StoreItem<Value>[]>;
  /**
   * Adds or replaces an item. It shows at once, and is taken back if the server refuses. Resolves to whether it was stored.
   *
   * @param namespace Default: the list's own.
   */
  put(key: string, value: Value, namespace?: readonly string[]): Promise<boolean>;
  /**
   * Hides the item at once, and brings it back if the server refuses. Resolves to whether it is gone.
   *
   * @param namespace Default: the list's own. Give the item's, if it may be below that.
   */
  delete(key: string, namespace?: readonly string[]): Promise<boolean>;
}
