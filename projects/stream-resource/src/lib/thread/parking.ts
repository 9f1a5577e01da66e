import type { Leftovers } from './live-thread';
import type { ThreadAddress } from './member';
import type { Submission } from './outbox/submission';

const PARKED_THREADS = 50;

/** A thread that has been closed, and whose it was. */
export interface Parked {
  address: ThreadAddress;
  id: string | null;
  newId: string;
  credentials: string | undefined;
  leftovers: Leftovers;
}

/** What the server never stored of the threads that were closed last. */
export class Parking {
  /** Oldest first. */
  #parked: Parked[] = [];

  get leftovers(): Leftovers[] {
    return this.#parked.map(({ leftovers }) => leftovers);
  }

  add(parked: Parked): void {
    const { rows, shelved, editors } = parked.leftovers;
    if (rows.length || shelved.flat().length || editors.length) {
      this.#parked = [...this.#parked, parked].slice(-PARKED_THREADS);
    }
  }

  /** A thread whose creation went unanswered is there both as an empty conversation and under its new id. */
  at(address: ThreadAddress): Parked[] {
    return this.#parked.filter(({ id, newId, address: other }) => {
      const isThere = address.threadId ? (id ?? newId) === address.threadId : !id && other.holder === address.holder;
      return isThere && isAlike(other, address);
    });
  }

  drop(isGone: (parked: Parked) => boolean): void {
    this.#parked = this.#parked.filter((parked) => !isGone(parked));
  }

  discard(submission: Submission): void {
    const { rowKeys } = submission;
    const without = (list: Submission[]): Submission[] => list.filter((other) => other !== submission);
    for (const { leftovers } of this.#parked) {
      leftovers.rows = leftovers.rows.filter(({ draft }) => !rowKeys.includes(draft.key));
      leftovers.shelved = [without(leftovers.shelved[0]), without(leftovers.shelved[1])];
    }
  }
}

/** Whether refs at these addresses may share a thread. */
export function isAlike(a: ThreadAddress, b: ThreadAddress): boolean {
  return (
    a.server === b.server &&
    a.assistantId === b.assistantId &&
    a.messagesKey === b.messagesKey &&
    a.userKey === b.userKey
  );
}
