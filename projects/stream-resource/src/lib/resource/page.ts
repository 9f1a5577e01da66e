import { isPlatformServer } from '@angular/common';
import {
  DestroyRef,
  DOCUMENT,
  effect,
  inject,
  InjectionToken,
  Injector,
  NgZone,
  PendingTasks,
  PLATFORM_ID,
  signal,
} from '@angular/core';
import { Subject } from 'rxjs';
import type { LiveThread } from '../thread/live-thread';
import type { ThreadChange } from '../thread/member';
import { Registry } from '../thread/registry';
import { HANDOVER } from './tokens';

/** What other entry points see of the page. A narrow type keeps the engine out of the published declarations. */
export interface SharedPage {
  readonly registry: { evict(threadId: string): void };
  readonly isServer: boolean;
  readonly changedThreads: Subject<ThreadChange>;
}

/** What all the refs of one application share. */
export interface Page extends SharedPage {
  readonly registry: Registry;
  /** Each thread, whenever a ref comes to it. */
  readonly visits: Subject<LiveThread>;
  /** A thread has been opened under a `userKey` signal. It goes when that changes, though no ref may be left to see it. */
  watchUsers(): void;
}

export const PAGE = /* @__PURE__ */ new InjectionToken<Page>('stream-resource page', { factory: createPage });
export const SHARED_PAGE: InjectionToken<SharedPage> = PAGE;

function createPage(): Page {
  const zone = inject(NgZone);
  const document = inject(DOCUMENT);
  const pendingTasks = inject(PendingTasks);
  const handover = inject(HANDOVER, { optional: true });
  const isServer = isPlatformServer(inject(PLATFORM_ID));
  const changedThreads = new Subject<ThreadChange>();
  const registry = new Registry({
    canStream: !isServer,
    publish: (write) => zone.run(write),
    // In the browser the app stays stable, or hydration and the service worker would wait for the agent.
    track: (work) => void (isServer && work.finally(pendingTasks.add())),
    threadChanged: (change) => changedThreads.next(change),
    saveHandover: (key, thread) => handover?.save(key, thread),
    takeHandover: (key) => (isServer ? undefined : handover?.take(key)),
    onWake: (listener) => {
      const window = document.defaultView;
      const onOnline = (): void => listener();
      const onVisible = (): void => void (document.visibilityState !== 'hidden' && listener());
      window?.addEventListener('online', onOnline);
      document.addEventListener('visibilitychange', onVisible);
      return () => {
        window?.removeEventListener('online', onOnline);
        document.removeEventListener('visibilitychange', onVisible);
      };
    },
  });
  inject(DestroyRef).onDestroy(() => registry.dispose());
  const injector = inject(Injector);
  const opened = signal(0);
  const watchUsers = (): void => {
    if (!opened()) effect(() => opened() && registry.sweep(), { injector });
    opened.update((count) => count + 1);
  };
  return { registry, isServer, changedThreads, visits: new Subject(), watchUsers };
}
