import { type Entry, type EntryOf, isSubmission, type Submission } from './entry';
import type { Effect } from './events';

/** The result of one `step()` while it is being worked out. It never writes to the list that it was given. */
export class Change {
  readonly effects: Effect[] = [];

  constructor(public entries: readonly Entry[]) {}

  find<Kind extends Entry['kind'] = Submission['kind']>(id: string): EntryOf<Kind> | undefined {
    return this.entries.find((entry) => entry.id === id) as EntryOf<Kind> | undefined;
  }

  submissions(isMeant: (entry: Submission) => boolean): Submission[] {
    return this.entries.filter((entry): entry is Submission => isSubmission(entry) && isMeant(entry));
  }

  /** Replaces the entries that have these ids, and adds the rest at the end. With `to`, all of them move there. */
  put(entries: readonly Entry[], to?: 'front' | 'end'): void {
    if (!entries.length) return;
    const byId = new Map(entries.map((entry) => [entry.id, entry]));
    const list: Entry[] = [];
    for (const old of this.entries) {
      const entry = byId.get(old.id);
      if (!entry) list.push(old);
      else if (!to && byId.delete(old.id)) list.push(entry);
    }
    this.entries = to === 'front' ? [...byId.values()].concat(list) : list.concat([...byId.values()]);
    for (const entry of entries) this.effects.push({ type: 'save', entry });
  }

  remove(entries: readonly Entry[]): void {
    if (!entries.length) return;
    const ids = new Set(entries.map(({ id }) => id));
    this.entries = this.entries.filter(({ id }) => !ids.has(id));
    for (const id of ids) this.effects.push({ type: 'delete', id });
  }
}
