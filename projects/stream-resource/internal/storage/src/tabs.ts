import { uuid } from 'stream-resource/internal';
import { type Browser, listen, readNote, writeNote } from './browser';

export interface TabIdentity {
  /** Lasts as long as the tab. A duplicated tab gets its own. */
  id: string;
  /** Lasts over a reload, and changes with any other page load, such as the redirect of a sign-out. */
  visit: string;
}

/** What has happened to a thread. */
export interface ThreadChange {
  threadId: string;
  /** `run`: one has started or ended. `write`: its state was written. `thread`: it was created, renamed or deleted. */
  of: 'run' | 'write' | 'thread';
  /** It happened in another tab. */
  isRemote?: boolean;
}

/** What a tab tells the others. `cleared` is the user whose stored data has been deleted. */
type TabMessage = ThreadChange | { cleared: string | null };

/** How long the holder of a lock has to answer, before a tab that waits takes the lock from it. */
const PATIENCE_MS = 5000;

/** This tab among the browser's others: who it is, Web Locks, and a broadcast. Plain HTTP has no locks. */
export class Tabs {
  readonly identity: Promise<TabIdentity>;
  /** The same, once that has resolved. */
  current: TabIdentity | undefined;
  readonly locks: LockManager | undefined;
  readonly #channel: BroadcastChannel | undefined;
  /** The locks that this tab holds, and those whose holder it has asked for a sign of life. */
  readonly #held = new Set<string>();
  readonly #asked = new Set<string>();

  /** @param signal Aborts when the app is destroyed. */
  constructor(browser: Browser, signal: AbortSignal, onNews: (news: TabMessage) => void) {
    this.locks = browser ? globalThis.navigator?.locks : undefined;
    const channel = (this.#channel = browser?.BroadcastChannel && new browser.BroadcastChannel('stream-resource'));
    channel?.addEventListener('message', ({ data: { ask, alive, news } }) => {
      if (this.#held.has(ask)) channel.postMessage({ alive: ask });
      this.#asked.delete(alive);
      if (news) onNews(news);
    });
    signal.addEventListener('abort', () => channel?.close());
    this.identity = this.#identify(browser, signal);
  }

  tell(news: TabMessage): void {
    try {
      this.#channel?.postMessage({ news });
    } catch {
      // The app has been destroyed, and its channel closed.
    }
  }

  /** Holds a lock until `signal` aborts or the page goes, to show other tabs that something is in use here. */
  async announce(name: string, signal: AbortSignal): Promise<void> {
    await this.#request(name, { mode: 'shared', ifAvailable: true }, signal);
  }

  /** The names that tabs have announced. */
  async announced(): Promise<Set<string | undefined>> {
    const state = await this.locks?.query?.().catch(() => undefined);
    return new Set(state?.held?.map(({ name }) => name?.replace('stream-resource:', '')));
  }

  /**
   * Waits for a lock, and holds it until `signal` aborts. A tab that the browser has frozen would hold its locks for
   * ever, so one that does not answer loses them.
   *
   * @returns Tells whether this tab still has the lock.
   */
  async lock(name: string, signal: AbortSignal): Promise<() => boolean> {
    let isLost = false;
    let timer: ReturnType<typeof setInterval> | undefined;
    const waiting = new AbortController();
    const take = (options: LockOptions): Promise<void> =>
      this.#request(name, options, signal, () => void (isLost = true));
    await new Promise((resolve) => {
      void take({ signal: waiting.signal }).then(() => waiting.signal.aborted || resolve(undefined));
      signal.addEventListener('abort', resolve);
      if (!this.#channel) return;
      timer = setInterval(() => {
        if (!this.#asked.has(name)) return this.#askHolder(name);
        waiting.abort();
        resolve(take({ steal: true }));
      }, PATIENCE_MS);
    });
    clearInterval(timer);
    this.#asked.delete(name);
    waiting.abort();
    signal.throwIfAborted();
    return () => !isLost;
  }

  #askHolder(name: string): void {
    if (this.#held.has(name)) return;
    this.#asked.add(name);
    this.#channel!.postMessage({ ask: name });
  }

  /** Resolves once the lock is held, or cannot be had: a page whose site data is blocked is refused all locks. */
  #request(name: string, options: LockOptions, until: AbortSignal, onLoss?: () => void): Promise<void> {
    return new Promise((resolve) => {
      let isHeld = false;
      const hold = async (): Promise<void> => {
        isHeld = true;
        this.#held.add(name);
        resolve();
        if (!until.aborted) await new Promise((release) => until.addEventListener('abort', release));
        this.#held.delete(name);
      };
      Promise.resolve(this.locks?.request(`stream-resource:${name}`, options, hold))
        .catch(() => isHeld && onLoss?.())
        .then(() => resolve());
    });
  }

  /** A duplicated tab starts with a copy of `sessionStorage`, and so with the id of a tab that is still open. */
  async #identify(browser: Browser, signal: AbortSignal): Promise<TabIdentity> {
    const last = readNote<TabIdentity & { hasLeft?: boolean }>(browser, 'sessionStorage', 'tab');
    const wasDiscarded = !!(browser?.document as { wasDiscarded?: boolean } | undefined)?.wasDiscarded;
    const [load] = (browser?.performance.getEntriesByType?.('navigation') ?? []) as PerformanceNavigationTiming[];
    const isReload = wasDiscarded || load?.type === 'reload';
    const isSame = last && (last.hasLeft || (this.locks ? !(await this.announced()).has(last.id) : wasDiscarded));
    const identity = { id: isSame ? last.id : uuid(), visit: isSame && isReload ? last.visit : uuid() };
    const note = (hasLeft: boolean): boolean => writeNote(browser, 'sessionStorage', 'tab', { ...identity, hasLeft });
    note(false);
    listen(browser, 'pagehide', () => note(true), signal);
    listen(browser, 'pageshow', () => note(false), signal);
    await this.announce(identity.id, signal);
    return (this.current = identity);
  }
}
