import { computed, DestroyRef, effect, isSignal, NgZone, PendingTasks, signal, untracked } from '@angular/core';
import {
  StreamResourceError,
  ɵapiUrlOf,
  ɵassistantMetadata,
  ɵcreateTransport,
  ɵHANDOVER,
  ɵinjectorOf,
  ɵPAGE,
  ɵread,
  ɵresolveSettings,
  ɵshare,
} from 'stream-resource';
import type { ThreadsResourceOptions, ThreadsResourceRef, ThreadSummary } from './ref';
import { type ListView, ThreadList } from './thread-list';

/**
 * Lists an assistant's threads, and keeps up with the threads and runs that this page starts. Call it in an injection
 * context.
 *
 * ```ts
 * readonly list = threadsResource({ assistantId: 'chat' });
 * ```
 */
export function threadsResource(options: ThreadsResourceOptions): ThreadsResourceRef {
  const pageSize = checkedPageSize(options);
  const injector = ɵinjectorOf(options, 'threadsResource');
  const zone = injector.get(NgZone);
  const page = injector.get(ɵPAGE);
  const pendingTasks = injector.get(PendingTasks);
  const handover = injector.get(ɵHANDOVER, null);
  const view = signal<ListView>({ threads: [], hasMore: false, status: 'idle', error: undefined });
  let current: { list: ThreadList; query: unknown } | undefined;

  function outside<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = zone.runOutsideAngular(() => untracked(work));
    if (page.isServer) void done.finally(pendingTasks.add());
    return done;
  }

  /** Reads the options that choose the threads, so that an effect tracks them, and starts over if one has changed. */
  function sync(): ThreadList {
    const assistantId = ɵread(options.assistantId);
    const settings = ɵresolveSettings(injector, options, assistantId);
    const apiUrl = ɵapiUrlOf(settings);
    const filter = { ...ɵassistantMetadata(assistantId), ...ɵread(options.metadata) };
    const query = ɵshare(current?.query, { apiUrl, filter });
    if (current?.query === query) return current.list;
    const key = JSON.stringify([filter, pageSize]);
    const list = new ThreadList({
      transport: ɵcreateTransport(injector, settings, apiUrl),
      filter,
      pageSize,
      show: (next) => zone.run(() => view.set(next)),
      loaded: (rows) => page.isServer && handover?.save(key, rows),
      edited: (id, isDeleted) => {
        if (isDeleted) page.registry.evict(id);
        page.changedThreads.next(id);
      },
    });
    current?.list.close();
    current = { list, query };
    void outside(() => list.open(page.isServer ? undefined : handover?.take<ThreadSummary[]>(key)));
    return list;
  }

  const changes = page.changedThreads.subscribe((id) => void outside(async () => current?.list.catchUp(id)));
  const { assistantId, metadata } = options;
  const isReactive =
    isSignal(assistantId) || [metadata, ɵresolveSettings(injector, options, assistantId).apiUrl].some(isSignal);
  // An effect runs before the first render, by when a required input has its value.
  const watcher = isReactive ? effect(() => void sync(), { injector, manualCleanup: true }) : void sync();

  function destroy(): void {
    watcher?.destroy();
    changes.unsubscribe();
    current?.list.close();
    untracked(() => isLoading() && view.update((last) => ({ ...last, status: 'idle' })));
  }
  injector.get(DestroyRef).onDestroy(destroy);

  const act = <Result>(action: (list: ThreadList) => Promise<Result>, ifDestroyed: Result): Promise<Result> =>
    outside(async () => (changes.closed ? ifDestroyed : action(sync())));
  const threads = computed(() => view().threads, {
    equal: (a, b) => a.length === b.length && a.every((row, at) => row === b[at]),
  });
  const status = computed(() => view().status);
  const error = computed(() => view().error);
  const isLoading = computed(() => status() === 'loading' || status() === 'reloading');
  return {
    threads,
    value: threads,
    status,
    error,
    isLoading,
    hasMore: computed(() => view().hasMore),
    snapshot: computed(() => {
      const now = status();
      return now === 'error' ? { status: now, error: error()! } : { status: now, value: threads() };
    }),
    hasValue(): this is ThreadsResourceRef {
      return status() !== 'error';
    },
    loadMore: () => act((list) => list.loadMore(), undefined),
    reload: () => act((list) => list.reload(), undefined),
    rename: (id, title) => act((list) => list.edit({ id, title: title.trim() }), false),
    delete: (id) => act((list) => list.edit({ id }), false),
    destroy,
  };
}

function checkedPageSize(options: ThreadsResourceOptions): number {
  if (!options?.assistantId) {
    throw new StreamResourceError(
      'usage',
      "threadsResource() needs an assistantId: a graph's name, or an assistant's id.",
    );
  }
  const pageSize = options.pageSize ?? 20;
  if (Number.isInteger(pageSize) && pageSize > 0) return pageSize;
  throw new StreamResourceError('usage', `pageSize is ${pageSize}. Give a whole number of at least 1.`);
}
