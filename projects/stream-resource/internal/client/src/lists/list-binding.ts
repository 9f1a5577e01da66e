import {
  computed,
  DestroyRef,
  effect,
  type Injector,
  isSignal,
  NgZone,
  PendingTasks,
  signal,
  untracked,
} from '@angular/core';
import {
  easingOff,
  HANDOVER,
  injectorOf,
  type MaybeSignal,
  Poller,
  read,
  resolveSettings,
  type Settings,
  signedOut,
  usageError,
  userKeyOf,
  watchUser,
} from 'stream-resource/internal';
import { PAGE } from 'stream-resource/internal/storage';
import { apiUrlOf, checkUserKey, createTransport } from '../settings';
import { haveSameItems, isEqual } from '../state/share';
import type { ListOptions, ListRef } from './list-ref';
import type { Connect, ListSource, Rows } from './list-source';
import { type ListView, PagedList } from './paged-list';

export interface ListSpec<Item, Query, Source> {
  /** The public function, for messages. */
  name: string;
  options: ListOptions;
  defaultPageSize: number;
  /** Whose options in the provider apply. */
  assistantId?: MaybeSignal<string | null | undefined>;
  /** What chooses the rows. A change starts the list over. */
  query: { [Key in keyof Query]: MaybeSignal<Query[Key]> };
  /** Narrows the rows without starting over. */
  search?: MaybeSignal<string | null | undefined>;
  createSource(query: Query, connect: Connect): Source;
  onShow?(items: Item[]): void;
  onDestroy?(): void;
}

/** Who the rows are for. */
interface User {
  key: unknown;
  abort: AbortController;
}

interface Shown<Item> extends ListView<Item> {
  isSameUser(): boolean;
}

/** Keeps a list on the query and the user that its options name, and its signals on that list. */
export class ListBinding<Item, Query, Source extends ListSource<Item>> {
  readonly injector: Injector;
  readonly #spec: ListSpec<Item, Query, Source>;
  readonly #pageSize: number;
  readonly #zone: NgZone;
  /** Goes while the list is cut off from the server, so that its error ends with the outage. */
  readonly #recovery: Poller;
  readonly #shown = signal<Shown<Item>>({ ...emptyView('idle'), isSameUser: () => true });
  #current: { list: PagedList<Item, Source>; identity: unknown; user: User } | undefined;
  #isDestroyed = false;

