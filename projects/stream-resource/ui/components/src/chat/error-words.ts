import { Pipe, type PipeTransform } from '@angular/core';
import type { StreamResourceError } from 'stream-resource';
import type { ChatLabels } from 'stream-resource/ui/labels';
import { injectLabels } from '../shared/chat-ui';

/** How servers refuse to open a thread whose id is no UUID. */
const BAD_ID_STATUSES = [400, 422];

export function isBadThreadId({ reason, source, status = 0 }: StreamResourceError): boolean {
  return reason === 'thread-id' || (source === 'restore' && BAD_ID_STATUSES.includes(status));
}

export function isRateLimit({ reason, status }: StreamResourceError): boolean {
  return reason === 'rate-limit' || status === 429;
}

export function wordsFor(error: StreamResourceError, labels: ChatLabels): string {
  const { code, source, reason, status = 0, retryAfterMs } = error;
  if (reason === 'already-answered') return labels.errorAnswered;
  if (reason === 'thread-deleted') return labels.errorDeleted;
  if (reason === 'tool-interrupted') return labels.errorToolInterrupted;
  if (reason === 'quota') return labels.errorQuota;
  if (isBadThreadId(error)) return labels.notFoundHint;
  if (code === 'auth') return labels.errorAuth;
  if (source === 'history') return labels.errorHistory;
  if (isRateLimit(error)) return labels.errorRateLimit(retryAfterMs ? Math.ceil(retryAfterMs / 1000) : undefined);
  // A proxy answers for a server that is down, with anything from 500 to 504.
  if (status >= 500 || status === 408) return labels.errorUnavailable;
  const byCode: Partial<Record<typeof code, string>> = {
    network: labels.errorNetwork,
    busy: labels.errorBusy,
    graph: labels.errorAgent,
  };
  return byCode[code] ?? labels.errorOther;
}

/**
 * An error of a ref, a list or `sharedState()` in words for an end user. Its own `message` is for a developer.
 *
 * ```html
 * <p role="alert">{{ error | srErrorWords }}</p>
 * ```
 */
// Impure, since the labels can change while the error stays.
@Pipe({ name: 'srErrorWords', pure: false })
export class ErrorWords implements PipeTransform {
  private readonly labels = injectLabels();

  transform(error: StreamResourceError): string {
    return wordsFor(error, this.labels());
  }
}
