import { isPlatformServer } from '@angular/common';
import { inject, InjectionToken, PLATFORM_ID } from '@angular/core';
import { Subject } from 'rxjs';
import type { ThreadChange } from './tabs';
import { BROWSER_STORAGE } from './browser-storage';

/** What the refs and the lists of one application share. It holds nothing of the engine, which a list does not need. */
export interface Page {
  readonly isServer: boolean;
  readonly changedThreads: Subject<ThreadChange>;
  /** The ids of threads that a list has deleted. */
  readonly deletedThreads: Subject<string>;
}

export const PAGE = /* @__PURE__ */ new InjectionToken<Page>('stream-resource page', {
  factory: () => ({
    isServer: isPlatformServer(inject(PLATFORM_ID)),
    changedThreads: inject(BROWSER_STORAGE).changedThreads,
    deletedThreads: new Subject(),
  }),
});
