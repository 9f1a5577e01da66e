import type { Client } from '@langchain/langgraph-sdk';
import { FetchStreamTransport, type FetchStreamTransportOptions, StreamResourceError } from 'stream-resource';
import { httpError } from 'stream-resource/internal';

/** Options of `SdkStreamTransport`. The address, the headers and `fetch` are the client's. */
export type SdkStreamTransportOptions = Pick<FetchStreamTransportOptions, 'idleMs' | 'maxEventBytes'>;

/** The part of a client that prepares and sends its requests. */
type Sender = Client['runs'];

/**
 * Sends every request through the SDK's own `Client`, with its `apiUrl`, `apiKey`, `defaultHeaders`, `onRequest`,
 * `timeoutMs`, `fetch` and limit on concurrency. Each call is one attempt, whatever the client's `maxRetries`.
 *
 * ```ts
 * provideStreamResource({ transport: new SdkStreamTransport(client) });
 * ```
 */
export class SdkStreamTransport extends FetchStreamTransport {
  constructor(client: Pick<Client, 'runs'>, options: SdkStreamTransportOptions = {}) {
    const sender = client.runs;
    const apiUrl = sender['apiUrl'].replace(/\/+$/, '');
    super({ ...options, apiUrl, fetch: (url, init) => sendOnce(sender, url.slice(apiUrl.length), init) });
  }
}

/**
 * The client's public methods will not do: they retry reads with no way to turn that off for one call, hide heartbeats,
 * end a stream at an event that is not JSON, and drop a new thread's `graph_id`. So this takes the protected steps that
 * those methods are made of.
 */
async function sendOnce(sender: Sender, path: string, init: RequestInit): Promise<Response> {
  const isStream = new Headers(init.headers).get('accept') === 'text/event-stream';
  const [url, prepared] = sender['prepareFetchOptions'](path, { ...init, ...(isStream && { timeoutMs: null }) });
  let request: RequestInit;
  try {
    request = (await sender['onRequest']?.(url, prepared)) ?? prepared;
  } catch (cause) {
    throw new StreamResourceError('auth', "The client's onRequest threw: see cause.", { cause });
  }
  // A hook that builds its result anew tends to leave the signal out.
  const response = await sender['asyncCaller'].fetchOnce(url.href, {
    ...request,
    signal: request.signal ?? prepared.signal,
  });
  if (response.ok) return response;
  const secrets = [...new Headers(request.headers)].filter(([name]) => !/^(accept|content-type)$/.test(name));
  throw httpError(
    response,
    await response.text().catch(() => ''),
    secrets.map(([, value]) => value),
  );
}
