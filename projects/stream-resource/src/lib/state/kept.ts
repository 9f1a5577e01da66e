import type { BaseMessage } from '../protocol/messages';
import type { Draft } from './draft';

interface Entry {
  draft: Draft;
  /** The keys of the committed messages on either side. They tell its place, and its branch. */
  after: string | undefined;
  before: string | undefined;
}

/** Messages that the server never stored but the user saw or typed. They stay in their place while the thread is open. */
export class Kept {
  #entries: Entry[] = [];
  #merged: { committed: BaseMessage[]; entries: Entry[]; messages: BaseMessage[] } | undefined;

  get drafts(): Draft[] {
    return this.#entries.map(({ draft }) => draft);
  }

  add(drafts: readonly Draft[], committed: readonly BaseMessage[]): void {
    const after = committed.at(-1)?.key;
    if (drafts.length)
      this.#entries = [...this.#entries, ...drafts.map((draft) => ({ draft, after, before: undefined }))];
  }

  remove(isGone: (draft: Draft) => boolean): void {
    const entries = this.#entries.filter(({ draft }) => !isGone(draft));
    if (entries.length < this.#entries.length) this.#entries = entries;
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
      const added = this.drafts.filter((draft) => !saved.some((old) => old.draft === draft));
      this.#entries = restored;
      this.add(added, committed);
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
