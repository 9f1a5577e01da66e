import { type StreamResourceError, toStreamError, usageError } from '../protocol/error';
import type { BaseMessage } from '../protocol/messages';
import { uuid } from '../state/keys';
import { ThreadModel } from '../state/thread-model';
import type { StreamTransport, ThreadRequest } from '../transport/stream-transport';
import { abortable } from './abort';
import { History } from './history';
import type { Member, Platform } from './member';
import type { Publisher } from './publisher';
import { threadMetadata } from './stored-metadata';

type Requests = Required<Omit<StreamTransport, 'stream' | 'joinStream' | 'searchThreads'>>;

export interface ThreadAddress {
  /** Equal for refs that reach the same server with the same static headers. */
  server: unknown;
  assistantId: string;
  messagesKey: string;
  threadId: string | null;
}

export interface Failure {
  error: StreamResourceError;
  /** What `retry()` does about it, where that is not to submit again. */
  redo?: (() => Promise<void>) | undefined;
}

/** What the parts of a live thread share: which thread it is, how to reach it, and what is known of it. */
export class Thread {
  id: string | null;
  /** `undefined` until the server has said. */
  exists: boolean | undefined;
  failure: Failure | undefined;
  /** A run may be going that we no longer follow, or the last state of one could not be fetched. */
  mayBeBehind = false;
  readonly model: ThreadModel;
  readonly history: History = new History(this);
  readonly #abort = new AbortController();
  readonly signal = this.#abort.signal;
  readonly #sleepers = new Set<() => void>();
  #newId: string | undefined;

  constructor(
    readonly address: ThreadAddress,
    /** The newest ref, whose headers and `fetch` serve all but submissions. It stays when the last ref leaves. */
    public latest: Member,
    readonly platform: Platform,
    readonly publisher: Publisher,
  ) {
    this.id = address.threadId;
    this.model = new ThreadModel(address.messagesKey);
  }

  /** One request about this thread. Rejects with a `StreamResourceError`. */
  async call<Name extends keyof Requests>(
    name: Name,
    request: Omit<Parameters<Requests[Name]>[0], keyof ThreadRequest> & { threadId?: string },
    signal = this.signal,
    { transport } = this.latest,
  ): Promise<Awaited<ReturnType<Requests[Name]>>> {
    const send = transport[name] as ((request: object) => Promise<never>) | undefined;
    if (!send) throw missingMember(name);
    try {
      signal.throwIfAborted();
      return await abortable(signal, send.call(transport, { threadId: this.id, ...request, signal }));
    } catch (error) {
      throw toStreamError(error);
    }
  }

  can(name: keyof StreamTransport): boolean {
    return !!this.latest.transport[name];
  }

  /** A run on a thread that does not exist fails in misleading ways, so the thread is created first. */
  async create(sender: Member, messages: readonly BaseMessage[], signal: AbortSignal): Promise<void> {
    if (this.exists) return;
    const isNew = !this.id || this.exists === false;
    // The same id on a second try, in case the first reached the server.
    const threadId = this.id ?? (this.#newId ??= uuid());
    if (sender.transport.createThread) {
      const metadata = threadMetadata(this.address.assistantId, messages, sender.defaults().threadMetadata);
      await this.call('createThread', { threadId, metadata }, signal, sender);
    }
    this.id = threadId;
    this.exists = true;
    if (isNew) this.publisher.notify({ type: 'created', threadId });
    this.publisher.now();
    this.platform.threadChanged(threadId);
  }

  fail(problem: unknown, redo?: Failure['redo']): StreamResourceError {
    const error = toStreamError(problem);
    this.failure = { error, redo };
    return error;
  }

  /** Calls back when it is worth trying the server again at once. Returns a function that stops it. */
  onWake(listener: () => void): () => void {
    this.#sleepers.add(listener);
    const unsubscribe = this.platform.onWake(listener);
    return () => {
      this.#sleepers.delete(listener);
      unsubscribe();
    };
  }

  wake(): void {
    for (const listener of [...this.#sleepers]) listener();
  }

  dispose(): void {
    this.#abort.abort();
  }
}

export function missingMember(name: keyof StreamTransport): StreamResourceError {
  return usageError(`The transport has no ${name}(), which this needs. Add it, or use FetchStreamTransport.`);
}
