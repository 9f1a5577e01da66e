import {
  type FetchStreamTransportOptions,
  isRecord,
  type JoinRequest,
  parseJson,
  type RunInfo,
  type RunRequest,
  type SearchRequest,
  type StreamEvent,
  type StreamTransport,
  type ThreadInfo,
  type ThreadRequest,
  type ThreadState,
  toStreamError,
  usageError,
} from 'stream-resource/internal';
import { createEventReader } from './event-reader';
import { EventStream } from './event-stream';
import { Exchange, type HttpRequest } from './http';

type RequestOf<Member extends keyof StreamTransport> = Parameters<Required<StreamTransport>[Member]>[0];

/** A short `idleMs` suits a stream with heartbeats, but would fail a plain request that is only slow. */
const LEAST_REQUEST_IDLE_MS = 2000;

/** Speaks LangGraph's HTTP API through `fetch`. `streamResource()` makes one unless you give it a `transport`. */
export class FetchStreamTransport implements StreamTransport {
  readonly #options: FetchStreamTransportOptions;
  readonly #idleMs: number;
  /** The Python server refuses an id as `before`, and the JS server refuses anything else. */
  #pagesByCheckpoint = false;

  constructor(options: FetchStreamTransportOptions = {}) {
    this.#options = options;
    this.#idleMs = options.idleMs ?? 20_000;
  }

  stream(request: RunRequest): AsyncIterable<StreamEvent> {
    return this.#events(request, { method: 'POST', path: `${threadPath(request)}/runs/stream`, body: request.body });
  }

  joinStream(request: JoinRequest): AsyncIterable<StreamEvent> {
    const headers = { 'last-event-id': request.lastEventId };
    return this.#events(request, { method: 'GET', path: `${runPath(request)}/stream`, headers });
  }

