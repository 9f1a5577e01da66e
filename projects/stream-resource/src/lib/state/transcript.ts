import type { BaseMessage } from '../protocol/messages';
import type { Draft } from './draft';
import type { Keys } from './keys';
import { fieldsOf, idOf, toMessage, typeOf } from './message';
import { shareItems } from './share';

/** What can hand its key to a committed message. */
export type Claimant = Pick<Draft, 'key' | 'type' | 'ids' | 'source' | 'rank' | 'isFollowed'>;

/** The committed messages of one snapshot, keyed. Immutable. */
export class Transcript {
  #positions: Map<string | undefined, number> | undefined;

  constructor(
    /** As the server wrote them. */
    readonly raw: readonly unknown[] = [],
    readonly messages: BaseMessage[] = [],
  ) {}

  indexOf(id: string | undefined): number {
    this.#positions ??= new Map(this.messages.map((message, index) => [message.id, index]));
    return id ? (this.#positions.get(id) ?? -1) : -1;
  }

  /**
   * The transcript of the next snapshot, whose unchanged messages must be the very objects of this one's `raw`.
   * A new message takes the key of the claimant that had its id, or else of one in `byPosition` of its type.
   */
  next(
    raw: readonly unknown[],
    keys: Keys,
    byId: readonly Claimant[] = [],
    byPosition: readonly Claimant[] = [],
  ): Transcript {
    if (raw === this.raw) return this;
    const fresh: number[] = [];
    const messages = raw.map((item, index) => this.#carry(item, index) ?? void fresh.push(index));
    if (fresh.length) {
      const used = new Set(messages.map((message) => message?.key));
      const unused = (claimant: Claimant): boolean => !used.has(claimant.key);
      const claims = claim(raw, fresh, byId.filter(unused), byPosition.filter(unused));
      for (const { key } of claims.values()) used.add(key);
      for (const index of fresh) {
        const id = idOf(raw[index]);
        const claimant = claims.get(index);
        let key = claimant ? keys.give(id, claimant.key) : keys.of(id);
        // A list that only appends can hold an id twice.
        if (!claimant && used.has(key)) key = keys.mint();
        used.add(key);
        messages[index] = toMessage(raw[index], key, 'done', claimant?.source?.origin);
      }
    }
    return new Transcript(raw, shareItems(this.messages, withUniqueKeys(messages as BaseMessage[], this, keys)));
  }

  /** The message, if this transcript has it: under its id, or without one, at its position. */
  #carry(item: unknown, index: number): BaseMessage | undefined {
    if (item === this.raw[index]) return this.messages[index];
    if (!this.raw.length) return undefined;
    const id = idOf(item);
    const at = id && this.messages[index]?.id !== id ? this.indexOf(id) : index;
    const old = this.messages[at];
    if (!old || (!id && (old.id || old.type !== typeOf(fieldsOf(item))))) return undefined;
    return item === this.raw[at] ? old : toMessage(item, old.key, 'done', old.origin);
  }
}

function withUniqueKeys(messages: BaseMessage[], previous: Transcript, keys: Keys): BaseMessage[] {
  if (!previous.messages.length || messages.every((message, index) => message === previous.messages[index]))
    return messages;
  const seen = new Set<string>();
  return messages.map((message) => {
    const unique = seen.has(message.key) ? { ...message, key: keys.mint() } : message;
    seen.add(unique.key);
    return unique;
  });
}

/** Pairs the positions of new messages with claimants. */
function claim(
  raw: readonly unknown[],
  fresh: readonly number[],
  byId: readonly Claimant[],
  byPosition: readonly Claimant[],
): Map<number, Claimant> {
  const claims = new Map<number, Claimant>();
  if (!byId.length) return claims;
  const positions = new Map(fresh.map((index) => [idOf(raw[index]), index]));
  for (const claimant of byId) {
    const index = claimant.ids.map((id) => positions.get(id)).find((at) => at !== undefined && !claims.has(at));
    if (index !== undefined) claims.set(index, claimant);
  }
  const taken = new Set([...claims.values()].map(({ key }) => key));
  const left = byPosition.filter(({ key }) => !taken.has(key)).sort(byRank);
  for (const type of new Set(left.map((claimant) => claimant.type))) {
    const open = fresh.filter((index) => !claims.has(index) && typeOf(fieldsOf(raw[index])) === type);
    const ofType = left.filter((claimant) => claimant.type === type);
    // Internal model calls come before their task's answer.
    let surplus = ofType.length - open.length;
    const claimants = ofType.filter(({ isFollowed }) => !isFollowed || surplus-- <= 0);
    // Input comes after all that we had not seen.
    const offset = claimants.length > open.length || !claimants[0]?.source ? claimants.length - open.length : 0;
    open.forEach((index, at) => claimants[at + offset] && claims.set(index, claimants[at + offset]!));
  }
  return claims;
}

function byRank(a: Claimant, b: Claimant): number {
  return a.rank < b.rank ? -1 : +(a.rank > b.rank);
}
