import type { OnThread, StreamEvent, StreamTransport } from 'stream-resource/internal';

/** A server sends what it has kept at once. Some then hold the stream open. */
const SILENCE_MS = 2000;

/**
 * Reads what the server still has of a run's events, until `take` returns false.
 * Resolves to how many came, or to `undefined` if the server did not answer.
 */
export type Replay = (runId: string, take: (event: StreamEvent) => boolean) => Promise<number | undefined>;

export function replayOf(transport: StreamTransport, { threadId, signal }: OnThread): Replay {
  return async (runId, take) => {
    const controller = new AbortController();
    const abort = (): void => controller.abort();
    let count: number | undefined;
    let timer = setTimeout(abort, SILENCE_MS);
    signal.addEventListener('abort', abort);
    try {
      const request = { threadId, runId, lastEventId: '-1', signal: controller.signal, onOpen: () => (count ??= 0) };
      for await (const event of transport.joinStream?.(request) ?? []) {
        count = (count ?? 0) + 1;
        if (!take(event)) break;
        clearTimeout(timer);
        timer = setTimeout(abort, SILENCE_MS);
      }
    } catch {
      // What has come is all that there is to have.
    }
    clearTimeout(timer);
    signal.removeEventListener('abort', abort);
    abort();
    return count;
  };
}
