import type { Signal } from '@angular/core';
import type { Interrupt } from 'stream-resource';
import type { ListOptions, ListRef } from 'stream-resource/internal/client';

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

/**
 * Options of `threadsResource()`. Each overrides the provider's `assistants[assistantId]`, then the provider's own.
 * The default `pageSize` is 20.
 */
export interface ThreadsResourceOptions extends ListOptions {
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
}

/** A list of threads, the most recently updated first. */
export interface ThreadsResourceRef extends ListRef<ThreadSummary> {
  /** The same signal as `value`. */
  readonly threads: Signal<ThreadSummary[]>;
  /** The `userKey` option as it stands, or `null`. For what a component keeps per user. */
  readonly userKey: Signal<string | null>;
  hasValue(): this is ThreadsResourceRef;
  /** Shows the title at once, and takes it back if the server refuses. Resolves to whether it was stored. */
  rename(id: string, title: string): Promise<boolean>;
  /** Hides the row at once, and brings it back if the server refuses. Resolves to whether the thread is gone. */
  delete(id: string): Promise<boolean>;
}
