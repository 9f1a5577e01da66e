import { signal } from '@angular/core';
import { type StreamResourceError, toStreamError } from '../../protocol/error';
import { getOwn } from '../../protocol/json';
import { isEqual } from '../../state/share';
import type { Editor } from '../../thread/editor';
import { withSource } from '../../thread/failures';
import type { LiveThread } from '../../thread/live-thread';
import { checkpointIdIn } from '../../thread/outbox/intent';
import type { Turn } from '../../thread/outbox/turn';
import { asJson } from '../../protocol/write-json';
import { afterSentAlong, afterSave, conflicts, type Edit, unlessStored, withValue } from './edit';
import { save, storedValue } from './save';

/** How often in a row a save catches up with a thread that has moved on, before that counts as a failure. */
const CATCH_UPS = 2;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 30_000;

/** The editors of one key, oldest first. There are two if the user typed before those of an earlier visit came back. */
export function editorsOf(thread: LiveThread, key: string): KeyEditor[] {
  return thread.editors.filter((editor): editor is KeyEditor => editor instanceof KeyEditor && editor.key === key);
}

/** A write would erase an approval that no send drops, and a thread that could not be loaded may hold one. */
function mayBePaused({ scheduler, link }: LiveThread): boolean {
  return (scheduler.context.model.isPaused && !scheduler.next) || (!!link.id && link.knowledge === 'unknown');
}

/** What the user has typed into one key of one thread. It is given its thread with each call, as it may outlive it. */
export class KeyEditor implements Editor<LiveThread> {
  readonly key: string;
  readonly #edit = signal<Edit | undefined>(undefined);
  #asNode: string | undefined;
  /** It saves as soon as the thread allows. */
  #isDue = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  /** Since the user last typed or asked for a save. */
  #failures = 0;
  #catchUps = 0;
  /** Calls of `save()` that the next write answers. */
  #waiting: ((isStored: boolean) => void)[] = [];
  /** Each try of a send waits for one try of a save, and then goes whatever came of it. */
  readonly #preceded = new WeakSet<Turn>();

  constructor(key: string) {
    this.key = key;
  }

