import { usageError } from '../protocol/error';
import type { Values } from '../protocol/json';
import type { BaseMessage, MessageContent } from '../protocol/messages';
import type { RunOutcome } from '../protocol/progress';
import { editOf, regenerationOf, verifyCheckpoint } from './fork';
import type { History } from './history';
import { joinOf } from './join';
import type { Member, Platform } from './member';
import { Publisher } from './publisher';
import { Queue } from './queue';
import { Restore } from './restore';
import { busyError } from './run-request';
import {
  bindAnswers,
  checkpointIdIn,
  createSubmission,
  readInput,
  strategyOf,
  type RunOptions,
  type Submission,
} from './submission';
import { Thread, type ThreadAddress } from './thread';
import { viewOf } from './thread-view';

/** A thread that is open in this page, as its refs use it. It only delegates. */
export class LiveThread {
  readonly history: History;
  readonly queue: Queue;
  readonly #thread: Thread;
  readonly #restore: Restore;

  /** @param onDenied The server no longer lets this user see the thread. */
  constructor(address: ThreadAddress, first: Member, platform: Platform, onDenied: () => void) {
    const publisher: Publisher = new Publisher(platform, () =>
      viewOf(thread, this.queue, this.history, this.#restore.phase),
    );
    const thread: Thread = (this.#thread = new Thread(address, first, platform, publisher));
    this.history = thread.history;
    this.queue = new Queue(thread, this.history);
    this.#restore = new Restore(thread, this.queue, this.history, onDenied);
    if (address.threadId) this.#restore.open();
  }

  get id(): string | null {
    return this.#thread.id;
  }

  get members(): readonly Member[] {
    return this.#thread.publisher.members;
  }

  attach(member: Member, takesOver: boolean): void {
    const thread = this.#thread;
    thread.latest = member;
    thread.publisher.members = [...this.members, member];
    if (takesOver) this.#restore.checkAccess();
    else if (!this.queue.active && !this.#restore.phase && !this.history.selected) this.queue.runTools();
    this.queue.advance();
  }

  detach(member: Member): void {
    const thread = this.#thread;
    thread.publisher.members = this.members.filter((other) => other !== member);
    thread.latest = this.members.at(-1) ?? thread.latest;
  }

  submit(sender: Member, given: Values | null, options: RunOptions, answers?: Values): Promise<RunOutcome> {
    return this.#enqueue(() => {
      const { conversation } = this.#thread.model;
      const { command, resume } = options;
      const isCommand = !!(answers ?? command) || resume !== undefined;
      // A command takes no input, so input goes along as its update.
      const input = command?.update ? { ...given, ...command.update } : given;
      const submission = createSubmission(isCommand || !given ? 'continue' : 'send', sender, {
        given,
        options,
        answers,
        ...readInput(input, conversation),
      });
      // During a restore the interrupts are not known yet, and the answer is bound at its turn.
      if (!this.#restore.phase && !options.checkpoint) bindAnswers(submission, this.queue.questions);
      if (this.#forkAt(submission)) submission.kind = 'fork';
      return submission;
    });
  }

  updateState(sender: Member, given: Values | null, options: RunOptions): Promise<RunOutcome> {
    return this.#enqueue(() => {
      const input = readInput(given, this.#thread.model.conversation);
      const submission = createSubmission('write', sender, { given, options, ...input });
      this.#forkAt(submission);
      return submission;
    });
  }

  edit(sender: Member, message: BaseMessage, content: MessageContent): Promise<RunOutcome> {
    return this.#enqueue(() => editOf(this.#thread, this.history, sender, message, content));
  }

  regenerate(sender: Member, message: BaseMessage | undefined): Promise<RunOutcome> {
    return this.#enqueue(() => regenerationOf(this.#thread, this.history, sender, message));
  }

  join(sender: Member, runId: string): Promise<RunOutcome> {
    return this.#enqueue(() => {
      if (!this.id) throw usageError('joinStream() needs the thread of the run. Set threadId first.');
      return joinOf(this.#thread, sender, runId);
    });
  }

  stop(action: 'interrupt' | 'detach'): Promise<void> {
    this.#restore.onFound = action === 'detach' ? 'leave' : 'cancel';
    return this.queue.stop(action);
  }

  async retry(sender: Member): Promise<RunOutcome> {
    const thread = this.#thread;
    const redo = thread.failure?.redo;
    thread.failure = undefined;
    thread.wake();
    const redone = redo?.();
    // Sends that waited for a restore go with it. A cancel or a page of history stands alone.
    const failed = redo && !this.#restore.phase ? [] : this.queue.retries.take(sender, !this.queue.isBusy);
    const pending = failed.map((submission) => this.queue.add(submission));
    thread.publisher.now();
    await redone;
    if (redo) thread.publisher.now();
    const outcomes = await Promise.all(pending);
    const error = (thread.failure as Thread['failure'])?.error;
    const own = outcomes.find(({ status }) => status === 'error') ?? outcomes.at(-1);
    return own ?? (error ? { status: 'error', error } : { status: 'success' });
  }

  async reload(): Promise<void> {
    const thread = this.#thread;
    thread.failure = undefined;
    // An active run keeps the view current, and a state fetched beside it could be older than its stream.
    if (thread.id && !this.queue.active) return this.#restore.start('reloading');
    thread.wake();
    thread.publisher.now();
  }

  setBranch(id: string): Promise<void> {
    const thread = this.#thread;
    thread.failure = undefined;
    if (!this.queue.isBusy) return this.queue.block(() => this.history.select(id).catch((error) => thread.fail(error)));
    thread.fail(busyError());
    return Promise.resolve(thread.publisher.now());
  }

  dispose(): void {
    this.#thread.publisher.dispose();
    void this.queue.stop('detach');
    this.#thread.dispose();
  }

  #enqueue(create: () => Submission): Promise<RunOutcome> {
    const thread = this.#thread;
    thread.failure = undefined;
    try {
      if (!thread.platform.canStream) throw usageError('A server render starts no run. Submit from the browser.');
      const submission = create();
      if (!this.queue.active) this.#restore.ensureCurrent(strategyOf(submission) === 'enqueue');
      return this.queue.add(submission);
    } catch (problem) {
      const error = thread.fail(problem);
      thread.publisher.now();
      return Promise.resolve({ status: 'error', error });
    }
  }

  /** Makes a submission with the `checkpoint` option check it first. Returns whether it has that option. */
  #forkAt(submission: Submission): boolean {
    const thread = this.#thread;
    const checkpointId = (submission.checkpointId = checkpointIdIn(submission.options));
    if (!checkpointId) return false;
    submission.prepare = async (signal): Promise<void> => {
      const values = await verifyCheckpoint(thread, this.history, checkpointId, signal);
      signal.throwIfAborted();
      if (submission.kind === 'write') return;
      this.history.forkedAt = checkpointId;
      if (values) thread.model.conversation.jump(values);
      thread.model.conversation.dropOptimistic();
      thread.publisher.now();
    };
    return true;
  }
}
