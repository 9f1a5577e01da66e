import { describe, StreamResourceError, type StreamResourceErrorCode } from '../protocol/error';
import { redact } from './redact';

const HTML_PAGE = 'an HTML page';
const FLAT_METADATA = 'Aegra takes only flat metadata, without nulls. Put the rest in config.metadata.';

/** Reads a failed response. `secrets` are header values, which a server may quote back. */
export function httpError(
  { status, headers }: Pick<Response, 'status' | 'headers'>,
  body: string,
  secrets: readonly string[] = [],
): StreamResourceError {
  const given = reasonIn(body);
  const reason = redact(given, secrets);
  const retryable = status >= 500 || status === 408 || status === 429;
  const [code, fix, detail] = classify(status, given, retryable);
  return new StreamResourceError(
    code,
    `The server answered ${status}${reason && `: ${reason.slice(0, 300)}`}. ${fix}`,
    {
      status,
      reason: detail,
      retryable: retryable || code === 'busy',
      retryAfterMs: retryAfterMs(headers.get('retry-after')),
    },
  );
}

function classify(
  status: number,
  reason: string,
  retryable: boolean,
): [code: StreamResourceErrorCode, fix: string, reason?: string] {
  if (status === 401 || status === 403) return ['auth', 'Check the credentials in headers, then call retry().'];
  if (status === 409 || (status === 422 && /already running/i.test(reason))) {
    return ['busy', "Wait for the thread's run to end, or use another multitaskStrategy."];
  }
  if (retryable) return ['http', 'Check that the LangGraph server is running, then call retry().'];
  if (/uuid/i.test(reason) && /thread/i.test(reason)) return ['http', 'The server takes only a UUID as threadId.'];
  if (/assistant|graph/i.test(reason) && (status === 404 || /not found|invalid/i.test(reason))) {
    return [
      'not-found',
      'Set assistantId to a graph of langgraph.json, or to the id of an assistant.',
      'unknown-assistant',
    ];
  }
  if (status !== 404)
    return ['http', /^body\.metadata/.test(reason) ? FLAT_METADATA : 'Check apiUrl and what was sent.'];
  return ['not-found', 'Check apiUrl and the id.', reason === HTML_PAGE ? 'wrong-server' : undefined];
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
