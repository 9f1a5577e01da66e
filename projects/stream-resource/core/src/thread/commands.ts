import {
  type BaseMessage,
  type MessageContent,
  type RunOutcome,
  usageError,
  type Values,
} from 'stream-resource/internal';
import { tasksOf } from 'stream-resource/internal/client';
import { forkPosition } from './branches/fork';
import { missingAssistant } from './errors';
import type { Failure } from './failures';
import type { Member } from './member';
import { bindAnswer } from './outbox/answers';
import {
  editEntry,
  joinEntry,
  newSubmission,
  regenerationEntry,
  rewordedEntry,
  submitEntry,
} from './outbox/create-entry';
import { isStored, mayBeGoing } from './outbox/delivery';
import { isSubmission, type Revision, type RunOptions, type Submission } from './outbox/entry';
import { readInput } from './outbox/read-input';
import { continuation } from './outbox/revise';
import { addsInput, isFork, isRun, strategyOf } from './outbox/rules';
import type { Parts } from './parts';
import type { Restore } from './restore';
import type { Scheduler } from './scheduler';

/** The methods of a ref that put a submission into the outbox, or take one out. */
export class Commands {
  readonly #parts: Parts;
  readonly #scheduler: Scheduler;
  readonly #restore: Restore;

  constructor(parts: Parts, scheduler: Scheduler, restore: Restore) {
    this.#parts = parts;
    this.#scheduler = scheduler;
    this.#restore = restore;
  }

