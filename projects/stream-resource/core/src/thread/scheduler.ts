import { type Interrupt, type RunOutcome, toStreamError } from 'stream-resource/internal';
import { EditSaver } from './edit-saver';
import { alreadyAnswered, busyError, OUT_OF_DATE, wouldEraseQuestion } from './errors';
import type { Member } from './member';
import { isGoing, isStored, runIdOf } from './outbox/delivery';
import type { Pause, Submission } from './outbox/entry';
import type { Attempt } from './outbox/outbox';
import { revise } from './outbox/revise';
import {
  addsInput,
  answerAlike,
  answeredBy,
  areRivals,
  erasesQuestion,
  isRun,
  isWrite,
  mayStart,
  strategyOf,
} from './outbox/rules';
import { recordEnding, refuse } from './outcomes';
import type { Parts } from './parts';
import { Announcer } from './run/announcer';
import { BrowserToolCalls } from './run/browser-tools';
import { cancelSubmission } from './run/cancel';
import type { Ending, Job, JobContext, StopAction } from './run/job';
import { Precedent } from './run/precedent';
import { Run } from './run/run';
import { Write } from './run/write';

/** What the scheduler needs of its thread. */
export interface SchedulerHost {
  /** Fetches the thread, and blocks the scheduler until that is done. */
  refresh(why: 'resolving' | 'catching-up'): Promise<void>;
  /** Something has started or ended. */
  advanced(): void;
}

/** Gives the thread to one job at a time: the next entry of the outbox, or the save of an edit. */
export class Scheduler {
  readonly context: JobContext;
  readonly saver: EditSaver;
  readonly #host: SchedulerHost;
  #active: Job | undefined;
  /** Work that must end before the next job starts: a restore, a cancel, a save, a change of branch. */
  #blocker: Promise<void> | undefined;
  #isRetired = false;

  constructor(parts: Parts, host: SchedulerHost) {
    this.#host = host;
    this.saver = new EditSaver(parts, this);
    this.context = {
      ...parts,
      announcer: new Announcer(),
      precedent: new Precedent(),
      tools: new BrowserToolCalls(parts),
      refresh: () => host.refresh('resolving'),
      settle: (ending) => this.#settle(ending, false),
      postpone: (conflict) => {
        const { attempt } = this.#active!;
        if (conflict.reason !== OUT_OF_DATE) attempt.conflict = conflict;
        parts.outbox.dispatch({ type: 'postponed', id: attempt.entry.id });
        this.#active = undefined;
        void host.refresh('resolving');
      },
    };
  }

  get active(): Job | undefined {
    return this.#active;
  }

  /** The entry that starts next. */
  get next(): Submission | undefined {
    return this.#first(this.#pause);
  }

  /** Whether a job could start now. */
  get isIdle(): boolean {
    return !this.#active && !this.#blocker;
  }

  /** Whether something runs, or is about to. */
  get isBusy(): boolean {
    return !!(this.#active ?? this.next);
  }

  /** Whether closing the thread now would cut a request off, of which the server may not have all yet. */
  get isSending(): boolean {
    return this.#active ? !isGoing(this.#active.attempt.entry) : this.saver.isSaving;
  }

  /** Whether something will still go out without the user's help. */
  get hasWork(): boolean {
    const waits = this.#active ? this.context.outbox.waiting.length > 0 : !!this.next;
    return waits || this.isSending || this.saver.hasWork;
  }

  /** The interrupts that wait for the user: not those that are being answered, cancelled, or left to a browser tool. */
  get questions(): Interrupt[] {
    const { model, outbox, tools } = this.context;
    const { interrupts, run } = model;
    if (!interrupts.length) return interrupts;
    const isLeaving = this.#active instanceof Run && !run.hasTakenOver;
    if (isLeaving && !run.answered) return [];
    const waiting = outbox.waiting.flatMap((entry) => answeredBy(entry) ?? []);
    const answered = new Set(waiting.concat(isLeaving ? run.answered! : []));
    return tools.leftToUser(interrupts.filter(({ id }) => !answered.has(id)));
  }

  get #pause(): Pause {
    const { model } = this.context;
    return model.isPaused ? model.interrupts : undefined;
  }

