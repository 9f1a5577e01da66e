import {
  type StreamEvent,
  type StreamResourceError,
  ɵisRecord,
  type ɵRunReader,
  type ɵRunRecord,
  ɵuuid,
} from 'stream-resource';
import type { Conversation, Values } from '../wire/types';
import { type Checkpoint, fromRecord, idAfter, ROOT, type Standing, toRecord } from './checkpoint';
import { HEADER, type UserStorage, storageError } from './user-storage';

export interface Header {
  createdAt: string;
  metadata: Values;
}

/** The last run that this page has started on a thread. */
export interface LocalRun {
  readonly record: ɵRunRecord;
  /** The `threadId` of its request. */
  readonly serverThreadId: string;
  readonly feed: { from(position: number): AsyncIterable<StreamEvent>; reader(): ɵRunReader };
  /** Resolves once it has been read to its end. */
  readonly done: Promise<void> | undefined;
  stop(): void;
}

/** A thread that the page keeps: a tree of checkpoints, which a storage may mirror. It changes in memory first. */
export class LocalThread {
  header: Header | undefined;
  /** Oldest first. */
  checkpoints: Checkpoint[] = [ROOT];
  /** The newest checkpoint that this page has made or shown. */
  seen = ROOT;
  run: LocalRun | undefined;
  /** The names of the records that the storage is known to have, and of those that it is still to get or lose. */
  readonly #stored = new Set<string>();
  readonly #changed = new Set<string>();
  #readError: StreamResourceError | undefined;
  #reportedMessage: string | undefined;
  #chain: Promise<unknown> = Promise.resolve();

  constructor(readonly id: string) {}

  get head(): Checkpoint {
    return this.checkpoints.at(-1)!;
  }

  get exists(): boolean {
    return !!this.header || this.head !== ROOT;
  }

  /** No storage has had it, so its absence from one does not mean that another tab has deleted it. */
  get isOnlyInMemory(): boolean {
    return this.exists && !this.#stored.size;
  }

  get isRunning(): boolean {
    return !!this.run && !this.run.record.end;
  }

  get hasUnsavedHeader(): boolean {
    return this.#changed.has(HEADER);
  }

  find(id: unknown): Checkpoint | undefined {
    return this.checkpoints.findLast((checkpoint) => checkpoint.id === id);
  }

  /** Creates the thread if need be. */
  mergeMetadata(metadata: Values): void {
    const { header } = this;
    this.header = {
      createdAt: header?.createdAt ?? new Date().toISOString(),
      metadata: { ...header?.metadata, ...metadata },
    };
    this.#changed.add(HEADER);
  }

  /** Whether a new child of this checkpoint would be a fork. */
  hasMovedPast(checkpoint: Checkpoint): boolean {
    return this.checkpoints.some(({ parent }) => parent === checkpoint);
  }

  /**
   * The `branchId` for a child of this checkpoint. A server that remembers threads would add a fork to the end of the
   * conversation that it has, so a fork gets an id that the server does not know.
   *
   * @param questions Those that the child carries on with, which only the old id can answer.
   */
  branchAfter(parent: Checkpoint, questions: Standing['questions']): string | undefined {
    return !questions && this.hasMovedPast(parent) ? ɵuuid() : parent.branchId;
  }

  add(parent: Checkpoint, { messages, state, usage, subagentCalls }: Conversation, standing: Standing): Checkpoint {
    const checkpoint = { ...standing, id: idAfter(this.head.id), parent, messages, state, usage, subagentCalls };
    this.checkpoints.push(checkpoint);
    this.#changed.add(checkpoint.id);
    return (this.seen = checkpoint);
  }

  /** Takes back what a run has added, except what another tab has built on. */
  removeRun(runId: string): void {
    this.#remove(this.checkpoints.filter((own) => own.runId === runId));
  }

