import type { PageDescription } from 'stream-resource/internal';
import { runIdOf } from '../outbox/delivery';
import type { Submission } from '../outbox/entry';
import { isRun } from '../outbox/rules';
import type { Parts } from '../parts';

/**
 * Tells whether the calls that wait are this tab's to give to its page tools. Another tab on the thread may have a tool
 * of the same name, but shows other rows and another form.
 */
export class CallOwnership {
  /** The tools that this tab has named in a run of this thread. It answers their calls even after they have left. */
  readonly offered = new Set<string>();
  readonly #parts: Parts;
  /** The thread has not been at rest since it was opened, so what waits may be this tab's from before a reload. */
  #isOpening: boolean;
  #ownRunId: string | undefined;
  #interruptIds: string[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#isOpening = !!parts.link.id;
  }

  offer(page: PageDescription | undefined): void {
    for (const { name } of page?.tools ?? []) this.offered.add(name);
  }

  has(interruptId: string): boolean {
    return this.#interruptIds.includes(interruptId);
  }

  ended(entry: Submission): void {
    if (!isRun(entry)) return;
    const isOwn = this.#isOpening || entry.kind !== 'join';
    if (isOwn) this.#ownRunId = runIdOf(entry);
    this.#take(isOwn);
  }

  /** The thread is at rest, in a state that may have been fetched, as after a lost connection. */
  rested(): void {
    const runId = this.#parts.model.head?.runId;
    if (this.#isOpening || (runId && runId === this.#ownRunId)) this.#take(true);
  }

  #take(isOwn: boolean): void {
    this.#isOpening = false;
    this.#interruptIds = isOwn ? this.#parts.model.interrupts.map(({ id }) => id) : [];
  }
}
