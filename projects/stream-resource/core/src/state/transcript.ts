import { asString, type BaseMessage } from 'stream-resource/internal';
import { fieldsOf, idOf, shareItems, toMessage, typeOf } from 'stream-resource/internal/client';
import type { Draft } from './draft';
import type { Keys } from './keys';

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
    /** Not published yet, so each can be given its key below. */
    const fresh: BaseMessage[] = [];
    const used = new Set<string>();
    const messages = raw.map((item, index) => {
      const carried = this.#carry(item, index);
      if (!carried) {
        fresh.push(toMessage(item, ''));
        return fresh.at(-1)!;
      }
      // A list that only appends can hold an id twice.
      const message = used.has(carried.key) ? { ...carried, key: keys.mint() } : carried;
      used.add(message.key);
      return message;
    });
    const unused = (claimant: Claimant): boolean => !used.has(claimant.key);
    for (const [message, { key, source }] of claim(fresh, byId.filter(unused), byPosition.filter(unused))) {
      used.add((message.key = keys.give(asString(message.id), key)));
      if (source) message.origin = source.origin;
    }
    for (const message of fresh) {
      if (message.key) continue;
      const key = keys.of(asString(message.id));
      used.add((message.key = used.has(key) ? keys.mint() : key));
    }
    return new Transcript(raw, shareItems(this.messages, messages));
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

/** Pairs new messages with claimants. */
function claim(
  fresh: readonly BaseMessage[],
  byId: readonly Claimant[],
  byPosition: readonly Claimant[],
): Map<BaseMessage, Claimant> {
  const claims = new Map<BaseMessage, Claimant>();
  const wanted = new Set<unknown>(byId.flatMap(({ ids }) => ids));
  const named = new Map(fresh.filter(({ id }) => wanted.has(id)).map((message) => [message.id, message]));
  for (const claimant of byId) {
    const message = claimant.ids.map((id) => named.get(id)).find((found) => found && !claims.has(found));
    if (message) claims.set(message, claimant);
  }
  const taken = new Set([...claims.values()].map(({ key }) => key));
  const left = byPosition.filter(({ key }) => !taken.has(key)).sort(byRank);
  for (const type of new Set(left.map((claimant) => claimant.type))) {
    const open = fresh.filter((message) => message.type === type && !claims.has(message));
    const ofType = left.filter((claimant) => claimant.type === type);
    // Internal model calls come before their task's answer.
    let surplus = ofType.length - open.length;
    const claimants = ofType.filter(({ isFollowed }) => !isFollowed || surplus-- <= 0);
    // Input comes after all that we had not seen.
    const offset = claimants.length > open.length || !claimants[0]?.source ? claimants.length - open.length : 0;
    open.forEach((message, at) => claimants[at + offset] && claims.set(message, claimants[at + offset]!));
  }
  return claims;
}

function byRank(a: Claimant, b: Claimant): number {
  return a.rank < b.rank ? -1 : +(a.rank > b.rank);
}
