import type { RunBody, RunInfo, StreamEvent, ThreadInfo, ThreadState } from '../common/wire';

/** What every request about one thread holds. */
export interface ThreadRequest {
  threadId: string;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

export interface RunRequest extends ThreadRequest {
  body: RunBody;
  /** Call this once the server has accepted the run, with its id if the server gave one. */
  onOpen(runId?: string): void;
}

export interface JoinRequest extends ThreadRequest {
  runId: string;
  /** Send the events after this one. `'-1'` asks for all of them. */
  lastEventId: string;
  /** Call this once the server has answered. */
  onOpen(): void;
}

export interface SearchRequest {
  /** Only threads whose metadata holds these values. */
  metadata: Record<string, unknown>;
  /** Only threads with this status. */
  status?: string;
  /** Only these threads, and of each only its status and `updated_at` are needed. */
  ids?: readonly string[];
  limit: number;
  offset: number;
  signal: AbortSignal;
}

export interface JsonRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** A path of LangGraph's HTTP API, such as `/assistants/search`. */
  path: string;
  body?: Record<string, unknown>;
  signal: AbortSignal;
}

/**
 * How the library reaches a server. Each member makes one attempt, and throws a `StreamResourceError` if it fails or
 * falls silent; the library does the retrying. Only `stream` is required. A feature whose member is missing fails with
 * a `usage` error that names it.
 */
export interface StreamTransport {
  /** Starts a run and yields its events. */
  stream(request: RunRequest): AsyncIterable<StreamEvent>;
  /** Yields the events of a run that has already started. */
  joinStream?(request: JoinRequest): AsyncIterable<StreamEvent>;
  /** Creates the thread, unless it exists. */
  createThread?(request: ThreadRequest & { metadata: Record<string, unknown> }): Promise<unknown>;
  /**
   * The latest state, the one at `checkpointId`, or that of the subgraph at `namespace`, with paused subgraphs.
   * Throws `not-found` for an unknown thread.
   */
  getState?(request: ThreadRequest & { checkpointId?: string; namespace?: string }): Promise<ThreadState>;
  /** Checkpoints of all branches, newest first, older than the checkpoint `before`, whose metadata holds `metadata`. */
  getHistory?(
    request: ThreadRequest & { limit: number; before?: string; metadata?: Record<string, unknown> },
  ): Promise<ThreadState[]>;
  listRuns?(
    request: ThreadRequest & { limit: number; status?: 'pending' | 'running' | 'interrupted' },
  ): Promise<RunInfo[]>;
  /** Without it, the end of the stream ends the run. */
  getRun?(request: ThreadRequest & { runId: string }): Promise<RunInfo>;
  /** Without it, `stop()` only aborts the stream's signal. */
  cancelRun?(request: ThreadRequest & { runId: string; action: 'interrupt' | 'rollback' }): Promise<unknown>;
  updateState?(
    request: ThreadRequest & { values: Record<string, unknown> | null; asNode?: string; checkpointId?: string },
  ): Promise<unknown>;
  /** Lean mode reads from the edges which nodes run in one step. Without it, their updates merge as they arrive. */
  getGraph?(request: {
    assistantId: string;
    signal: AbortSignal;
  }): Promise<{ edges: { source: string; target: string; conditional?: boolean }[] }>;
  /** Threads, the most recently updated first. */
  searchThreads?(request: SearchRequest): Promise<ThreadInfo[]>;
  /** Merges `metadata` into the thread's. */
  updateThread?(request: ThreadRequest & { metadata: Record<string, unknown> }): Promise<unknown>;
  deleteThread?(request: ThreadRequest): Promise<unknown>;
  /** Any request about assistants or the store. Resolves to the answer's JSON. */
  requestJson?(request: JsonRequest): Promise<unknown>;
}
