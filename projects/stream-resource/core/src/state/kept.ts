import type { BaseMessage } from 'stream-resource/internal';
import { Draft, type DraftSource } from './draft';
import { addToGroup } from './groups';
import type { Keys } from './keys';

interface KeptRow {
  draft: Draft;
  /** The keys of the committed messages on either side. They tell its place, and its branch. */
  after: string | undefined;
  before: string | undefined;
}

/** A committed message, named in a way that holds when the thread is opened anew. */
interface Neighbour {
  id: string | undefined;
  at: number;
}

/** A message, as an entry of the outbox names it. It has another key once its thread has been opened anew. */
export type MessageName = Pick<BaseMessage, 'key' | 'id'>;

/** A kept message and its place, as plain data. */
export interface PlacedRow {
  message: BaseMessage;
  ids: readonly string[];
  source?: DraftSource | undefined;
  after?: Neighbour | undefined;
  before?: Neighbour | undefined;
}

/** Messages that the server never stored but the user saw or typed. They stay in their place. */
export class Kept {
  #entries: KeptRow[] = [];
  #merged: { committed: BaseMessage[]; entries: KeptRow[]; messages: BaseMessage[] } | undefined;
  #listed: { entries: KeptRow[]; trailing: readonly Draft[]; drafts: Draft[]; keys: Set<string> } | undefined;

  /** Input that has no place in the conversation yet. It shows after all else, until the user sends more. */
  trailing: readonly Draft[] = [];

  get drafts(): readonly Draft[] {
    return this.#list().drafts;
  }

  has(key: string): boolean {
    return this.#list().keys.has(key);
  }

  anchor(committed: readonly BaseMessage[]): void {
    this.add(this.trailing, committed);
    this.trailing = [];
  }

  /** The conversation is gone, and with it all but what the user typed. */
  uproot(): void {
    this.trailing = this.drafts.filter(({ source }) => !source);
    this.#entries = [];
  }

  list(committed: readonly BaseMessage[], keys: Keys): PlacedRow[] {
    if (!this.drafts.length) return [];
    const [ids, gapAfter] = [keys.ids, gapsIn(committed)];
    const named = (key: string | undefined): Neighbour | undefined =>
      key ? { id: ids.get(key), at: gapAfter(key) - 1 } : undefined;
    const rowOf = ({ draft: { message, ids, source }, after, before }: KeptRow): PlacedRow => ({
      message,
      ids: [...ids],
      source,
      after: named(after),
      before: named(before),
    });
    return [...this.#entries, ...this.trailing.map((draft) => ({ draft, after: undefined, before: undefined }))].map(
      rowOf,
    );
  }

  /** The thread may have gone on since the rows were listed, and may have stored some of them. */
  restore(rows: readonly PlacedRow[], committed: readonly BaseMessage[], keys: Keys): void {
    if (!rows.length) return;
    const keyOf = (named?: Neighbour): string | undefined =>
      named && (named.id ? keys.of(named.id) : (committed[named.at]?.key ?? keys.mint()));
    const stored = new Set(committed.map(({ id }) => id));
    const gapAfter = gapsIn(committed);
    const entries: KeptRow[] = [];
    const trailing: Draft[] = [];
    for (const row of rows) {
      const draft = Draft.of(row.message, row.source);
      draft.ids.splice(0, 1, ...row.ids);
      const after = keyOf(row.after);
      const entry = { draft, after, before: keyOf(row.before) ?? committed[gapAfter(after)]?.key };
      if (draft.ids.some((id) => stored.has(id))) continue;
      if (draft.source || (row.before && gapOf(entry, committed, gapAfter) >= 0)) entries.push(entry);
      else trailing.push(draft);
    }
    this.#entries = [...entries, ...this.#entries];
    this.trailing = [...trailing, ...this.trailing];
  }

  add(drafts: readonly Draft[], committed: readonly BaseMessage[]): void {
    const after = committed.at(-1)?.key;
    if (drafts.length)
      this.#entries = [...this.#entries, ...drafts.map((draft) => ({ draft, after, before: undefined }))];
  }

