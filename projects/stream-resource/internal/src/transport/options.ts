export type HeaderValues = Record<string, string | null | undefined> | Headers;

/** Headers, or a function that gives them for each request. One that is `null` or `undefined` is left out. */
export type RequestHeaders = HeaderValues | (() => HeaderValues | Promise<HeaderValues>);

/** Options of `FetchStreamTransport`. */
export interface FetchStreamTransportOptions {
  /** Absolute or relative, with any path prefix. Default: `/api`. */
  apiUrl?: string;
  headers?: RequestHeaders;
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** Silence after which a request fails. Default: 20,000. */
  idleMs?: number;
  /** A larger event ends in a `limit` error. Default: 64 MiB. */
  maxEventBytes?: number;
}

export interface ExchangeOptions extends FetchStreamTransportOptions {
  /** In a server render `apiUrl` may be internal, and a template may write an error's message into the page. */
  hidesAddress?: boolean;
}