  constructor(spec: ListSpec<Item, Query, Source>) {
    this.#spec = spec;
    this.#pageSize = spec.options.pageSize ?? spec.defaultPageSize;
    if (!Number.isInteger(this.#pageSize) || this.#pageSize < 1) {
      throw usageError(`pageSize is ${this.#pageSize}. Give a whole number of at least 1.`);
    }
    this.injector = injectorOf(spec.options, spec.name);
    checkUserKey(this.injector, spec.options, spec.assistantId);
    this.#zone = this.injector.get(NgZone);
    this.#recovery = new Poller(
      this.injector,
      (round) => Math.max(easingOff(round), this.#current?.list.outage?.retryAfterMs ?? 0),
      () => this.ifOpen((list) => list.recover()),
    );
  }

  /** Loads the first page, and gives the members that every list has. */
  open(): ListRef<Item> {
    const { injector } = this;
    // An effect runs before the first render, by when a required input has its value.
    const watcher = this.#isReactive() ? effect(() => void this.#sync(), { injector, manualCleanup: true }) : undefined;
    if (!watcher) this.#sync();
    const destroy = (): void => {
      watcher?.destroy();
      this.#destroy();
    };
    injector.get(DestroyRef).onDestroy(destroy);

    // The last user's rows go with the key, not with the effect that follows it.
    const view = computed(() => {
      const shown = this.#shown();
      return shown.isSameUser() ? shown : emptyView<Item>(this.#isDestroyed ? 'idle' : 'loading');
    });
    const value = computed(() => view().items, { equal: haveSameItems });
    const status = computed(() => view().status);
    const error = computed(() => view().error);
    return {
      value,
      status,
      error,
      isLoading: computed(() => isAtWork(status())),
      hasMore: computed(() => view().hasMore),
      snapshot: computed(() => {
        const now = status();
        return now === 'error' ? { status: now, error: error()! } : { status: now, value: value() };
      }),
      hasValue(): this is ListRef<Item> {
        return status() !== 'error';
      },
      loadMore: () => this.act((list) => list.loadMore(), undefined),
      reload: () => this.act((list) => list.reload(), undefined),
      destroy,
    };
  }

  /** Who is signed in now. */
  readonly userKey = computed(() => {
    const { options, assistantId } = this.#spec;
    return userKeyOf(resolveSettings(this.injector, options, read(assistantId) ?? undefined));
  });

  /** Does something to the list that the options name now. */
  act<Result>(action: (list: PagedList<Item, Source>) => Promise<Result>, ifDestroyed: Result): Promise<Result> {
    return this.#outside(async () => (this.#isDestroyed ? ifDestroyed : action(this.#sync())));
  }

  /** As `act()`, for what the app did not ask for: it waits for no option that cannot be read yet. */
  async ifOpen(action: (list: PagedList<Item, Source>) => Promise<void>): Promise<void> {
    if (this.#current) await this.act(action, undefined);
  }

  #isReactive(): boolean {
    const { options, assistantId, query, search } = this.#spec;
    if (isSignal(assistantId)) return true;
    const { apiUrl, userKey } = resolveSettings(this.injector, options, assistantId ?? undefined);
    return [apiUrl, userKey, search, ...Object.values(query)].some(isSignal);
  }

  /** Reads the options that choose the rows, so that an effect tracks them, and starts over if one has changed. */
  #sync(): PagedList<Item, Source> {
    const spec = this.#spec;
    const settings = resolveSettings(this.injector, spec.options, read(spec.assistantId) ?? undefined);
    const query = Object.fromEntries(Object.entries(spec.query).map(([name, value]) => [name, read(value)])) as Query;
    const search = read(spec.search)?.trim() ?? '';
    const identity = [apiUrlOf(settings), userKeyOf(settings), query];
    if (!this.#current || !isEqual(this.#current.identity, identity)) {
      void this.#outside(() => this.#startOver(settings, query, search, identity));
    }
    const { list } = this.#current!;
    void this.#outside(() => list.search(search));
    return list;
  }

  #startOver(settings: Settings, query: Query, search: string, identity: unknown): Promise<void> {
    const { injector } = this;
    const { isServer } = injector.get(PAGE);
    const handover = injector.get(HANDOVER, null);
    const user = this.#userFor(userKeyOf(settings));
    const isSameUser = watchUser(settings);
    const transport = createTransport(injector, settings, apiUrlOf(settings));
    const connect: Connect = (request) => {
      request.throwIfAborted();
      if (!untracked(isSameUser)) throw signedOut();
      return transport;
    };
    const key = JSON.stringify([this.#spec.name, user.key, query, this.#pageSize]);
    const list: PagedList<Item, Source> = new PagedList(
      this.#spec.createSource(query, connect),
      {
        pageSize: this.#pageSize,
        userSignal: user.abort.signal,
        show: (view) => {
          this.#zone.run(() => this.#shown.set({ ...view, isSameUser }));
          this.#spec.onShow?.(view.items);
          if (list.outage && !isServer) this.#recovery.start();
          else this.#recovery.stop();
        },
        loaded: (rows) => isServer && handover?.save(key, rows),
      },
      search,
    );
    this.#current?.list.close();
    this.#current = { list, identity, user };
    return list.open(isServer ? undefined : handover?.take<Rows<Item>>(key));
  }

  #userFor(key: unknown): User {
    const last = this.#current?.user;
    if (last && last.key === key) return last;
    last?.abort.abort();
    return { key, abort: new AbortController() };
  }

  #destroy(): void {
    this.#isDestroyed = true;
    this.#current?.list.close();
    this.#recovery.stop();
    this.#spec.onDestroy?.();
    untracked(() => this.#shown.update((last) => (isAtWork(last.status) ? { ...last, status: 'idle' } : last)));
  }

  #outside<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#zone.runOutsideAngular(() => untracked(work));
    if (this.injector.get(PAGE).isServer) void done.finally(this.injector.get(PendingTasks).add());
    return done;
  }
}

function emptyView<Item>(status: 'idle' | 'loading'): ListView<Item> {
  return { items: [], hasMore: false, status, error: undefined };
}

function isAtWork(status: string): boolean {
  return status === 'loading' || status === 'reloading';
}
