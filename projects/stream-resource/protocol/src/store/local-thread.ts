import type { StreamResourceError } from 'stream-resource';
import type { Conversation } from '../conversation/types';
import { isRecord, type RunRecord, uuid, type Values } from '../engine';
import type { Feed } from '../run/feed';
import { changeBetween, type Checkpoint, fromRecord, idAfter, ROOT, type Standing, toRecord } from './checkpoint';
import { Contents } from './contents';
import { HEADER, type ThreadRecords, storageError } from './records';

export interface Header {
  createdAt: string;
  metadata: Values;
}

/** The last run that this page has started on a thread. */
export interface LocalRun {
  readonly record: RunRecord;
  readonly branchId: string;
  readonly feed: Feed;
  /** Resolves once it has been read to its end. */
  readonly done: Promise<void>;
  stop(): void;
}

/** A thread that the page keeps: a tree of checkpoints, which the storage mirrors. It changes in memory first. */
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
  #contents = new Contents();
  /** From the last load. `newest` is the id of the newest checkpoint that could not be read. */
  #readError: { error: StreamResourceError; newest: string } | undefined;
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

  contentOf(checkpoint: Checkpoint): Conversation {
    return this.#contents.of(checkpoint);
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
    return !questions && this.hasMovedPast(parent) ? uuid() : parent.branchId;
  }

  add(parent: Checkpoint, conversation: Conversation, standing: Standing): Checkpoint {
    const change = changeBetween(this.contentOf(parent), conversation);
    const checkpoint = { ...standing, ...change, id: idAfter(this.head.id), parent };
    this.#contents.remember(checkpoint, conversation);
    this.checkpoints.push(checkpoint);
    this.#changed.add(checkpoint.id);
    return (this.seen = checkpoint);
  }

  /** Takes back what a run has added, except what another tab has built on. */
  removeRun(runId: string): void {
    this.#remove(this.checkpoints.filter((own) => own.runId === runId));
  }

  /** Forgets the thread. */
  delete(storage: ThreadRecords): Promise<void> {
    this.run?.stop();
    return this.#inTurn(async () => {
      await this.#erase(storage, (await storage.index()).get(this.id) ?? []);
    }).catch((cause) => Promise.reject(storageError('written', cause)));
  }

  /** Throws while something cannot be written, or damage hides the newest turn. Other damage is told once. */
  async checkSaved(storage: ThreadRecords): Promise<void> {
    const unwritten = await this.save(storage);
    if (unwritten) throw unwritten;
    if (this.#readError) await this.load(storage);
    const { error, newest = '' } = this.#readError ?? {};
    if (!error || (newest < this.head.id && error.message === this.#reportedMessage)) return;
    this.#reportedMessage = error.message;
    throw error;
  }

  /**
   * Writes what has changed. What fails is tried again the next time. All records go to the storage at once, since a
   * reload carries over only the writes that have been begun.
   */
  save(storage: ThreadRecords): Promise<StreamResourceError | undefined> {
    const currentOf = (name: string): unknown => (name === HEADER ? this.header : this.find(name));
    const saveOne = async (name: string): Promise<void> => {
      const [current, checkpoint] = [currentOf(name), this.find(name)];
      if (current) await storage.write(this.id, name, checkpoint ? toRecord(checkpoint) : current);
      else await storage.remove(this.id, name);
      this.#stored[current ? 'add' : 'delete'](name);
      // It may have changed again in the meantime, and then comes round once more.
      if (current === currentOf(name)) this.#changed.delete(name);
    };
    return this.#inTurn(async () => {
      while (this.#changed.size) await Promise.all([...this.#changed].map(saveOne));
      return undefined;
    }).catch((cause) => storageError('written', cause));
  }

  /**
   * Reads what other tabs and earlier page loads have stored. A damaged record costs only what builds on it. Throws if
   * the storage lists a record and fails to give it, since a part of the thread must not be taken for the whole.
   */
  load(storage: ThreadRecords): Promise<void> {
    return this.#inTurn(async () => {
      this.#readError = undefined;
      const index = await storage.index().catch((cause) => this.#noteDamage(cause, ''));
      if (!index) return;
      await storage.claim(this.id);
      const names = index.get(this.id) ?? [];
      const listed = new Set(names);
      const gone = new Set([...this.#stored].filter((name) => !listed.has(name)));
      // Another tab has deleted the thread. What is left of it came from a run that was under way.
      if (gone.has(HEADER) || (gone.size && !names.length)) return this.#erase(storage, names);
      // Or it has rolled a run back.
      this.#remove(this.checkpoints.filter(({ id }) => gone.has(id)));
      const unread = names.filter((name) => !this.#changed.has(name) && (name === HEADER || !this.#stored.has(name)));
      const records = await Promise.all(unread.map((name) => storage.read(this.id, name)));
      const { head } = this;
      unread.forEach((name, at) => {
        try {
          this.#take(name, records[at]);
        } catch (cause) {
          this.#noteDamage(cause, name);
        }
      });
      if (this.head !== head) this.checkpoints.sort((a, b) => (a.id < b.id ? -1 : 1));
    }).catch((cause) => Promise.reject(storageError('read', cause)));
  }

  #noteDamage(cause: unknown, name: string): undefined {
    const { error = storageError('read', cause), newest = '' } = this.#readError ?? {};
    this.#readError = { error, newest: name === HEADER ? newest : name };
  }

  #take(name: string, record: Values | undefined): void {
    if (!record) throw new TypeError(`"${name}" is damaged, or a newer release has written it`);
    if (name !== HEADER) {
      const parent = this.find(record['parent']);
      if (!parent) throw new TypeError(`"${record['parent']}" is missing`);
      const checkpoint = fromRecord(name, record, parent);
      // Throws now, and not when it is shown, if its change does not apply.
      this.contentOf(checkpoint);
      this.checkpoints.push(checkpoint);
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
  async #erase(storage: ThreadRecords, names: string[]): Promise<undefined> {
    for (const name of [...names.filter((other) => other !== HEADER).reverse(), HEADER]) {
      await storage.remove(this.id, name);
    }
    this.run?.stop();
    this.header = this.run = undefined;
    this.checkpoints = [(this.seen = ROOT)];
    this.#contents = new Contents();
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
  return { createdAt: String(createdAt), metadata: isRecord(metadata) ? metadata : {} };
}
