import {
  HttpContext,
  HttpErrorResponse,
  type HttpHandler,
  HttpHeaders,
  HttpRequest,
  HttpResponse,
  type HttpResponseBase,
} from '@angular/common/http';
import { defer, filter, fromEvent, firstValueFrom, takeUntil } from 'rxjs';
import { httpError, parseJson, StreamResourceError } from 'stream-resource/internal';
import { CALL, type Call } from './unread-backend';

/** A `fetch` for the transport's requests, which goes through the handler's interceptors. */
export async function fetchThrough(
  handler: HttpHandler,
  url: string,
  { method, headers, body, signal }: RequestInit,
  send: Call['send'],
): Promise<Response> {
  const call: Call = { send, signal };
  // Interceptors expect a JSON body as an object.
  const request = new HttpRequest(method!, url, body ? parseJson(body as string) : null, {
    headers: new HttpHeaders(headers as Record<string, string>),
    context: new HttpContext().set(CALL, call),
  });
  try {
    // The first, since an interceptor that follows a store's token never completes, and would send again.
    const response = await firstValueFrom(
      defer(() => handler.handle(request)).pipe(
        filter((event) => event instanceof HttpResponse),
        takeUntil(fromEvent(signal!, 'abort')),
      ),
    );
    // An interceptor may answer by itself, with text or data.
    const content = response.body instanceof ReadableStream ? response.body : textOf(response.body) || null;
    return new Response(content, { headers: headersOf(response) });
  } catch (thrown) {
    throw failureOf(thrown, call);
  }
}

/** The server's own answer counts, however an interceptor reports it: a 404 for a thread is no failure, for one. */
function failureOf(thrown: unknown, { failure, sent }: Call): unknown {
  const cause = failure ?? thrown;
  if (cause instanceof HttpErrorResponse) {
    if (!cause.status) return cause.error;
    const secrets = Object.entries(sent ?? {}).filter(([name]) => !/^(accept|content-type)$/i.test(name));
    const values = secrets.map(([, value]) => value);
    return httpError({ status: cause.status, headers: headersOf(cause) }, textOf(cause.error), values);
  }
  if (sent || cause instanceof StreamResourceError) return cause;
  return new StreamResourceError('auth', 'An interceptor did not let the request through: see cause.', { cause });
}

function headersOf({ headers }: HttpResponseBase): Headers {
  return new Headers(headers.keys().map((name): [string, string] => [name, headers.getAll(name)!.join()]));
}

function textOf(body: unknown): string {
  return typeof body === 'string' ? body : body == null ? '' : JSON.stringify(body);
}
