import type { KeyValueStorage } from 'stream-resource/internal';

/** A storage, with the writes that it has not confirmed held in memory. Without a storage, memory holds everything. */
export class Store {
  /** `null` stands for a deletion. A write that has failed stays here, so the page goes on with it. */
  readonly unconfirmed = new Map<string, string | null>();
  /** The unconfirmed keys that will stay so: their write has failed, or there is no storage. */
  readonly lost = new Set<string>();
  hasFailed = false;
  readonly #storage: Promise<KeyValueStorage | undefined>;
  readonly #writing = new Map<string, Promise<void>>();

  constructor(storage: KeyValueStorage | undefined | Promise<KeyValueStorage | undefined>) {
    this.#storage = Promise.resolve(storage);
  }

  async get(key: string): Promise<string | undefined> {
    const stored = this.unconfirmed.has(key) ? this.unconfirmed.get(key) : await (await this.#storage)?.get(key);
    return stored == null ? undefined : String(stored);
  }

  /** In order. */
  async keys(prefix: string): Promise<string[]> {
    // A write may be confirmed while the storage lists its keys, and would then be in neither.
    const before = [...this.unconfirmed];
    const stored = (await (await this.#storage)?.keys()) ?? [];
    const all = new Map([...stored.map((key) => [String(key), ''] as const), ...before, ...this.unconfirmed]);
    return [...all.keys()].filter((key) => key.startsWith(prefix) && all.get(key) !== null).sort();
  }

  /** Writes of one key keep their order, and those that a later one has replaced are skipped. */
  put(key: string, value: string | null): Promise<void> {
    this.unconfirmed.set(key, value);
    const write = (): Promise<void> => this.#write(key);
    const done = Promise.resolve(this.#writing.get(key)).then(write, write);
    const forget = (): unknown => this.#writing.get(key) === done && this.#writing.delete(key);
    this.#writing.set(key, done);
    done.then(forget, forget);
    return done;
  }

  async #write(key: string): Promise<void> {
    const storage = await this.#storage;
    const value = this.unconfirmed.get(key);
    if (value === undefined) return;
    if (!storage && value !== null) return void this.lost.add(key);
    this.lost.delete(key);
    try {
      await (value === null ? storage?.del(key) : storage?.set(key, value));
    } catch (problem) {
      this.hasFailed = true;
      if (value !== null) this.lost.add(key);
      throw problem;
    }
    if (this.unconfirmed.get(key) === value) this.unconfirmed.delete(key);
  }
}