  /** Queues a new submission, or with `isRetry` one that has failed. */
  add(given: Submission, sender: Member, isRetry = false): Promise<RunOutcome> {
    const { outbox } = this.context;
    const twin = isGoing(given) && this.#attempts().find(({ entry }) => runIdOf(entry) === runIdOf(given));
    if (twin) return twin.outcome;
    const entry = { ...given, isRetry, passes: this.#passedBy(given) };
    if (!isRetry) this.#decide(entry);
    // A run that waits only for its turn is as good as running. A write is no run.
    const hasRival = this.#active instanceof Run || !!this.#first(this.#pause, isRun);
    const strategy = hasRival ? strategyOf(entry, sender.multitaskStrategy) : 'enqueue';
    // A send that replaces a run does not replace the writes that were made before it.
    if (strategy === 'interrupt' || strategy === 'rollback') this.#halt(strategy, isRun);
    // A thread that the browser keeps holds on to its questions.
    const isHarmful = erasesQuestion(entry) && !sender.backend.settled;
    const { outcome } = outbox.queue(isHarmful ? { ...entry, passes: undefined } : entry, sender);
    if (strategy === 'reject' || isHarmful) refuse(this.context, entry, isHarmful ? wouldEraseQuestion() : busyError());
    this.advance();
    return outcome;
  }

  /** Resolves when the server has been told. */
  async stop(action: StopAction): Promise<void> {
    const context = this.context;
    const { lost } = context.outbox;
    // A send that was to replace the lost run may not have cancelled it yet.
    const isReplaced = this.#active && isStored(this.#active.attempt.entry);
    this.#halt(action, () => true);
    if (lost && !isReplaced && action !== 'detach' && context.link.can('cancel')) {
      void this.block(() => cancelSubmission(context, lost, action));
    }
    this.advance();
    await this.#blocker;
  }

  /** Starts nothing more, as the thread is about to be closed. */
  retire(): void {
    this.#isRetired = true;
  }

  /** Stops following the active job, and leaves the entries that wait as they are. */
  detach(): void {
    if (this.#active) this.#settle(this.#active.stop('detach'), true);
  }

  /** Runs `work`, which must not reject, after any other such work. No job starts until it is done. */
  block(work: () => Promise<unknown>): Promise<void> {
    const done: Promise<void> = (this.#blocker?.then(work) ?? work()).then(() => {
      if (this.#blocker === done) this.#blocker = undefined;
      this.advance();
    });
    return (this.#blocker = done);
  }

  catchUp(): void {
    void this.#host.refresh('catching-up');
  }

  /** Starts what can start, and publishes. */
  advance(): void {
    const { link, publisher } = this.context;
    while (this.isIdle && !this.#isRetired && link.address.isSignedIn()) {
      const save = link.hasNews ? undefined : this.saver.nextSave();
      const { next } = this;
      if (link.hasNews) this.catchUp();
      else if (save) void this.block(() => Promise.resolve().then(save));
      else if (next) this.#start(next);
      else break;
    }
    publisher.now();
    this.#host.advanced();
  }

  #attempts(): Attempt[] {
    const { outbox } = this.context;
    return [this.#active?.attempt ?? [], outbox.waiting.map((entry) => outbox.attemptOf(entry))].flat();
  }

  #first(pause: Pause, isMeant = (_: Submission): boolean => true): Submission | undefined {
    return this.context.outbox.waiting.find((entry) => isMeant(entry) && mayStart(entry, pause));
  }

  /**
   * A message typed while an approval is on screen may cancel it, unless a run is ahead of it and will settle that
   * approval first. A write also goes ahead of the sends that the approval holds back.
   */
  #passedBy(entry: Submission): Pause {
    if (!addsInput(entry) || this.#active instanceof Run) return undefined;
    return this.#first(isWrite(entry) ? this.#pause : undefined, isRun) ? undefined : this.#pause;
  }

  /** The newest decision replaces each earlier one that the server has not been sent. */
  #decide(entry: Submission): void {
    const active = this.#active?.attempt.entry;
    if (active?.delivery.state === 'unsent' && areRivals(entry, active))
      this.#settle(this.#active!.stop('rollback'), false);
    this.context.outbox.dispatch({ type: 'decided', entry });
  }

  #start(queued: Submission): void {
    const context = this.context;
    const { link, model, outbox } = context;
    let attempt = outbox.attemptOf(queued);
    const { id } = queued;
    // Where a run cannot be followed again, the state has to tell what has become of it.
    if (queued.isRetry && !link.can('join') && !link.can('getRun')) outbox.deliver(queued, { type: 'ended' });
    try {
      const entry = revise(attempt, { model, outbox, open: this.#openTo(queued) });
      if (!entry) return outbox.dispatch({ type: 'refused', ids: [id], outcome: { status: 'success' }, isFinal: true });
      outbox.dispatch({ type: 'started', id, as: entry });
      if (entry.id !== id) attempt = outbox.attend(entry.id, attempt.sender, attempt);
      this.#active = isWrite(entry) ? new Write(context, attempt) : new Run(context, attempt);
    } catch (problem) {
      return refuse(context, attempt.entry, toStreamError(problem));
    }
    this.#active.start();
  }

  /** The questions that an answer may find at its turn, if it was given before they were known. */
  #openTo(answer: Submission): Interrupt[] {
    const { model, outbox, tools } = this.context;
    if (answer.kind !== 'answer') return [];
    const taken = outbox.waiting.flatMap((other) => (other.id === answer.id ? [] : (answeredBy(other) ?? [])));
    return tools.leftToUser(model.interrupts.filter(({ id }) => !taken.includes(id)));
  }

  #halt(action: StopAction, isHalted: (entry: Submission) => boolean): void {
    if (this.#active && isHalted(this.#active.attempt.entry)) this.#settle(this.#active.stop(action), true);
    this.context.outbox.shelveWaiting(undefined, isHalted);
  }

  #settle(ending: Ending, isStopped: boolean): void {
    const { publisher, failures, outbox, tools } = this.context;
    const { attempt } = this.#active!;
    const { entry } = attempt;
    this.#active = undefined;
    let outcome = recordEnding(this.context, entry, ending, isStopped);
    // The node may ask again under the same id, and a second click was not meant for that.
    const late = isStored(entry) && !isStopped ? outbox.waiting.filter((other) => answerAlike(entry, other)) : [];
    for (const answer of late) refuse(this.context, answer, alreadyAnswered());
    const { status } = outcome;
    tools.ownership.ended(entry);
    const goesOn = status === 'interrupted' && tools.queueNew(attempt);
    const announce = (): void => void (isRun(entry) && publisher.notify({ type: 'finish', outcome }));
    // A stop does not wait for the server.
    if (status === 'stopped') announce();
    const closed = this.block(async () => {
      // The caller may not be done with the queue, and a publish would run the app's callbacks in its midst.
      await Promise.resolve();
      if (status === 'stopped') attempt.resolve(outcome);
      publisher.now();
      const explained = await ending.close();
      if (explained && outcome.error) outcome = { ...outcome, error: failures.refine(outcome.error, explained) };
      if (isRun(entry)) publisher.trace({ type: 'end', outcome });
      if (status !== 'stopped' && !goesOn) announce();
    });
    if (!goesOn) void closed.then(() => attempt.resolve(outcome));
  }
}
