import { type StreamResourceError, usageError } from 'stream-resource/internal';

/** An app's own transport lacks an optional member. */
export function missingMember(member: string, caller = 'this'): StreamResourceError {
  return usageError(
    `The transport has no ${member}(), which ${caller} needs.`,
    ngDevMode && 'Add it, or use FetchStreamTransport.',
  );
}
