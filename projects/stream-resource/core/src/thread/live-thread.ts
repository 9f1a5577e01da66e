import { toStreamError } from 'stream-resource/internal';
import { ThreadModel } from '../state/thread-model';
import { History } from './branches/history';
import { showBranch } from './branches/shown-state';
import { Commands } from './commands';
import { composeView } from './compose-view';
import { busyError } from './errors';
import { Failures } from './failures';
import { settleDoubts } from './found-runs';
import { Link } from './link';
import type { Member, Platform, ThreadAddress } from './member';
import { mayBeGoing } from './outbox/delivery';
import { type Entry, isSubmission, ofKind } from './outbox/entry';
import { type Attempt, Outbox } from './outbox/outbox';
import { isUsers } from './outbox/rules';
import { StoredEntries } from './outbox/stored-entries';
import type { Parts } from './parts';
import { Publisher } from './publisher';
import { Restore } from './restore';
import { Scheduler } from './scheduler';

/** What a thread tells the registry that holds it. */
export interface ThreadHost {
  /** The server has refused a user whom it showed the thread before. */
  denied(): void;
  advanced(): void;
}

/** A thread that is open in this page. It puts the parts together, and sees to their start and their end. */
export class LiveThread {
  readonly parts: Parts;
  readonly link: Link;
  readonly scheduler: Scheduler;
  readonly restore: Restore;
  readonly commands: Commands;
  /** What the server has said of this user. `undefined` while it is being asked. */
  #isGranted: boolean | undefined;
  /** The queue of the thread that this one takes the place of. It goes on if the server grants access. */
  #inherited: Attempt[] = [];
  #onSent: (() => void) | undefined;

