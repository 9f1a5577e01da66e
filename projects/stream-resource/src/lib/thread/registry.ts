import { LiveThread } from './live-thread';
import type { Member, Platform } from './member';
import type { ThreadAddress } from './thread';

/** How long a thread without refs stays open: long enough for a navigation to make the next component. */
const LINGER_MS = 1000;

/** The threads that are open in this page. Refs on the same thread share one, and it outlives each of them. */
export class Registry {
  readonly #platform: Platform;
  readonly #entries = new Map<LiveThread, { address: ThreadAddress; timer?: ReturnType<typeof setTimeout> }>();

  constructor(platform: Platform) {
    this.#platform = platform;
  }

  /** @param use Gets the thread before the member is first shown it. */
  open(address: ThreadAddress, member: Member, use: (thread: LiveThread) => void): void {
    const [shared, entry] =
      [...this.#entries].find(
        ([{ id }, { address: other }]) =>
          id &&
          id === address.threadId &&
          other.server === address.server &&
          other.assistantId === address.assistantId &&
          other.messagesKey === address.messagesKey,
      ) ?? [];
    clearTimeout(entry?.timer);
    const thread: LiveThread = shared ?? new LiveThread(address, member, this.#platform, () => this.#evict(thread));
    this.#entries.set(thread, { address });
    use(thread);
    thread.attach(member, shared?.members.length === 0);
  }

  leave(thread: LiveThread, member: Member): void {
    thread.detach(member);
    const entry = this.#entries.get(thread);
    if (entry && !thread.members.length) entry.timer = setTimeout(() => this.#forget(thread), LINGER_MS);
  }

  /** The thread has been deleted on the server. Refs that have it open find it missing. */
  evict(threadId: string): void {
    for (const thread of [...this.#entries.keys()]) if (thread.id === threadId) this.#evict(thread);
  }

  dispose(): void {
    for (const thread of [...this.#entries.keys()]) this.#forget(thread);
  }

  #evict(thread: LiveThread): void {
    const { members } = thread;
    this.#forget(thread);
    for (const member of members) member.reopen();
  }

  #forget(thread: LiveThread): void {
    clearTimeout(this.#entries.get(thread)?.timer);
    this.#entries.delete(thread);
    thread.dispose();
  }
}
