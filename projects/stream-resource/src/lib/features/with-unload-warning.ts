import { DestroyRef, DOCUMENT, inject, provideEnvironmentInitializer } from '@angular/core';
import { PAGE } from '../resource/page';
import type { StreamResourceFeature } from '../resource/tokens';
import { isUnsaved } from '../thread/editor';

/**
 * Has the browser ask before a refresh or a closed tab drops unsaved edits of `sharedState()`. That includes those of
 * threads that the user has left, which no `isDirty()` shows.
 *
 * ```ts
 * provideStreamResource({ apiUrl: '/api' }, withUnloadWarning());
 * ```
 */
export function withUnloadWarning(): StreamResourceFeature {
  return { ɵproviders: [provideEnvironmentInitializer(warnOfLoss)] };
}

function warnOfLoss(): void {
  const { registry } = inject(PAGE);
  const window = inject(DOCUMENT).defaultView;
  const warn = (event: Event): void => {
    if (registry.editors.some(isUnsaved)) event.preventDefault();
  };
  window?.addEventListener('beforeunload', warn);
  inject(DestroyRef).onDestroy(() => window?.removeEventListener('beforeunload', warn));
}
