// An outbox in the browser's storage. Later releases must go on reading this: see docs/stored-data.md.
import { isRecord, parseJson, toList, uuid, type Values, writeJson } from 'stream-resource/internal';
import { idOf, isEqual, toMessage } from 'stream-resource/internal/client';
import type { Conversation } from '../../state/conversation';
import { sleep } from '../abort';
import type { Link } from '../link';
import type { ThreadAddress } from '../member';
import { isGoing, isStored } from './delivery';
import { type Entry, isSubmission, type Submission } from './entry';
import { isUsers } from './rules';

const FORMAT = 1;
const PATIENCE_MS = 1000;
/** Ends the name of a record whose thread has no id yet, so that an empty conversation finds it. */
const FIRST = '.first';

interface StoredRecord {
  v: number;
  at: number;
  tab: string;
  /** Set if no server has shown the thread to its user, and so none can tell one guest from the next. */
  visit?: string | undefined;
  entry: Entry;
}

/** The threads that have records of this kind, among the names of an outbox's records. */
export function threadsWith(kind: Entry['kind'], names: readonly string[]): string[] {
  return [...new Set(names.filter((name) => name.endsWith(`.${kind}`)).map(threadIn))];
}

/** Otherwise a later page would save an edit of a deleted thread, and so create it anew. */
export async function deleteRecords(records: ThreadAddress['records'], threadId: string): Promise<void> {
  const names = await records.keys().catch(() => []);
  for (const name of names) if (threadIn(name) === threadId) records.del(name).catch(() => undefined);
}

/** One record for each entry of a thread, named `<threadId>/<order>.<kind>`. No failure of the storage reaches a caller. */
export class StoredEntries {
  /** Resolves when the records have been read. */
  loaded: Promise<void> = Promise.resolve();
  readonly #link: Link;
  readonly #conversation: Conversation;
  /** By id: the name of each entry's record, and the entry as last written. */
  readonly #written = new Map<string, { name: string; entry?: Entry; done?: Promise<unknown> }>();
  /** Read, and not yet shown. */
  #found = new Map<string, StoredRecord>();
  #place = '';
  #count = 0;

  constructor(link: Link, conversation: Conversation) {
    this.#link = link;
    this.#conversation = conversation;
  }

