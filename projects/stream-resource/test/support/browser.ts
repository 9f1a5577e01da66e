import { DOCUMENT, type EnvironmentProviders, type Provider } from '@angular/core';
import { provideStreamResource, type StreamResourceConfig } from 'stream-resource';
import { BROWSER_STORAGE } from 'stream-resource/internal/storage';
import { page, type Page } from './page';

interface LockRequest {
  name: string;
  owner: object;
  grant(): void;
  reject(reason: unknown): void;
}

/** What jsdom lacks of a browser with several tabs: a storage that is slow and can fail, Web Locks and a broadcast. */
export class Browser {
  readonly records = new Map<string, string>();
  readonly localStorage = new Map<string, string>();
  /** How long the storage takes. A page that goes in that time loses the write, as with IndexedDB. */
  storageMs = 1;
  fails: 'nothing' | 'writes' | 'everything' = 'nothing';
  hasFailed = false;
  /** As on plain HTTP. */
  hasLocks = true;
  readonly channels = new Set<{ owner: object; target: EventTarget }>();
  private held: LockRequest[] = [];
  private waiting: LockRequest[] = [];

  openTab(sessionStorage = new Map<string, string>()): BrowserTab {
    return new BrowserTab(this, sessionStorage);
  }

  /** All that is stored, as text. */
  get stored(): string {
    return JSON.stringify([...this.records, ...this.localStorage]);
  }

  locksOf(owner: object) {
    const request = (name: string, { signal, steal, mode }: LockOptions, use: () => Promise<unknown>) =>
      new Promise((resolve, reject) => {
        const grant = () => {
          this.held.push(lock);
          void Promise.resolve()
            .then(use)
            .then(resolve)
            .then(() => this.release((other) => other === lock));
        };
        const lock = { name, owner, grant, reject };
        signal?.addEventListener('abort', () => {
          if (this.waiting.includes(lock)) reject(signal.reason);
          this.waiting = this.waiting.filter((other) => other !== lock);
        });
        for (const other of steal ? this.held.filter((other) => other.name === name) : []) {
          this.held = this.held.filter((one) => one !== other);
          other.reject(new DOMException('Stolen', 'AbortError'));
        }
        if (mode !== 'shared' && this.held.some((other) => other.name === name)) this.waiting.push(lock);
        else grant();
      });
    return { request, query: async () => ({ held: this.held.map(({ name }) => ({ name })) }) };
  }

  release(isReleased: (lock: LockRequest) => boolean): void {
    this.held = this.held.filter((lock) => !isReleased(lock));
    this.waiting = this.waiting.filter((lock) => {
      if (isReleased(lock)) return false;
      if (this.held.some(({ name }) => name === lock.name)) return true;
      return lock.grant();
    });
  }
}

export class BrowserTab {
  page!: Page;
  /** A frozen tab hears no broadcast, and so answers none. */
  isFrozen = false;
  private window: EventTarget | undefined;

  constructor(
    readonly browser: Browser,
    readonly sessionStorage: Map<string, string>,
  ) {}

  /** Leaves the page that is open, if any, and loads the app. */
  load(
    type: 'navigate' | 'reload',
    config: StreamResourceConfig = {},
    ...providers: (Provider | EnvironmentProviders)[]
  ): Page {
    const { browser } = this;
    this.close();
    const window = (this.window = new EventTarget());
    const isOpen = () => this.window === window;
    const isAwake = () => !this.isFrozen;
    const later = <T>(isWrite: boolean, work: () => T) =>
      new Promise<T>((resolve, reject) =>
        setTimeout(() => {
          const fails = browser.fails === 'everything' || (isWrite && browser.fails === 'writes');
          browser.hasFailed ||= fails;
          if (fails) reject(new Error('Full'));
          else if (isOpen()) resolve(work());
        }, browser.storageMs),
      );
    const storage = {
      get: (key: string) => later(false, () => browser.records.get(key)),
      set: (key: string, value: string) => later(true, () => browser.records.set(key, value)),
      del: (key: string) => later(false, () => browser.records.delete(key)),
      keys: () => later(false, () => [...browser.records.keys()]),
    };
    class BroadcastChannel extends EventTarget {
      readonly entry = { owner: window, target: this };
      constructor() {
        super();
        browser.channels.add(this.entry);
      }
      override dispatchEvent = (event: Event) => isOpen() && isAwake() && super.dispatchEvent(event);
      close = () => browser.channels.delete(this.entry);
      postMessage(data: unknown) {
        const others = isOpen() ? [...browser.channels].filter(({ owner }) => owner !== window) : [];
        for (const { target } of others)
          setTimeout(() => target.dispatchEvent(new MessageEvent('message', { data })), 1);
      }
    }
    const document = Object.assign(new EventTarget(), { defaultView: window, visibilityState: 'visible' });
    Object.assign(window, {
      document,
      BroadcastChannel,
      performance: { getEntriesByType: () => [{ type }] },
      sessionStorage: webStorage(this.sessionStorage, isOpen),
      localStorage: webStorage(browser.localStorage, isOpen),
    });
    this.page = page([
      { provide: DOCUMENT, useValue: document },
      provideStreamResource({ storage, ...config }),
      ...providers,
    ]);
    // The library reads `navigator.locks` once, when it first needs the browser.
    Object.defineProperty(navigator, 'locks', {
      value: browser.hasLocks ? browser.locksOf(window) : undefined,
      configurable: true,
    });
    this.page.injector.get(BROWSER_STORAGE);
    Reflect.deleteProperty(navigator, 'locks');
    return this.page;
  }

  duplicate(): BrowserTab {
    return this.browser.openTab(new Map(this.sessionStorage));
  }

  /** Whether the browser would ask before leaving. */
  get asksBeforeLeaving(): boolean {
    return !this.window!.dispatchEvent(new Event('beforeunload', { cancelable: true }));
  }

  goOnline(): void {
    this.window!.dispatchEvent(new Event('online'));
  }

  close(): void {
    this.window?.dispatchEvent(new Event('pagehide'));
    this.crash();
  }

  /** A browser destroys no component when a page goes, so nothing that those do here reaches it. */
  crash(): void {
    const { window } = this;
    if (!window) return;
    this.window = undefined;
    this.page.kill();
    this.browser.release(({ owner }) => owner === window);
  }
}

function webStorage(items: Map<string, string>, isOpen: () => boolean) {
  return {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => isOpen() && items.set(key, value),
    removeItem: (key: string) => isOpen() && items.delete(key),
  };
}
