import { advise, describe, StreamResourceError, type StreamResourceErrorCode } from '../common/error';
import { redact } from './redact';

const HTML_PAGE = 'an HTML page';

type Kind =
  'auth' | 'busy' | 'passing' | 'thread-id' | 'unknown-assistant' | 'wrong-server' | 'missing' | 'metadata' | 'refused';

const CODES: Partial<Record<Kind, StreamResourceErrorCode>> = {
  auth: 'auth',
  busy: 'busy',
  'unknown-assistant': 'not-found',
  'wrong-server': 'not-found',
  missing: 'not-found',
};

const ADVICE: Record<Kind, string> = {
  auth: 'Check the credentials in headers, then call retry().',
  busy: "Wait for the thread's run to end, or use another multitaskStrategy.",
  passing: 'Check that the LangGraph server is running, then call retry().',
  'thread-id': 'The server takes only a UUID as threadId.',
  'unknown-assistant': 'Set assistantId to a graph of langgraph.json, or to the id of an assistant.',
  'wrong-server': 'Check apiUrl and the id.',
  missing: 'Check apiUrl and the id.',
  metadata: 'Aegra takes only flat metadata, without nulls. Put the rest in config.metadata.',
  refused: 'Check apiUrl and what was sent.',
};

/** Reads a failed response. `secrets` are header values, which a server may quote back. */
export function httpError(
  { status, headers }: Pick<Response, 'status' | 'headers'>,
  body: string,
  secrets: readonly string[] = [],
): StreamResourceError {
  const given = reasonIn(body);
  const reason = redact(given, secrets);
  const kind = classify(status, given);
  const cause = `The server answered ${status}${reason && `: ${reason.slice(0, 300)}`}.`;
  return new StreamResourceError(CODES[kind] ?? 'http', advise(cause, ngDevMode && ADVICE[kind]), {
    status,
    reason: kind === 'unknown-assistant' || kind === 'wrong-server' || kind === 'thread-id' ? kind : undefined,
    retryable: kind === 'passing' || kind === 'busy',
    retryAfterMs: retryAfterMs(headers.get('retry-after')),
  });
}

function classify(status: number, reason: string): Kind {
  if (status === 401 || status === 403) return 'auth';
  if (status === 409 || (status === 422 && /already running/i.test(reason))) return 'busy';
  if (status >= 500 || status === 408 || status === 429) return 'passing';
  if (/uuid/i.test(reason) && /thread/i.test(reason)) return 'thread-id';
  if (/assistant|graph/i.test(reason) && (status === 404 || /not found|invalid/i.test(reason)))
    return 'unknown-assistant';
  if (status === 404) return reason === HTML_PAGE ? 'wrong-server' : 'missing';
  return /^body\.metadata/.test(reason) ? 'metadata' : 'refused';
}

function reasonIn(body: string): string {
  if (/^\s*</.test(body)) return HTML_PAGE;
  try {
    return describe(JSON.parse(body)).replace(/\.$/, '');
  } catch {
    return body.trim().replace(/\.$/, '');
  }
}

function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = isNaN(+header) ? Date.parse(header) - Date.now() : +header * 1000;
  return isNaN(ms) ? undefined : Math.max(0, ms);
}
