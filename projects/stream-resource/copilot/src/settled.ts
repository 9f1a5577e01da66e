import { ApplicationRef, ErrorHandler, type Injector, NgZone } from '@angular/core';
import { Router } from '@angular/router';
import { firstValueFrom, merge, timer } from 'rxjs';

/** A guard or resolver that waits for the agent must not hold it up for ever. */
const MOST_WAIT_MS = 10_000;

/**
 * Resolves when no navigation is under way, and its page has been rendered and so has added its tools and context.
 *
 * @param mayHaveChanged A tool has just run, and what it did may not have been rendered yet.
 */
export async function pageSettled(injector: Injector, mayHaveChanged: boolean, signal: AbortSignal): Promise<void> {
  // The caller may be in the midst of change detection.
  await Promise.resolve();
  signal.throwIfAborted();
  const { currentNavigation, events } = injector.get(Router);
  if (!mayHaveChanged && !currentNavigation()) return;
  const deadline = Date.now() + MOST_WAIT_MS;
  do {
    while (currentNavigation() && Date.now() < deadline) {
      await firstValueFrom(merge(events, timer(deadline - Date.now())));
    }
    signal.throwIfAborted();
    render(injector);
  } while (currentNavigation() && Date.now() < deadline);
}

/** Now, and not at the next frame, which a tab in the background may not get for a long time. */
function render(injector: Injector): void {
  try {
    injector.get(NgZone).run(() => injector.get(ApplicationRef).tick());
  } catch (error) {
    injector.get(ErrorHandler).handleError(error);
  }
}
