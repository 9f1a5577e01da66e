// The built package in production mode, in a root injector with no DOM.

/**
 * @param {import('@angular/common/http').HttpInterceptorFn} [interceptor] For `withHttpClient()`.
 * @returns {Promise<{ library: typeof import('stream-resource'), injector: import('@angular/core').EnvironmentInjector }>}
 */
export async function loadApplication(interceptor) {
  Object.assign(globalThis, { ngDevMode: false, ngServerMode: false });
  // Angular's own packages are partly compiled, and outside a bundler the compiler finishes them.
  await import('@angular/compiler');
  const ng = await import('@angular/core');
  const { withInterceptors } = await import('@angular/common/http');
  const library = await import('stream-resource');
  const injector = ng.createEnvironmentInjector(
    [
      { provide: ng.ɵINJECTOR_SCOPE, useValue: 'root' },
      { provide: ng.PLATFORM_ID, useValue: 'browser' },
      { provide: ng.DOCUMENT, useValue: new EventTarget() },
      ng.provideZonelessChangeDetection(),
      interceptor
        ? library.provideStreamResource({ userKey: null }, library.withHttpClient(withInterceptors([interceptor])))
        : [],
    ],
    /** @type {import('@angular/core').EnvironmentInjector} */ (/** @type {unknown} */ (null)),
  );
  return { library, injector };
}
