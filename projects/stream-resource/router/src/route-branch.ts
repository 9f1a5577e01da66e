import { effect, type Injector, signal, untracked } from '@angular/core';
import { ActivatedRoute, Router } from '@angular/router';
import type { AnyStreamResourceRef, StreamResourceRef } from 'stream-resource';
import { injectorOf } from 'stream-resource/internal';
import { PAGE } from 'stream-resource/internal/storage';

/** Options of `routeBranch()`. */
export interface RouteBranchOptions {
  /** The query parameter that holds the branch. Default: `branch`. */
  queryParam?: string;
  /** Needed outside an injection context. */
  injector?: Injector;
}

/**
 * Binds the selected branch to the URL, both ways, so that a refresh or a link shows it again. A link may name any
 * checkpoint, as for `setBranch()`. Call it in an injection context.
 *
 * ```ts
 * readonly agent = streamResource({ assistantId: 'chat', ...routeThread() });
 *
 * constructor() {
 *   routeBranch(this.agent);
 * }
 * ```
 */
export function routeBranch(agent: AnyStreamResourceRef, options: RouteBranchOptions = {}): void {
  const { queryParam = 'branch' } = options;
  const injector = injectorOf(options, 'routeBranch');
  // A server render hands the latest branch to the browser, so that is what it has to show.
  if (injector.get(PAGE).isServer) return;
  const ref = agent as StreamResourceRef;
  const router = injector.get(Router);
  const route = injector.get(ActivatedRoute, null) ?? router.routerState.root;
  const isAtWork = signal(false);
  /** Each side as last seen, which tells the one that has changed. */
  let last: { named?: string; shown?: string } = {};

  async function select(named: string): Promise<void> {
    last = { named };
    // A run that is going has the view, and a thread that does not exist has no branches.
    if (!ref.isLoading() && ref.threadId() && !ref.isThreadMissing()) await ref.setBranch(named);
  }

  async function write(named: string, shown: string): Promise<void> {
    last = { named, shown };
    const isWritten = await router.navigate([], {
      relativeTo: route,
      queryParams: { [queryParam]: shown || null },
      queryParamsHandling: 'merge',
      preserveFragment: true,
      replaceUrl: true,
    });
    if (isWritten) last = { named: shown, shown };
  }

  effect(
    () => {
      // Navigating now would cancel the user's own navigation.
      if (router.currentNavigation() || isAtWork() || isUnknown(ref)) return;
      const named = route.snapshot.queryParamMap.get(queryParam) ?? '';
      const shown = ref.branch();
      if (named === shown) last = { named, shown };
      if (named === last.named && shown === last.shown) return;
      isAtWork.set(true);
      void untracked(() => (named === last.named ? write(named, shown) : select(named))).finally(() =>
        isAtWork.set(false),
      );
    },
    { injector },
  );
}

/** Whether the thread or the branch has yet to come. The URL then keeps its branch, for `retry()` or a refresh. */
function isUnknown({ isThreadLoading, error }: StreamResourceRef): boolean {
  const { source, retryable } = error() ?? {};
  return isThreadLoading() || source === 'restore' || (source === 'call' && !!retryable);
}
