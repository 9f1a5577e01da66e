import type { RunOutcome, Snapshot, StreamResourceError } from 'stream-resource/internal';
import { shareItems } from 'stream-resource/internal/client';
import type { Conversation } from '../../state/conversation';
import type { Failures } from '../failures';
import type { Link } from '../link';
import type { Member } from '../member';
import { type DeliveryStep, isGoing, runIdOf } from './delivery';
import { type Entry, isSubmission, type Submission } from './entry';
import type { Effect, OutboxEvent } from './events';
import { isUnsent } from './rules';
import { step } from './step';
import type { StoredEntries } from './stored-entries';

/** One try of a submission: what only this page has of it, and cannot store. */
export interface Attempt {
  /** As it stands now, or stood when it left the outbox. */
  readonly entry: Submission;
  readonly sender: Member;
  readonly outcome: Promise<RunOutcome>;
  resolve(outcome: RunOutcome): void;
  /** The server refused it once, and it goes again now that the view has caught up. */
  conflict?: StreamResourceError | undefined;
  /** For a run that a restore found: the state that was fetched beside it, and the interrupts that the run answers. */
  found?: { snapshot: Snapshot; answered: string[] | undefined } | undefined;
}

/** A thread's list of entries. It passes each event to `step()`, and carries out the effects. */
export class Outbox {
  readonly #link: Link;
  readonly #conversation: Conversation;
  readonly #failures: Failures;
  #entries: readonly Entry[] = [];
  /** By id. A job goes on reading its entry from here after that has left the list. */
  readonly #cells = new Map<string, { entry: Submission; attempt?: Attempt }>();
  #lists = { of: this.#entries, waiting: [] as Submission[], failed: [] as Submission[] };
  #placed: unknown[] = [];

  constructor(
    link: Link,
    conversation: Conversation,
    failures: Failures,
    readonly stored: StoredEntries,
  ) {
    this.#link = link;
    this.#conversation = conversation;
    this.#failures = failures;
  }

  get entries(): readonly Entry[] {
    return this.#entries;
  }

  get waiting(): readonly Submission[] {
    return this.#sorted().waiting;
  }

  /** Those that have failed or been stopped, oldest first. */
  get failed(): readonly Submission[] {
    return this.#sorted().failed;
  }

  get unsent(): Submission[] {
    return this.failed.filter((entry) => this.isUnsent(entry));
  }

  /** The submission whose run may still be going, though we do not follow it. */
  get lost(): Submission | undefined {
    return this.failed.findLast(isGoing);
  }

  get(id: string): Submission | undefined {
    return this.#cells.get(id)?.entry;
  }

  isUnsent(entry: Submission): boolean {
    return isUnsent(entry, (key) => this.#conversation.overlay.has(key));
  }

  /** Of an entry that waits or is active. */
  attemptOf({ id }: Submission): Attempt {
    return this.#cells.get(id)!.attempt!;
  }

  /** @param more What the attempt has from the start, such as the promise of an earlier one that it carries on. */
  queue(entry: Submission, sender: Member, isFirst?: boolean, more?: Partial<Omit<Attempt, 'entry'>>): Attempt {
    this.dispatch({ type: 'queued', entry, isFirst });
    return this.attend(entry.id, sender, more);
  }

  /** Begins a new attempt of an entry in the list. */
  attend(id: string, sender: Member, more?: Partial<Omit<Attempt, 'entry'>>): Attempt {
    const cell = this.#cells.get(id)!;
    let resolve!: Attempt['resolve'];
    const outcome = new Promise<RunOutcome>((given) => (resolve = given));
    return (cell.attempt = {
      sender,
      outcome: more?.outcome ?? outcome,
      resolve: more?.resolve ?? resolve,
      found: more?.found,
      conflict: more?.conflict,
      get entry() {
        return cell.entry;
      },
    });
  }

  deliver({ id }: Submission, step: DeliveryStep): void {
    this.dispatch({ type: 'delivered', id, step });
  }

  /** Keeps the entries that wait from starting, and leaves them to the user. */
  shelveWaiting(outcome: RunOutcome = { status: 'stopped' }, isMeant = (_: Submission): boolean => true): void {
    this.dispatch({ type: 'refused', ids: this.waiting.filter(isMeant).map(({ id }) => id), outcome });
  }

  dispatch(event: OutboxEvent): void {
    this.sync();
    this.#apply(event);
    this.sync();
  }

  /** The conversation places the rows that the server lacks, as it folds each state. This takes them into the list. */
  sync(): void {
    const { overlay, transcript, keys } = this.#conversation;
    this.stored.follow(this.#entries);
    // A run that goes on will bring its whole answer, so its part is not kept.
    const going = this.#link.knowledge === 'stale' && this.lost && runIdOf(this.lost);
    const version = [overlay.kept.drafts, going];
    if (shareItems(this.#placed, version) === this.#placed) return;
    this.#placed = version;
    const rows = overlay.kept
      .list(transcript.messages, keys)
      .filter(({ source }) => source?.origin.runId !== (going || ''));
    this.#apply({ type: 'placed', rows: rows.map((row) => ({ ...row, kind: 'row', id: row.message.key })) });
  }

  #apply(event: OutboxEvent): void {
    const { entries, effects } = step(this.#entries, event);
    this.#entries = entries;
    for (const effect of effects) this.#carryOut(effect);
  }

  #carryOut(effect: Effect): void {
    switch (effect.type) {
      case 'save': {
        const { entry } = effect;
        if (isSubmission(entry)) this.#cells.set(entry.id, Object.assign(this.#cells.get(entry.id) ?? {}, { entry }));
        return this.stored.save(entry);
      }
      case 'delete':
        this.#cells.delete(effect.id);
        return this.stored.delete(effect.id);
      case 'resolve':
        return this.#cells.get(effect.id)?.attempt?.resolve({ ...effect.outcome });
      case 'show':
        return this.#conversation.shelve(effect.messages);
      case 'withdraw':
        this.#conversation.overlay.kept.remove(({ key }) => effect.keys.includes(key));
        return this.#failures.withdraw(effect.id);
    }
  }

  #sorted(): { waiting: Submission[]; failed: Submission[] } {
    const old = this.#lists;
    if (old.of === this.#entries) return old;
    const by = {
      waiting: [] as Submission[],
      active: [] as Submission[],
      aside: [] as Submission[],
      failed: [] as Submission[],
    };
    for (const entry of this.#entries) if (isSubmission(entry)) by[entry.state].push(entry);
    this.#lists = {
      of: this.#entries,
      waiting: shareItems(old.waiting, by.waiting),
      failed: by.aside.concat(by.failed),
    };
    return this.#lists;
  }
}
