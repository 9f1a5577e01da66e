import { getOwn, type StreamResourceError, uuid } from 'stream-resource/internal';
import { withSource } from './failures';
import { mayBeGoing } from './outbox/delivery';
import { ofKind, type Submission, type ValueEdit } from './outbox/entry';
import type { OutboxEvent } from './outbox/events';
import type { Attempt } from './outbox/outbox';
import { addsInput, checkpointIdIn, conflicts, isWrite } from './outbox/rules';
import type { Parts } from './parts';
import { saveEdit } from './run/save-edit';

/** How often in a row a save catches up with a thread that has moved on, before that counts as a failure. */
const CATCH_UPS = 2;
const FIRST_RETRY_MS = 2000;
const LAST_RETRY_MS = 30_000;

/** When one key is next saved. An edit that comes from storage or from a fork starts as due. */
class Pace {
  isDue = true;
  timer: ReturnType<typeof setTimeout> | undefined;
  /** Since the user last typed or asked for a save. */
  failures = 0;
  catchUps = 0;
  /** Calls of `save()` that the next write answers. */
  waiting: ((isStored: boolean) => void)[] = [];
  /** Each try of a send waits for one try of a save, and then goes whatever came of it. */
  precedes: Attempt | undefined;
}

/** What the saver needs of the scheduler. */
export interface SaverHost {
  readonly next: Submission | undefined;
  advance(): void;
  catchUp(): void;
}

/** Decides when the edits of `sharedState()` are saved: after a pause in typing, between runs, and before a send. */
export class EditSaver {
  readonly #parts: Parts;
  readonly #host: SaverHost;
  readonly #paces = new Map<string, Pace>();
  isSaving = false;