  remove(isGone: (draft: Draft) => boolean): void {
    const entries = this.#entries.filter(({ draft }) => !isGone(draft));
    if (entries.length < this.#entries.length) this.#entries = entries;
    if (this.trailing.some(isGone)) this.trailing = this.trailing.filter((draft) => !isGone(draft));
  }

  /**
   * Returns a function that undoes what has been moved or removed since, but for input that has been sent again.
   * What has been added since goes to the end of `committed`, as its neighbours may be gone.
   */
  save(committed: readonly BaseMessage[]): () => void {
    const saved = this.#entries;
    return () => {
      const present = new Set(this.drafts);
      const restored = saved.filter(({ draft }) => draft.source || present.has(draft));
      const old = new Set(saved.map(({ draft }) => draft));
      const added = this.#entries.flatMap(({ draft }) => (old.has(draft) ? [] : draft));
      this.#entries = restored;
      this.add(added, committed);
    };
  }

  /** Keeps each in its place as the branch goes on from `previous` to `next`, whose keys are `stored`. */
  follow(previous: readonly BaseMessage[], next: readonly BaseMessage[], stored: ReadonlySet<string>): void {
    const [gapInPrevious, gapInNext] = [gapsIn(previous), gapsIn(next)];
    const earlier = new Set<string>();
    this.#entries = this.#entries.map((entry) => {
      let gap = gapOf(entry, previous, gapInPrevious);
      const isHere = gap >= 0;
      while (gap > 0 && !stored.has(previous[gap - 1]!.key)) gap--;
      let index = gapInNext(previous[gap - 1]?.key);
      // Those that stood before it and turn out to be stored stay before it.
      while (index < next.length && earlier.has(next[index]!.key)) index++;
      earlier.add(entry.draft.key);
      return isHere ? { draft: entry.draft, after: next[index - 1]?.key, before: next[index]?.key } : entry;
    });
    this.remove(({ key }) => stored.has(key));
  }

  /** The committed messages, with those of their branch in between. */
  mergeInto(committed: BaseMessage[]): BaseMessage[] {
    const entries = this.#entries;
    if (!entries.length) return committed;
    if (this.#merged?.committed !== committed || this.#merged.entries !== entries) {
      const gapAfter = gapsIn(committed);
      const placed = new Map<number, BaseMessage[]>();
      for (const entry of entries) addToGroup(placed, gapOf(entry, committed, gapAfter), entry.draft.message);
      const messages = (placed.get(0) ?? []).concat(
        committed.flatMap((message, at) => [message, ...(placed.get(at + 1) ?? [])]),
      );
      this.#merged = { committed, entries, messages };
    }
    return this.#merged.messages;
  }

  #list(): { drafts: Draft[]; keys: Set<string> } {
    const [entries, trailing] = [this.#entries, this.trailing];
    if (this.#listed?.entries !== entries || this.#listed.trailing !== trailing) {
      const drafts = entries.map(({ draft }) => draft).concat(trailing);
      this.#listed = { entries, trailing, drafts, keys: new Set(drafts.map(({ key }) => key)) };
    }
    return this.#listed;
  }
}

/** How many messages there are up to the one with this key: 0 for no key, and -1 for an unknown one. */
type GapAfter = (key: string | undefined) => number;

function gapsIn(committed: readonly BaseMessage[]): GapAfter {
  let gaps: Map<string, number> | undefined;
  return (after) => (after ? ((gaps ??= new Map(committed.map(({ key }, at) => [key, at + 1]))).get(after) ?? -1) : 0);
}

/** How many committed messages stand before it, or -1 if it belongs to another branch. */
function gapOf({ after, before }: KeptRow, committed: readonly BaseMessage[], gapAfter: GapAfter): number {
  const gap = gapAfter(after);
  return gap >= 0 && committed[gap]?.key === before ? gap : -1;
}
