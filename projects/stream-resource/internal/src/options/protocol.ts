import type { Injector } from '@angular/core';
import type { Backend } from '../backend/backend';
import type { ExchangeOptions } from '../transport/options';
import type { StreamTransport } from '../transport/stream-transport';

/** A protocol other than LangGraph's: `agUi()`, `aiSdk()`, or your own from `defineProtocol()`. */
export interface AgentProtocol {
  /** @param settings The options of the ref or the list, with the provider's under them. */
  readonly ɵconnect: (injector: Injector, settings: object, http: ExchangeOptions) => ProtocolConnection;
}

/** It serves the thread list, and brings its own backend for refs. */
export interface ProtocolConnection extends Pick<StreamTransport, 'searchThreads' | 'updateThread' | 'deleteThread'> {
  ɵbackend(target: { assistantId: string; messagesKey: string }): Backend;
}
