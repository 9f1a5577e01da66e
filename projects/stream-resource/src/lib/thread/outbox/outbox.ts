import type { RunOutcome } from '../../protocol/progress';
import type { Conversation } from '../../state/conversation';
import type { Intent } from './intent';
import { areRivals, mayStart, overtakes, type Pause } from './rules';
import { Shelf } from './shelf';
import type { Submission } from './submission';
import type { Turn } from './turn';

const STOPPED: RunOutcome = { status: 'stopped' };

/** What waits its turn, in order. It is kept here since not every server keeps a queue. */
export class Outbox {
  readonly shelf: Shelf;
  readonly #conversation: Conversation;
  #waiting: readonly Turn[] = [];

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
    this.shelf = new Shelf(conversation);
  }

  get waiting(): readonly Turn[] {
    return this.#waiting;
  }

  /** Those that have failed, and those that wait. */
  get submissions(): Submission[] {
    return [...this.shelf.all, ...this.#waiting.map(({ submission }) => submission)];
  }

  /** The first that a pause does not hold back. Following a run that has been made discards nothing. */
  next(pause: Pause, isMeant: (turn: Turn) => boolean = () => true): Turn | undefined {
    return this.#waiting.find(
      (turn) => isMeant(turn) && (turn.submission.isGoing || mayStart(turn.submission.intent, turn.passes, pause)),
    );
  }

  add(turn: Turn): void {
    const { passes } = turn;
    // Writes keep their order, so what passes a pause takes along those that the pause held.
    const release = (held: Turn): Turn =>
      passes && held.submission.intent.kind === 'write' ? { ...held, passes } : held;
    this.#waiting = [...this.#waiting.map(release), turn];
  }

  addFirst(turn: Turn): void {
    this.#waiting = [turn, ...this.#waiting];
  }

  take(isTaken: (turn: Turn) => boolean): Turn[] {
    const taken = new Set(this.#waiting.filter(isTaken));
    if (taken.size) this.#waiting = this.#waiting.filter((turn) => !taken.has(turn));
    return [...taken];
  }

  /** Ends turns that have not started, and keeps them in sight for `retry()`. */
  shelve(turns: readonly Turn[], outcome = STOPPED): void {
    this.#conversation.shelve(
      turns.flatMap(({ submission: { intent, isStored } }) =>
        intent.kind === 'write' || isStored ? [] : intent.messages,
      ),
    );
    for (const { submission, resolve } of turns) {
      this.shelf.add(submission);
      resolve({ ...outcome });
    }
  }

  shelveWaiting(isShelved: (turn: Turn) => boolean = () => true, outcome?: RunOutcome): void {
    this.shelve(this.take(isShelved), outcome);
  }

  /** The user no longer wants it, be it waiting or failed. */
  discard(submission: Submission): void {
    for (const { resolve } of this.take((turn) => turn.submission === submission)) resolve({ ...STOPPED });
    this.shelf.remove(submission);
    const keys = submission.rowKeys;
    this.#conversation.overlay.kept.remove(({ key }) => keys.includes(key));
  }

  /** The newest decision wins. */
  decide(intent: Intent, passes: Pause): void {
    // One that the server has taken cannot be replaced, and its run may still have to be stopped.
    const replaced = this.submissions.filter((other) => areRivals(intent, other.intent) && !other.isGoing);
    for (const submission of replaced) this.discard(submission);
    this.shelf.setAside((failed) => overtakes(intent, passes, failed));
  }

  /** A state has been fetched. What it holds has been stored, also once another branch is shown. */
  noteStored(): void {
    const { messages } = this.#conversation.transcript;
    for (const submission of this.submissions) {
      const key = submission.intent.messages[0]?.key;
      if (submission.runId && key && messages.some((stored) => stored.key === key))
        submission.advance({ type: 'stored' });
    }
  }

  hasRivalOf(intent: Intent): boolean {
    return this.#waiting.some(({ submission }) => areRivals(submission.intent, intent));
  }
}
