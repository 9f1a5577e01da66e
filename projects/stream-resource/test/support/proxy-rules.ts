import type { IncomingHttpHeaders } from 'node:http';

export interface ProxyRequest {
  method: string;
  /** With the query, without the proxy's prefix. */
  path: string;
  headers: IncomingHttpHeaders;
  /** Parsed, where it is JSON. */
  body: unknown;
}

/** A request as the client sent it, and what it has been sent so far. */
export interface LoggedRequest extends ProxyRequest {
  status?: number;
  bytes: number;
  events: ProxyEvent[];
  open: boolean;
}

export interface ProxyEvent {
  event: string;
  data: unknown;
  id?: string;
}

/** `cut` ends the response as if it were whole, `reset` breaks the connection, and `stall` leaves it open and silent. */
export type Fault = 'cut' | 'reset' | 'stall';

export interface Rule {
  /** How many requests it applies to. Default 1; `Infinity` for all. */
  times?: number;
  /** Holds the request back until this resolves. */
  wait?: () => Promise<unknown>;
  /** Answers in the server's place. An object as `body` is sent as JSON. */
  answer?: { status: number; headers?: Record<string, string>; body?: string | object };
  /** Strikes at the point that an `after…` names, or else before the headers. */
  fault?: Fault;
  afterBytes?: number;
  /** A count, or a test for the last event to let through. */
  afterEvents?: number | ((event: ProxyEvent) => boolean);
  /** Lets the server take a request whose client gets an `answer`, or a `fault` before the headers. */
  forward?: boolean;
  /** Changes a copy of the request on its way to the server. */
  rewriteRequest?: (request: ProxyRequest) => void;
  /** What to send for an event: nothing for `null`, and a string as raw text. */
  rewriteEvent?: (event: ProxyEvent) => ProxyEvent | string | (ProxyEvent | string)[] | null;
  /** What to send for a JSON response that is no error. */
  rewriteJson?: (body: unknown) => unknown;
  /** Response headers to leave out, in lower case. */
  hideHeaders?: string[];
  /** Sends the headers only with the first byte of the body, as many reverse proxies do. */
  lateHeaders?: boolean;
  /** Sends a comment this often, and never ends the stream. */
  heartbeatMs?: number;
}

/** A pattern is tested against `METHOD path`. */
export type Match = RegExp | ((request: ProxyRequest) => boolean);

export const ROUTES = {
  any: /^/,
  createThread: /^POST \/threads$/,
  startRun: /^POST .*\/runs\/stream$/,
  joinRun: /^GET .*\/runs\/[^/]+\/stream/,
  anyStream: /\/stream(\?|$)/,
  getRun: /^GET .*\/runs\/[^/]+$/,
  listRuns: /^GET .*\/runs(\?|$)/,
  cancelRun: /^POST .*\/cancel/,
  getState: /^GET .*\/state/,
  updateState: /^POST .*\/state$/,
  history: /\/history/,
};

export function matches(match: Match, request: ProxyRequest): boolean {
  return typeof match === 'function' ? match(request) : match.test(`${request.method} ${request.path}`);
}
