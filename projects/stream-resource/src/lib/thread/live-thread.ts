import { toStreamError, usageError } from '../protocol/error';
import type { Values } from '../protocol/json';
import type { BaseMessage, MessageContent } from '../protocol/messages';
import type { RunOutcome } from '../protocol/progress';
import type { ParkedRow } from '../state/kept';
import { ThreadModel } from '../state/thread-model';
import { forkPosition } from './branches/fork';
import { History } from './branches/history';
import { showBranch } from './branches/shown-state';
import { composeView } from './compose-view';
import { type Editor, isUnsaved } from './editor';
import { busyError, missingAssistant } from './errors';
import { Failures } from './failures';
import { Link } from './link';
import type { Member, Platform, ThreadAddress } from './member';
import { bindAnswer } from './outbox/answers';
import { editIntent, regenerationIntent, rewordedIntent, submitIntent } from './outbox/create-intent';
import { type Edit, type Intent, intentBase, isFork, type Regeneration, type RunOptions } from './outbox/intent';
import { Outbox } from './outbox/outbox';
import { readInput } from './outbox/read-input';
import { strategyOf } from './outbox/rules';
import { Submission } from './outbox/submission';
import type { Parts } from './parts';
import { Publisher } from './publisher';
import { type Access, Restore } from './restore';
import { moveOn, retry } from './retry';
import { Scheduler } from './scheduler';

/** What the server never stored of a thread that has been closed. It holds no state, no ref and no connection. */
export interface Leftovers {
  rows: ParkedRow[];
  shelved: [latest: Submission[], aside: Submission[]];
  editors: Editor<LiveThread>[];
}

/** A thread that is open in this page, as its refs use it. It puts the parts together, and holds no state itself. */
export class LiveThread {
  readonly link: Link;
  readonly history: History;
  readonly scheduler: Scheduler;
  readonly restore: Restore;
  readonly editors: Editor<LiveThread>[] = [];
  readonly #parts: Parts;

