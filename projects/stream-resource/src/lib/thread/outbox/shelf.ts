import type { Conversation } from '../../state/conversation';
import type { Intent } from './intent';
import type { Submission } from './submission';

/** What has failed or been stopped. Input stays here until the server stores it or the user discards it. */
export class Shelf {
  readonly #conversation: Conversation;
  /** What `retry()` repeats. */
  #latest: Submission[] = [];
  /** Input that was never stored, and that the user has since moved on from. */
  #aside: Submission[] = [];

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** Oldest first. */
  get all(): Submission[] {
    return this.#aside.concat(this.#latest);
  }

  get unsent(): Submission[] {
    return this.all.filter((submission) => this.isUnsent(submission));
  }

  /** The submission whose run may still be going, unheard. */
  get lost(): Submission | undefined {
    return this.#latest.findLast(({ isGoing }) => isGoing);
  }

  /** Whether it brought input that the server has not been seen to store. */
  isUnsent({ intent, isStored, isGoing }: Submission): boolean {
    if (isStored || intent.kind === 'write') return !isStored;
    if (!intent.messages.length) return !!intent.input && !isGoing;
    // A state that holds a message takes its row out of the overlay.
    return intent.messages.some(({ key }) => this.#conversation.overlay.has(key));
  }

  add(submission: Submission): void {
    this.#latest.push(submission);
  }

  /** Takes back what was parked with the thread. */
  restore(latest: readonly Submission[], aside: readonly Submission[]): void {
    this.#latest = [...latest, ...this.#latest];
    this.#aside = [...aside, ...this.#aside];
  }

  /** Hands over what is worth keeping once the thread is closed. A restore finds the rest again. */
  park(): [latest: Submission[], aside: Submission[]] {
    const { overlay } = this.#conversation;
    // A browser tool's answer holds on to its ref.
    const isKept = (submission: Submission): boolean =>
      !('compute' in submission.intent) &&
      (this.isUnsent(submission) || submission.left.some(({ key }) => overlay.has(key)));
    return [this.#latest.filter(isKept), this.#aside.filter(isKept)];
  }

  /** Returns whether it was here. */
  remove(submission: Submission): boolean {
    const wasHere = this.all.includes(submission);
    this.#latest = this.#latest.filter((other) => other !== submission);
    this.#aside = this.#aside.filter((other) => other !== submission);
    return wasHere;
  }

  /** `retry()` no longer repeats these, but their input stays. */
  setAside(isPast: (intent: Intent) => boolean = () => true): void {
    const past = this.#latest.filter(({ intent }) => isPast(intent));
    this.#latest = this.#latest.filter((submission) => !past.includes(submission));
    this.#aside = [...this.#aside, ...past].filter((submission) => this.isUnsent(submission));
  }

  takeLatest(): Submission[] {
    return this.#latest.splice(0);
  }

  /** A decision that was set aside goes only through its own entry in `unsent()`. */
  takeAside(): Submission[] {
    const taken = this.#aside.filter((submission) => this.isUnsent(submission) && submission.intent.kind !== 'answer');
    this.#aside = this.#aside.filter((submission) => !taken.includes(submission));
    return taken;
  }
}
