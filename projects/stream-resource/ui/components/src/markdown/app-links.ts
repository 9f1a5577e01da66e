import { Location } from '@angular/common';
import { DOCUMENT, inject, Injector } from '@angular/core';
import { recordOf } from '../shared/values';

/**
 * Links to the app's own pages. `@angular/router` is an optional peer, so this cannot import it. The router follows
 * the browser's history, though, so a link adds an entry there and says that the entry has changed.
 */
export class AppLinks {
  readonly #injector = inject(Injector);
  readonly #window = inject(DOCUMENT).defaultView;

  hrefOf(path: string): string {
    return this.#injector.get(Location).prepareExternalUrl(path);
  }

  follow(path: string, click: MouseEvent): void {
    const location = this.#injector.get(Location);
    // The router numbers each entry that it shows. Without a router, or for a new tab, the browser loads the page.
    const hasRouter = 'navigationId' in recordOf(location.getState());
    if (!hasRouter || click.defaultPrevented || click.ctrlKey || click.metaKey || click.shiftKey || click.altKey)
      return;
    click.preventDefault();
    if (location.path(true) !== path) location.go(path);
    this.#window?.dispatchEvent(new PopStateEvent('popstate'));
  }
}
