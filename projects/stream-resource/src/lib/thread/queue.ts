import type { StreamResourceError } from '../protocol/error';
import type { RunOutcome } from '../protocol/progress';
import type { Interrupt } from '../protocol/wire';
import { Announcer } from './announcer';
import { BrowserTools } from './browser-tools';
import type { History } from './history';
import type { Job, JobContext, StopAction } from './job';
import { Retries } from './retries';
import { Run } from './run';
import { cancelSubmission } from './run-closing';
import { busyError, RunRequests } from './run-request';
import { bindAnswers, strategyOf, type Submission } from './submission';
import type { Thread } from './thread';
import { Write } from './write';

/** Gives the thread to one submission at a time. It is kept here since not every server keeps a queue. */
export class Queue {
  active: Job | undefined;
  waiting: readonly Submission[] = [];
  readonly retries: Retries;
  readonly #tools: BrowserTools;
  readonly #thread: Thread;
  readonly #context: JobContext;
  /** Work that must end before the next submission starts: a restore, a cancel, a change of branch. */
  #blocker: Promise<void> | undefined;

  constructor(thread: Thread, history: History) {
    this.#thread = thread;
    this.retries = new Retries(thread);
    this.#tools = new BrowserTools(thread);
    this.#context = {
      thread,
      history,
      requests: new RunRequests(thread),
      announcer: new Announcer(),
      settle: (outcome, close) => this.#settle(outcome, close),
    };
  }

  /** The submission that starts next. */
  get next(): Submission | undefined {
    return this.waiting.find((submission) => this.#mayStart(submission));
  }

  /** Whether something runs, or is about to. */
  get isBusy(): boolean {
    return !!(this.active ?? this.next);
  }

  /** The interrupts that wait for the user: not those that are being answered, dropped, or left to a browser tool. */
  get questions(): Interrupt[] {
    const { interrupts, run } = this.#thread.model;
    if (!interrupts.length) return interrupts;
    const active = run.hasTakenOver || this.active instanceof Write ? undefined : this.active?.submission;
    if (active && !active.answers) return [];
    const isAnswered = (id: string): boolean => [active, ...this.waiting].some((by) => by?.answers && id in by.answers);
    return interrupts.filter((interrupt) => !isAnswered(interrupt.id) && !this.#tools.handles(interrupt));
  }

  add(submission: Submission): Promise<RunOutcome> {
    const { runId } = submission;
    const twin = runId && [this.active?.submission, ...this.waiting].find((other) => other?.runId === runId);
    if (twin) return alsoAwait(twin);
    const outcome = new Promise<RunOutcome>((resolve) => (submission.resolve = resolve));
    // A run that waits only for its turn is as good as running. A write is no run.
    const hasRival =
      this.active instanceof Run || this.waiting.some((other) => other.kind !== 'write' && this.#mayStart(other));
    const strategy = hasRival ? strategyOf(submission) : 'enqueue';
    submission.passesPause = !this.active && !this.waiting.length && this.#thread.model.isPaused;
    if (strategy === 'reject') this.#shelve(submission, this.#thread.fail(busyError()));
    else if (strategy === 'enqueue') this.waiting = [...this.waiting, submission];
    else this.#halt(strategy, [submission]);
    this.advance();
    return outcome;
  }

  /** Puts a run that is already going ahead of all that waits. */
  addFirst(submission: Submission): void {
    this.waiting = [submission, ...this.waiting];
  }

  cancel(submission: Submission): void {
    if (!this.waiting.includes(submission)) return;
    this.waiting = this.waiting.filter((other) => other !== submission);
    submission.resolve({ status: 'stopped' });
    this.advance();
  }

  /** Resolves when the server has been told. */
  async stop(action: StopAction): Promise<void> {
    const { lost } = this.retries;
    // A send that was to replace the lost run may not have cancelled it yet.
    const isReplaced = this.active?.submission.isApplied;
    const cancelsLost = lost && !isReplaced && action !== 'detach' && this.#thread.can('cancelRun');
    this.#halt(action, []);
    if (cancelsLost) void this.block(() => cancelSubmission(this.#thread, lost, action));
    this.advance();
    await this.#blocker;
  }

  /** Takes all that waits out of the queue, and keeps it in sight for `retry()`. */
  shelveAll(error?: StreamResourceError): void {
    const { waiting } = this;
    this.waiting = [];
    for (const submission of waiting) this.#shelve(submission, error);
  }

  /** Runs `work`, which must not reject, after any other such work. No submission starts until it is done. */
  block(work: () => Promise<unknown>): Promise<void> {
    const done: Promise<void> = (this.#blocker?.then(work) ?? work()).then(() => {
      if (this.#blocker === done) this.#blocker = undefined;
      this.advance();
    });
    return (this.#blocker = done);
  }

  /** Queues the browser tools that the graph asks for. `resolve` gets the outcome of the run that they resume. */
  runTools(resolve?: Submission['resolve']): boolean {
    const submission = this.#tools.takeNew();
    if (submission) this.addFirst(Object.assign(submission, resolve && { resolve }));
    return !!submission;
  }

  /** Starts what can start, and publishes. */
  advance(): void {
    for (let next; !this.active && !this.#blocker && (next = this.next);) {
      const submission = next;
      this.waiting = this.waiting.filter((other) => other !== submission);
      this.#start(submission);
    }
    this.#thread.publisher.now();
  }

  /** A send that had to wait never passes an approval, which it would discard. */
  #mayStart({ kind, passesPause }: Submission): boolean {
    return kind !== 'send' || passesPause || !this.#thread.model.isPaused;
  }

  #start(queued: Submission): void {
    const thread = this.#thread;
    const submission = queued.isRetry ? this.retries.revise(queued) : queued;
    if (!submission || thread.signal.aborted) return queued.resolve({ status: submission ? 'stopped' : 'success' });
    try {
      bindAnswers(submission, submission.answers ? thread.model.interrupts : this.questions);
      if (submission.kind !== 'fork' && !submission.options.checkpoint) {
        submission.checkpointId = this.#context.history.selected || undefined;
      }
      const undo = thread.model.conversation.save();
      submission.preview?.();
      this.active =
        submission.kind === 'write' ? new Write(this.#context, submission) : new Run(this.#context, submission, undo);
    } catch (error) {
      return submission.resolve({ status: 'error', error: thread.fail(error) });
    }
    this.active.start();
  }

  #halt(action: StopAction, successors: Submission[]): void {
    const { waiting } = this;
    // A send that replaces a run does not replace the writes that were made before it.
    const writes = waiting.filter(({ kind }) => kind === 'write' && successors.length);
    this.waiting = [];
    if (!successors.length || this.active instanceof Run) this.active?.stop(action);
    for (const submission of waiting) if (!writes.includes(submission)) this.#shelve(submission);
    this.waiting = [...writes, ...successors];
  }

  #shelve(submission: Submission, error?: StreamResourceError): void {
    if (submission.kind === 'join') submission.isLost = true;
    else if (submission.kind !== 'write') this.#thread.model.conversation.shelve(submission.messages);
    this.retries.add(submission);
    submission.resolve(error ? { status: 'error', error } : { status: 'stopped' });
  }

  /** A run has changed the thread, so there is no carrying on with an earlier one, even if that retry already waits. */
  #supersede(): void {
    this.retries.supersede();
    const stale = this.waiting.filter(({ isRetry, isApplied, isLost }) => isRetry && isApplied && !isLost);
    this.waiting = this.waiting.filter((submission) => !stale.includes(submission));
    for (const { resolve } of stale) resolve({ status: 'stopped' });
  }

  #settle(outcome: RunOutcome, close: () => Promise<void>): void {
    const { publisher, model } = this.#thread;
    const { submission } = this.active!;
    const { resolve, kind } = submission;
    const { status } = outcome;
    this.active = undefined;
    // A run that we have lost goes on, and changes the thread unseen.
    if ((submission.isApplied || submission.isLost) && !submission.isRetry) this.#supersede();
    if (status === 'stopped' || status === 'error') {
      if (outcome.error?.code !== 'usage' || submission.messages.length) this.retries.add(submission);
      // What waits was written for an answer that did not come. Behind an approval it can go on waiting.
      if (!model.isPaused && kind !== 'write') this.shelveAll();
    }
    const goesOn = status === 'interrupted' && this.runTools(resolve);
    const announce = (): void => void (kind !== 'write' && publisher.notify({ type: 'finish', outcome }));
    // A stop does not wait for the server.
    if (status === 'stopped') announce();
    const closed = this.block(async () => {
      // The caller may not be done with the queue, and a publish would run the app's callbacks in its midst.
      await Promise.resolve();
      if (status === 'stopped') resolve(outcome);
      publisher.now();
      await close();
      if (status !== 'stopped' && !goesOn) announce();
    });
    if (!goesOn) void closed.then(() => resolve(outcome));
  }
}

/** The outcome of a submission that somebody else has made. */
function alsoAwait(submission: Submission): Promise<RunOutcome> {
  const first = submission.resolve;
  return new Promise((resolve) => {
    submission.resolve = (outcome): void => {
      first(outcome);
      resolve(outcome);
    };
  });
}
