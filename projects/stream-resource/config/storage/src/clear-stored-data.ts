import type { Injector } from '@angular/core';
import { BROWSER_STORAGE } from 'stream-resource/internal/storage';
import { injectorOf, resolveSettings } from 'stream-resource/internal';

/**
 * Deletes all that this browser stores for a user: drafts, unsent input, unsaved edits, and threads that only the
 * browser keeps. Call it on a deliberate sign-out, in an injection context or with `injector`.
 *
 * ```ts
 * await clearStoredData(user.id, { injector });
 * ```
 *
 * @param userKey `null` for the guest in this tab.
 */
export function clearStoredData(userKey: string | null, options: { injector?: Injector } = {}): Promise<void> {
  const injector = injectorOf(options, 'clearStoredData');
  return injector.get(BROWSER_STORAGE).clear(userKey, resolveSettings(injector, {}, undefined));
}