  constructor(parts: Parts, host: SaverHost) {
    this.#parts = parts;
    this.#host = host;
    parts.link.signal.addEventListener('abort', () => this.#paces.forEach((_, key) => this.#forget(key, false)));
  }

  /** Whether an edit will be saved without the user's help. */
  get hasWork(): boolean {
    return this.#edits().some((edit) => {
      const { isDue, timer } = this.#paceOf(edit.key);
      return (isDue || !!timer) && !this.#needsUser(edit);
    });
  }

  /** The other side of a conflict: an edit that came from storage after the user had typed, or else the server's value. */
  rivalOf(key: string): { value: unknown; id?: string } | undefined {
    const [edit, earlier] = this.#edits(key).reverse();
    const value = getOwn(this.#parts.model.conversation.values, key);
    return earlier ?? (edit && conflicts(edit, value) ? { value } : undefined);
  }

  /** @param seen The server's value, as the user was shown it. */
  set(
    key: string,
    value: unknown,
    seen: unknown,
    { debounceMs, asNode }: { debounceMs: number; asNode?: string },
  ): void {
    this.#dispatch({ type: 'typed', edit: { id: uuid(), key, value, asNode }, seen });
    this.#paceOf(key).failures = 0;
    this.#saveAfter(key, debounceMs);
  }

  save(key: string): Promise<boolean> {
    const pace = Object.assign(this.#paceOf(key), { failures: 0, isDue: true });
    const isStored = new Promise<boolean>((resolve) => pace.waiting.push(resolve));
    if (!this.#edits(key).length) this.#forget(key, true);
    this.#host.advance();
    return isStored;
  }

  keepMine(key: string): Promise<boolean> {
    const rival = this.rivalOf(key);
    if (rival?.id) this.#dispatch({ type: 'discarded', ids: [rival.id] });
    else if (rival) this.#dispatch({ type: 'kept', id: this.#edits(key)[0]!.id, theirs: rival.value });
    return this.save(key);
  }

  takeTheirs(key: string): void {
    this.#dispatch({
      type: 'discarded',
      ids: this.#edits(key)
        .slice(-1)
        .map(({ id }) => id),
    });
    this.#forget(key, false);
    this.#host.advance();
  }

  /** The last ref is leaving, or with `onlyFailed` the server is within reach again. There is no pause left to wait for. */
  hurry(onlyFailed = false): void {
    for (const pace of this.#paces.values()) pace.isDue ||= !onlyFailed || pace.failures > 0;
  }

  /** The thread is idle. Returns the save that goes ahead of the next submission, if one is due. */
  nextSave(): (() => Promise<void>) | undefined {
    const { model, history, link } = this.#parts;
    if (this.#edits().length) this.#dispatch({ type: 'fetched', values: model.conversation.values });
    for (const key of this.#paces.keys()) if (!this.#edits(key).length) this.#forget(key, true);
    const { next } = this.#host;
    if (next && !mayFollowSave(next)) return undefined;
    const edit = this.#edits().find((edit) => {
      const pace = this.#paceOf(edit.key);
      const attempt = next && this.#parts.outbox.attemptOf(next);
      pace.isDue ||= !!attempt && attempt !== pace.precedes;
      pace.precedes = attempt;
      if (!this.#needsUser(edit) || (history.viewed && pace.waiting.length && !this.#isBlocked(edit)))
        return pace.isDue;
      for (const resolve of pace.waiting.splice(0)) resolve(false);
      return false;
    });
    return edit && (() => (link.id && link.knowledge === 'unknown' ? this.#loadFirst(edit) : this.#write(edit)));
  }

  /** A write makes an older branch the latest, which only looking at it must not do. */
  #needsUser(edit: ValueEdit): boolean {
    return this.#isBlocked(edit) || (!!this.#parts.history.viewed && !this.#host.next);
  }

  /** A write would erase an approval, unless the next send cancels that anyway. */
  #isBlocked({ key }: ValueEdit): boolean {
    const { model, link } = this.#parts;
    return (model.isPaused && !this.#host.next) || !!this.rivalOf(key) || !link.platform.canStream;
  }

  /** A thread that could not be loaded may hold an approval, or another value. */
  async #loadFirst({ id, key }: ValueEdit): Promise<void> {
    const pace = this.#paceOf(key);
    const error = this.#parts.failures.shown;
    pace.catchUps = (pace.catchUps + 1) % 2;
    if (pace.catchUps) return this.#host.catchUp();
    pace.isDue = false;
    for (const resolve of pace.waiting.splice(0)) resolve(false);
    if (error) this.#fail(id, key, error);
  }

  async #write(edit: ValueEdit): Promise<void> {
    const { id, key } = edit;
    const pace = this.#paceOf(key);
    const waiting = pace.waiting.splice(0);
    this.#saveAfter(key, Infinity);
    this.isSaving = true;
    const error = await saveEdit(this.#parts, edit, () => this.#host.next?.passes);
    this.isSaving = false;
    this.#parts.publisher.now();
    const mayCatchUp = error?.code === 'busy' && this.#edits(key).length > 0;
    pace.catchUps = mayCatchUp ? (pace.catchUps + 1) % (CATCH_UPS + 1) : 0;
    if (pace.catchUps) {
      pace.waiting.push(...waiting);
      pace.isDue = true;
      return this.#host.catchUp();
    }
    if (error) this.#fail(id, key, error);
    for (const resolve of waiting) resolve(!error);
  }

  #fail(id: string, key: string, error: StreamResourceError): void {
    const pace = this.#paceOf(key);
    this.#dispatch({ type: 'save-failed', id, error: withSource('write', error), sent: undefined });
    const ms = Math.min(FIRST_RETRY_MS * 2 ** pace.failures++, LAST_RETRY_MS);
    if (!pace.isDue && error.retryable) this.#saveAfter(key, ms);
  }

  #saveAfter(key: string, ms: number): void {
    const { link } = this.#parts;
    const pace = this.#paceOf(key);
    clearTimeout(pace.timer);
    pace.timer = undefined;
    // A call of `save()` does not wait for the typing to end.
    pace.isDue = pace.waiting.length > 0;
    if (pace.isDue || ms === Infinity || !link.platform.canStream || link.signal.aborted) return;
    pace.timer = setTimeout(() => {
      Object.assign(pace, { isDue: true, timer: undefined });
      this.#host.advance();
    }, ms);
  }

  #forget(key: string, isStored: boolean): void {
    const { timer, waiting } = this.#paceOf(key);
    this.#paces.delete(key);
    clearTimeout(timer);
    for (const resolve of waiting) resolve(isStored);
  }

  #paceOf(key: string): Pace {
    if (!this.#paces.has(key)) this.#paces.set(key, new Pace());
    return this.#paces.get(key)!;
  }

  #edits(key?: string): ValueEdit[] {
    return ofKind(this.#parts.outbox.entries, 'value').filter((edit) => key === undefined || edit.key === key);
  }

  #dispatch(event: OutboxEvent): void {
    this.#parts.outbox.dispatch(event);
    this.#parts.publisher.typed();
  }
}

/** A save would spoil an answer, be lost on a fork, and be taken for a write that is in doubt. */
function mayFollowSave(next: Submission): boolean {
  const isSent = isWrite(next) ? mayBeGoing(next) : 'runId' in next.delivery;
  return addsInput(next) && !checkpointIdIn(next) && !isSent;
}
