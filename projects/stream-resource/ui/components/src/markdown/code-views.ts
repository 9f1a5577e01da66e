import { isPlatformBrowser } from '@angular/common';
import {
  ApplicationRef,
  type ComponentRef,
  createComponent,
  DestroyRef,
  EnvironmentInjector,
  inject,
  Injector,
  PLATFORM_ID,
  untracked,
} from '@angular/core';
import { ChatScope } from '../shared/scope';
import { type CustomView, injectViews } from '../views/find-view';
import { GuardedView } from '../views/guarded-view';
import type { RenderContext } from './context';
import { element, type TreeElement } from './tree';

/** Puts the app's own views of code into Markdown, whose nodes no template holds. */
export class CodeViews {
  readonly #views = injectViews('code');
  readonly #templates = inject(ChatScope).templates;
  readonly #application = inject(ApplicationRef);
  readonly #injectors = { environmentInjector: inject(EnvironmentInjector), elementInjector: inject(Injector) };
  /** A view outside any template cannot be hydrated, so a server renders the code. */
  readonly #isBrowser = isPlatformBrowser(inject(PLATFORM_ID));
  readonly #mounted = new Map<HTMLElement, ComponentRef<GuardedView>>();

  constructor() {
    inject(DestroyRef).onDestroy(() => this.#mounted.forEach((guard) => guard.destroy()));
  }

  /** It reads the templates, so a `computed` that calls it runs again when one comes or goes. */
  finder(): RenderContext['codeView'] {
    this.#templates();
    return (language) => {
      const view = this.#isBrowser ? this.#views.any(language) : undefined;
      return view && ((code) => this.#node(view, code, language));
    };
  }

  /** Destroys the views whose blocks have left `host`. */
  update(host: HTMLElement): void {
    for (const target of this.#mounted.keys()) if (!host.contains(target)) this.#unmount(target);
  }

  #node(view: CustomView, code: string, language: string): TreeElement {
    return {
      ...element('div', [code], { class: 'sr-code-view', 'data-language': language }),
      draw: (target) => untracked(() => this.#mount(target, view, code, language)),
      drawnWith: view,
    };
  }

  #mount(target: HTMLElement, view: CustomView, code: string, language: string): void {
    this.#unmount(target);
    const fallback = Object.assign(target.ownerDocument.createElement('pre'), { className: 'sr-plain', dir: 'ltr' });
    fallback.append(code);
    const guard = createComponent(GuardedView, { ...this.#injectors, projectableNodes: [[fallback]] });
    guard.setInput('view', view);
    guard.setInput('context', { $implicit: code, language });
    guard.setInput('inputs', { code, language });
    target.replaceChildren(guard.location.nativeElement as HTMLElement);
    this.#application.attachView(guard.hostView);
    this.#mounted.set(target, guard);
  }

  #unmount(target: HTMLElement): void {
    this.#mounted.get(target)?.destroy();
    this.#mounted.delete(target);
  }
}
