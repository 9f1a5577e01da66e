import {
  createEnvironmentInjector,
  type EnvironmentInjector,
  type EnvironmentProviders,
  ErrorHandler,
  getPlatform,
  type Provider,
  provideZonelessChangeDetection,
  runInInjectionContext,
  ɵINJECTOR_SCOPE,
} from '@angular/core';
import {
  type BaseMessage,
  streamResource,
  type StreamResourceOptions,
  type StreamResourceRef,
  type StreamTypes,
} from 'stream-resource';

const openPages = new Set<Page>();

afterEach(() => openPages.forEach((open) => open.close()));

/** One page load: a zoneless root injector that shares nothing with another. A refresh is `close()` and a new page. */
export function page(providers: (Provider | EnvironmentProviders)[] = []): Page {
  return new Page(providers);
}

export class Page {
  /** What reached Angular's `ErrorHandler`. */
  readonly errors: unknown[] = [];
  readonly injector: EnvironmentInjector;
  private readonly components = new Map<unknown, EnvironmentInjector>();

  constructor(providers: (Provider | EnvironmentProviders)[]) {
    this.injector = createEnvironmentInjector(
      [
        // What `createApplication()` sets up, without its promise.
        { provide: ɵINJECTOR_SCOPE, useValue: 'root' },
        provideZonelessChangeDetection(),
        { provide: ErrorHandler, useValue: { handleError: (error: unknown) => this.errors.push(error) } },
        providers,
      ],
      getPlatform()?.injector as EnvironmentInjector,
    );
    openPages.add(this);
  }

  /** Stands for a component that calls `streamResource`. */
  open<T extends object = { messages: BaseMessage[] }, Types extends StreamTypes = StreamTypes>(
    options: StreamResourceOptions<T, Types>,
  ): StreamResourceRef<T, Types> {
    return this.create(() => streamResource<T, Types>(options));
  }

  /** Stands for a component whose constructor is `construct`. */
  create<T extends object>(construct: () => T): T {
    const component = createEnvironmentInjector([], this.injector);
    const result = runInInjectionContext(component, construct);
    this.components.set(result, component);
    return result;
  }

  /** Destroys the component that `open` or `create` returned this for. */
  leave(result: object): void {
    const component = this.components.get(result);
    if (!component) throw new Error('That is not open on this page.');
    this.components.delete(result);
    component.destroy();
  }

  /** Ends the application before its components, so that those do nothing on their way out. */
  kill(): void {
    if (!openPages.delete(this)) return;
    this.injector.destroy();
    this.components.forEach((component) => component.destroy());
  }

  close(): void {
    if (!openPages.delete(this)) return;
    this.components.forEach((component) => component.destroy());
    this.components.clear();
    this.injector.destroy();
  }
}