  get edit(): Edit | undefined {
    return afterSentAlong(this.#edit());
  }

  get isUnsaved(): boolean {
    return !!this.edit;
  }

  /** The other side of a conflict: the edit of an earlier visit, or else the server's value. */
  rival(thread: LiveThread): { value: unknown; editor?: KeyEditor } | undefined {
    const editor = editorsOf(thread, this.key).find((other) => other !== this && other.edit);
    const { edit } = this;
    if (edit && editor) return { value: editor.edit!.value, editor };
    const value = storedValue(thread, this.key);
    return edit && conflicts(edit, value) ? { value } : undefined;
  }

  /** @param seen The server's value, as the user was shown it. */
  set(thread: LiveThread, value: unknown, seen: unknown, options: { debounceMs: number; asNode?: string }): void {
    this.#asNode = options.asNode;
    this.#failures = 0;
    this.#edit.set(withValue(this.edit, value, seen));
    this.#saveAfter(thread, options.debounceMs);
  }

  save(thread: LiveThread): Promise<boolean> {
    if (!this.edit) return Promise.resolve(true);
    const isStored = new Promise<boolean>((resolve) => this.#waiting.push(resolve));
    this.#failures = 0;
    this.#isDue = true;
    thread.scheduler.advance();
    return isStored;
  }

  keep(thread: LiveThread): Promise<boolean> {
    const { edit } = this;
    const rival = this.rival(thread);
    if (rival?.editor) rival.editor.#change(thread, undefined);
    if (rival) this.#change(thread, { ...edit!, base: rival.editor ? edit!.base : rival.value });
    return this.save(thread);
  }

  discard(thread: LiveThread): void {
    this.#change(thread, undefined);
    this.#answer(false);
    thread.scheduler.advance();
  }

  onIdle(thread: LiveThread): void {
    const { scheduler, link, history } = thread;
    this.#change(thread, unlessStored(this.edit, storedValue(thread, this.key)));
    if (!this.edit) return this.#answer(true);
    const { next } = scheduler;
    if (!scheduler.isIdle || (next && !this.#precedes(thread, next))) return;
    if (mayBePaused(thread) || this.rival(thread) || !link.platform.canStream) return this.#answer(false);
    // A write makes an older branch the latest, and so leaves the other's approval behind. Looking must not do that.
    const isOnlyViewing = history.viewed && !next && !this.#waiting.length;
    if (this.#isDue && !isOnlyViewing) void scheduler.block(() => this.#write(thread));
  }

  onLeave(thread: LiveThread): void {
    clearTimeout(this.#timer);
    this.#isDue = true;
    // A thread is not created for a user who may be signing out.
    if (thread.link.exists && thread.scheduler.isIdle) this.onIdle(thread);
    this.#answer(false);
  }

  /** Whether a save may go ahead of this turn. It would spoil an answer, and be lost on a fork. */
  #precedes(thread: LiveThread, next: Turn): boolean {
    const { intent, delivery } = next.submission;
    const { value } = this.edit!;
    const isFresh = delivery.state === 'unsent' && !checkpointIdIn(intent);
    if (isFresh && (intent.kind === 'send' || intent.kind === 'write')) {
      this.#isDue ||= !this.#preceded.has(next);
      this.#preceded.add(next);
      return true;
    }
    if (intent.input && isEqual(getOwn(intent.input, this.key), value)) {
      this.#change(thread, { ...this.edit!, sentAlong: { value, by: next.submission } });
    }
    return false;
  }

  async #write(thread: LiveThread): Promise<void> {
    const edit = this.edit!;
    const waiting = this.#waiting.splice(0);
    clearTimeout(this.#timer);
    this.#isDue = false;
    const { error } = await this.#send(thread, edit);
    const mayCatchUp = error?.code === 'busy' && this.edit && thread.members.length;
    this.#catchUps = mayCatchUp ? (this.#catchUps + 1) % (CATCH_UPS + 1) : 0;
    if (this.#catchUps) {
      this.#waiting.push(...waiting);
      this.#isDue = true;
      return void thread.restore.start('catching-up');
    }
    if (error) this.#fail(thread, error);
    for (const resolve of waiting) resolve(!error);
  }

  #fail(thread: LiveThread, error: StreamResourceError): void {
    this.#change(thread, this.edit && { ...this.edit, error: withSource('write', error) });
    if (this.#isDue || (!error.retryable && thread.members.length)) return;
    this.#saveAfter(thread, Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS));
  }

  async #send(thread: LiveThread, edit: Edit): Promise<{ error: StreamResourceError | undefined }> {
    try {
      const value = asJson(edit.value);
      this.#change(thread, { ...edit, sent: [...edit.sent, value] });
      const mayReplace = (theirs: unknown): boolean => !!this.edit && !conflicts(edit, theirs);
      const result = await save(thread, { key: this.key, value, asNode: this.#asNode, mayReplace });
      if (!result.error) this.#change(thread, afterSave(this.edit, edit.value, value));
      else if (!result.mayHaveArrived) this.#change(thread, this.edit && { ...this.edit, sent: edit.sent });
      return result;
    } catch (problem) {
      return { error: toStreamError(problem) };
    }
  }

  #saveAfter(thread: LiveThread, ms: number): void {
    clearTimeout(this.#timer);
    // With no ref it is saved on the next visit. A call of `save()` does not wait for the typing to end.
    this.#isDue = !thread.members.length || this.#waiting.length > 0;
    if (this.#isDue || ms === Infinity || !thread.link.platform.canStream) return;
    this.#timer = setTimeout(() => {
      this.#isDue = true;
      thread.scheduler.advance();
    }, ms);
  }

  #change(thread: LiveThread, edit: Edit | undefined): void {
    if (edit !== this.#edit()) thread.link.platform.publish(() => this.#edit.set(edit));
  }

  #answer(isStored: boolean): void {
    for (const resolve of this.#waiting.splice(0)) resolve(isStored);
  }
}