  constructor(address: ThreadAddress, first: Member, platform: Platform, onAccess: (access: Access) => void) {
    const link = (this.link = new Link(address, first, platform));
    const model = new ThreadModel(address.messagesKey);
    const failures = new Failures();
    const publisher = new Publisher(platform, () => {
      const { phase } = this.restore;
      return composeView(this.#parts, this.scheduler, phase === 'loading' || phase === 'reloading' ? phase : undefined);
    });
    const history = (this.history = new History(link, model.conversation, failures, () => publisher.now()));
    this.#parts = { link, model, history, failures, publisher, outbox: new Outbox(model.conversation) };
    this.scheduler = new Scheduler(
      this.#parts,
      () => this.restore.start('resolving'),
      () => {
        for (const editor of this.editors) editor.onIdle(this);
      },
    );
    this.restore = new Restore(this.#parts, this.scheduler, onAccess);
  }

  get members(): readonly Member[] {
    return this.#parts.publisher.members;
  }

  /** It holds nothing that the user has asked for. */
  get isUntouched(): boolean {
    const held = [...this.scheduler.turns, ...this.#parts.outbox.shelf.all, ...this.editors.filter(isUnsaved)];
    return !this.restore.isHalted && !held.length;
  }

  /** It is being loaded for the first time, and is untouched. */
  get isOpening(): boolean {
    return this.restore.phase === 'loading' && this.isUntouched;
  }

  attach(member: Member, takesOver: boolean): void {
    const scheduler = this.scheduler;
    this.link.serve(member);
    this.#parts.publisher.seat([...this.members, member]);
    if (takesOver) this.restore.checkAccess();
    else if (!scheduler.active && !this.restore.phase && !this.history.viewed) scheduler.runTools();
    scheduler.advance();
  }

  detach(member: Member): void {
    if (this.members.length === 1) for (const editor of this.editors) editor.onLeave(this);
    this.#parts.publisher.seat(this.members.filter((other) => other !== member));
    this.link.serve(this.members.at(-1) ?? this.link.member);
  }

  publish(): void {
    this.#parts.publisher.now();
  }

  submit(sender: Member, given: Values | null, options: RunOptions, answers?: Values): Promise<RunOutcome> {
    const { model } = this.#parts;
    return this.#enqueue(sender, () => {
      const intent = submitIntent({ ...intentBase(sender.defaults(), options), given }, model.conversation, answers);
      // An answer that is given before the interrupts are known gets its question at its turn.
      const isEarly = isFork(intent) || (!!this.restore.phase && !model.interrupts.length);
      return intent.kind === 'answer' && !isEarly ? bindAnswer(intent, this.scheduler.questions, model) : intent;
    });
  }

  updateState(sender: Member, given: Values | null, options: RunOptions): Promise<RunOutcome> {
    const { conversation } = this.#parts.model;
    return this.#enqueue(sender, () => ({
      ...intentBase(sender.defaults(), options),
      ...readInput(given, conversation),
      kind: 'write',
      given,
    }));
  }

  edit(sender: Member, message: BaseMessage, content: MessageContent): Promise<RunOutcome> {
    const { model, outbox } = this.#parts;
    const isEdited = ({ id, type }: BaseMessage): boolean => id === message.id && type === 'human';
    const unsent = outbox.shelf.unsent.find(({ intent }) => intent.messages.some(isEdited));
    if (unsent?.intent.kind === 'edit') return this.edit(sender, unsent.intent.targets[0]!, content);
    if (unsent) {
      this.discard(unsent);
      return this.#enqueue(sender, () => rewordedIntent(unsent.intent, model.conversation, { message, content }));
    }
    const earlier = [...outbox.shelf.all, ...this.scheduler.turns.map(({ submission }) => submission)];
    const intents = earlier.map(({ intent }) => intent);
    return this.#fork(sender, () => editIntent(sender.defaults(), model.conversation, { message, content }, intents));
  }

  regenerate(sender: Member, message: BaseMessage | undefined): Promise<RunOutcome> {
    return this.#fork(sender, () => regenerationIntent(sender.defaults(), this.#parts.model.conversation, message));
  }

  join(sender: Member, runId: string): Promise<RunOutcome> {
    const create = (): Intent => {
      if (this.link.id) return { ...intentBase(sender.defaults()), kind: 'join' };
      throw usageError('joinStream() needs the thread of the run.', ngDevMode && 'Set threadId first.');
    };
    return this.#enqueue(sender, create, runId);
  }

  stop(action: 'interrupt' | 'detach'): Promise<void> {
    this.restore.halt(action);
    return this.scheduler.stop(action);
  }

  retry(sender: Member): Promise<RunOutcome> {
    return retry(this.#parts, this.scheduler, this.restore, sender);
  }

  /** Sends one entry of `unsent()`. */
  resend(sender: Member, submission: Submission): Promise<RunOutcome> {
    if (!this.#parts.outbox.shelf.remove(submission)) return Promise.resolve({ status: 'stopped' });
    moveOn(this.#parts, this.scheduler);
    // One that may have a run of its own looks for that itself.
    this.restore.ensureCurrent(!submission.mayBeGoing);
    return this.scheduler.add(submission, sender, true);
  }

  /** Takes back an entry of `queue()` or `unsent()`. */
  discard(submission: Submission): void {
    const { outbox, failures } = this.#parts;
    if (!outbox.submissions.includes(submission)) return;
    // A run that it may have made is beyond taking back, but can still be stopped.
    if (outbox.shelf.remove(submission) && submission.isGoing) {
      outbox.shelf.add(new Submission({ ...intentBase(submission.intent.defaults), kind: 'join' }, submission.runId));
    }
    outbox.discard(submission);
    failures.withdraw(submission);
    this.scheduler.advance();
  }

  /** What waits is left for the user to send, as they may not be the one who wrote it. */
  holdBack(): void {
    this.#parts.outbox.shelveWaiting(({ submission }) => submission.intent.given !== undefined);
  }

  async reload(): Promise<void> {
    moveOn(this.#parts, this.scheduler);
    // An active run keeps the view current, and a state fetched beside it could be older than its stream.
    if (this.link.id && !this.scheduler.active) return this.restore.start('reloading');
    this.link.wake();
    this.publish();
  }

  setBranch(id: string): Promise<void> {
    const { failures } = this.#parts;
    const refuse = (problem: unknown): void =>
      void failures.report(
        'call',
        problem,
        toStreamError(problem).code === 'usage' ? {} : { redo: () => this.setBranch(id) },
      );
    // The other errors were those of the branch that has been left.
    const succeed = (hasMoved: boolean): void =>
      hasMoved ? moveOn(this.#parts, this.scheduler) : failures.clear('call');
    if (!this.scheduler.isBusy) return this.scheduler.block(() => showBranch(this.#parts, id).then(succeed, refuse));
    failures.report('call', busyError());
    return Promise.resolve(this.publish());
  }

  /** Takes back what an earlier visit left. */
  inherit({ rows, shelved, editors }: Leftovers, newId: string): void {
    const { link, model, outbox } = this.#parts;
    link.createAs(newId);
    const { overlay, transcript, keys } = model.conversation;
    overlay.kept.unpark(rows, transcript.messages, keys);
    outbox.shelf.restore(...shelved);
    this.editors.unshift(...editors);
  }

  /** Ends all that is going on in the page, and cancels nothing on the server. */
  close(): Leftovers {
    const { model, outbox, publisher } = this.#parts;
    const { overlay, transcript, keys } = model.conversation;
    publisher.dispose();
    void this.scheduler.stop('detach');
    this.link.close();
    // A run that goes on will bring its whole answer.
    const going = this.link.knowledge === 'stale' && outbox.shelf.lost?.runId;
    if (going) overlay.kept.remove(({ source }) => source?.origin.runId === going);
    return {
      rows: overlay.kept.park(transcript.messages, keys),
      shelved: outbox.shelf.park(),
      editors: this.editors.filter(isUnsaved),
    };
  }

  /** A fork that could start at once is refused at once, and leaves nothing behind. */
  #fork(sender: Member, create: () => Edit | Regeneration): Promise<RunOutcome> {
    return this.#enqueue(sender, () => {
      const intent = create();
      if (!this.scheduler.isBusy && !this.restore.phase) forkPosition(this.#parts.model.conversation, intent);
      return intent;
    });
  }

  #enqueue(sender: Member, create: () => Intent, runId?: string): Promise<RunOutcome> {
    const { failures } = this.#parts;
    try {
      if (!this.link.address.assistantId) throw missingAssistant();
      if (!this.link.platform.canStream) {
        throw usageError('A server render starts no run.', ngDevMode && 'Submit from the browser.');
      }
      const submission = new Submission(create(), runId);
      moveOn(this.#parts, this.scheduler);
      this.restore.ensureCurrent(strategyOf({ submission, sender }) === 'enqueue');
      return this.scheduler.add(submission, sender);
    } catch (problem) {
      const error = failures.report('call', problem);
      this.publish();
      return Promise.resolve({ status: 'error', error });
    }
  }
}
