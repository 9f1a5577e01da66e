import { DestroyRef, DOCUMENT, inject, InjectionToken, NgZone, PendingTasks } from '@angular/core';
import { HANDOVER, OPEN_THREADS, SESSIONS } from 'stream-resource/internal';
import { BROWSER_STORAGE, listen, PAGE } from 'stream-resource/internal/storage';
import { Registry } from '../thread/registry';
import { ThreadWatcher } from '../thread/thread-watcher';

/** The open threads of the application, connected to Angular and to the browser. */
export const REGISTRY = /* @__PURE__ */ new InjectionToken<Registry>('stream-resource threads', {
  factory: createRegistry,
});

function createRegistry(): Registry {
  const zone = inject(NgZone);
  const document = inject(DOCUMENT);
  const pendingTasks = inject(PendingTasks);
  const handover = inject(HANDOVER, { optional: true });
  const storage = inject(BROWSER_STORAGE);
  const { isServer, changedThreads, deletedThreads } = inject(PAGE);
  const tabBound = new Set<string>();
  const registry = new Registry({
    canStream: !isServer,
    tabs: storage.tabs,
    takenRecords: new Set(),
    tabBound,
    publish: (write) => zone.run(write),
    // In the browser the app stays stable, or hydration and the service worker would wait for the agent.
    track: (work) => void (isServer && work.finally(pendingTasks.add())),
    threadChanged: (change) => changedThreads.next(change),
    saveHandover: (key, thread) => handover?.save(key, thread),
    takeHandover: (key) => (isServer ? undefined : handover?.take(key)),
    onWake: (listener) => {
      const done = new AbortController();
      listen(document.defaultView, 'online', () => listener(), done.signal);
      listen(document, 'visibilitychange', () => document.visibilityState !== 'hidden' && listener(), done.signal);
      return () => done.abort();
    },
  });
  const watcher = new ThreadWatcher();
  inject(OPEN_THREADS).check = (signal) => watcher.check(registry.threads, signal);
  const life = new AbortController();
  const askBeforeLoss = (event: Event): unknown =>
    (tabBound.size || storage.wouldLoseInput()) && event.preventDefault();
  listen(storage.browser, 'beforeunload', askBeforeLoss, life.signal);
  inject(SESSIONS).changes.subscribe(() => zone.runOutsideAngular(() => registry.sweep()));
  deletedThreads.subscribe((id) => registry.evict(id));
  changedThreads.subscribe(({ threadId, isRemote }) => {
    for (const thread of isRemote ? registry.threads : []) if (thread.link.id === threadId) thread.hearNews();
  });
  inject(DestroyRef).onDestroy(() => {
    life.abort();
    registry.dispose();
  });
  return registry;
}
