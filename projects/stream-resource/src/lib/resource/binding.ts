import { computed, ErrorHandler, type Injector, isSignal, NgZone, type Signal, signal, untracked } from '@angular/core';
import { Subject } from 'rxjs';
import type { StreamEvent } from '../protocol/wire';
import type { LiveThread } from '../thread/live-thread';
import type { Member, Notice, ThreadAddress } from '../thread/member';
import type { Guest } from '../thread/registry';
import { dataOf } from '../thread/run/announcer';
import { createMember } from './create-member';
import { guard } from './guard';
import { PAGE, type Page } from './page';
import { initialOf, Projection } from './projection';
import { userKeyOf, watchUser } from './sessions';
import { apiUrlOf, read, resolveSettings, serverOf, warnOfHiddenHeaders } from './settings';
import { Subjects } from './signals';
import type { ReleasableId, Settings } from './tokens';

/** A ref's place on one thread. */
export interface Seat {
  thread: LiveThread;
  member: Member;
}

/** The options that name a thread. */
interface Naming {
  assistantId: string;
  apiUrl: string;
  userKey: string | null;
  threadId: string | null;
}

/** Keeps one ref on the thread that its options name, and its signals on that thread's view. */
export class Binding {
  readonly subjects: Subjects;
  /** The thread's updates and custom events, each once, an `end` after each run, and `null` when the ref moves to another thread. */
  readonly events = new Subject<StreamEvent | null>();
  /** Changes with each switch, for what is asked of a thread by reading. */
  readonly seat = signal<Seat | undefined>(undefined);
  readonly userKey: Signal<string | null>;
  /** Whether an option that names the thread is a Signal, which may not be readable yet. */
  readonly isReactive: boolean;
  readonly #options: Settings;
  readonly #injector: Injector;
  readonly #zone: NgZone;
  readonly #page: Page;
  readonly #errors: ErrorHandler | null;
  readonly #holder = {};
  /** The user whose thread the subjects hold. */
  readonly #shownTo = signal<string | null | undefined>(undefined);
  #place: (Seat & { guest: Guest }) | undefined;
  /** The options as last read. Only a change acts, so that a signal which stays empty does not undo a new thread. */
  #named: Naming | undefined;
  /** The thread that the option or `switchThread()` last asked for. */
  #asked: string | null = null;
  /** The thread that we last created, which belongs to the assistant that it was created for. */
  #created: string | undefined;
  /** The last that was not empty. */
  #assistantId = '';
  #isDestroyed = false;

  constructor(options: Settings, injector: Injector) {
    this.#options = options;
    this.#injector = injector;
    this.#zone = injector.get(NgZone);
    this.#page = injector.get(PAGE);
    this.#errors = injector.get(ErrorHandler, null);
    this.userKey = computed(() => userKeyOf(this.#settingsOf(read(options.assistantId))));
    const settings = this.#settingsOf(isSignal(options.assistantId) ? undefined : options.assistantId);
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

  #follow(named: Naming, isNewAssistant: boolean): void {
    const old = this.#named;
    this.#named = named;
    const { threadId } = named;
    const isNew = (option: keyof Naming): boolean => named[option] !== old?.[option];
    const isNewUser = !!old && isNew('userKey');
    // Our own new id coming back is no switch.
    const isOtherThread = isNew('threadId') && (!threadId || threadId !== this.#place?.thread.link.id);
    if (isNew('threadId') || isNewUser) this.#asked = threadId;
    if (isNewAssistant && this.#asked === this.#created) this.#asked = null;
    if (isOtherThread || isNewUser || isNew('assistantId') || isNew('apiUrl')) this.#open(this.#asked);
    if (isNewUser) this.#outside(() => this.#page.registry.sweep());
  }

  /** Does something on the current thread, outside Angular's zone and whatever effect may be running. */
  act<Result>(action: (seat: Seat) => Result, ifDestroyed: Result): Result {
    return this.#outside(() => {
      this.sync();
      return this.#place ? action(this.#place) : ifDestroyed;
    });
  }

  /** For what a read asks of the thread: a read may not write, so this waits for a microtask. */
  later(action: (seat: Seat) => void): void {
    const seat = this.#place;
    this.#zone.runOutsideAngular(() => void Promise.resolve().then(() => seat && seat === this.#place && action(seat)));
  }

  switchThread(threadId: string | null): void {
    this.act(({ thread }) => {
      this.#asked = threadId;
      if (!threadId || threadId !== thread.link.id) this.#open(threadId, !threadId);
    }, undefined);
  }

  destroy(): void {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    this.#outside(() => {
      this.#leave(false);
      this.seat.set(undefined);
      this.subjects.rest();
    });
    this.events.complete();
  }

