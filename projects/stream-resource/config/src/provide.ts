import { type EnvironmentProviders, makeEnvironmentProviders } from '@angular/core';
import { CONFIG, type StreamResourceConfig, type StreamResourceFeature } from 'stream-resource/internal';

/**
 * Gives every `streamResource()` its defaults. It is optional: with no `apiUrl` anywhere, requests go to `/api`.
 *
 * ```ts
 * provideStreamResource({ apiUrl: '/api' }, withHttpClient(withInterceptors([auth])));
 * ```
 *
 * @param config The defaults, or a function that gives them and may call `inject()`.
 */
export function provideStreamResource(
  config: StreamResourceConfig | (() => StreamResourceConfig) = {},
  ...features: StreamResourceFeature[]
): EnvironmentProviders {
  return makeEnvironmentProviders([
    { provide: CONFIG, useFactory: typeof config === 'function' ? config : (): StreamResourceConfig => config },
    features.map((feature) => feature.ɵproviders),
  ]);
}
