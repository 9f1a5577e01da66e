import {
  HttpContextToken,
  HttpErrorResponse,
  type HttpEvent,
  HttpEventType,
  HttpHeaders,
  type HttpRequest,
  HttpResponse,
} from '@angular/common/http';
import { inject, NgZone } from '@angular/core';
import { Observable } from 'rxjs';
import { type ConnectionOptions, parseJson, writeJson } from 'stream-resource/internal';

/** What the two ends of the interceptor chain tell each other about one request. */
export interface Call {
  send?: ConnectionOptions['fetch'];
  signal?: AbortSignal | null | undefined;
  /** The headers of the latest attempt, as the interceptors left them. */
  sent?: Record<string, string>;
  /** How the latest attempt failed, before any interceptor reworded it. */
  failure?: HttpErrorResponse | undefined;
}

export const CALL = /* @__PURE__ */ new HttpContextToken<Call>(() => ({}));

/**
 * Sends a request, and completes at the headers with the unread stream as the body. Angular's own backends would keep
 * the app unstable until the run's end, and hand over the whole text so far with every token.
 */
export function sendUnread(request: HttpRequest<unknown>): Observable<HttpEvent<unknown>> {
  const zone = inject(NgZone);
  const call = request.context.get(CALL);
  return new Observable((subscriber) => {
    const attempt = new AbortController();
    const abort = (): void => attempt.abort();
    let isAnswered = false;
    // An interceptor may drop a response, whose stream would then stay open.
    call.signal?.addEventListener('abort', abort, { once: true });
    call.failure = undefined;
    subscriber.next({ type: HttpEventType.Sent });
    zone.runOutsideAngular(async () => {
      // It limits the wait for the headers, where the request is over for Angular.
      const timer =
        request.timeout &&
        setTimeout(() => attempt.abort(new DOMException('The request timed out.', 'TimeoutError')), request.timeout);
      const answer = await answerTo(request, call, attempt.signal);
      clearTimeout(timer);
      if (subscriber.closed) return;
      isAnswered = true;
      zone.run(() => {
        if (answer instanceof HttpErrorResponse) return subscriber.error((call.failure = answer));
        subscriber.next(answer);
        subscriber.complete();
      });
    });
    return () => isAnswered || abort();
  });
}

async function answerTo(
  request: HttpRequest<unknown>,
  call: Call,
  signal: AbortSignal,
): Promise<HttpResponse<unknown> | HttpErrorResponse> {
  const { method, urlWithParams: url, withCredentials, credentials, mode, cache, redirect, referrer } = request;
  const { keepalive, priority, integrity, referrerPolicy } = request;
  const { send = fetch } = call;
  try {
    call.sent = Object.fromEntries(request.headers.keys().map((name) => [name, request.headers.getAll(name)!.join()]));
    const response = await send(url, {
      method,
      headers: call.sent,
      body: bodyOf(request),
      credentials: withCredentials ? 'include' : credentials,
      mode,
      cache,
      redirect,
      referrer,
      referrerPolicy,
      keepalive,
      priority,
      integrity,
      signal,
    });
    const { status, statusText } = response;
    const head = { url, status, statusText, headers: new HttpHeaders(Object.fromEntries(response.headers)) };
    if (response.ok) return new HttpResponse({ ...head, body: response.body });
    const text = await response.text().catch(() => '');
    return new HttpErrorResponse({ ...head, error: parseJson(text) ?? text });
  } catch (error) {
    return new HttpErrorResponse({ url, status: 0, error });
  }
}

/** Angular's own JSON would round an integer past 2^53. */
function bodyOf(request: HttpRequest<unknown>): BodyInit | null {
  return request.detectContentTypeHeader() === 'application/json' ? writeJson(request.body) : request.serializeBody();
}
