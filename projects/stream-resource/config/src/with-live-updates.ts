import { isPlatformServer } from '@angular/common';
import { DestroyRef, inject, Injector, NgZone, PLATFORM_ID, provideEnvironmentInitializer } from '@angular/core';
import {
  LIVE_INTERVAL_MS,
  OPEN_THREADS,
  Poller,
  type StreamResourceFeature,
  usageError,
} from 'stream-resource/internal';

/**
 * Makes open threads and thread lists follow the runs that start elsewhere: in a cron job, a webhook or another tab.
 * It asks the server once an interval for all open threads and once for each list, and never in a hidden tab or a
 * server render. Give it to the `provideStreamResource()` of the application's root.
 *
 * ```ts
 * provideStreamResource({}, withLiveUpdates({ intervalMs: 3000 }));
 * ```
 *
 * @param options `intervalMs`: the pause between two requests. Default: 3,000.
 */
export function withLiveUpdates(options: { intervalMs?: number } = {}): StreamResourceFeature {
  const { intervalMs = 3000 } = options;
  if (!(intervalMs > 0)) throw usageError(`intervalMs is ${intervalMs}. Give a number of milliseconds above 0.`);
  return {
    ɵproviders: [
      { provide: LIVE_INTERVAL_MS, useValue: intervalMs },
      provideEnvironmentInitializer(() => watchThreads(intervalMs)),
    ],
  };
}

function watchThreads(intervalMs: number): void {
  if (isPlatformServer(inject(PLATFORM_ID))) return;
  const openThreads = inject(OPEN_THREADS);
  const poller = new Poller(
    inject(Injector),
    () => intervalMs,
    async (signal) => openThreads.check?.(signal),
  );
  inject(NgZone).runOutsideAngular(() => poller.start());
  inject(DestroyRef).onDestroy(() => poller.stop());
}
