import { rateLimitIn } from './rate-limit';

/**
 * What went wrong.
 *
 * - `network`: the server could not be reached, or the connection broke.
 * - `auth`: the server answered 401 or 403.
 * - `not-found`: the server knows no such assistant, thread or run.
 * - `busy`: the thread is running, and the request may not wait.
 * - `http`: any other HTTP failure.
 * - `graph`: the agent's own code failed.
 * - `protocol`: the answer is not what a LangGraph server sends, or does not match `schema`.
 * - `limit`: the answer is past a stated limit.
 * - `usage`: the call itself is wrong.
 */
export type StreamResourceErrorCode =
  'network' | 'auth' | 'not-found' | 'busy' | 'http' | 'graph' | 'protocol' | 'limit' | 'usage';

/**
 * What failed.
 *
 * - `run`: a send, an answer, an edit, a regeneration or a join.
 * - `restore`: fetching the thread.
 * - `history`: a page of history.
 * - `write`: `updateState()`.
 * - `cancel`: telling the server to stop.
 * - `call`: a call that was refused or that changed nothing, such as `setBranch()` during a run.
 */
export type StreamResourceErrorSource = 'run' | 'restore' | 'history' | 'write' | 'cancel' | 'call';

/** The one kind of error that the library reports. Its message names the cause and the fix. */
export class StreamResourceError extends Error {
  override readonly name = 'StreamResourceError';
  readonly code: StreamResourceErrorCode;
  /** The HTTP status, if the server gave one. */
  readonly status: number | undefined;
  /** Whether the same request may succeed later, unchanged. */
  readonly retryable: boolean;
  /** How long to wait, from `Retry-After` or from the words of a model provider's rate limit. */
  readonly retryAfterMs: number | undefined;
  /** Set on the errors of a ref. */
  readonly source?: StreamResourceErrorSource;
  /** What `code` cannot say, such as `'already-answered'`, `'thread-deleted'` or `'rate-limit'`. Later releases may add others. */
  readonly reason?: string;

  constructor(
    code: StreamResourceErrorCode,
    message: string,
    details: { status?: number; retryable?: boolean; retryAfterMs?: number; cause?: unknown; reason?: string } = {},
  ) {
    super(message, { cause: details.cause });
    const exception = (details.cause as { error?: unknown } | null | undefined)?.error;
    const limit = code === 'graph' ? rateLimitIn(`${describe(exception)} ${message}`) : {};
    this.code = code;
    this.status = details.status;
    this.retryable = details.retryable ?? (code === 'network' || code === 'busy' || code === 'graph');
    this.retryAfterMs = details.retryAfterMs ?? limit.retryAfterMs;
    this.reason = details.reason ?? limit.reason;
  }
}

/** Give the advice as `ngDevMode && '…'`, which leaves it out of a production build. */
export function advise(cause: string, advice: unknown): string {
  return advice ? `${cause} ${advice}` : cause;
}

export function usageError(cause: string, advice?: unknown): StreamResourceError {
  return new StreamResourceError('usage', advise(cause, advice));
}

export function signedOut(): StreamResourceError {
  return new StreamResourceError('auth', 'The user has changed.');
}

/** Reads whatever a transport threw. One that does not classify its failures is taken to have lost the connection. */
export function toStreamError(cause: unknown): StreamResourceError {
  return cause instanceof StreamResourceError
    ? cause
    : new StreamResourceError('network', `The request failed: ${describe(cause)}. Call retry().`, { cause });
}

/** Turns a 404 into `undefined`. */
export function unlessMissing(problem: unknown): undefined {
  const error = toStreamError(problem);
  if (error.code !== 'not-found' && error.status !== 404) throw error;
  return undefined;
}

/** Far enough for any server's errors, and an end to a cycle. */
const MAX_DEPTH = 8;

/** The text of a thrown value, or of an error as a server writes it. */
export function describe(problem: unknown, depth = 0): string {
  if (depth > MAX_DEPTH) problem = undefined;
  if (Array.isArray(problem)) return problem.map((part) => describe(part, depth + 1)).join('; ');
  if (typeof problem !== 'object' || problem === null) return String(problem ?? 'no reason given');
  const { message, msg, detail, error, issues, path, loc } = problem as Record<string, unknown>;
  // A validation error says which field it means.
  const field = [path ?? loc]
    .flat()
    .filter((step) => /string|number/.test(typeof step))
    .join('.');
  return (field && `${field}: `) + describe(issues || message || msg || detail || error || undefined, depth + 1);
}
