import { type EnvironmentProviders, InjectionToken, type Provider } from '@angular/core';
import type { Values } from '../common/json';
import type { ConnectionOptions, StreamResourceOptions } from './options';

/** Options that a provider can give for all refs, or for those of one assistant. */
export type StreamResourceDefaults = Omit<
  StreamResourceOptions,
  'assistantId' | 'threadId' | 'injector' | 'initialValues' | 'schema' | 'channels'
> & {
  initialValues?: object;
  schema?: StreamResourceOptions<object>['schema'];
  channels?: StreamResourceOptions<object>['channels'];
};

/** The first argument of `provideStreamResource()`. */
export interface StreamResourceConfig extends StreamResourceDefaults {
  /** Options by `assistantId`. They override the others here, and a ref's own override them. */
  assistants?: Record<string, StreamResourceDefaults>;
}

/** An opt-in for `provideStreamResource()`, made by a `with…()` function. */
export interface StreamResourceFeature {
  readonly ɵproviders: (Provider | EnvironmentProviders)[];
}

/** The `threadId` signal of `routeThread()`. */
export interface RoutedId {
  /** Takes the thread out of the URL. */
  ɵrelease?(): void;
  ɵisNavigating?(): boolean;
}

/** A ref's options with the provider's under them. */
export type Settings = StreamResourceOptions<Values>;

export const CONFIG = /* @__PURE__ */ new InjectionToken<StreamResourceConfig>('stream-resource config');

type Fetch = ConnectionOptions['fetch'];

/** Makes a `fetch` that does more, and sends with the one of the options if there is one. */
export type FetchWrapper = (send: Fetch) => Fetch;

export const FEATURE_FETCH = /* @__PURE__ */ new InjectionToken<FetchWrapper>('stream-resource fetch');

/** Options that win over a ref's own, for tests. */
export const OVERRIDES = /* @__PURE__ */ new InjectionToken<StreamResourceDefaults>('stream-resource overrides');

/** Carries threads and thread lists from a server render to the browser. */
export interface HandoverStore {
  save(key: string, value: unknown): void;
  /** Gives each value once. For the browser only. */
  take<Value>(key: string): Value | undefined;
}

export const HANDOVER = /* @__PURE__ */ new InjectionToken<HandoverStore>('stream-resource handover');
