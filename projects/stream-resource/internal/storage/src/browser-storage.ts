import { isPlatformServer } from '@angular/common';
import { DestroyRef, DOCUMENT, inject, InjectionToken, NgZone, PLATFORM_ID } from '@angular/core';
import { Subject } from 'rxjs';
import {
  type ConnectionOptions,
  type KeyValueStorage,
  OVERRIDES,
  type Session,
  SESSIONS,
} from 'stream-resource/internal';
import { openIndexedDb } from './indexed-db';
import { type Browser, listen, readNote, writeNote } from './browser';
import { deleteAll, format1PrefixOf, guestOwner, prefixOf, type Records, recordsIn, sweep, userOwner } from './records';
import { Store } from './store';
import { Tabs, type ThreadChange } from './tabs';

/** In characters. Browsers allow `sessionStorage` about five million bytes, which the app shares. */
const MOST_CARRIED = 1_000_000;

type StorageOptions = Pick<ConnectionOptions, 'userKey' | 'storage'>;

/** What the page keeps in the browser, whose it is, and what it tells the other tabs. */
export class BrowserStorage {
  /** `null` in a server render and under `provideStreamResourceTesting()`, which use no storage, lock or broadcast. */
  readonly browser: Browser =
    isPlatformServer(inject(PLATFORM_ID)) || inject(OVERRIDES, { optional: true })
      ? null
      : inject(DOCUMENT).defaultView;
  /** Those of this page, which are passed on to the other tabs, and theirs. */
  readonly changedThreads = new Subject<ThreadChange>();
  readonly tabs: Tabs;
  readonly #sessions = inject(SESSIONS);
  readonly #zone = inject(NgZone);
  /** By the `storage` option. */
  readonly #stores = new Map<StorageOptions['storage'], Store>();
  readonly #owners = new WeakMap<Session, Map<Store, Promise<string>>>();
  readonly #life = new AbortController();
  /** By `userKey`. A user's records are not read while they are being deleted, and the next user's do not wait. */
  readonly #clearing = new Map<string | null, Promise<unknown>>();

  constructor() {
    inject(DestroyRef).onDestroy(() => this.#life.abort());
    this.tabs = this.#zone.runOutsideAngular(
      () =>
        new Tabs(this.browser, this.#life.signal, (news) =>
          'cleared' in news
            ? news.cleared !== null && this.#sessions.end(news.cleared)
            : this.changedThreads.next({ ...news, isRemote: true }),
        ),
    );
    this.changedThreads.subscribe((change) => change.isRemote || this.tabs.tell(change));
  }