  /** Forgets the thread. */
  delete(storage: UserStorage | undefined): Promise<void> {
    this.run?.stop();
    return this.#inTurn(async () => {
      await this.#erase(storage, (await storage?.index())?.get(this.id) ?? []);
    }).catch((cause) => Promise.reject(storageError('written', cause)));
  }

  /** Throws while something cannot be written, and once for what cannot be read, since that may never change. */
  async checkSaved(storage: UserStorage | undefined): Promise<void> {
    const unwritten = await this.save(storage);
    if (unwritten) throw unwritten;
    if (!this.#readError || this.#readError.message === this.#reportedMessage) return;
    this.#reportedMessage = this.#readError.message;
    throw this.#readError;
  }

  /** Writes what has changed, in order. What fails is tried again the next time. */
  save(storage: UserStorage | undefined): Promise<StreamResourceError | undefined> {
    return this.#inTurn(async () => {
      for (const name of storage ? this.#changed : []) {
        const checkpoint = this.find(name);
        const current = name === HEADER ? this.header : checkpoint;
        if (current) await storage!.write(this.id, name, checkpoint ? toRecord(checkpoint) : current);
        else await storage!.remove(this.id, name);
        this.#stored[current ? 'add' : 'delete'](name);
        // It may have changed again in the meantime, and then comes round once more.
        this.#changed.delete(name);
        if (current !== (name === HEADER ? this.header : this.find(name))) this.#changed.add(name);
      }
      return undefined;
    }).catch((cause) => storageError('written', cause));
  }

  /** Reads what other tabs and earlier page loads have stored. A damaged record costs only what builds on it. */
  async load(storage: UserStorage | undefined): Promise<void> {
    this.#readError = await this.#inTurn(async () => {
      if (!storage) return undefined;
      const names = (await storage.index()).get(this.id) ?? [];
      const listed = new Set(names);
      const gone = new Set([...this.#stored].filter((name) => !listed.has(name)));
      // Another tab has deleted the thread. What is left of it came from a run that was under way.
      if (gone.has(HEADER) || (gone.size && !names.length)) return this.#erase(storage, names);
      // Or it has rolled a run back.
      this.#remove(this.checkpoints.filter(({ id }) => gone.has(id)));
      const unread = names.filter((name) => !this.#changed.has(name) && (name === HEADER || !this.#stored.has(name)));
      const records = await Promise.allSettled(unread.map((name) => storage.read(this.id, name)));
      let problem: unknown;
      records.forEach((record, at) => {
        try {
          if (record.status === 'rejected') throw record.reason;
          this.#take(unread[at]!, record.value);
        } catch (cause) {
          problem ??= cause;
        }
      });
      this.checkpoints.sort((a, b) => (a.id < b.id ? -1 : 1));
      if (problem) throw problem;
      return undefined;
    }).catch((cause) => storageError('read', cause));
  }

  #take(name: string, record: Values): void {
    if (name !== HEADER) {
      const parent = this.find(record['parent']);
      if (!parent) throw new TypeError(`"${record['parent']}" is missing`);
      this.checkpoints.push(fromRecord(name, record, parent));
    } else if (!this.#changed.has(HEADER)) this.header = headerIn(record);
    this.#stored.add(name);
  }

  /** The next save brings the storage into line, and so restores a lost checkpoint that a later one needs. */
  #remove(checkpoints: Checkpoint[]): void {
    for (const checkpoint of checkpoints.reverse()) {
      this.#changed.add(checkpoint.id);
      if (this.hasMovedPast(checkpoint)) continue;
      this.checkpoints = this.checkpoints.filter((other) => other !== checkpoint);
      if (this.seen === checkpoint) this.seen = checkpoint.parent!;
    }
  }

  /** The header goes last, so that a failure leaves nothing that no list shows. */
  async #erase(storage: UserStorage | undefined, names: string[]): Promise<undefined> {
    for (const name of [...names.filter((other) => other !== HEADER).reverse(), HEADER]) {
      await storage?.remove(this.id, name);
    }
    this.run?.stop();
    this.header = this.run = undefined;
    this.checkpoints = [(this.seen = ROOT)];
    this.#stored.clear();
    this.#changed.clear();
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#chain.then(work);
    this.#chain = done.catch(() => undefined);
    return done;
  }
}

export function headerIn({ createdAt, metadata }: Values): Header {
  return { createdAt: String(createdAt), metadata: ɵisRecord(metadata) ? metadata : {} };
}
