import { inject, Injector, untracked } from '@angular/core';
import { advise, signedOut, StreamResourceError, usageError } from '../protocol/error';
import { filterKeys, getOwn, type Values } from '../protocol/json';
import { FetchStreamTransport } from '../transport/fetch-stream-transport';
import { type ExchangeOptions, headerEntries, type RequestHeaders } from '../transport/http';
import type { StreamTransport } from '../transport/stream-transport';
import { fingerprint } from './credentials';
import type { ConnectionOptions, MaybeSignal } from './options';
import { PAGE } from './page';
import type { ProtocolConnection } from './protocol';
import { watchUser } from './sessions';
import { CONFIG, FEATURE_FETCH, OVERRIDES, type Settings } from './tokens';

export function read<Value>(option: MaybeSignal<Value>): Value {
  return typeof option === 'function' ? (option as () => Value)() : option;
}

/** The `injector` option, or else the injection context's. */
export function injectorOf(options: { injector?: Injector }, caller: string): Injector {
  try {
    return options.injector ?? inject(Injector);
  } catch (cause) {
    const fix = ngDevMode && "Call it in a component's field or constructor, or pass the injector option.";
    throw new StreamResourceError('usage', advise(`${caller}() needs an injection context.`, fix), { cause });
  }
}

/** The call's options, then the provider's for that assistant, then the provider's own. */
export function resolveSettings(injector: Injector, options: object, assistantId: string | undefined): Settings {
  const config = injector.get(CONFIG, null);
  const layers = [
    config,
    getOwn(config?.assistants ?? {}, assistantId ?? ''),
    options,
    injector.get(OVERRIDES, null),
  ] as (Values | null | undefined)[];
  const given = layers.map((layer) => filterKeys(layer ?? {}, (_, value) => value != null));
  const reconnect = given.map((layer) => filterKeys((layer['reconnect'] ?? {}) as Values, (_, ms) => ms != null));
  return Object.assign({}, ...given, { reconnect: Object.assign({}, ...reconnect) });
}

export function apiUrlOf({ apiUrl = '/api' }: ConnectionOptions): string {
  return (read(apiUrl) ?? '/api').trim().replace(/\/+$/, '');
}

/** A transport for the user who is signed in now. It sends nothing once another is. */
export function createTransport(
  injector: Injector,
  options: ConnectionOptions,
  apiUrl: string,
): StreamTransport | ProtocolConnection {
  const { transport, headers, maxEventBytes, reconnect } = options;
  const refuse = (): Promise<Response> =>
    Promise.reject(
      usageError(`A server render cannot reach the relative apiUrl "${apiUrl}". Give it an absolute one.`),
    );
  const isSignedIn = untracked(() => watchUser(options));
  // Asked last, since `headers` or an interceptor may take a while and then give the next user's credentials.
  const { fetch: own } = options;
  const sendAsUser: ConnectionOptions['fetch'] = (url, init) =>
    untracked(isSignedIn) ? (own ?? fetch)(url, init) : Promise.reject(signedOut());
  const send = injector.get(FEATURE_FETCH, null)?.(sendAsUser) ?? sendAsUser;
  const { isServer } = injector.get(PAGE);
  const http: ExchangeOptions = {
    apiUrl,
    headers,
    fetch: isServer && !/^https?:\/\//i.test(apiUrl) ? refuse : send,
    maxEventBytes,
    idleMs: reconnect?.idleMs,
    hidesAddress: isServer,
  };
  return transport ?? options.protocol?.ɵconnect(injector, options, http) ?? new FetchStreamTransport(http);
}

/** A ref's own `headers` replace the provider's, which is easily taken for adding to them. */
export function warnOfHiddenHeaders(injector: Injector, { headers }: ConnectionOptions, assistantId: string): void {
  const hidden = resolveSettings(injector, {}, assistantId).headers;
  if (!headers || !hidden || headers === hidden) return;
  const namesIn = (given: RequestHeaders): string[] =>
    typeof given === 'function' ? [] : headerEntries(given).map(([name]) => name.toLowerCase());
  if (typeof hidden !== 'function' && namesIn(hidden).every((name) => namesIn(headers).includes(name))) return;
  console.warn(
    `stream-resource: the headers of "${assistantId}" replace those of provideStreamResource(), which are not sent. ` +
      "Repeat them in the ref's own.",
  );
}

/** Equal for refs that may share a thread. Functions are not compared. */
export function serverOf({ transport, headers }: ConnectionOptions, apiUrl: string): unknown {
  return transport ?? apiUrl + fingerprint(typeof headers === 'function' ? {} : headers);
}
