import { DestroyRef, effect, inject, InjectionToken, Injector, isSignal, signal, untracked } from '@angular/core';
import { Subject } from 'rxjs';
import type { ConnectionOptions } from './options';

type UserOption = Pick<ConnectionOptions, 'userKey'>;

/** One user's time in the page. Key a `WeakMap` by it to keep something in memory for that user alone. */
export interface Session {
  /** `null` for a guest. */
  readonly userKey: string | null;
  /** Aborts once no `userKey` option names the user, their data has been cleared, or the app is destroyed. */
  readonly signal: AbortSignal;
}

export function userKeyOf({ userKey }: UserOption): string | null {
  return (typeof userKey === 'function' ? userKey() : userKey) ?? null;
}

/** Returns a function that tells whether the user who is signed in now still is. */
export function watchUser({ userKey }: UserOption): () => boolean {
  const key = userKeyOf({ userKey });
  return () => userKeyOf({ userKey }) === key;
}

/** Who is signed in, as the `userKey` options of the page's refs and lists tell. */
export class Sessions {
  /** A `userKey` has changed, or a session has been ended. */
  readonly changes = new Subject<void>();
  readonly #injector = inject(Injector);
  readonly #open = new Map<string | null, Session & { abort: AbortController; options: Set<UserOption['userKey']> }>();
  /** Counts the options that are signals, so that the effect which follows them takes in each new one. */
  readonly #watched = signal(0);

  constructor() {
    inject(DestroyRef).onDestroy(() => this.#open.forEach(({ abort }) => abort.abort()));
  }

  get userKeys(): (string | null)[] {
    return [...this.#open.keys()];
  }

  /** Of the user whom this option names now. */
  of({ userKey: option }: UserOption): Session {
    return untracked(() => {
      const userKey = userKeyOf({ userKey: option });
      const abort = new AbortController();
      const session = this.#open.get(userKey) ?? { userKey, signal: abort.signal, abort, options: new Set() };
      this.#open.set(userKey, session);
      if (isSignal(option) && !session.options.has(option)) {
        if (!this.#watched()) effect(() => this.#follow(), { injector: this.#injector });
        this.#watched.update((count) => count + 1);
      }
      session.options.add(option);
      return session;
    });
  }

  /** Returns a function that tells whether the present session of this option's user goes on. */
  watch({ userKey }: UserOption): () => boolean {
    const { signal } = this.of({ userKey });
    const isSameUser = untracked(() => watchUser({ userKey }));
    return () => !signal.aborted && untracked(isSameUser);
  }

  end(userKey: string | null): void {
    const session = this.#open.get(userKey);
    this.#open.delete(userKey);
    session?.abort.abort();
    this.changes.next();
  }

  #follow(): void {
    this.#watched();
    for (const { userKey, options } of [...this.#open.values()]) {
      const left = [...options].filter((option) => userKeyOf({ userKey: option }) !== userKey);
      for (const option of left) options.delete(option);
      if (left.length) untracked(() => (options.size ? this.changes.next() : this.end(userKey)));
    }
  }
}

export const SESSIONS = /* @__PURE__ */ new InjectionToken('stream-resource sessions', {
  factory: () => new Sessions(),
});
