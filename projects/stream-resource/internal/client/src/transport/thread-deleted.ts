import { advise, StreamResourceError } from 'stream-resource/internal';

export const THREAD_DELETED = 'thread-deleted';

export function threadDeleted(cause?: unknown): StreamResourceError {
  const advice = ngDevMode && 'The next send creates it anew.';
  return new StreamResourceError('not-found', advise('The thread has been deleted.', advice), {
    reason: THREAD_DELETED,
    status: 404,
    cause,
  });
}
