import type { Injector } from '@angular/core';
import {
  type AgentProtocol,
  StreamResourceError,
  type StreamResourceOptions,
  type ɵExchangeOptions,
} from 'stream-resource';
import { type Connection, createBackend, notFound } from './backend';
import type { AgUiOptions } from './options';
import { UserStorage } from './store/user-storage';
import { storeOf } from './store/thread-store';

/** The protocol has no heartbeat and cannot rejoin, so a quiet tool gets as long as an outage would. */
const GIVE_UP_MS = 300_000;

/**
 * Speaks AG-UI in place of LangGraph's API. Runs are posted to `apiUrl` itself, and the page keeps the threads.
 *
 * ```ts
 * readonly agent = streamResource({ assistantId: 'support', apiUrl: '/agent', protocol: agUi() });
 * ```
 */
export function agUi(options: AgUiOptions = {}): AgentProtocol {
  return {
    ɵconnect(injector, settings, http) {
      const connection = connect(injector, settings as StreamResourceOptions, http, options);
      const { store, storage } = connection;
      const refuse = (): never => {
        throw new StreamResourceError('usage', 'AG-UI has no assistants and no store.');
      };
      return {
        ɵbackend: (target) => createBackend(connection, target),
        stream: refuse,
        requestJson: refuse,
        searchThreads: async (request) => store().search(storage, request),
        deleteThread: async ({ threadId }) => store().thread(threadId).delete(storage),
        async updateThread({ threadId, metadata }) {
          const thread = store().thread(threadId);
          await thread.load(storage);
          if (!thread.exists) throw notFound('thread');
          thread.mergeMetadata(metadata);
          await thread.save(storage);
          await thread.checkSaved(storage);
        },
      };
    },
  };
}

function connect(
  injector: Injector,
  settings: StreamResourceOptions,
  http: ɵExchangeOptions,
  options: AgUiOptions,
): Connection {
  const { user, store } = storeOf(injector, settings);
  // A server render has no browser storage, and must not share one between its users.
  const given = http.hidesAddress ? undefined : options.storage;
  return {
    http: { ...http, idleMs: settings.reconnect?.giveUpMs ?? GIVE_UP_MS },
    store,
    storage: given && new UserStorage(given, user),
    options,
    settings,
  };
}
