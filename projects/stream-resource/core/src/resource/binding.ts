import { computed, ErrorHandler, type Injector, isSignal, NgZone, type Signal, signal, untracked } from '@angular/core';
import { Subject } from 'rxjs';
import {
  type PageSlot,
  read,
  resolveSettings,
  type RoutedId,
  type Settings,
  type StreamEvent,
  userKeyOf,
} from 'stream-resource/internal';
import { apiUrlOf, checkUserKey, warnOfHiddenHeaders } from 'stream-resource/internal/client';
import { BROWSER_STORAGE } from 'stream-resource/internal/storage';
import type { LiveThread } from '../thread/live-thread';
import type { Member, Notice } from '../thread/member';
import { type Entry, isTyped } from '../thread/outbox/entry';
import type { Leaving, Registry } from '../thread/registry';
import { dataOf } from '../thread/run/announcer';
import { createMember, type Naming, scopeOf } from './create-member';
import { guard } from './guard';
import { initialOf, Projection } from './projection';
import { REGISTRY } from './registry-token';
import { Subjects } from './signals';

/** A ref on the thread that it has opened. */
export type Seat = Member & { readonly thread: LiveThread };

/** A component that is replaced this soon after its `onThreadId` is taken to have been navigated away by it. */
const NAVIGATION_MS = 2000;

/** Keeps one ref on the thread that its options name, and its signals on that thread's view. */
export class Binding {
  readonly subjects: Subjects;
  /** The thread's updates and custom events, each once, an `end` after each run, and `null` when the ref moves to another thread. */
  readonly events = new Subject<StreamEvent | null>();
  /** Changes with each switch. `seats` tells of it at once, before the thread has published anything. */
  readonly seat = signal<Seat | undefined>(undefined);
  readonly seats = new Subject<Seat>();
  readonly userKey: Signal<string | null>;
  readonly sharedKeys = new Set<string>();
  readonly page: PageSlot = { changed: () => this.later(({ thread }) => thread.answerCalls()) };
  /** Whether an option that names the thread is a Signal, which may not be readable yet. */
  readonly isReactive: boolean;
  readonly #options: Settings;
  readonly #injector: Injector;
  readonly #zone: NgZone;
  readonly #registry: Registry;
  readonly #errors: ErrorHandler | null;
  /** The user whose thread the subjects hold. */
  readonly #shownTo = signal<string | null | undefined>(undefined);
  #seat: Seat | undefined;
  /** The options as last read. Only a change acts, so that a signal which stays empty does not undo a new thread. */
  #named: Naming | undefined;
  /** The thread that the option or `switchThread()` last asked for. `undefined` leaves it to `rememberThread`. */
  #asked: string | null | undefined;
  /** The thread that we last created, which belongs to the assistant that it was created for. */
  #created: { id: string; at: number } | undefined;
  /** The last that was not empty. */
  #assistantId = '';
  #hasHadUser = false;
  #isDestroyed = false;

