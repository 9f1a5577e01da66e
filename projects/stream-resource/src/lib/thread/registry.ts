import { LiveThread } from './live-thread';
import type { Member, Platform, ThreadAddress } from './member';
import type { Submission } from './outbox/submission';
import { isAlike, type Parked, Parking } from './parking';
import type { Access } from './restore';

/** How long a thread without refs stays open: long enough for a navigation to make the next component. */
const LINGER_MS = 1000;

/** A ref, as the registry seats it. */
export interface Guest {
  readonly address: ThreadAddress;
  readonly member: Member;
  /** Is called before the member is first shown the thread. */
  seat(thread: LiveThread): void;
  /** The thread has been dropped, and must be opened anew. */
  reopen(): void;
}

interface Entry {
  guests: Guest[];
  /** That of the last guest. */
  address: ThreadAddress;
  timer?: ReturnType<typeof setTimeout>;
}

/**
 * The threads that are open in this page. Refs of one user on the same thread share one, and it outlives each of them.
 * A ref that may be another user's gets a thread of its own, until its headers or the server show that it may see theirs.
 */
export class Registry {
  readonly #platform: Platform;
  readonly #entries = new Map<LiveThread, Entry>();
  readonly #parking = new Parking();
  /** The id of a thread that has just been deleted, while its refs open it anew. The server need not be asked. */
  #deleted: string | undefined;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** Those of every thread, be it open or parked. */
  get editors(): LiveThread['editors'] {
    return [...this.#entries.keys(), ...this.#parking.leftovers].flatMap(({ editors }) => editors);
  }

  open(guest: Guest): void {
    const { address, member } = guest;
    const mayBeKnown =
      this.#candidates(address).length > 0 || (!address.threadId && this.#parking.at(address).length > 0);
    const credentials = mayBeKnown ? member.credentials.current() : undefined;
    const shared = this.#candidates(address).find(({ link }) => credentials && link.credentials === credentials);
    if (shared) return this.#seat(shared, guest);
    const thread: LiveThread = new LiveThread(address, member, this.#platform, (access) =>
      this.#onAccess(thread, access),
    );
    if (address.threadId === this.#deleted) thread.link.learn('missing');
    else if (address.threadId) thread.restore.open();
    this.#entries.set(thread, { address, guests: [] });
    if (typeof credentials === 'string' && !address.threadId) this.#inherit(thread, credentials);
    this.#seat(thread, guest);
    if (typeof credentials === 'object')
      void credentials.then((resolved) => resolved && this.#recognize(thread, resolved));
  }

  /** @param isFinal The user has asked for an empty conversation, so one that has no id yet is not to come back. */
  leave(thread: LiveThread, guest: Guest, isFinal = false): void {
    const entry = this.#entries.get(thread);
    thread.detach(guest.member);
    if (!entry) return;
    entry.guests = entry.guests.filter((other) => other !== guest);
    if (isFinal && !thread.link.id) entry.address = { ...entry.address, holder: {} };
    if (!entry.guests.length) this.#linger(thread, entry);
  }

  /** The thread has been deleted on the server. Refs that have it open find it missing. */
  evict(threadId: string): void {
    const open = [...this.#entries.keys()].filter(({ link }) => link.id === threadId);
    const guests = open.flatMap((thread) => this.#close(thread));
    this.#parking.drop(({ id, newId }) => (id ?? newId) === threadId);
    this.#deleted = threadId;
    for (const guest of guests) guest.reopen();
    this.#deleted = undefined;
  }

  /** Takes back an entry of `queue()` or `unsent()`, wherever it has got to since it was listed. */
  discard(submission: Submission): void {
    for (const thread of [...this.#entries.keys()]) thread.discard(submission);
    this.#parking.discard(submission);
  }

  /** Drops all that is held for users who have signed out. */
  sweep(): void {
    const guests = [...this.#entries].flatMap(([thread, { address }]) =>
      address.isSignedIn() ? [] : this.#close(thread),
    );
    this.#parking.drop(({ address }) => !address.isSignedIn());
    for (const guest of guests) guest.reopen();
  }

  dispose(): void {
    for (const thread of [...this.#entries.keys()]) this.#close(thread);
    this.#parking.drop(() => true);
  }

  /** The open threads that a ref at this address could share. Refs share none that has no id, but may take one over. */
  #candidates(address: ThreadAddress, asker?: LiveThread): LiveThread[] {
    return [...this.#entries.keys()].filter((thread) => {
      if (thread.link.id !== address.threadId || thread === asker) return false;
      const { guests, address: other } = this.#entries.get(thread)!;
      return isAlike(other, address) && (!!address.threadId || (!guests.length && other.holder === address.holder));
    });
  }

  #seat(thread: LiveThread, guest: Guest, isNew = thread.link.member === guest.member): void {
    const entry = this.#entries.get(thread)!;
    const takesOver = !entry.guests.length && !isNew;
    clearTimeout(entry.timer);
    entry.guests = [...entry.guests, guest];
    entry.address = guest.address;
    guest.seat(thread);
    thread.attach(guest.member, takesOver);
  }

  #linger(thread: LiveThread, entry: Entry): void {
    entry.timer = setTimeout(() => {
      // A ref is finding out whether it may take this one over.
      const isAwaited = this.#candidates({ ...entry.address, threadId: thread.link.id }, thread).some(
        ({ isOpening, members }) => isOpening && members.length,
      );
      if (isAwaited) this.#linger(thread, entry);
      else this.#close(thread);
    }, LINGER_MS);
  }

  /** A ref's headers have come, and may show it to be the user of a thread that the page has. */
  #recognize(thread: LiveThread, credentials: string): void {
    const { address, id } = thread.link;
    if (!this.#entries.has(thread) || id !== address.threadId) return;
    const shared = this.#candidates(address, thread).find(({ link }) => link.credentials === credentials);
    if (shared && thread.isUntouched && !thread.link.exists) return this.#merge(thread, shared);
    if (!id) this.#inherit(thread, credentials);
    thread.publish();
  }

  #onAccess(thread: LiveThread, access: Access): void {
    const { address, credentials } = thread.link;
    if (access === 'denied') return this.#close(thread).forEach((guest) => guest.reopen());
    if (access === 'unchecked') return this.#inherit(thread, credentials);
    const shared = this.#candidates(address, thread).find(({ link }) => link.exists);
    if (shared && thread.isOpening) {
      if (!shared.members.length) shared.holdBack();
      return this.#merge(thread, shared);
    }
    // This one is in use already, so it takes the place of the one that was left.
    if (shared && !shared.members.length && thread.members.length) this.#close(shared);
    this.#inherit(thread, credentials, true);
  }

  #merge(thread: LiveThread, shared: LiveThread): void {
    for (const guest of this.#close(thread)) this.#seat(shared, guest, false);
  }

  /** What was parked goes back to whom the server grants the thread, or else to the very user who left it. */
  #inherit(thread: LiveThread, credentials: string | undefined, isGranted = false): void {
    const { address } = thread.link;
    const isOwn = (parked: Parked): boolean =>
      isGranted || (!!credentials && parked.credentials === credentials && parked.address.holder === address.holder);
    const taken = this.#parking.at({ ...address, threadId: thread.link.id }).filter(isOwn);
    this.#parking.drop((parked) => taken.includes(parked));
    for (const { leftovers, newId } of taken.reverse()) thread.inherit(leftovers, newId);
  }

  /** Returns the refs that were on it. */
  #close(thread: LiveThread): Guest[] {
    const entry = this.#entries.get(thread);
    if (!entry) return [];
    const { address, guests, timer } = entry;
    const { id, newId, credentials } = thread.link;
    clearTimeout(timer);
    this.#entries.delete(thread);
    this.#parking.add({ address, id, newId, credentials, leftovers: thread.close() });
    return guests;
  }
}
