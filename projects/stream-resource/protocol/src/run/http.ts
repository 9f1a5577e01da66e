// The requests that a protocol makes, with the app's headers, fetch and interceptors.
import { type StreamEvent, StreamResourceError } from 'stream-resource';
import type { ProtocolRequest } from '../definition';
import { createEventReader, Exchange, type HttpOptions, parseJson, toStreamError } from '../engine';

export type Http = HttpOptions & { idleMs: number };

/** Hears what a run's requests bring. */
export interface Listener {
  /** Header values, which a server's error may quote. */
  secrets: readonly string[];
  /** An event goes to the protocol. `hasMore`: others have arrived with it. */
  heard(event: StreamEvent, hasMore: boolean): void;
  /** The protocol has dealt with the last event that has arrived. */
  waits(): void;
}

const IF_LANGGRAPH = 'If apiUrl is a LangGraph server, remove the protocol option.';

/** Resolves to the response's text. */
export async function send(http: Http, request: ProtocolRequest, signal: AbortSignal): Promise<string> {
  const exchange = exchangeOf(http, request, signal);
  try {
    await exchange.open().catch(explain);
    return await exchange.text();
  } finally {
    exchange.close();
  }
}

/** A response's events. It sends its request when first read. An async generator would cost a token two more promises. */
export class ServerEvents implements AsyncIterableIterator<StreamEvent> {
  readonly #exchange: Exchange;
  readonly #events: ReturnType<typeof createEventReader>;
  readonly #listener: Listener;
  #isOpen = false;
  #ahead: StreamEvent | undefined;

  constructor(http: Http, request: ProtocolRequest, signal: AbortSignal, listener: Listener) {
    const headers = { accept: 'text/event-stream', ...request.headers };
    this.#exchange = exchangeOf(http, { ...request, headers }, signal);
    this.#events = createEventReader(http.maxEventBytes, request.parse ?? jsonOrText);
    this.#listener = listener;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<StreamEvent>> {
    try {
      if (!this.#isOpen) await this.#open();
      for (;;) {
        const value = this.#ahead ?? this.#events.next();
        if (value) {
          this.#ahead = this.#events.next();
          // Some servers keep a connection open with empty events.
          if (value.data === null) continue;
          this.#listener.heard(value, !!this.#ahead);
          return { value, done: false };
        }
        this.#listener.waits();
        const text = await this.#exchange.read();
        if (text === undefined) return this.return();
        this.#events.feed(text);
      }
    } catch (problem) {
      this.#exchange.close();
      throw problem;
    }
  }

  async return(): Promise<IteratorResult<StreamEvent>> {
    this.#exchange.close();
    this.#listener.waits();
    return { value: undefined, done: true };
  }

  async #open(): Promise<void> {
    const exchange = this.#exchange;
    const response = await exchange.open().catch(explain);
    if (response.headers.get('content-type')?.includes('json')) explain(exchange.wrongServer('JSON, not a stream'));
    this.#listener.secrets = exchange.secrets;
    this.#isOpen = true;
  }
}

function exchangeOf(http: Http, request: ProtocolRequest, signal: AbortSignal): Exchange {
  const { url = http.apiUrl, method = 'POST', body, headers } = request;
  const { idleMs } = http;
  return new Exchange({ ...http, apiUrl: url }, { method, path: url ? '' : '/', body, headers, signal, idleMs });
}

function jsonOrText(text: string): unknown {
  const value = parseJson(text);
  return value === undefined ? text : value;
}

/** The advice in an HTTP error is written for LangGraph's API. */
function explain(problem: unknown): never {
  const error = toStreamError(problem);
  const { code, status = 0, message, cause } = error;
  const isMisdirected = status === 404 || status === 405 || (!error.retryable && message.includes('assistant_id'));
  const text = isMisdirected
    ? `The server answered ${status}, so apiUrl is not its chat endpoint. ${IF_LANGGRAPH}`
    : message.replace('the LangGraph server', "the agent's server");
  throw new StreamResourceError(code, text, { ...error, cause, ...(isMisdirected && { reason: 'wrong-server' }) });
}
