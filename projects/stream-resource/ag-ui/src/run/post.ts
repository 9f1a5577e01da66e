import {
  type StreamEvent,
  StreamResourceError,
  ɵcreateEventReader,
  ɵExchange as Exchange,
  type ɵExchangeOptions,
  ɵdescribe,
  ɵisRecord,
  ɵredact,
  ɵtoStreamError,
} from 'stream-resource';

const IF_LANGGRAPH = 'If apiUrl is a LangGraph server, remove the protocol option.';

/**
 * Sends a run's request, and resolves at the end of its stream.
 *
 * @param take Gets each event, and whether more have already arrived. Returns whether to go on.
 */
export async function post(
  http: ɵExchangeOptions & { idleMs: number },
  body: unknown,
  signal: AbortSignal,
  take: (event: StreamEvent, hasMore: boolean) => boolean,
): Promise<void> {
  const headers = { accept: 'text/event-stream' };
  const path = http.apiUrl ? '' : '/';
  const exchange = new Exchange(http, { method: 'POST', path, body, headers, signal, idleMs: http.idleMs });
  try {
    const response = await exchange.open().catch(explain);
    if (response.headers.get('content-type')?.includes('json')) explain(exchange.wrongServer('JSON, not a stream'));
    const events = ɵcreateEventReader(http.maxEventBytes);
    for (let text; (text = await exchange.read()) !== undefined;) {
      events.feed(text);
      for (let event = events.next(), next; event; event = next) {
        if (event.event === 'metadata')
          throw new StreamResourceError('protocol', `This is no AG-UI stream. ${IF_LANGGRAPH}`);
        hideSecrets(event, exchange.secrets);
        if (!take(event, !!(next = events.next()))) return;
      }
    }
  } finally {
    exchange.close();
  }
}

/** An agent's error may quote the request's headers, and is both shown and stored. */
function hideSecrets({ data }: StreamEvent, secrets: readonly string[]): void {
  if (ɵisRecord(data) && data['type'] === 'RUN_ERROR') data['message'] = ɵredact(ɵdescribe(data), secrets);
}

/** The advice in an HTTP error is written for LangGraph's API. */
function explain(problem: unknown): never {
  const error = ɵtoStreamError(problem);
  const { code, status = 0, message, cause } = error;
  const isMisdirected = status === 404 || status === 405 || (!error.retryable && message.includes('assistant_id'));
  const text = isMisdirected
    ? `The server answered ${status}, so apiUrl is no AG-UI endpoint. ${IF_LANGGRAPH}`
    : message.replace('the LangGraph server', 'the AG-UI server');
  throw new StreamResourceError(code, text, { ...error, cause, ...(isMisdirected && { reason: 'wrong-server' }) });
}
