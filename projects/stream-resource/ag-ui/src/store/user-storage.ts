import { StreamResourceError, ɵdescribe, ɵisRecord } from 'stream-resource';
import type { Values } from '../wire/types';
import { FORMAT } from './checkpoint';

/** Keeps strings by key. The module `idb-keyval` is one. */
export interface ThreadStorage {
  get(key: string): Promise<unknown>;
  set(key: string, value: string): Promise<unknown>;
  del(key: string): Promise<unknown>;
  /** May list other keys too, which are left alone. */
  keys(): Promise<readonly unknown[]>;
}

/** The record of a thread's own fields, beside those of its checkpoints. */
export const HEADER = 'thread';

/** One user's records in a storage. Each has a key of its own, so that no tab writes over another's. */
export class UserStorage {
  readonly #storage: ThreadStorage;
  readonly #prefix: string;

  constructor(storage: ThreadStorage, userKey: string | null) {
    this.#storage = storage;
    this.#prefix = `stream-resource/${userKey === null ? '' : `@${encodeURIComponent(userKey)}`}/`;
  }

  /** The names of each thread's records, in order. */
  async index(): Promise<Map<string, string[]>> {
    const index = new Map<string, string[]>();
    for (const key of (await this.#storage.keys()).map(String).sort()) {
      const [, id, name] = (key.startsWith(this.#prefix) && /^(.*)\/(.+)$/s.exec(key.slice(this.#prefix.length))) || [];
      if (!id || !name) continue;
      if (!index.get(id)?.push(name)) index.set(id, [name]);
    }
    return index;
  }

  async read(threadId: string, name: string): Promise<Values> {
    const record: unknown = JSON.parse(String(await this.#storage.get(this.#key(threadId, name))));
    if (ɵisRecord(record) && record['v'] === FORMAT) return record;
    throw new TypeError(`"${name}" is not in format ${FORMAT}, so a newer release may have written it`);
  }

  write(threadId: string, name: string, record: object): Promise<unknown> {
    return this.#storage.set(this.#key(threadId, name), JSON.stringify({ v: FORMAT, ...record }));
  }

  remove(threadId: string, name: string): Promise<unknown> {
    return this.#storage.del(this.#key(threadId, name));
  }

  /**
   * Waits until no other tab holds the thread, and holds it until `signal` has aborted and `finish` is done, or the tab
   * closes. A page has no locks if it is no secure context, and is refused them if its site data is blocked.
   */
  async hold(threadId: string, signal: AbortSignal, finish: () => Promise<unknown>): Promise<void> {
    const aborted = new Promise((resolve) => signal.addEventListener('abort', resolve));
    await new Promise<unknown>((proceed) => {
      const held = navigator.locks?.request(this.#prefix + threadId, { signal }, (lock) => {
        proceed(lock);
        return aborted.then(finish);
      });
      Promise.resolve(held).then(proceed, proceed);
    });
    signal.throwIfAborted();
  }

  #key(threadId: string, name: string): string {
    return `${this.#prefix}${threadId}/${name}`;
  }
}

export function storageError(failure: 'read' | 'written', cause: unknown): StreamResourceError {
  const message = `The thread's storage could not be ${failure}: ${ɵdescribe(cause).replace(/\.$/, '')}.`;
  return new StreamResourceError(failure === 'read' ? 'protocol' : 'limit', `${message} The chat goes on in memory.`, {
    cause,
    reason: 'storage',
    retryable: true,
  });
}