  createThread({ threadId, metadata, signal }: RequestOf<'createThread'>): Promise<unknown> {
    return this.#json(
      signal,
      'POST',
      '/threads',
      { thread_id: threadId, metadata, if_exists: 'do_nothing' },
      () => true,
    );
  }

  getState(request: RequestOf<'getState'>): Promise<ThreadState> {
    if (request.namespace) {
      const body = { checkpoint: { checkpoint_ns: request.namespace } };
      return this.#json(request.signal, 'POST', `${threadPath(request)}/state/checkpoint`, body, isRecord);
    }
    const at = request.checkpointId ? segment(request.checkpointId) : '';
    return this.#json(request.signal, 'GET', `${threadPath(request)}/state${at}?subgraphs=true`, undefined, isRecord);
  }

  /** A POST, though a GET takes one form of `before` everywhere: proxies have been told to allow only the POST. */
  async getHistory(request: RequestOf<'getHistory'>): Promise<ThreadState[]> {
    const { signal, limit, before: id, metadata } = request;
    const post = (before: unknown): Promise<ThreadState[]> =>
      this.#json(signal, 'POST', `${threadPath(request)}/history`, { limit, before, metadata }, isRecordList);
    if (!id || !this.#pagesByCheckpoint) {
      try {
        return await post(id);
      } catch (error) {
        if (!id || toStreamError(error).status !== 422) throw error;
      }
    }
    // The Python server's description has the id at the top, and its code reads it under `configurable`.
    const page = await post({ checkpoint_id: id, configurable: { checkpoint_id: id } });
    this.#pagesByCheckpoint = true;
    return page;
  }

  listRuns(request: RequestOf<'listRuns'>): Promise<RunInfo[]> {
    const query = `${request.status ? `status=${request.status}&` : ''}limit=${request.limit}`;
    return this.#json(request.signal, 'GET', `${threadPath(request)}/runs?${query}`, undefined, isRecordList);
  }

  getRun(request: RequestOf<'getRun'>): Promise<RunInfo> {
    return this.#json(request.signal, 'GET', runPath(request), undefined, isRecord);
  }

  cancelRun(request: RequestOf<'cancelRun'>): Promise<unknown> {
    return this.#json(request.signal, 'POST', `${runPath(request)}/cancel?action=${request.action}`);
  }

  updateState(request: RequestOf<'updateState'>): Promise<unknown> {
    const { signal, values, asNode, checkpointId } = request;
    const checkpoint = checkpointId ? { checkpoint_id: checkpointId, checkpoint_ns: '' } : undefined;
    return this.#json(signal, 'POST', `${threadPath(request)}/state`, { values, as_node: asNode, checkpoint });
  }

  getGraph({ assistantId, signal }: RequestOf<'getGraph'>): ReturnType<Required<StreamTransport>['getGraph']> {
    return this.#json(signal, 'GET', `/assistants${segment(assistantId)}/graph`, undefined, isRecord);
  }

  searchThreads({ signal, ...query }: SearchRequest): Promise<ThreadInfo[]> {
    const select = [
      'thread_id',
      'status',
      'updated_at',
      ...(query.ids ? [] : ['metadata', 'created_at', 'interrupts']),
    ];
    const body = { ...query, select, sort_by: 'updated_at', sort_order: 'desc' };
    return this.#json(signal, 'POST', '/threads/search', body, isRecordList);
  }

  updateThread(request: RequestOf<'updateThread'>): Promise<unknown> {
    return this.#json(request.signal, 'PATCH', threadPath(request), { metadata: request.metadata });
  }

  deleteThread(request: ThreadRequest): Promise<unknown> {
    return this.#json(request.signal, 'DELETE', threadPath(request));
  }

  requestJson({ signal, method, path, body }: RequestOf<'requestJson'>): Promise<unknown> {
    return this.#json(signal, method, path, body, () => true);
  }

  #events(
    { signal, onOpen }: Pick<RunRequest, 'signal' | 'onOpen'>,
    request: Omit<HttpRequest, 'signal' | 'idleMs'>,
  ): EventStream {
    const headers = { accept: 'text/event-stream', ...request.headers };
    const exchange = new Exchange(this.#options, { ...request, headers, signal, idleMs: this.#idleMs });
    return new EventStream(exchange, async () => {
      const response = await exchange.open();
      if (response.headers.get('content-type')?.includes('json')) throw exchange.wrongServer('JSON, not a stream');
      const runId = response.headers.get('content-location')?.match(/\/runs\/([^/?]+)/)?.[1];
      onOpen(runId && decodeURIComponent(runId));
      return createEventReader(this.#options.maxEventBytes);
    });
  }

  /** Without `isExpected`, the answer's body is not looked at. */
  async #json<Result>(
    signal: AbortSignal,
    method: HttpRequest['method'],
    path: string,
    body?: unknown,
    isExpected?: (answer: unknown) => boolean,
  ): Promise<Result> {
    const idleMs = Math.max(this.#idleMs, LEAST_REQUEST_IDLE_MS);
    const exchange = new Exchange(this.#options, { method, path, body, signal, idleMs });
    try {
      await exchange.open();
      const text = await exchange.text();
      const answer = isExpected && parseJson(text);
      if (isExpected?.(answer) === false) throw exchange.wrongServer('something other than the JSON that was expected');
      return answer as Result;
    } finally {
      exchange.close();
    }
  }
}

function segment(id: string): string {
  // No encoding keeps a URL from reading these as a step up the path.
  if (/^\.{0,2}$/.test(id)) throw usageError(`"${id}" cannot be an id in a URL. Use a UUID.`);
  return `/${encodeURIComponent(id)}`;
}

function threadPath({ threadId }: ThreadRequest): string {
  return `/threads${segment(threadId)}`;
}

function runPath(request: ThreadRequest & { runId: string }): string {
  return `${threadPath(request)}/runs${segment(request.runId)}`;
}

function isRecordList(answer: unknown): boolean {
  return Array.isArray(answer) && answer.every(isRecord);
}
