import { DestroyRef, effect, inject, Injector, InjectionToken, isSignal, untracked } from '@angular/core';
import {
  type ConnectionOptions,
  type SearchRequest,
  StreamResourceError,
  type ThreadInfo,
  ɵisEqual,
  ɵuserKeyOf,
} from 'stream-resource';
import { pendingQuestions, type Standing, timeOf } from './checkpoint';
import { headerIn, type LocalRun, LocalThread } from './local-thread';
import { HEADER, type UserStorage, storageError } from './user-storage';

/** The threads that a page holds, by user. */
class Stores {
  readonly #injector = inject(Injector);
  readonly #byUser = new Map<string | null, ThreadStore>();

  constructor() {
    inject(DestroyRef).onDestroy(() => this.#byUser.forEach((store) => store.close()));
  }

  of(user: string | null, { userKey }: ConnectionOptions): ThreadStore {
    if (untracked(() => ɵuserKeyOf({ userKey })) !== user)
      throw new StreamResourceError('auth', 'The user has changed.');
    const known = this.#byUser.get(user);
    if (known) return known;
    const store = new ThreadStore();
    this.#byUser.set(user, store);
    if (!isSignal(userKey)) return store;
    const forget = (): void => {
      if (ɵuserKeyOf({ userKey }) === user) return;
      this.#byUser.delete(user);
      store.close();
      watcher.destroy();
    };
    const watcher = untracked(() => effect(forget, { injector: this.#injector }));
    return store;
  }
}

const STORES = /* @__PURE__ */ new InjectionToken('stream-resource ag-ui threads', { factory: () => new Stores() });

/** For the user who is signed in now, whose threads leave the page's memory when they sign out. */
export function storeOf(
  injector: Injector,
  settings: ConnectionOptions,
): { user: string | null; store(): ThreadStore } {
  const stores = injector.get(STORES);
  const user = untracked(() => ɵuserKeyOf(settings));
  return { user, store: () => stores.of(user, settings) };
}

export class ThreadStore {
  readonly #threads = new Map<string, LocalThread>();

  /** It may not exist yet. */
  thread(id: string): LocalThread {
    if (!this.#threads.has(id)) this.#threads.set(id, new LocalThread(id));
    return this.#threads.get(id)!;
  }

  runOf(runId: string): LocalRun | undefined {
    return [...this.#threads.values()].find(({ run }) => run?.record.id === runId)?.run;
  }

  close(): void {
    for (const { run } of this.#threads.values()) run?.stop();
  }

  /** The most recently updated first. It reads two records for each thread that it passes, and no conversation. */
  async search(
    storage: UserStorage | undefined,
    { metadata, status, offset, limit }: SearchRequest,
  ): Promise<ThreadInfo[]> {
    const index = await storage?.index().catch((cause) => Promise.reject(storageError('read', cause)));
    const newest = new Map([...(index ?? [])].map(([id, names]) => [id, names.findLast((name) => name !== HEADER)]));
    for (const { id, head, isOnlyInMemory } of this.#threads.values()) {
      const isAhead = head.id > (newest.get(id) ?? '');
      if (newest.has(id) ? isAhead : isOnlyInMemory) newest.set(id, head.id);
    }
    const rows: ThreadInfo[] = [];
    for (const [id, name = ''] of [...newest].sort(([, a = ''], [, b = '']) => (a < b ? 1 : -1))) {
      if (rows.length >= offset + limit) break;
      const row = await this.#row(storage, id, name);
      const matches = Object.entries(metadata).every(([key, value]) => ɵisEqual(row?.metadata?.[key], value));
      if (row && matches && (!status || row.status === status)) rows.push(row);
    }
    return rows.slice(offset);
  }

  async #row(storage: UserStorage | undefined, id: string, newest: string): Promise<ThreadInfo | undefined> {
    const thread = this.#threads.get(id);
    const stored = thread?.hasUnsavedHeader
      ? undefined
      : await storage?.read(id, HEADER).then(headerIn, () => undefined);
    const header = stored ?? thread?.header;
    if (!header) return undefined;
    const head: Standing = thread?.find(newest) ??
      (await storage?.read(id, newest).catch(() => undefined)) ?? { error: '' };
    const interrupts = pendingQuestions(head);
    const atRest = interrupts.length ? 'interrupted' : head.error === undefined ? 'idle' : 'error';
    return {
      thread_id: id,
      status: thread?.isRunning ? 'busy' : newest ? atRest : 'idle',
      created_at: header.createdAt,
      updated_at: timeOf(newest) ? new Date(timeOf(newest)).toISOString() : header.createdAt,
      metadata: header.metadata,
      interrupts: { agent: interrupts },
    };
  }
}
