import { Injector, isSignal, untracked } from '@angular/core';
import {
  CONFIG,
  type ConnectionOptions,
  type ExchangeOptions,
  FEATURE_FETCH,
  getOwn,
  type MaybeSignal,
  type ProtocolConnection,
  read,
  type RequestHeaders,
  resolveSettings,
  signedOut,
  type StreamTransport,
  usageError,
  watchUser,
} from 'stream-resource/internal';
import { PAGE } from 'stream-resource/internal/storage';
import { FetchStreamTransport } from './transport/fetch-stream-transport';
import { headerEntries } from './transport/http';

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

/**
 * With a `headers` function or an interceptor, the page cannot tell a new token from a new user, and would show or
 * send one user's input as the next one's. `userKey: null` says that the app has no sign-in.
 */
export function checkUserKey(
  injector: Injector,
  options: object,
  assistantId: MaybeSignal<string | null | undefined>,
): void {
  const name = isSignal(assistantId) ? '' : (assistantId ?? '');
  const config = injector.get(CONFIG, null);
  const layers = [config, getOwn(config?.assistants ?? {}, name), options] as (ConnectionOptions | null | undefined)[];
  const { headers, transport } = resolveSettings(injector, options, name);
  const hasTokens = typeof headers === 'function' || injector.get(FEATURE_FETCH, null);
  if (!hasTokens || transport || layers.some((layer) => layer?.userKey !== undefined)) return;
  throw usageError(
    'A headers function or withHttpClient() needs the userKey option.',
    ngDevMode && "Give a Signal of the signed-in user's id, or userKey: null if the app has no sign-in.",
  );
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
  const fixed = typeof headers === 'function' ? [] : headerEntries(headers ?? {});
  return transport ?? JSON.stringify([apiUrl, fixed.map(([name, value]) => [name.toLowerCase(), value]).sort()]);
}
