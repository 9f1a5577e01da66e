import { describe, StreamResourceError, type StreamResourceErrorCode } from '../protocol/error';

/** Reads a failed response. `secrets` are header values, which a server may quote back. */
export function httpError(
  { status, headers }: Pick<Response, 'status' | 'headers'>,
  body: string,
  secrets: readonly string[] = [],
): StreamResourceError {
  let reason = reasonIn(body);
  for (const secret of secrets.flatMap((value) => value.split(' '))) {
    if (secret.length > 6) reason = reason.replaceAll(secret, '…');
  }
  const retryable = status >= 500 || status === 408 || status === 429;
  const [code, fix] = classify(status, reason, retryable);
  return new StreamResourceError(
    code,
    `The server answered ${status}${reason && `: ${reason.slice(0, 300)}`}. ${fix}`,
    {
      status,
      retryable: retryable || code === 'busy',
      retryAfterMs: retryAfterMs(headers.get('retry-after')),
    },
  );
}

function classify(status: number, reason: string, retryable: boolean): [StreamResourceErrorCode, string] {
  if (status === 401 || status === 403) return ['auth', 'Check the credentials in headers, then call retry().'];
  if (status === 409 || (status === 422 && /already running/i.test(reason))) {
    return ['busy', "Wait for the thread's run to end, or use another multitaskStrategy."];
  }
  if (retryable) return ['http', 'Check that the LangGraph server is running, then call retry().'];
  if (/uuid/i.test(reason) && /thread/i.test(reason)) return ['http', 'The server takes only a UUID as threadId.'];
  if (/assistant|graph/i.test(reason) && (status === 404 || /not found|invalid/i.test(reason))) {
    return ['not-found', 'Set assistantId to a graph of langgraph.json, or to the id of an assistant.'];
  }
  return status === 404 ? ['not-found', 'Check apiUrl and the id.'] : ['http', 'Check apiUrl and what was sent.'];
}

function reasonIn(body: string): string {
  if (/^\s*</.test(body)) return 'an HTML page';
  try {
    return describe(JSON.parse(body));
  } catch {
    return body.trim().replace(/\.$/, '');
  }
}

function retryAfterMs(header: string | null): number | undefined {
  if (!header) return undefined;
  const ms = isNaN(+header) ? Date.parse(header) - Date.now() : +header * 1000;
  return isNaN(ms) ? undefined : Math.max(0, ms);
}