  constructor(options: Settings, injector: Injector) {
    this.#options = options;
    this.#injector = injector;
    this.#zone = injector.get(NgZone);
    this.#registry = injector.get(REGISTRY);
    this.#errors = injector.get(ErrorHandler, null);
    this.userKey = computed(() => userKeyOf(this.#settingsOf(read(options.assistantId))));
    const settings = this.#settingsOf(isSignal(options.assistantId) ? undefined : options.assistantId);
    checkUserKey(injector, options, options.assistantId);
    const { values, messages } = initialOf(settings);
    // The effect that follows a change of user comes a moment later, and nothing may show in that moment.
    const isHidden = (): boolean => this.#shownTo() !== undefined && this.#shownTo() !== this.userKey();
    this.subjects = new Subjects(values, messages, settings.debugName, isSignal(settings.userKey) && isHidden);
    this.isReactive = [options.assistantId, options.threadId, settings.apiUrl, settings.userKey].some(
      (value) => typeof value === 'function',
    );
  }

  get options(): Settings {
    return { ...this.#options, injector: this.#injector };
  }

  /** Reads the options that name the thread, so that an effect tracks them, and switches if one has changed. */
  sync(): void {
    if (this.#isDestroyed) return;
    const assistantId = read(this.#options.assistantId) || '';
    const isNewAssistant = !!assistantId && !!this.#assistantId && assistantId !== this.#assistantId;
    this.#assistantId = assistantId || this.#assistantId;
    this.#follow(this.#readNaming(assistantId, isNewAssistant), isNewAssistant);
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
      this.#memory()?.set(threadId);
      if (threadId && threadId === thread.link.id) return;
      // "New chat" on an empty conversation keeps what the user is writing.
      const isEmpty = !threadId && !thread.link.id;
      if (isEmpty && thread.parts.outbox.entries.every(isTyped) && !thread.parts.failures.shown) return;
      this.#open(threadId, isEmpty ? 'fresh' : 'switch', isEmpty ? isTyped : undefined);
    }, undefined);
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    const isAfterCreation = !!this.#options.onThreadId && Date.now() - (this.#created?.at ?? 0) < NAVIGATION_MS;
    this.#outside(() => {
      const isNavigating = isAfterCreation || (this.#options.threadId as RoutedId | null)?.ɵisNavigating?.();
      this.#leave(isNavigating ? 'navigation' : 'destroy');
      this.#registry.forgetRef(this);
      this.seat.set(undefined);
      this.subjects.rest();
    });
    this.events.complete();
  }

  #follow(named: Naming, isNewAssistant: boolean): void {
    const old = this.#named;
    this.#named = named;
    const { threadId, userKey } = named;
    const changed = (Object.keys(named) as (keyof Naming)[]).filter((option) => named[option] !== old?.[option]);
    const isFirstUser = !!old && !this.#hasHadUser && userKey !== null;
    this.#hasHadUser ||= userKey !== null;
    if (!changed.length) return;
    if (changed.includes('userKey')) this.#asked = threadId ?? undefined;
    else this.#asked = changed.includes('threadId') ? threadId : this.#askedElsewhere(isNewAssistant);
    // Our own new id coming back is no switch.
    if (`${changed}` !== 'threadId' || !threadId || threadId !== this.#seat?.thread.link.id)
      this.#openAsked(isFirstUser);
  }

  /** @param isFirstUser What was typed while the key was still loading goes to the first key. */
  #openAsked(isFirstUser: boolean): void {
    const target = this.#asked === undefined ? (this.#memory()?.get() ?? null) : this.#asked;
    const left = this.#seat?.thread.link.id;
    this.#open(target, 'switch', (entry) => isFirstUser && (!left || left === target || isTyped(entry)));
  }

  /** The thread to open for another assistant or server. */
  #askedElsewhere(isNewAssistant: boolean): string | null | undefined {
    if (this.#memory() && !this.#named!.threadId) return undefined;
    return isNewAssistant && this.#asked === this.#created?.id ? null : this.#asked;
  }

  #settingsOf(assistantId: string | undefined): Settings {
    return resolveSettings(this.#injector, this.#options, assistantId);
  }

  #readNaming(assistantId: string, isNewAssistant: boolean): Naming {
    const { threadId } = this.#options;
    const settings = untracked(() => this.#settingsOf(assistantId));
    // The thread in the URL is the old assistant's.
    if (isNewAssistant && this.#named!.threadId === read(threadId)) {
      untracked(() => (threadId as RoutedId | null)?.ɵrelease?.());
    }
    if (ngDevMode && !this.#named) warnOfHiddenHeaders(this.#injector, this.#options, assistantId);
    return { assistantId, apiUrl: apiUrlOf(settings), userKey: userKeyOf(settings), threadId: read(threadId) || null };
  }

  /** The user's last thread, with `rememberThread`. */
  #memory(): { get(): string | null; set(id: string | null): void } | undefined {
    const settings = this.#settingsOf(this.#named!.assistantId);
    if (!settings.rememberThread) return undefined;
    return this.#injector.get(BROWSER_STORAGE).rememberedThread(settings, scopeOf(settings, this.#named!));
  }

  /** @param isCarried Picks the entries that go along from the old thread. */
  #open(threadId: string | null, how: Leaving = 'switch', isCarried?: (entry: Entry) => boolean): void {
    const naming = { ...this.#named!, threadId };
    this.#outside(() => {
      const carried = (isCarried && this.#seat?.thread.release(isCarried)) ?? [];
      if (this.#seat) this.events.next(null);
      this.#leave(how);
      const member = this.#createMember(this.#settingsOf(naming.assistantId), naming);
      const thread = this.#registry.open(member, how === 'fresh');
      const seat = (this.#seat = Object.assign(member, { thread }));
      this.seat.set(seat);
      this.seats.next(seat);
      if (carried.length) thread.receive(carried);
      thread.attach(seat);
      this.#shownTo.set(naming.userKey);
    });
  }

  #leave(how: Leaving): void {
    const seat = this.#seat;
    this.#seat = undefined;
    if (seat) this.#registry.leave(seat.thread, seat, how);
  }

  #createMember(settings: Settings, naming: Naming): Member {
    const { onEvent } = settings;
    const ifSeated = <Result>(action: (seat: Seat) => Result): Result | undefined =>
      this.act((seat) => (seat === member ? action(seat) : undefined), undefined);
    const member: Member = createMember(this.#injector, settings, naming, {
      ref: this,
      page: this.page,
      sharedKeys: this.sharedKeys,
      screen: new Projection(settings, this.subjects, {
        discard: (id) => this.#outside(() => this.#registry.discard(member, (member as Seat).thread, id)),
        resend: (id) => ifSeated((seat) => seat.thread.commands.resend(seat, id)),
        guard: (callback) => guard(this.#errors, callback),
        refresh: () => this.#seat === member && this.#outside(() => this.#seat!.thread.parts.publisher.now()),
      }),
      notify: (notice) => guard(this.#errors, () => this.#notify(settings, notice)),
      overhear: onEvent && ((event): unknown => guard(this.#errors, () => onEvent(event))),
      reopen: () => ifSeated(({ thread }) => this.#open(thread.link.id)),
    });
    return member;
  }

  #notify({ onThreadId, onFinish, onCustomEvent }: Settings, notice: Notice): unknown {
    if (notice.type === 'refused') {
      // A remembered thread may be the last visitor's, or have been deleted. Neither may lock this user out.
      const isRemembered = this.#asked === undefined && this.#seat!.thread.link.id !== this.#created?.id;
      return isRemembered && this.#open(null, 'switch', () => true);
    }
    if (notice.type === 'created') {
      this.#created = { id: notice.threadId, at: Date.now() };
      this.#memory()?.set(notice.threadId);
      return onThreadId?.(notice.threadId);
    }
    if (notice.type === 'finish') {
      this.events.next({ event: 'end', data: notice.outcome });
      return onFinish?.(notice.outcome);
    }
    const mode = notice.type === 'custom' ? notice.type : 'updates';
    this.events.next({ event: notice.path ? `${mode}|${notice.path}` : mode, data: dataOf(notice) });
    return notice.type === 'custom' && onCustomEvent?.(notice.data);
  }

  #outside<Result>(work: () => Result): Result {
    return this.#zone.runOutsideAngular(() => untracked(work));
  }
}
