import type { BaseMessage } from '../protocol/messages';
import type { Draft } from './draft';
import type { Keys } from './keys';

interface Entry {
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

/** A kept message of a thread that has been closed. */
export interface ParkedRow {
  draft: Draft;
  after?: Neighbour | undefined;
  before?: Neighbour | undefined;
}

/** Messages that the server never stored but the user saw or typed. They stay in their place. */
export class Kept {
  #entries: Entry[] = [];
  #merged: { committed: BaseMessage[]; entries: Entry[]; messages: BaseMessage[] } | undefined;

  /** Input that has no place in the conversation yet. It shows after all else, until the user sends more. */
  trailing: readonly Draft[] = [];

  get drafts(): Draft[] {
    return this.#entries.map(({ draft }) => draft).concat(this.trailing);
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

  park(committed: readonly BaseMessage[], keys: Keys): ParkedRow[] {
    const named = (key: string | undefined): Neighbour | undefined =>
      key ? { id: keys.idOf(key), at: committed.findLastIndex((message) => message.key === key) } : undefined;
    return [
      ...this.#entries.map(({ draft, after, before }) => ({ draft, after: named(after), before: named(before) })),
      ...this.trailing.map((draft) => ({ draft })),
    ];
  }

  /** The thread may have gone on since the rows were parked, and may have stored some of them. */
  unpark(rows: readonly ParkedRow[], committed: readonly BaseMessage[], keys: Keys): void {
    const keyOf = (named?: Neighbour): string | undefined =>
      named && (named.id ? keys.of(named.id) : (committed[named.at]?.key ?? keys.mint()));
    const stored = new Set(committed.map(({ id }) => id));
    const entries: Entry[] = [];
    const trailing: Draft[] = [];
    for (const { draft, ...row } of rows) {
      const after = keyOf(row.after);
      const next = committed[committed.findLastIndex(({ key }) => key === after) + 1 || (after ? -1 : 0)];
      const entry = { draft, after, before: keyOf(row.before) ?? next?.key };
      if (draft.ids.some((id) => stored.has(id))) continue;
      if (draft.source || (row.before && gapOf(entry, committed) >= 0)) entries.push(entry);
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
    this.trailing = this.trailing.filter((draft) => !isGone(draft));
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
      const added = this.#entries.filter(({ draft }) => !saved.some((old) => old.draft === draft));
      this.#entries = restored;
      this.add(
        added.map(({ draft }) => draft),
        committed,
      );
    };
  }

  /** Keeps each in its place as the branch goes on from `previous` to `next`, whose keys are `stored`. */
  follow(previous: readonly BaseMessage[], next: readonly BaseMessage[], stored: ReadonlySet<string>): void {
    this.#entries = this.#entries.map((entry, at, entries) => {
      let gap = gapOf(entry, previous);
      if (gap < 0) return entry;
      while (gap > 0 && !stored.has(previous[gap - 1]!.key)) gap--;
      let index = gap && next.findIndex(({ key }) => key === previous[gap - 1]!.key) + 1;
      // Those that stood before it and turn out to be stored stay before it.
      const earlier = new Set(entries.slice(0, at).map(({ draft }) => draft.key));
      while (index < next.length && earlier.has(next[index]!.key)) index++;
      return { draft: entry.draft, after: next[index - 1]?.key, before: next[index]?.key };
    });
    this.remove(({ key }) => stored.has(key));
  }

  /** The committed messages, with those of their branch in between. */
  mergeInto(committed: BaseMessage[]): BaseMessage[] {
    const entries = this.#entries;
    if (!entries.length) return committed;
    if (this.#merged?.committed !== committed || this.#merged.entries !== entries) {
      const placed = entries.map((entry) => [gapOf(entry, committed), entry.draft.message] as const);
      const messages = [...committed];
      for (const [gap, message] of placed.sort((a, b) => a[0] - b[0]).reverse()) {
        if (gap >= 0) messages.splice(gap, 0, message);
      }
      this.#merged = { committed, entries, messages };
    }
    return this.#merged.messages;
  }
}

/** How many committed messages stand before it, or -1 if it belongs to another branch. */
function gapOf({ after, before }: Entry, committed: readonly BaseMessage[]): number {
  const gap = after ? committed.findLastIndex(({ key }) => key === after) + 1 || -1 : 0;
  return gap >= 0 && committed[gap]?.key === before ? gap : -1;
}