  submit(sender: Member, given: Values | null, options: RunOptions, answers?: Values): Promise<RunOutcome> {
    const { model } = this.#parts;
    return this.#enqueue(sender, () => {
      const entry = submitEntry({ ...newSubmission(sender.defaults(), options), given }, model.conversation, answers);
      if (isFork(entry) || (this.#restore.phase && !model.interrupts.length)) return entry;
      if (entry.kind === 'answer') return bindAnswer(entry, this.#scheduler.questions, model);
      return entry.kind === 'continue' && !this.#scheduler.isBusy
        ? { ...entry, follows: model.head?.checkpointId }
        : entry;
    });
  }

  updateState(sender: Member, given: Values | null, options: RunOptions): Promise<RunOutcome> {
    return this.#enqueue(sender, () => ({
      ...newSubmission(sender.defaults(), options),
      ...readInput(given, this.#parts.model.conversation),
      kind: 'write',
      given,
    }));
  }

  edit(sender: Member, message: BaseMessage, content: MessageContent): Promise<RunOutcome> {
    const { model, outbox } = this.#parts;
    const { conversation } = model;
    const unsent = outbox.unsent.find(({ messages }) =>
      messages.some(({ id, type }) => id === message.id && type === 'human'),
    );
    if (unsent && unsent.kind !== 'edit') {
      this.discard(unsent.id);
      return this.#enqueue(sender, () => rewordedEntry(unsent, conversation, { message, content }));
    }
    // An edit of an edit that failed is another edit of the first message.
    const edited = { ...message, ...unsent?.targets[0] };
    const earlier = outbox.entries.filter(isSubmission);
    return this.#fork(sender, () => editEntry(sender.defaults(), conversation, { message: edited, content }, earlier));
  }

  regenerate(sender: Member, message: BaseMessage | undefined): Promise<RunOutcome> {
    return this.#fork(sender, () => regenerationEntry(sender.defaults(), this.#parts.model.conversation, message));
  }

  join(sender: Member, runId: string): Promise<RunOutcome> {
    return this.#enqueue(sender, () => {
      if (this.#parts.link.id) return joinEntry(sender.defaults(), runId);
      throw usageError('joinStream() needs the thread of the run.', ngDevMode && 'Set threadId first.');
    });
  }

  stop(action: 'interrupt' | 'detach'): Promise<void> {
    this.#restore.halt(action);
    return this.#scheduler.stop(action);
  }

  /** Repeats what has failed or been stopped. */
  async retry(sender: Member): Promise<RunOutcome> {
    const { link, failures, outbox, publisher } = this.#parts;
    const { shown } = failures;
    const cleared = failures.clearAll();
    link.wake();
    // Nothing may start behind a run that the user has stopped.
    const cancel = cleared.find(({ error }) => error.source === 'cancel');
    const cancelled = cancel && this.#scheduler.block(cancel.redo!);
    const redone = Promise.all([cancelled, ...cleared.map((failure) => failure !== cancel && failure.redo?.())]);
    // Sends that waited for a restore go with it. A cancel or a page of history stands alone.
    const standsAlone = cleared.some(({ error, redo }) => error === shown && redo) && !this.#restore.phase;
    const retries = standsAlone ? [] : this.#toRetry(sender, cleared);
    // Only the state tells what a run that is over has stored. One that may be going is looked for first.
    if (retries.length) this.#restore.ensureCurrent(!retries.some(mayBeGoing));
    const pending = retries.map((entry) => this.#scheduler.add(outbox.get(entry.id) ?? entry, sender, true));
    // A run that the user has moved on from is not carried on, and so is no success either.
    const isOvertaken = !standsAlone && outbox.failed.some(isStored);
    publisher.now();
    await redone;
    if (cleared.length) publisher.now();
    const outcomes = await Promise.all(pending);
    const own = outcomes.find(({ status }) => status === 'error') ?? outcomes.at(-1);
    const error = failures.shown;
    return own ?? (error ? { status: 'error', error } : { status: isOvertaken ? 'stopped' : 'success' });
  }

  /** Sends one entry of `unsent()`. */
  resend(sender: Member, id: string): Promise<RunOutcome> {
    const entry = this.#parts.outbox.failed.find((other) => other.id === id);
    if (!entry) return Promise.resolve({ status: 'stopped' });
    this.moveOn();
    // One that may have a run of its own looks for that itself.
    this.#restore.ensureCurrent(!mayBeGoing(entry));
    return this.#scheduler.add(entry, sender, true);
  }

  /** Takes back an entry of `queue()` or `unsent()`. */
  discard(id: string): void {
    this.#parts.outbox.dispatch({ type: 'discarded', ids: [id] });
    this.#scheduler.advance();
  }

  /** The user moves on from every error, but a run that they have stopped is still to be cancelled. */
  moveOn(): void {
    const cancel = this.#parts.failures.clearAll().find(({ error }) => error.source === 'cancel' && error.retryable);
    if (cancel) void this.#scheduler.block(cancel.redo!);
  }

  #toRetry(sender: Member, reported: readonly Failure[]): Submission[] {
    const { model, outbox } = this.#parts;
    // Another client's run sets input aside, but its error stays on screen, and Retry beside that means this input.
    const isReported = (entry: Submission): boolean =>
      reported.some(({ of }) => of === entry.id) && outbox.isUnsent(entry);
    const latest = outbox.failed.filter((entry) => entry.state === 'failed' || isReported(entry));
    // While something runs this may be a double click, which must not reach further back.
    if (latest.length || this.#scheduler.isBusy) return latest;
    // After a reload only the state tells that a step is unfinished.
    const isUnfinished = (model.nextNodes.length || tasksOf(model.head).length) && !model.isPaused;
    if (isUnfinished) return [continuation(model, sender.defaults())];
    // A decision or a write would undo what has come since, so it goes only through its own entry in `unsent()`.
    return outbox.unsent.filter((entry) => addsInput(entry) && isRun(entry));
  }

  /** A fork that could start at once is refused at once, and leaves nothing behind. */
  #fork(sender: Member, create: () => Submission): Promise<RunOutcome> {
    return this.#enqueue(sender, () => {
      const entry = create();
      if (!this.#scheduler.isBusy && !this.#restore.phase)
        forkPosition(this.#parts.model.conversation, entry as Revision);
      return entry;
    });
  }

  #enqueue(sender: Member, create: () => Submission): Promise<RunOutcome> {
    const { link, failures, publisher } = this.#parts;
    try {
      if (!link.address.assistantId) throw missingAssistant();
      if (!link.platform.canStream) {
        throw usageError('A server render starts no run.', ngDevMode && 'Submit from the browser.');
      }
      const entry = create();
      this.moveOn();
      this.#restore.ensureCurrent(strategyOf(entry, sender.multitaskStrategy) === 'enqueue');
      return this.#scheduler.add(entry, sender);
    } catch (problem) {
      const error = failures.report('call', problem);
      publisher.now();
      return Promise.resolve({ status: 'error', error });
    }
  }
}
