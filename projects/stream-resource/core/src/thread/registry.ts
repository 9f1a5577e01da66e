import { LiveThread } from './live-thread';
import type { Member, Platform, ThreadAddress } from './member';
import { deleteRecords, threadsWith } from './outbox/stored-entries';

/** How long a thread without refs stays open: long enough for a navigation to make the next component. */
const LINGER_MS = 1000;

/** How a ref has left a thread: by a switch, for an empty conversation, or destroyed, perhaps by the router. */
export type Leaving = 'switch' | 'fresh' | 'destroy' | 'navigation';

interface Stay {
  /** Set for a while after the last ref has left. */
  linger?: ReturnType<typeof setTimeout> | undefined;
  leftBy?: Leaving;
}

/** The threads that are open in this page. Refs share one, and it stays open after them until its outbox is done. */
export class Registry {
  readonly #platform: Platform;
  readonly #threads = new Map<LiveThread, Stay>();
  /** Each outbox that a ref has used, by its scope and user. A whole address would keep that ref's transport alive. */
  readonly #outboxes = new Map<string, Pick<ThreadAddress, 'records' | 'isSignedIn'>>();
  /** The id of a thread that has just been deleted, while its refs open it anew. The server need not be asked. */
  #deleted: string | undefined;

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  get threads(): LiveThread[] {
    return [...this.#threads.keys()];
  }

  /**
   * The thread for a ref to attach to.
   *
   * @param isFresh The user asks for an empty conversation, and not for the one that they left without an id.
   */
  open(member: Member, isFresh: boolean): LiveThread {
    const { address } = member;
    const held = isFresh ? [] : this.threads.filter((thread) => isAt(thread, address));
    const shared = held.findLast((thread) => this.#mayShare(thread, member));
    // The new ref may be another user's, so it loads the thread itself, and gets the outbox if the server lets it.
    const left = address.threadId ? held.find(({ members }) => !members.length) : undefined;
    const thread = shared ?? this.#create(member, address, { isFresh, after: left });
    clearTimeout(this.#threads.get(thread)!.linger);
    this.#threads.set(thread, {});
    void this.#resumeEdits(member);
    return thread;
  }

  leave(thread: LiveThread, member: Member, how: Leaving): void {
    thread.detach(member, how === 'fresh');
    if (!thread.members.length && this.#threads.has(thread)) this.#linger(thread, how);
  }

  /** A guest may be someone else by the next ref, so what no server guards goes with this one, like text in a form. */
  forgetRef(ref: object): void {
    for (const thread of this.threads) {
      if (thread.link.member.ref === ref && !thread.link.id) this.#linger(thread, 'destroy');
    }
  }

  /** The thread has been deleted on the server. Refs that have it open find it missing. */
  evict(threadId: string): void {
    const open = this.threads.filter(({ link }) => link.id === threadId);
    for (const thread of open) thread.discardAll();
    const members = open.flatMap((thread) => this.#close(thread));
    for (const { records, isSignedIn } of this.#outboxes.values())
      if (isSignedIn()) void deleteRecords(records, threadId);
    this.#deleted = threadId;
    for (const member of members) member.reopen();
    this.#deleted = undefined;
  }

  /** Takes back an entry of `queue()` or `unsent()`, also if its thread has been closed since it was listed. */
  discard({ address }: Member, from: LiveThread, id: string): void {
    const there = { ...address, threadId: from.link.id ?? from.link.newId };
    for (const thread of new Set([from, ...this.threads.filter((open) => isAt(open, there))]))
      thread.commands.discard(id);
  }

  /** Closes the threads of users who have signed out. */
  sweep(): void {
    const members = this.threads.flatMap((thread) => (thread.link.address.isSignedIn() ? [] : this.#close(thread)));
    for (const member of members) member.reopen();
  }

  dispose(): void {
    for (const thread of this.threads) this.#close(thread);
  }

  /** With cookies the page cannot see that a guest has become another user, so only the same visitor shares unasked. */
  #mayShare(thread: LiveThread, { address, ref }: Member): boolean {
    const { link, members } = thread;
    const { linger, leftBy } = this.#threads.get(thread)!;
    if (thread.isRetired || link.address.server !== address.server) return false;
    // Two empty conversations are two, but one that was left is taken over.
    if (!address.threadId && (members.length || leftBy === 'fresh')) return false;
    if (address.userKey !== null || members.length || link.member.ref === ref) return true;
    return !!address.threadId && ((!!linger && leftBy === 'navigation') || !link.can('snapshot'));
  }

  #create(member: Member, address: ThreadAddress, start: { isFresh?: boolean; after?: LiveThread }): LiveThread {
    const thread: LiveThread = new LiveThread(address, member, this.#platform, {
      denied: () => this.#close(thread).forEach((other) => other.reopen()),
      advanced: () => this.#closeIfDone(thread),
    });
    const { isFresh, after } = start;
    this.#threads.set(thread, {});
    if (address.threadId === this.#deleted) thread.link.learn('missing');
    else if (!isFresh) thread.open(after?.retire().finally(() => this.#close(after)));
    return thread;
  }

  /** Edits that an earlier page left unsaved are saved now, though the user may never open their thread again. */
  async #resumeEdits(member: Member): Promise<void> {
    const { address } = member;
    const outbox = JSON.stringify([address.scope, address.userKey]);
    if (this.#outboxes.get(outbox)?.isSignedIn() || !this.#platform.canStream || !address.assistantId) return;
    this.#outboxes.set(outbox, { records: address.records, isSignedIn: address.isSignedIn });
    for (const threadId of threadsWith('value', await address.records.keys().catch(() => []))) {
      const there = { ...address, threadId };
      if (!address.isSignedIn() || this.threads.some((thread) => isAt(thread, there))) continue;
      this.#linger(this.#create(member, there, {}), 'switch');
    }
  }

  #linger(thread: LiveThread, leftBy: Leaving): void {
    clearTimeout(this.#threads.get(thread)?.linger);
    const linger = setTimeout(() => {
      this.#threads.set(thread, { leftBy });
      const isGuests = thread.link.address.userKey === null && !thread.link.id;
      if (isGuests && (leftBy === 'destroy' || leftBy === 'navigation')) thread.discardUnsent();
      this.#closeIfDone(thread);
    }, LINGER_MS);
    this.#threads.set(thread, { linger, leftBy });
  }

  #closeIfDone(thread: LiveThread): void {
    const stay = this.#threads.get(thread);
    if (stay?.leftBy && !stay.linger && !thread.isRetired && !thread.isNeeded) this.#close(thread);
  }

  /** Returns the refs that were on it. */
  #close(thread: LiveThread): readonly Member[] {
    const { members } = thread;
    clearTimeout(this.#threads.get(thread)?.linger);
    if (!this.#threads.delete(thread)) return [];
    thread.close();
    return members;
  }
}

/** A thread whose creation went unanswered is found both as an empty conversation and under its new id. */
function isAt({ link }: LiveThread, { scope, assistantId, messagesKey, userKey, threadId }: ThreadAddress): boolean {
  const { address } = link;
  return (
    (threadId ? (link.id ?? link.newId) === threadId : !link.id) &&
    address.scope === scope &&
    address.assistantId === assistantId &&
    address.messagesKey === messagesKey &&
    address.userKey === userKey &&
    address.isSignedIn()
  );
}
