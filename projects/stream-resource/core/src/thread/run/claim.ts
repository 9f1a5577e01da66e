import { abortable } from '../abort';
import { outOfDate } from '../errors';
import type { Link } from '../link';
import type { Member } from '../member';

/** The Web Locks that one job holds, so that the browser's tabs start things on a thread one at a time. */
export class Claim {
  readonly #link: Link;
  readonly #sender: Member;
  readonly #released = new AbortController();
  #isHeld: (() => boolean) | undefined;

  constructor(link: Link, sender: Member) {
    this.#link = link;
    this.#sender = sender;
  }

  async take(name: 'thread' | 'tools', signal: AbortSignal): Promise<void> {
    const { id, newId, platform } = this.#link;
    this.#isHeld = await abortable(signal, platform.tabs.lock(`${name}/${id ?? newId}`, this.#released.signal));
  }

  /** Throws if another tab has changed the thread since we fetched it, or has taken the lock from us. */
  check(): void {
    if ((this.#link.hasNews || !this.#isHeld!()) && this.#link.can('snapshot')) throw outOfDate();
  }

  /** A server that keeps the thread shows the run to other tabs from now on. One that only the browser keeps does not. */
  accepted(): void {
    if (!this.#sender.backend.settled) this.#released.abort();
  }

  async release(): Promise<void> {
    const link = this.#link;
    const { signal } = this.#released;
    if (this.#isHeld && link.id && this.#sender.backend.settled) {
      // Not through `link.call()`: the run goes on after its thread has been closed.
      await this.#sender.backend.settled({ threadId: link.id, signal }).catch(() => undefined);
      link.platform.tabs.tell({ threadId: link.id, of: 'run' });
    }
    this.#released.abort();
  }
}
