import { untracked } from '@angular/core';
import type { Credentials } from '../thread/member';
import { headerEntries, type HeaderValues, type RequestHeaders } from '../transport/http';
import { redact } from '../transport/redact';
import type { ConnectionOptions } from './options';

/** The same text for the same headers, however they are written. */
export function fingerprint(headers: HeaderValues = {}): string {
  return JSON.stringify(
    headerEntries(headers)
      .map(([name, value]) => [name.toLowerCase(), value])
      .sort(),
  );
}

/** Watches what a ref's `headers` resolve to. Give its transport the `headers` that this returns. */
export function watchCredentials(
  { headers, transport }: ConnectionOptions,
  userKey: string | null,
): { headers: RequestHeaders | undefined; credentials: Credentials } {
  const resolve = typeof headers === 'function' && !transport ? headers : undefined;
  let latest = typeof headers === 'function' ? undefined : headers;
  // Static headers and `userKey` are part of a thread's address, so they have been compared already.
  const isSettled = !resolve || userKey !== null;
  const credentials: Credentials = {
    source: resolve,
    get sent() {
      return isSettled ? fingerprint() : latest && fingerprint(latest);
    },
    current() {
      try {
        const given = isSettled ? {} : untracked(resolve);
        return isPending(given) ? given.then(fingerprint, () => undefined) : fingerprint(given);
      } catch {
        return undefined;
      }
    },
    redact: (text) => redact(text, latest ? headerEntries(latest).map(([, value]) => `${value}`) : []),
  };
  return { credentials, headers: resolve ? async () => (latest = (await resolve()) ?? {}) : headers };
}

function isPending(headers: HeaderValues | Promise<HeaderValues>): headers is Promise<HeaderValues> {
  return typeof (headers as Partial<Promise<unknown>> | undefined)?.then === 'function';
}
