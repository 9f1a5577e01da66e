import { toStreamError } from '../protocol/error';
import type { RunOutcome } from '../protocol/progress';
import type { Interrupt } from '../protocol/wire';
import { alreadyAnswered, busyError } from './errors';
import { recordFate, refuse } from './fate';
import type { Member } from './member';
import { BrowserTools } from './outbox/browser-tools';
import { answeredBy, type Intent, lastingOptions } from './outbox/intent';
import { revise } from './outbox/revise';
import { answerAlike, areRivals, type Pause, strategyOf } from './outbox/rules';
import type { Submission } from './outbox/submission';
import { createTurn, type Turn } from './outbox/turn';
import type { Parts } from './parts';
import { Announcer } from './run/announcer';
import { cancelSubmission } from './run/cancel';
import type { Ending, Job, JobContext, StopAction } from './run/job';
import { Precedent } from './run/precedent';
import { Run } from './run/run';
import { Write } from './run/write';

const isWrite = ({ submission }: Turn): boolean => submission.intent.kind === 'write';
const isRun = (turn: Turn): boolean => !isWrite(turn);

/** Gives the thread to one turn at a time. */
export class Scheduler {
  readonly context: JobContext;
  readonly #tools: BrowserTools;
  readonly #onIdle: () => void;
  #active: Job | undefined;
  /** Work that must end before the next turn starts: a restore, a cancel, a change of branch. */
  #blocker: Promise<void> | undefined;