  /** The storage that the options name. */
  storeOf({ storage }: StorageOptions): Store {
    const option = this.browser ? storage : false;
    let store = this.#stores.get(option);
    if (!store) {
      store = new Store(option === false ? undefined : (option ?? this.#zone.runOutsideAngular(openIndexedDb)));
      this.#stores.set(option, store);
      if (option !== false) this.#carryOverReloads(store);
    }
    return store;
  }

  /** The records, under `path`, of the user who is signed in now, or of the guest in this tab. */
  recordsOf(options: StorageOptions, ...path: (string | Promise<string>)[]): Records {
    const store = this.storeOf(options);
    const session = this.#sessions.of(options);
    const prefix = Promise.all([this.#ownerOf(session, store), ...path]).then((parts) => prefixOf(...parts));
    return recordsIn(store, prefix, this.#sessions.watch(options));
  }

  /**
   * For threads that only the browser keeps. No server guards those, so a guest's last only as long as the visit.
   *
   * @param server The `storageName`, or else the `apiUrl`.
   * @param own A protocol's own `storage` option. Without a `userKey`, the browser's tabs share it.
   * @returns `format1` holds what an earlier release wrote for this user, under `<threadId>/<name>`.
   */
  threadsOf(options: StorageOptions, server: string, own?: KeyValueStorage): { threads: Records; format1: Records } {
    const settings = { ...options, storage: own ?? options.storage };
    const store = this.storeOf(settings);
    const { userKey } = this.#sessions.of(options);
    const mayWrite = this.#sessions.watch(options);
    const under = (prefix: string): Records =>
      recordsIn(
        store,
        Promise.resolve(this.#clearing.get(userKey)).then(() => prefix),
        mayWrite,
      );
    const visit = userKey === null ? [this.tabs.identity.then((tab) => tab.visit)] : [];
    return {
      threads:
        own && userKey === null
          ? under(prefixOf('', 'threads', server))
          : this.recordsOf(settings, 'threads', server, ...visit),
      format1: under(format1PrefixOf(userKey)),
    };
  }

  /** Records that every tab can read, whoever is signed in. They must hold nothing of a user's. */
  sharedRecords(options: StorageOptions, area: string): Records {
    return recordsIn(this.storeOf(options), prefixOf('', area), () => true);
  }

  /** Whether another tab is open with this user signed in. Without Web Locks there is no telling that it has gone. */
  async isOpenIn(tab: string, userKey: string | null): Promise<boolean> {
    return !this.tabs.locks || userKey === null || (await this.tabs.announced()).has(tab + userOwner(userKey));
  }

  /** Whether the user has typed or sent something that neither the storage nor `sessionStorage` would bring back. */
  wouldLoseInput(): boolean {
    return [...this.#stores.values()].some(({ lost, unconfirmed, hasFailed }) => {
      // An app without a storage expects its threads to go with the page.
      const isInput = (key: string): boolean =>
        key.includes('/outbox/') ? !/\.(row|result)(\.first)?$/.test(key) : hasFailed && key.includes('/threads/');
      const isTooMuch = [...unconfirmed.values()].reduce((sum, value) => sum + (value?.length ?? 0), 0) > MOST_CARRIED;
      return [...(isTooMuch ? unconfirmed.keys() : lost)].some(isInput);
    });
  }

  /** The last thread of this tab, or else of any tab in which the user is signed in. */
  rememberedThread(options: StorageOptions, name: string): { get(): string | null; set(id: string | null): void } {
    const { userKey } = this.#sessions.of(options);
    const browser = options.storage === false ? null : this.browser;
    const note = `last/${userKey === null ? '' : userOwner(userKey)}`;
    const areas = userKey === null ? (['sessionStorage'] as const) : (['sessionStorage', 'localStorage'] as const);
    const read = (area: (typeof areas)[number]): Record<string, string | null> => readNote(browser, area, note) ?? {};
    const write = (area: (typeof areas)[number], id: string | null): unknown =>
      writeNote(browser, area, note, { ...read(area), [name]: id });
    return {
      get: () => {
        const id = areas.map((area) => read(area)[name]).find((found) => found !== undefined) ?? null;
        // A reload comes back to this thread, whichever another tab opens meanwhile.
        if (id) write('sessionStorage', id);
        return id;
      },
      set: (id) => areas.forEach((area) => write(area, id)),
    };
  }

  async clear(userKey: string | null, options: StorageOptions): Promise<void> {
    this.storeOf(options);
    const owner = userKey === null ? '' : userOwner(userKey);
    for (const area of ['sessionStorage', 'localStorage'] as const) {
      writeNote(this.browser, area, `last/${owner}`, undefined);
    }
    const done = this.tabs.identity.then(({ id }) => {
      const prefixes = [prefixOf(owner), format1PrefixOf(userKey), ...(owner ? [] : [prefixOf(guestOwner(id))])];
      return Promise.all([...this.#stores.values()].flatMap((store) => prefixes.map((one) => deleteAll(store, one))));
    });
    this.#clearing.set(
      userKey,
      done.catch(() => undefined),
    );
    this.#sessions.end(userKey);
    await done;
    this.tabs.tell({ cleared: userKey });
  }

  #ownerOf(session: Session, store: Store): Promise<string> {
    const owners = this.#owners.get(session) ?? new Map<Store, Promise<string>>();
    if (!owners.has(store)) this.#owners.set(session, owners.set(store, this.#arrive(session, store)));
    return owners.get(store)!;
  }

  /** Shows the other tabs that the user is here, and deletes what has expired or been left by another user. */
  async #arrive({ userKey, signal }: Session, store: Store): Promise<string> {
    const [{ id }] = await Promise.all([this.tabs.identity, this.#clearing.get(userKey)]);
    const owner = userKey === null ? guestOwner(id) : userOwner(userKey);
    if (userKey === null) this.#noteUse(store, owner, signal);
    else await this.tabs.announce(id + owner, signal);
    const tidy = async (): Promise<void> => {
      const here = (): string[] => this.#sessions.userKeys.map((key) => id + (key === null ? '' : userOwner(key)));
      const announced = await this.tabs.announced();
      // This tab may not have released the last user's lock yet.
      const isInUse = (name: string): boolean =>
        name.startsWith(`${id}@`) ? here().includes(name) : announced.has(name);
      await sweep(store, isInUse, () => (userKey === null || signal.aborted ? undefined : owner));
    };
    tidy().catch(() => undefined);
    return owner;
  }

  #noteUse(store: Store, owner: string, signal: AbortSignal): void {
    const note = (): void => void store.put(`${prefixOf(owner)}used`, `{"at":${Date.now()}}`).catch(() => undefined);
    listen(this.browser?.document ?? null, 'visibilitychange', note, signal);
    note();
  }

  /** IndexedDB may not finish its writes once the page is going, so the next page of this tab repeats them. */
  #carryOverReloads(store: Store): void {
    const { browser } = this;
    const name = `unconfirmed/${[...this.#stores.keys()].filter((option) => option !== false).length}`;
    const writes = readNote<[string, string | null][]>(browser, 'sessionStorage', name);
    for (const [key, value] of Array.isArray(writes) ? writes : []) store.put(key, value).catch(() => undefined);
    const forget = (): boolean => writeNote(browser, 'sessionStorage', name, undefined);
    forget();
    const save = (): unknown =>
      store.unconfirmed.size && writeNote(browser, 'sessionStorage', name, [...store.unconfirmed]);
    listen(browser, 'pagehide', save, this.#life.signal);
    listen(browser, 'pageshow', forget, this.#life.signal);
  }
}

export const BROWSER_STORAGE = /* @__PURE__ */ new InjectionToken('stream-resource storage', {
  factory: () => new BrowserStorage(),
});
