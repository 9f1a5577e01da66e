import type { Conversation } from '../../state/conversation';
import { answeredBy, isFork } from './intent';
import type { Submission } from './submission';

/** What has failed or been stopped. Input stays here until the server stores it or the user discards it. */
export class Shelf {
  readonly #conversation: Conversation;
  /** What `retry()` repeats. */
  #latest: Submission[] = [];
  /** What the user has since moved on from. */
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
    return this.all.findLast(({ isGoing }) => isGoing);
  }

  /** The interrupts to which the user's last answer has not got through. Any earlier one has been taken back. */
  get reconsidered(): string[] {
    return this.all.filter(isUntaken).flatMap(({ intent }) => answeredBy(intent)!);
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

  /** Takes back what was parked with the thread, but for input that has turned out to be stored. */
  restore(latest: readonly Submission[], aside: readonly Submission[]): void {
    this.#latest = [...latest.filter(this.#isWorthKeeping), ...this.#latest];
    this.#aside = [...aside.filter(this.#isWorthKeeping), ...this.#aside];
  }

  /** Hands over what is worth keeping once the thread is closed. A restore finds the rest again. */
  park(): [latest: Submission[], aside: Submission[]] {
    const latest = this.#latest.filter((submission) => this.#isWorthKeeping(submission) && !isUntaken(submission));
    return [latest, this.all.filter((submission) => this.#isWorthKeeping(submission) && !latest.includes(submission))];
  }

  /** Returns whether it was here. */
  remove(submission: Submission): boolean {
    const wasHere = this.all.includes(submission);
    this.#latest = this.#latest.filter((other) => other !== submission);
    this.#aside = this.#aside.filter((other) => other !== submission);
    return wasHere;
  }

  /** `retry()` no longer repeats these, but their input stays, and a run of theirs can still be stopped. */
  setAside(isPast: (submission: Submission) => boolean): void {
    const past = this.#latest.filter(isPast);
    this.#latest = this.#latest.filter((submission) => !past.includes(submission));
    this.#aside = [...this.#aside, ...past];
  }

  /** Another run has taken the thread, so only input is left to care for. */
  supersede(): void {
    this.#aside = this.unsent;
    this.#latest = [];
  }

  takeLatest(): Submission[] {
    return this.#latest.splice(0);
  }

  /** A decision or a write would undo what has come since, so it goes only through its own entry in `unsent()`. */
  takeAside(): Submission[] {
    const taken = this.#aside.filter(
      (submission) => this.isUnsent(submission) && submission.intent.kind === 'send' && !isFork(submission.intent),
    );
    this.#aside = this.#aside.filter((submission) => !taken.includes(submission));
    return taken;
  }

  /** A browser tool's answer is not, as it holds on to its ref. */
  readonly #isWorthKeeping = (submission: Submission): boolean =>
    !('compute' in submission.intent) &&
    (this.isUnsent(submission) ||
      isUntaken(submission) ||
      submission.left.some(({ key }) => this.#conversation.overlay.has(key)));
}

/** An answer that no run has been seen to take. */
function isUntaken({ intent, runId }: Submission): boolean {
  return intent.kind === 'answer' && !intent.input && !runId;
}