  /** @param onIdle Is called before a turn could start. */
  constructor(parts: Parts, refresh: JobContext['refresh'], onIdle: () => void) {
    this.#onIdle = onIdle;
    this.#tools = new BrowserTools(() => parts.publisher.members);
    this.context = {
      ...parts,
      announcer: new Announcer(),
      precedent: new Precedent(),
      refresh,
      settle: (ending) => this.#settle(ending),
      postpone: (conflict) => {
        parts.outbox.addFirst({ ...this.#active!.turn, conflict });
        this.#active = undefined;
        void refresh();
      },
    };
  }

  get active(): Job | undefined {
    return this.#active;
  }

  /** The turn that starts next. */
  get next(): Turn | undefined {
    return this.context.outbox.next(this.#pause);
  }

  /** Whether a turn could start now. */
  get isIdle(): boolean {
    return !this.#active && !this.#blocker;
  }

  /** Whether something runs, or is about to. */
  get isBusy(): boolean {
    return !!(this.#active ?? this.next);
  }

  /** The active turn and those that wait. */
  get turns(): readonly Turn[] {
    const { waiting } = this.context.outbox;
    return this.#active ? [this.#active.turn, ...waiting] : waiting;
  }

  /** The interrupts that wait for the user: not those that are being answered, dropped, or left to a browser tool. */
  get questions(): Interrupt[] {
    const { model, outbox } = this.context;
    const { interrupts, run } = model;
    if (!interrupts.length) return interrupts;
    const isLeaving = this.#active instanceof Run && !run.hasTakenOver;
    if (isLeaving && !run.answered) return [];
    const waiting = outbox.waiting.flatMap(({ submission }) => answeredBy(submission.intent) ?? []);
    const answered = new Set(waiting.concat(isLeaving ? run.answered! : []));
    return interrupts.filter((interrupt) => !answered.has(interrupt.id) && !this.#tools.handles(interrupt));
  }

  get #pause(): Pause {
    const { model } = this.context;
    return model.isPaused ? model.interrupts : undefined;
  }

  add(submission: Submission, sender: Member, isRetry = false): Promise<RunOutcome> {
    const { outbox } = this.context;
    const { runId, intent, isGoing } = submission;
    const twin = isGoing && this.turns.find((other) => other.submission.runId === runId);
    if (twin) return twin.outcome;
    const turn = createTurn(submission, sender, { isRetry, passes: this.#passedBy(intent) });
    if (!isRetry) this.#decide(turn);
    // A run that waits only for its turn is as good as running. A write is no run.
    const hasRival = this.#active instanceof Run || !!outbox.next(this.#pause, isRun);
    const strategy = hasRival ? strategyOf(turn) : 'enqueue';
    if (strategy === 'reject') refuse(this.context, turn, busyError());
    else {
      // A send that replaces a run does not replace the writes that were made before it.
      if (strategy !== 'enqueue') this.#halt(strategy, isRun);
      outbox.add(turn);
    }
    this.advance();
    return turn.outcome;
  }

  /** Resolves when the server has been told. */
  async stop(action: StopAction): Promise<void> {
    const context = this.context;
    const { lost } = context.outbox.shelf;
    // A send that was to replace the lost run may not have cancelled it yet.
    const isReplaced = this.#active?.turn.submission.isStored;
    this.#halt(action, () => true);
    if (lost && !isReplaced && action !== 'detach' && context.link.can('cancel')) {
      void this.block(() => cancelSubmission(context, lost, action));
    }
    this.advance();
    await this.#blocker;
  }

  /** Runs `work`, which must not reject, after any other such work. No turn starts until it is done. */
  block(work: () => Promise<unknown>): Promise<void> {
    const done: Promise<void> = (this.#blocker?.then(work) ?? work()).then(() => {
      if (this.#blocker === done) this.#blocker = undefined;
      this.advance();
    });
    return (this.#blocker = done);
  }

  /** Queues the browser tools that the graph asks for. They carry on the turn that has `paused`, and end it. */
  runTools(paused?: Turn): boolean {
    const { link, model, outbox } = this.context;
    const options = paused && lastingOptions(paused.submission.intent);
    const turn = link.platform.canStream ? this.#tools.takeNew(model, options) : undefined;
    if (turn) outbox.addFirst(paused ? { ...turn, outcome: paused.outcome, resolve: paused.resolve } : turn);
    return !!turn;
  }

  /** Starts what can start, and publishes. With no ref, the thread finishes what it has begun and starts nothing. */
  advance(): void {
    const { outbox, publisher } = this.context;
    if (publisher.members.length && this.isIdle) this.#onIdle();
    for (let next; publisher.members.length && this.isIdle && (next = this.next);) {
      const turn = next;
      outbox.take((other) => other === turn);
      this.#start(turn);
    }
    publisher.now();
  }

  /** What is made on a paused thread passes that pause, unless it has to wait for a run. Only a write jumps sends. */
  #passedBy({ kind }: Intent): Pause {
    if (kind !== 'send' && kind !== 'write') return undefined;
    const ahead = this.context.outbox.next(kind === 'write' ? this.#pause : undefined, isRun);
    return ahead || this.#active instanceof Run ? undefined : this.#pause;
  }

  /** The newest decision replaces each earlier one that the server has not been sent. */
  #decide({ submission: { intent }, passes }: Turn): void {
    const active = this.#active?.turn.submission;
    if (active?.delivery.state === 'unsent' && areRivals(intent, active.intent)) this.#active!.stop('rollback');
    this.context.outbox.decide(intent, passes);
  }

  #start(queued: Turn): void {
    const context = this.context;
    const { link, model, outbox } = context;
    try {
      const canRejoin = link.can('join') || link.can('getRun');
      const submission = revise(queued, { model, shelf: outbox.shelf, open: this.questions, canRejoin });
      if (!submission) return queued.resolve({ status: 'success' });
      const turn = { ...queued, submission };
      this.#active = isWrite(turn) ? new Write(context, turn) : new Run(context, turn);
    } catch (problem) {
      return refuse(this.context, queued, toStreamError(problem));
    }
    this.#active.start();
  }

  #halt(action: StopAction, isHalted: (turn: Turn) => boolean): void {
    const { outbox } = this.context;
    // Out of the way, so that the stop neither shelves the others nor puts these ahead of its own submission.
    const waiting = outbox.take(() => true);
    if (this.#active && isHalted(this.#active.turn)) this.#active.stop(action);
    outbox.shelve(waiting.filter(isHalted));
    for (const turn of waiting) if (!isHalted(turn)) outbox.add(turn);
  }

  #settle(ending: Ending): void {
    const { publisher, failures, outbox } = this.context;
    const { turn } = this.#active!;
    const { intent, isStored } = turn.submission;
    this.#active = undefined;
    let outcome = recordFate(this.context, turn, ending);
    // The node may ask again under the same id, and a second click was not meant for that.
    const isLate = (other: Turn): boolean => isStored && answerAlike(intent, other.submission.intent);
    for (const late of outbox.take(isLate)) refuse(this.context, late, alreadyAnswered());
    const { status } = outcome;
    const goesOn = status === 'interrupted' && this.runTools(turn);
    const announce = (): void => void (isWrite(turn) || publisher.notify({ type: 'finish', outcome }));
    // A stop does not wait for the server.
    if (status === 'stopped') announce();
    const closed = this.block(async () => {
      // The caller may not be done with the queue, and a publish would run the app's callbacks in its midst.
      await Promise.resolve();
      if (status === 'stopped') turn.resolve(outcome);
      publisher.now();
      const explained = await ending.close();
      if (explained && outcome.error) outcome = { ...outcome, error: failures.refine(outcome.error, explained) };
      if (status !== 'stopped' && !goesOn) announce();
    });
    if (!goesOn) void closed.then(() => turn.resolve(outcome));
  }
}
