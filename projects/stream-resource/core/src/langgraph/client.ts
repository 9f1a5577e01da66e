import type { OnThread, StreamTransport, ThreadRequest } from 'stream-resource/internal';
import { missingMember } from 'stream-resource/internal/client';

type Requests = Required<Omit<StreamTransport, 'stream' | 'joinStream' | 'searchThreads'>>;

/** A transport's requests about one thread. One that the transport lacks rejects. */
export type Client = <Name extends keyof Requests>(
  name: Name,
  request: Omit<Parameters<Requests[Name]>[0], keyof ThreadRequest>,
) => Promise<Awaited<ReturnType<Requests[Name]>>>;

export function clientOf(transport: StreamTransport, { threadId, signal }: OnThread): Client {
  return async (name, request): Promise<never> => {
    const send = transport[name] as ((request: object) => Promise<never>) | undefined;
    if (!send) throw missingMember(name);
    signal.throwIfAborted();
    return send.call(transport, { threadId, ...request, signal });
  };
}