  /** The entries that have been read, and wait for the server to show that this user may see them. */
  get hidden(): Entry[] {
    return [...this.#found.values()].map(({ entry }) => entry);
  }

  load(after?: Promise<unknown>): Promise<void> {
    return (this.loaded = Promise.resolve(after).then(() => this.#load().catch(() => undefined)));
  }

  /**
   * Hands over what has been read. A guest may be whoever a cookie signs in, so they get the entries of a server's
   * thread only once that server has let them read it.
   */
  take(isGranted: boolean): Entry[] {
    const taken = [...this.#found].filter(([, { visit }]) => isGranted || visit || this.#link.address.userKey !== null);
    return taken.map(([name, { entry }]) => {
      this.#found.delete(name);
      // Those that the outbox keeps are written again, under new names.
      this.#remove(name);
      return entry;
    });
  }

  /** Moves the records once the thread has an id, or the server has it. */
  follow(entries: readonly Entry[]): void {
    const { id, newId, isGuarded } = this.#link;
    const place = id ? `${id} ${isGuarded}` : newId;
    if (place === this.#place) return;
    this.#place = place;
    for (const id of [...this.#written.keys()]) this.delete(id);
    for (const entry of entries) this.save(entry);
  }

  save(entry: Entry): void {
    const { id, newId, address, platform } = this.#link;
    if (!isWorthStoring(entry)) return this.delete(entry.id);
    const old = this.#written.get(entry.id);
    if (old?.entry && isWrittenAlike(old.entry, entry)) return;
    const order = `${Date.now()}-${`${this.#count++}`.padStart(6, '0')}-${uuid().slice(0, 8)}`;
    const name = old?.name ?? `${encodeURIComponent(id ?? newId)}/${order}.${entry.kind}${id ? '' : FIRST}`;
    const isGuarded = this.#link.isGuarded;
    const { values } = this.#conversation;
    const text = (): string => {
      const { id: tab, visit } = platform.tabs.current!;
      const record = { v: FORMAT, at: Date.now(), tab, visit: isGuarded ? undefined : visit, entry: toStored(entry) };
      return writeJson(record, values);
    };
    this.#written.set(entry.id, { name, entry, done: address.records.set(name, text).catch(() => undefined) });
    if (!this.#link.signal.aborted) platform.takenRecords.add(name);
    // Only a signed-in user's next tab adopts the records of one that has been closed, and that takes Web Locks.
    const isBound = (address.userKey === null || !platform.tabs.locks) && isPendingInput(entry);
    platform.tabBound[isBound ? 'add' : 'delete'](name);
  }

  delete(id: string): void {
    const written = this.#written.get(id);
    if (written) this.#remove(written.name);
    this.#written.delete(id);
  }

  /** Before a request goes out, so that a page which dies cannot leave it stored as unsent. A slow storage is not waited for. */
  async saveAsInDoubt(entry: Submission, mark: string): Promise<void> {
    this.save({ ...entry, delivery: { state: 'in-doubt', mark } });
    const saved = new AbortController();
    void Promise.resolve(this.#written.get(entry.id)?.done).then(() => saved.abort());
    await sleep(PATIENCE_MS, saved.signal).catch(() => undefined);
  }

  /** Leaves the records to the next visit. */
  close(): void {
    const { takenRecords, tabBound } = this.#link.platform;
    for (const name of [...this.#found.keys(), ...[...this.#written.values()].map(({ name }) => name)]) {
      takenRecords.delete(name);
      if (!this.#link.address.isSignedIn()) tabBound.delete(name);
    }
  }

  #remove(name: string): void {
    const { platform, address } = this.#link;
    platform.takenRecords.add(name);
    platform.tabBound.delete(name);
    address.records.del(name).then(
      () => platform.takenRecords.delete(name),
      () => undefined,
    );
  }

  /** Two tabs that open the thread at once must not both adopt what a closed tab has left, hence the lock. */
  async #load(): Promise<void> {
    const link = this.#link;
    const { records, threadId } = link.address;
    const { tabs, takenRecords } = link.platform;
    const names = (await records.keys()).filter((name) =>
      threadId ? threadIn(name) === threadId : name.endsWith(FIRST),
    );
    if (!names.length) return;
    const done = new AbortController();
    try {
      await tabs.lock('outbox', done.signal);
      const all = await Promise.all(names.map(async (name) => [name, await this.#read(name)] as const));
      // Another thread of this page may have deleted one since it was read.
      const left = new Set(await records.keys());
      const free = all.filter(([name, record]) => record && left.has(name) && !takenRecords.has(name));
      // An empty conversation takes the newest of those that have no id.
      const slot = threadId ?? threadIn(free.sort(([, a], [, b]) => a!.at - b!.at).at(-1)?.[0] ?? '');
      if (link.signal.aborted || !slot) return;
      this.#found = new Map(
        all.filter((one) => free.includes(one) && threadIn(one[0]) === slot) as [string, StoredRecord][],
      );
      for (const name of this.#found.keys()) takenRecords.add(name);
      link.createAs(slot);
      await this.#adopt();
    } finally {
      done.abort();
    }
  }

  /** `undefined` for a record that is damaged, in a newer format, or another tab's. Those are left alone. */
  async #read(name: string): Promise<StoredRecord | undefined> {
    const { records, userKey, isHeldBy } = this.#link.address;
    const { id, visit } = await this.#link.platform.tabs.identity;
    try {
      const record = parseJson((await records.get(name)) ?? '') as StoredRecord;
      if (record.v !== FORMAT || (record.tab !== id && (await isHeldBy(record.tab)))) return undefined;
      if (userKey !== null || !record.visit || record.visit === visit) {
        return { ...record, entry: fromStored(record.entry, this.#conversation.messagesKey) };
      }
      await records.del(name);
    } catch {
      // One bad record must not cost the others.
    }
    return undefined;
  }

  async #adopt(): Promise<void> {
    const { id: tab } = await this.#link.platform.tabs.identity;
    const adopted = [...this.#found].filter(([, record]) => record.tab !== tab);
    const { records } = this.#link.address;
    await Promise.all(
      adopted.map(([name, one]) => records.set(name, writeJson({ ...one, tab, entry: toStored(one.entry) }))),
    );
  }
}

function threadIn(name: string): string {
  return decodeURIComponent(name.split('/')[0]!);
}

/** The server tells a later page of a run that has stored its input, and of the library's own submissions. */
function isWorthStoring(entry: Entry): boolean {
  if (!isSubmission(entry)) return entry.kind !== 'file' || !!entry.block;
  return isUsers(entry) && !isStored(entry);
}

function isPendingInput(entry: Entry): boolean {
  return entry.kind === 'value' || (isSubmission(entry) && !!entry.input && !isGoing(entry));
}

/** A send may hold megabytes of files, so it is not written again for a change that a later page would ignore. */
function isWrittenAlike(a: Entry, b: Entry): boolean {
  if (!isSubmission(a) || !isSubmission(b)) return false;
  return isEqual(a.delivery, b.delivery) && a.guessed === b.guessed && (a.state === 'aside') === (b.state === 'aside');
}

/** `given` and `messages` repeat the input. */
function toStored(entry: Entry): object {
  if (!isSubmission(entry)) return { ...entry, error: undefined };
  return { ...entry, given: undefined, messages: entry.messages.map(({ key, id }) => ({ key, id })) };
}

/** Throws for an entry that lacks what its kind needs. */
function fromStored(entry: Entry, messagesKey: string): Entry {
  const NEEDS: Record<string, string> = {
    value: 'sent',
    draft: 'text',
    file: 'block',
    row: 'message',
    result: 'interruptId',
  };
  if (!entry.id || (entry as unknown as Values)[NEEDS[entry.kind] ?? 'options'] == null) throw new TypeError();
  if (!isSubmission(entry)) return entry;
  if (!isRecord(entry.delivery)) throw new TypeError();
  const sent = toList(entry.input?.[messagesKey]);
  const messages = entry.messages.map(({ key, id }) =>
    toMessage(
      sent.find((wire) => idOf(wire) === id),
      key,
      'sending',
    ),
  );
  return { ...entry, given: entry.input, messages };
}
