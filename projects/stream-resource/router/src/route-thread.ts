import { DestroyRef, type Injector, type Signal, signal } from '@angular/core';
import { ActivatedRoute, NavigationEnd, Router, type UrlCreationOptions, type UrlTree } from '@angular/router';
import { firstValueFrom } from 'rxjs';
import { StreamResourceError } from 'stream-resource';
import { injectorOf, type RoutedId } from 'stream-resource/internal';
import { readParam, urlWithoutParam, urlWithParam } from './path-param';

/** Options of `routeThread()`. Give `param` or `queryParam`, not both. */
export interface RouteThreadOptions {
  /** The route parameter that holds the id, as in `chat/:threadId`. Default: `threadId`. */
  param?: string;
  /** The query parameter that holds the id, as in `?thread=…`. */
  queryParam?: string;
  /** A new thread takes the empty chat's place in the browser's history, so that Back skips that. */
  replaceUrl?: boolean;
  /** The router commands for a new thread, relative to the component's route. Default: found in the routes. */
  commands?: (threadId: string) => readonly unknown[];
  /** Needed outside an injection context. */
  injector?: Injector;
}

/** Options to spread into those of `streamResource()`. */
export interface RouteThread {
  /** The id in the URL, or `null`. */
  readonly threadId: Signal<string | null>;
  /** Puts an id into the URL. Resolves to whether the URL now holds it. */
  readonly onThreadId: (threadId: string) => Promise<boolean>;
}

/**
 * Binds the thread to the URL, both ways. Call it in an injection context.
 *
 * ```ts
 * readonly agent = streamResource({ assistantId: 'chat', ...routeThread() });
 * ```
 */
export function routeThread(options: RouteThreadOptions = {}): RouteThread {
  const { param = 'threadId', queryParam, replaceUrl, commands } = options;
  if (options.param && queryParam) {
    throw new StreamResourceError('usage', 'routeThread() keeps the id in one place. Give param or queryParam.');
  }
  const injector = injectorOf(options, 'routeThread');
  const router = injector.get(Router);
  const route = injector.get(ActivatedRoute, null) ?? router.routerState.root;

  const read = (): string | null =>
    (queryParam ? route.snapshot.queryParamMap.get(queryParam) : readParam(route.snapshot, param)) || null;
  const threadId = signal(read());
  /** An id that has been let go of, for as long as the URL goes on holding it. */
  let released: string | null = null;
  const watch = router.events.subscribe((event) => {
    if (!(event instanceof NavigationEnd)) return;
    if (read() !== released) released = null;
    threadId.set(released ? null : read());
  });
  injector.get(DestroyRef).onDestroy(() => watch.unsubscribe());

  async function urlOf(id: string): Promise<UrlTree> {
    if (!queryParam && !commands) return urlWithParam(route.snapshot, injector, param, id);
    return router.createUrlTree([...(commands?.(id) ?? [])], { relativeTo: route, ...withQuery(id) });
  }

  function withQuery(id: string | null): UrlCreationOptions {
    return {
      queryParams: queryParam ? { [queryParam]: id } : {},
      queryParamsHandling: 'merge',
      preserveFragment: true,
    };
  }

  async function onThreadId(id: string): Promise<boolean> {
    const before = threadId();
    while (!watch.closed && threadId() === before && before !== id) {
      // Navigating now would cancel the user's own navigation.
      if (router.currentNavigation()) {
        await firstValueFrom(router.events, { defaultValue: undefined });
        continue;
      }
      const { snapshot } = router.routerState;
      const url = await urlOf(id);
      const hasMoved = watch.closed || router.currentNavigation() || router.routerState.snapshot !== snapshot;
      if (!hasMoved) return router.navigateByUrl(url, { replaceUrl });
    }
    return threadId() === id;
  }

  /** The ref has changed its assistant, and the thread is the old one's. */
  async function release(): Promise<void> {
    released = threadId();
    threadId.set(null);
    const url = queryParam
      ? router.createUrlTree([], { relativeTo: route, ...withQuery(null) })
      : await urlWithoutParam(route.snapshot, injector, param);
    // Navigating now would cancel the user's own navigation.
    if (url && released && !watch.closed && !router.currentNavigation()) await router.navigateByUrl(url);
  }

  const routed: RoutedId = { ɵrelease: () => void release(), ɵisNavigating: () => !!router.currentNavigation() };
  return { threadId: Object.assign(threadId.asReadonly(), routed), onThreadId };
}
