import { type ConnectionOptions, StreamResourceError } from 'stream-resource';
import { describe, isRecord, parseJson, type Records, type Values, writeJson } from '../engine';

/** Keeps strings by key. The module `idb-keyval` is one. */
export type ThreadStorage = Exclude<ConnectionOptions['storage'], false | undefined>;

const FORMAT = 2;

/** The record of a thread's own fields, beside those of its checkpoints. */
export const HEADER = 'thread';
/** Format 1 did not say which server a thread is for. This marks it in both places once one server has opened it. */
const CLAIMED = 'claimed';

/** The threads of one user on one server. Each record has a key of its own, so that no tab writes over another's. */
export class ThreadRecords {
  readonly #storage: Records;
  /** Unset once it is known to hold nothing. */
  #format1: Records | undefined;
  /** The threads of format 1 that this server may open, and whether it has claimed each. */
  #older = new Map<string, boolean>();

  constructor(storage: Records, format1: Records) {
    this.#storage = storage;
    this.#format1 = format1;
  }

  /** The names of each thread's records, in order. */
  async index(): Promise<Map<string, string[]>> {
    const [index, older] = (await Promise.all([this.#storage.keys(), this.#format1?.keys()])).map(byThread);
    if (!older!.size) this.#format1 = undefined;
    this.#older = new Map();
    for (const [id, names] of older!) {
      const own = index!.get(id) ?? [];
      if (names.includes(CLAIMED) && !own.includes(CLAIMED)) continue;
      this.#older.set(id, names.includes(CLAIMED));
      index!.set(id, [...new Set([...own, ...names])].filter((name) => name !== CLAIMED).sort());
    }
    return index!;
  }

  /** Makes a thread of format 1 this server's alone. If the storage refuses, the next load tries again. */
  async claim(threadId: string): Promise<void> {
    if (this.#older.get(threadId) !== false) return;
    const key = `${threadId}/${CLAIMED}`;
    await this.#storage
      .set(key, '{}')
      .then(() => this.#format1?.set(key, '{}'))
      .catch(() => undefined);
  }

  /** Resolves to `undefined` for a record that is damaged or from a newer release, and rejects if the storage fails. */
  async read(threadId: string, name: string): Promise<Values | undefined> {
    const key = `${threadId}/${name}`;
    const record = parseJson((await this.#storage.get(key)) ?? (await this.#olderOf(threadId)?.get(key)) ?? '');
    return isRecord(record) && (record['v'] === 1 || record['v'] === FORMAT) ? record : undefined;
  }

  write(threadId: string, name: string, record: object): Promise<void> {
    return this.#storage.set(`${threadId}/${name}`, writeJson({ v: FORMAT, ...record }));
  }

  async remove(threadId: string, name: string): Promise<void> {
    const older = this.#olderOf(threadId);
    for (const key of older && name === HEADER ? [name, CLAIMED] : [name]) {
      await older?.del(`${threadId}/${key}`);
      await this.#storage.del(`${threadId}/${key}`);
    }
  }

  #olderOf(threadId: string): Records | undefined {
    return this.#older.has(threadId) ? this.#format1 : undefined;
  }
}

function byThread(keys: readonly string[] = []): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const key of keys) {
    const at = key.lastIndexOf('/');
    const [id, name] = [key.slice(0, at), key.slice(at + 1)];
    if (at > 0 && !index.get(id)?.push(name)) index.set(id, [name]);
  }
  return index;
}

export function storageError(failure: 'read' | 'written', cause: unknown): StreamResourceError {
  const message = `The thread's storage could not be ${failure}: ${describe(cause).replace(/\.$/, '')}.`;
  return failure === 'read'
    ? new StreamResourceError('protocol', message, { cause, reason: 'storage', retryable: true })
    : new StreamResourceError('limit', `${message} The chat goes on in memory.`, {
        cause,
        reason: 'storage',
        retryable: true,
      });
}
