import { InjectionToken, type Injector, untracked } from '@angular/core';
import { StreamResourceError, type StreamResourceOptions } from 'stream-resource';
import type { ProtocolDefinition } from './definition';
import { BROWSER_STORAGE, type HttpOptions, SESSIONS, userKeyOf } from './engine';
import type { Http } from './run/http';
import { ThreadRecords } from './store/records';
import { ThreadStore } from './store/thread-store';

/** What one ref or list has of its protocol, its server and its user's threads. */
export interface Connection {
  definition: ProtocolDefinition;
  http: Http;
  settings: StreamResourceOptions;
  /** Throws once another user has signed in. */
  store(): ThreadStore;
  storage: ThreadRecords;
}

/** Few servers send a heartbeat, so a quiet tool gets as long as an outage would. */
const GIVE_UP_MS = 300_000;

/** The threads in the page's memory, by the user's session. Each user has a store for each server and storage. */
const STORES = /* @__PURE__ */ new InjectionToken('stream-resource protocol threads', {
  factory: () => new WeakMap<object, { server: string; storage: unknown; store: ThreadStore }[]>(),
});

export function connect(
  injector: Injector,
  settings: StreamResourceOptions,
  http: HttpOptions,
  definition: ProtocolDefinition,
): Connection {
  const server = settings.storageName ?? http.apiUrl ?? '';
  const storage = definition.storage ?? settings.storage;
  const session = injector.get(SESSIONS).of(settings);
  const stores = injector.get(STORES).get(session) ?? [];
  injector.get(STORES).set(session, stores);
  const known = stores.find((other) => other.server === server && other.storage === storage);
  const store = known?.store ?? new ThreadStore();
  if (!known) {
    stores.push({ server, storage, store });
    session.signal.addEventListener('abort', () => store.close());
  }
  const { threads, format1 } = injector.get(BROWSER_STORAGE).threadsOf(settings, server, definition.storage);
  return {
    definition,
    settings,
    http: { ...http, idleMs: settings.reconnect?.giveUpMs ?? GIVE_UP_MS },
    storage: new ThreadRecords(threads, format1),
    store() {
      if (!session.signal.aborted && untracked(() => userKeyOf(settings)) === session.userKey) return store;
      throw new StreamResourceError('auth', 'The user has changed.');
    },
  };
}

export function notFound(what: string): StreamResourceError {
  return new StreamResourceError('not-found', `This page has no such ${what}.`, { status: 404 });
}