  #settingsOf(assistantId: string | undefined): Settings {
    return resolveSettings(this.#injector, this.#options, assistantId);
  }

  #readNaming(assistantId: string, isNewAssistant: boolean): Naming {
    const { threadId } = this.#options;
    const settings = untracked(() => this.#settingsOf(assistantId));
    // The thread in the URL is the old assistant's.
    if (isNewAssistant && this.#named!.threadId === read(threadId)) {
      untracked(() => (threadId as ReleasableId | null)?.ɵrelease?.());
    }
    if (ngDevMode && !this.#named) warnOfHiddenHeaders(this.#injector, this.#options, assistantId);
    return { assistantId, apiUrl: apiUrlOf(settings), userKey: userKeyOf(settings), threadId: read(threadId) || null };
  }

  /** @param isFresh The user asks for an empty conversation. */
  #open(threadId: string | null, isFresh = false): void {
    const { assistantId, apiUrl, userKey } = this.#named!;
    this.#outside(() => {
      const settings = this.#settingsOf(assistantId);
      const address = {
        server: serverOf(settings, apiUrl),
        apiUrl,
        assistantId,
        messagesKey: settings.messagesKey ?? 'messages',
        // Without an assistant, nothing that a thread may be waiting for could be sent.
        threadId: assistantId ? threadId : null,
        userKey,
        isSignedIn: watchUser(settings),
        holder: userKey !== null || typeof settings.headers === 'function' ? undefined : this.#holder,
      };
      if (this.#place) this.events.next(null);
      this.#leave(isFresh);
      this.#page.registry.open(this.#createGuest(settings, address));
      this.#shownTo.set(userKey);
      if (isSignal(settings.userKey)) this.#page.watchUsers();
    });
  }

  #leave(isFinal: boolean): void {
    if (this.#place) this.#page.registry.leave(this.#place.thread, this.#place.guest, isFinal);
    this.#place = undefined;
  }

  #createGuest(settings: Settings, address: ThreadAddress & { apiUrl: string }): Guest {
    const { onEvent } = settings;
    let thread: LiveThread;
    const isSeated = (): boolean => this.#place?.guest === guest;
    const projection = new Projection(settings, this.subjects, {
      discard: (submission) => this.#outside(() => this.#page.registry.discard(submission)),
      resend: (submission) => this.act(() => (isSeated() ? thread.resend(member, submission) : undefined), undefined),
      guard: (callback) => guard(this.#errors, callback),
      refresh: () => isSeated() && this.#outside(() => thread.publish()),
    });
    const member = createMember(this.#injector, settings, address, {
      screen: projection,
      notify: (notice) => guard(this.#errors, () => this.#notify(settings, notice)),
      overhear: onEvent && ((event): unknown => guard(this.#errors, () => onEvent(event))),
    });
    const guest: Guest = {
      address,
      member,
      seat: (given) => {
        thread = given;
        this.#place = { thread, member, guest };
        this.seat.set(this.#place);
        this.#page.visits.next(thread);
      },
      reopen: () => this.act(() => void (isSeated() && this.#open(thread.link.id)), undefined),
    };
    return guest;
  }

  #notify({ onThreadId, onFinish, onCustomEvent }: Settings, notice: Notice): unknown {
    if (notice.type === 'created') {
      this.#created = notice.threadId;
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