  constructor(address: ThreadAddress, first: Member, platform: Platform, host: ThreadHost) {
    const link = (this.link = new Link(address, first, platform));
    const model = new ThreadModel(address.messagesKey);
    const { conversation } = model;
    const failures = new Failures();
    const outbox = new Outbox(link, conversation, failures, new StoredEntries(link, conversation));
    const publisher = new Publisher(platform, outbox, () => {
      const { phase } = this.restore;
      return composeView(this.parts, this.scheduler, phase === 'loading' || phase === 'reloading' ? phase : undefined);
    });
    const history = new History(link, conversation, failures, () => publisher.now());
    this.parts = { link, model, history, failures, publisher, outbox };
    this.scheduler = new Scheduler(this.parts, {
      // After `disconnect()`, a run shows only once it has ended.
      refresh: (why) => this.restore.start(why, why === 'resolving' || !outbox.lost || this.scheduler.isBusy),
      advanced: () => {
        if (!this.scheduler.isSending) this.#onSent?.();
        host.advanced();
      },
    });
    this.restore = new Restore(this.parts, this.scheduler, (access) => {
      if (access === 'denied') return host.denied();
      this.#isGranted ||= access === 'granted';
      this.#takeStored();
      if (access === 'granted') this.scheduler.saver.hurry(true);
    });
    this.commands = new Commands(this.parts, this.scheduler, this.restore);
    link.signal.addEventListener(
      'abort',
      platform.onWake(() => this.#wake()),
    );
  }

  get members(): readonly Member[] {
    return this.parts.publisher.members;
  }

  get isRetired(): boolean {
    return !!this.#onSent;
  }

  /** Whether it has to stay open without a ref. Only memory tells an empty conversation from the next one. */
  get isNeeded(): boolean {
    const { entries, stored } = this.parts.outbox;
    const isLoadingEdits = !!this.restore.phase && ofKind(stored.hidden, 'value').length > 0;
    const isUploading = ofKind(entries, 'file').some(({ block }) => !block);
    return this.scheduler.hasWork || isLoadingEdits || isUploading || (!this.link.id && entries.length > 0);
  }

  /** @param earlier Resolves to the queue of the thread that this one takes the place of, once that has been closed. */
  open(earlier?: Promise<Attempt[]>): void {
    const handedOver = earlier?.then((queue) => void (this.#inherited = queue));
    if (this.link.id) this.restore.open(handedOver);
    else this.#isGranted = false;
    void this.parts.outbox.stored.load(handedOver).then(() => {
      if (this.#takeStored()) this.answerCalls();
    });
  }

  attach(member: Member): void {
    const { restore, link, parts } = this;
    const takesOver = !this.members.length && link.member !== member;
    link.serve(member);
    parts.publisher.seat([...this.members, member]);
    if (takesOver) restore.checkAccess();
    this.answerCalls();
  }

  /** Starts on the calls that wait for a tool which the page now has, or whose result it now knows. */
  answerCalls(): void {
    const { scheduler, restore, parts } = this;
    if (!scheduler.active && !restore.phase && !parts.history.viewed) scheduler.context.tools.queueNew();
    scheduler.advance();
  }

  /** @param isFresh The user has asked for an empty conversation. */
  detach(member: Member, isFresh: boolean): void {
    const { link, parts } = this;
    parts.publisher.seat(this.members.filter((other) => other !== member));
    link.serve(this.members.at(-1) ?? link.member);
    if (this.members.length || link.signal.aborted) return;
    if (isFresh && !link.id) {
      this.discardUnsent();
      // An unsaved document becomes a thread of its own, and must not come back as the empty conversation.
      if (ofKind(parts.outbox.entries, 'value').length) link.name();
    }
    this.scheduler.saver.hurry();
    this.scheduler.advance();
  }

  /** Moves entries to the thread that the user goes on in. Submissions arrive there as unsent. */
  release(isMoved: (entry: Entry) => boolean): Entry[] {
    const moved = this.parts.outbox.entries.filter(isMoved);
    this.parts.outbox.dispatch({ type: 'discarded', ids: moved.map(({ id }) => id) });
    return moved;
  }

  /** Takes entries from storage, or from `release()`. */
  receive(entries: readonly Entry[], queue: readonly Attempt[] = []): void {
    const { model, outbox } = this.parts;
    const { overlay, transcript, keys } = model.conversation;
    overlay.kept.restore(ofKind(entries, 'row'), transcript.messages, keys);
    const queued = queue.map(({ entry }) => entry);
    const isRest = ({ id, kind }: Entry): boolean => kind !== 'row' && !queued.some((entry) => entry.id === id);
    outbox.dispatch({ type: 'restored', entries: entries.filter(isRest) });
    for (const attempt of [...queue].reverse()) outbox.queue(attempt.entry, this.link.member, true, attempt);
    const doubted = entries.filter(isSubmission).filter(mayBeGoing);
    if (doubted.length && this.link.exists) void this.scheduler.block(() => settleDoubts(this.parts, doubted));
  }

  discardUnsent(): void {
    this.release((entry) => (isSubmission(entry) ? entry.state !== 'waiting' : entry.kind !== 'value'));
  }

  discardAll(): void {
    this.scheduler.detach();
    this.parts.outbox.stored.take(true);
    this.parts.model.conversation.overlay.kept.remove(() => true);
    this.release(() => true);
  }

  /** Another tab has changed the thread. */
  hearNews(): void {
    this.link.hearNews();
    this.scheduler.advance();
  }

  async reload(): Promise<void> {
    this.commands.moveOn();
    this.link.wake();
    // An active run keeps the view current, and a state fetched beside it could be older than its stream.
    if (this.link.id && !this.scheduler.active) return this.restore.start('reloading');
    this.parts.publisher.now();
  }

  setBranch(id: string): Promise<void> {
    const { failures, publisher } = this.parts;
    const refuse = (problem: unknown): void =>
      void failures.report(
        'call',
        problem,
        toStreamError(problem).code === 'usage' ? {} : { redo: () => this.setBranch(id) },
      );
    // The other errors were those of the branch that has been left.
    const succeed = (hasMoved: boolean): void => (hasMoved ? this.commands.moveOn() : failures.clear('call'));
    if (!this.scheduler.isBusy) return this.scheduler.block(() => showBranch(this.parts, id).then(succeed, refuse));
    failures.report('call', busyError());
    return Promise.resolve(publisher.now());
  }

  /** Starts nothing more. Resolves to the user's queue once no request is on its way, for another thread to carry on. */
  async retire(): Promise<Attempt[]> {
    const { outbox } = this.parts;
    this.scheduler.retire();
    await new Promise<void>((resolve) => {
      this.#onSent = resolve;
      if (!this.scheduler.isSending) resolve();
    });
    const queue = this.link.signal.aborted
      ? []
      : outbox.waiting.filter(isUsers).map((entry) => outbox.attemptOf(entry));
    // The next thread resolves their promises.
    for (const { entry, sender } of queue) outbox.attend(entry.id, sender);
    return queue;
  }

  /** Ends all that is going on in the page, and cancels nothing on the server. The outbox stays in storage. */
  close(): void {
    const { outbox, publisher } = this.parts;
    publisher.dispose();
    this.scheduler.retire();
    this.scheduler.detach();
    const waiting = outbox.waiting.map((entry) => outbox.attemptOf(entry));
    for (const { resolve } of [...waiting, ...this.#inherited]) resolve({ status: 'stopped' });
    this.link.close();
    outbox.stored.close();
    this.#onSent?.();
  }

  /** Returns whether there was anything to take. */
  #takeStored(): boolean {
    if (this.#isGranted === undefined || this.link.signal.aborted) return false;
    const entries = this.parts.outbox.stored.take(this.#isGranted);
    const queue = this.#inherited.filter(({ entry }) => entries.some(({ id }) => id === entry.id));
    if (!this.#isGranted) for (const { resolve } of this.#inherited.splice(0)) resolve({ status: 'stopped' });
    this.#inherited = this.#inherited.filter((attempt) => !queue.includes(attempt));
    if (entries.length) this.receive(entries, this.#isGranted ? queue : []);
    return entries.length > 0;
  }

  /** The network may be back. */
  #wake(): void {
    const { outbox, failures } = this.parts;
    if (outbox.stored.hidden.length && failures.shown?.retryable) this.restore.ensureCurrent(false);
    if (!ofKind(outbox.entries, 'value').length) return;
    this.scheduler.saver.hurry(true);
    this.scheduler.advance();
  }
}
