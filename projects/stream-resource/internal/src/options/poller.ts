import { DOCUMENT, InjectionToken, type Injector } from '@angular/core';
import type { Observable } from 'rxjs';
import { toStreamError } from '../common/error';

/** The pause between two looks at the server. Provided by `withLiveUpdates()`. */
export const LIVE_INTERVAL_MS = /* @__PURE__ */ new InjectionToken<number>('stream-resource live interval');
/** The engine sets `check` once it has loaded, so that `withLiveUpdates()` need not import it. */
export const OPEN_THREADS = /* @__PURE__ */ new InjectionToken<{ check?: (signal: AbortSignal) => Promise<void> }>(
  'stream-resource open threads',
  { factory: () => ({}) },
);
/** Cuts every pause short, for tests. */
export const POLL_NOW = /* @__PURE__ */ new InjectionToken<Observable<void>>('stream-resource poll now');

const LONGEST_BACKOFF_MS = 60_000;

/** Pauses that grow from 1 s to 10 s. */
export function easingOff(round: number): number {
  return Math.min(1000 * 1.5 ** round, 10_000);
}

/** Repeats a check while it is wanted: never in a hidden tab, never two at once, and more slowly while it fails. */
export class Poller {
  readonly #document: Document;
  readonly #now: Observable<void> | null;
  readonly #delayMs: (round: number) => number;
  readonly #check: (signal: AbortSignal) => Promise<void>;
  #abort: AbortController | undefined;

  /** @param delayMs The pause before a check, by how many there have been since the start. */
  constructor(injector: Injector, delayMs: (round: number) => number, check: (signal: AbortSignal) => Promise<void>) {
    this.#document = injector.get(DOCUMENT);
    this.#now = injector.get(POLL_NOW, null);
    this.#delayMs = delayMs;
    this.#check = check;
  }

  start(): void {
    if (!this.#abort) void this.#repeat((this.#abort = new AbortController()).signal);
  }

  stop(): void {
    this.#abort?.abort();
    this.#abort = undefined;
  }

  async #repeat(signal: AbortSignal): Promise<void> {
    for (let round = 0, backoffMs = 0; !signal.aborted; round++) {
      const delayMs = Math.max(this.#delayMs(round), backoffMs);
      await this.#wait(delayMs, signal);
      if (signal.aborted) return;
      try {
        await this.#check(signal);
        backoffMs = 0;
      } catch (problem) {
        backoffMs = Math.max(Math.min(2 * delayMs, LONGEST_BACKOFF_MS), toStreamError(problem).retryAfterMs ?? 0);
      }
    }
  }

  /** Resolves once the time has passed and the tab is visible. */
  #wait(ms: number, signal: AbortSignal): Promise<void> {
    const document = this.#document;
    return new Promise((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        nudges?.unsubscribe();
        document.removeEventListener('visibilitychange', endIfVisible);
        signal.removeEventListener('abort', end);
        resolve();
      };
      const endIfVisible = (): void => {
        if (document.visibilityState === 'hidden') document.addEventListener('visibilitychange', endIfVisible);
        else end();
      };
      const timer = setTimeout(endIfVisible, Math.min(ms, 2 ** 30));
      const nudges = this.#now?.subscribe(end);
      signal.addEventListener('abort', end);
    });
  }
}
