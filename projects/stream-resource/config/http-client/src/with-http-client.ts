import {
  FetchBackend,
  HttpBackend,
  HttpClient,
  type HttpFeature,
  HttpFeatureKind,
  HttpHandler,
  provideHttpClient,
  withInterceptors,
} from '@angular/common/http';
import { createEnvironmentInjector, DestroyRef, EnvironmentInjector, inject, NgZone } from '@angular/core';
import { FEATURE_FETCH, type FetchWrapper, type StreamResourceFeature, usageError } from 'stream-resource/internal';
import { fetchThrough } from './intercepted-fetch';
import { sendUnread } from './unread-backend';

/**
 * Passes every request, streams and rejoins included, through `HttpClient` interceptors. The app's own `HttpClient` is
 * left as it is.
 *
 * ```ts
 * provideStreamResource({ apiUrl: '/api' }, withHttpClient(withInterceptors([auth])));
 * ```
 *
 * @param features Those of `provideHttpClient()`, such as `withInterceptors()` and `withInterceptorsFromDi()`.
 */
export function withHttpClient(...features: HttpFeature<HttpFeatureKind>[]): StreamResourceFeature {
  if (features.some(({ ɵkind }) => ɵkind === HttpFeatureKind.RequestsMadeViaParent)) {
    throw usageError("The app's own HttpClient cannot stream. Give withHttpClient() the interceptors themselves.");
  }
  return { ɵproviders: [{ provide: FEATURE_FETCH, useFactory: () => createWrapper(features) }] };
}

function createWrapper(features: HttpFeature<HttpFeatureKind>[]): FetchWrapper {
  const parent = inject(EnvironmentInjector);
  const zone = inject(NgZone);
  const injector = createEnvironmentInjector(
    [
      // Ours is the last interceptor and not the backend, since interceptors are run in this injector: one that injects
      // HttpClient or HttpBackend to refresh a token must get an ordinary one.
      provideHttpClient(...features, withInterceptors([sendUnread])),
      { provide: HttpBackend, useClass: FetchBackend },
      { provide: HttpClient, useFactory: () => parent.get(HttpClient, null) ?? new HttpClient(inject(HttpBackend)) },
    ],
    // Angular would otherwise build the app's handler too, and on a server warn that it does not use fetch.
    createEnvironmentInjector([{ provide: HttpHandler, useValue: null }], parent),
  );
  inject(DestroyRef).onDestroy(() => injector.destroy());
  const handler = injector.get(HttpHandler);
  // Interceptors run in the zone, as they do for any other request.
  return (send) => (url, init) => zone.run(() => fetchThrough(handler, url, init, send));
}
