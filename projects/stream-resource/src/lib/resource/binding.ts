import { ErrorHandler, type Injector, isSignal, NgZone, signal, untracked } from '@angular/core';
import { Subject } from 'rxjs';
import { usageError } from '../protocol/error';
import { toList } from '../protocol/json';
import type { StreamEvent } from '../protocol/wire';
import type { LiveThread } from '../thread/live-thread';
import type { Member, Notice } from '../thread/member';
import { PAGE, type Page } from './page';
import { initialOf, Projection } from './projection';
import { apiUrlOf, createTransport, read, resolveSettings, serverOf } from './settings';
import { Subjects } from './signals';
import type { Settings } from './tokens';

/** A ref's place on one thread. */
export interface Seat {
  thread: LiveThread;
  member: Member;
}

/** Keeps one ref on the thread that its options name, and its signals on that thread's view. */
export class Binding {
  readonly subjects: Subjects;
  /** The thread's updates and custom events, each once, an `end` after each run, and `null` when the ref moves to another thread. */
  readonly events = new Subject<StreamEvent | null>();
  /** Changes with each switch, for what is asked of a thread by reading. */
  readonly seat = signal<Seat | undefined>(undefined);
  /** Whether an option that names the thread is a Signal, which may not be readable yet. */
  readonly isReactive: boolean;
  readonly #options: Settings;
  readonly #injector: Injector;
  readonly #zone: NgZone;
  readonly #page: Page;
  readonly #errors: ErrorHandler | null;
  readonly #settingsOf: (assistantId: string | undefined) => Settings;
  #seat: Seat | undefined;
  /** The options as last read. Only a change acts, so that a signal which stays empty does not undo a new thread. */
  #named: { assistantId: string; apiUrl: string; threadId: string | null } | undefined;
  /** The thread that the option or `switchThread()` last asked for. */
  #asked: string | null = null;
  #isDestroyed = false;

  constructor(options: Settings, injector: Injector) {
    this.#options = options;
    this.#injector = injector;
    this.#zone = injector.get(NgZone);
    this.#page = injector.get(PAGE);
    this.#errors = injector.get(ErrorHandler, null);
    this.#settingsOf = (assistantId) => resolveSettings(injector, options, assistantId);
    const settings = this.#settingsOf(isSignal(options.assistantId) ? undefined : options.assistantId);
    const { values, messages } = initialOf(settings);
    this.subjects = new Subjects(values, messages, settings.debugName);
    this.isReactive = [options.assistantId, options.threadId, settings.apiUrl].some(
      (value) => typeof value === 'function',
    );
  }

  /** Reads the options that name the thread, so that an effect tracks them, and switches if one has changed. */
  sync(): void {
    if (this.#isDestroyed) return;
    const assistantId = read(this.#options.assistantId);
    if (!assistantId) throw missingAssistant();
    const apiUrl = apiUrlOf(untracked(() => this.#settingsOf(assistantId)));
    const threadId = read(this.#options.threadId) || null;
    const old = this.#named;
    this.#named = { assistantId, apiUrl, threadId };
    const isNewId = threadId !== old?.threadId;
    if (isNewId) this.#asked = threadId;
    // Our own new id coming back is no switch.
    const isOtherThread = isNewId && (!threadId || threadId !== this.#seat?.thread.id);
    if (isOtherThread || assistantId !== old?.assistantId || apiUrl !== old.apiUrl) this.#open(this.#asked);
  }

  /** Does something on the current thread, outside Angular's zone and whatever effect may be running. */
  act<Result>(action: (seat: Seat) => Result, ifDestroyed: Result): Result {
    return this.#outside(() => {
      this.sync();
      return this.#seat ? action(this.#seat) : ifDestroyed;
    });
  }

  /** For what a read asks of the thread: a read may not write, so this waits for a microtask. */
  later(action: (seat: Seat) => void): void {
    const seat = this.#seat;
    this.#zone.runOutsideAngular(() => void Promise.resolve().then(() => seat && seat === this.#seat && action(seat)));
  }

  switchThread(threadId: string | null): void {
    this.act(({ thread }) => {
      this.#asked = threadId;
      if (!threadId || threadId !== thread.id) this.#open(threadId);
    }, undefined);
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    this.#outside(() => {
      this.#leave();
      this.seat.set(undefined);
      this.subjects.rest();
    });
    this.events.complete();
  }

  #open(threadId: string | null): void {
    const { assistantId, apiUrl } = this.#named!;
    this.#outside(() => {
      const settings = this.#settingsOf(assistantId);
      let seat: Seat;
      const member = this.#createMember(settings, apiUrl, () => seat.thread);
      const address = {
        server: serverOf(settings, apiUrl),
        assistantId,
        messagesKey: settings.messagesKey ?? 'messages',
        threadId,
      };
      if (this.#seat) this.events.next(null);
      this.#leave();
      this.#page.registry.open(address, member, (thread) => this.seat.set((this.#seat = seat = { thread, member })));
    });
  }

  #leave(): void {
    if (this.#seat) this.#page.registry.leave(this.#seat.thread, this.#seat.member);
    this.#seat = undefined;
  }

  #createMember(settings: Settings, apiUrl: string, thread: () => LiveThread): Member {
    const { throttle = 16, reconnect } = settings;
    const isSeated = (): boolean => this.#seat?.member === member;
    const projection = new Projection(settings, this.subjects, {
      // On the thread that listed it, which the ref may have left.
      cancel: (submission) => this.#outside(() => thread().queue.cancel(submission)),
      guard: (callback) => this.#guard(callback),
      refresh: () => isSeated() && this.#outside(() => thread().queue.advance()),
    });
    const member: Member = {
      transport: createTransport(this.#injector, settings, apiUrl),
      reconnect: { idleMs: 20_000, maxDelayMs: 10_000, giveUpMs: 300_000, ...reconnect },
      throttleMs: throttle || 0,
      streamMode: toList(settings.streamMode) as string[],
      multitaskStrategy: settings.multitaskStrategy ?? 'enqueue',
      closeToolCalls: !!settings.closeToolCalls,
      channels: settings.channels,
      browserTools: settings.browserTools ?? {},
      defaults: () => ({
        config: read(settings.config),
        context: read(settings.context),
        threadMetadata: read(settings.threadMetadata),
      }),
      screen: projection,
      notify: (notice) => this.#guard(() => this.#notify(settings, notice)),
      reopen: () => isSeated() && this.#open(thread().id),
    };
    return member;
  }

  #notify({ onThreadId, onFinish, onCustomEvent }: Settings, notice: Notice): unknown {
    if (notice.type === 'created') return onThreadId?.(notice.threadId);
    const event = notice.type === 'event' ? notice.event : { event: 'end', data: notice.outcome };
    this.events.next(event);
    if (notice.type === 'finish') return onFinish?.(notice.outcome);
    return event.event.startsWith('custom') && onCustomEvent?.(event.data);
  }

  #guard<Result>(callback: () => Result): Result | undefined {
    const report = (error: unknown): undefined => {
      try {
        this.#errors?.handleError(error);
      } catch (rethrown) {
        // A handler may rethrow, which must not break the run either.
        void Promise.reject(rethrown);
      }
    };
    try {
      const result = callback();
      void (result as Partial<PromiseLike<unknown>> | undefined)?.then?.(undefined, report);
      return result;
    } catch (error) {
      return report(error);
    }
  }

  #outside<Result>(work: () => Result): Result {
    return this.#zone.runOutsideAngular(() => untracked(work));
  }
}

export function missingAssistant(): Error {
  return usageError("streamResource() needs an assistantId: the graph's name in langgraph.json, or an assistant's id.");
}
