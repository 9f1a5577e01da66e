import { uuid } from '../state/keys';
import { tasksOf } from '../state/tasks';
import { joinOf } from './join';
import type { Member } from './member';
import { createSubmission, type Submission } from './submission';
import type { Thread } from './thread';

/** What has failed or been stopped, and what it takes to repeat each without doubling it. */
export class Retries {
  readonly #thread: Thread;
  #latest: Submission[] = [];
  /** Input that was never sent, and that the user has since moved on from. */
  #earlier: Submission[] = [];

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  add(submission: Submission): void {
    if (submission.kind !== 'write' && !submission.isErased) this.#latest.push(submission);
  }

  /** Another run has changed the thread. */
  supersede(): void {
    this.#earlier = [...this.#earlier, ...this.#latest].filter((failed) => this.#isUnsent(failed));
    this.#latest = [];
  }

  /** The submission whose run may still be going, unheard. */
  get lost(): Submission | undefined {
    return this.#latest.findLast(({ isLost }) => isLost);
  }

  /**
   * Hands over what `retry()` should submit, in order.
   *
   * @param isIdle Nothing runs or is about to. Otherwise this may be a double click, which must not reach further back.
   */
  take(sender: Member, isIdle: boolean): Submission[] {
    const { model } = this.#thread;
    let failed = this.#latest.splice(0);
    // After a refresh only the state tells that a step is unfinished.
    if (isIdle && !failed.length && model.nextNodes.length && !model.isPaused)
      failed = [createSubmission('continue', sender)];
    if (isIdle && !failed.length) failed = this.#earlier.splice(0).filter((earlier) => this.#isUnsent(earlier));
    for (const submission of failed) submission.isRetry = true;
    return failed;
  }

  /** What to submit in place of `failed`, decided at its turn, when the server has said what it stored. */
  revise(failed: Submission): Submission | undefined {
    const thread = this.#thread;
    const { head, conversation } = thread.model;
    const { sender, defaults, runId, resolve, options } = failed;
    failed.isLost &&= failed.kind === 'join' || thread.can('joinStream') || thread.can('getRun');
    if (failed.isLost) return { ...joinOf(thread, sender, runId!), resolve, isRetry: true };
    if (!failed.isApplied && failed.kind !== 'join' && (!failed.messages.length || this.#isUnsent(failed))) {
      // A run that is over would be found under the old key, and taken for this one.
      return runId ? Object.assign(failed, { key: uuid(), runId: undefined, mayExist: false }) : failed;
    }
    if (head?.next && !tasksOf(head).length && !thread.model.nextNodes.length) return undefined;
    // The node runs from its start, and its answer takes the place of the part that it left.
    const onApplied = (): void =>
      conversation.overlay.kept.remove((draft) => !!draft.source && !!failed.left?.includes(draft));
    const { config, context, metadata, interruptBefore, interruptAfter, durability } = options;
    const kept = { config, context, metadata, interruptBefore, interruptAfter, durability };
    return createSubmission('continue', sender, { defaults, options: kept, onApplied, resolve, isRetry: true });
  }

  #isUnsent({ messages, isApplied }: Submission): boolean {
    return !isApplied && messages.some(({ key }) => this.#thread.model.conversation.overlay.has(key));
  }
}
