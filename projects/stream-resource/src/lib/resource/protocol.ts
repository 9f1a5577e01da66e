import type { Injector } from '@angular/core';
import type { Backend } from '../backend/backend';
import type { ExchangeOptions } from '../transport/http';
import type { StreamTransport } from '../transport/stream-transport';

/** A protocol other than LangGraph's, as `agUi()` makes one. */
export interface AgentProtocol {
  /** @param settings The options of the ref or the list, with the provider's under them. */
  readonly ɵconnect: (injector: Injector, settings: object, http: ExchangeOptions) => ProtocolTransport;
}

/** It serves lists as any transport does, and may bring its own backend for refs. */
export interface ProtocolTransport extends StreamTransport {
  ɵbackend?(target: { assistantId: string; messagesKey: string }): Backend;
}
