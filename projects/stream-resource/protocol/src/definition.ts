// What a protocol is given, and what it has to provide.
import type { RunConfig, StreamEvent } from 'stream-resource';
import type { ProtocolMessage } from './conversation/types';
import type { ProtocolEvent } from './events';
import type { ThreadStorage } from './store/records';

/** How to talk to one kind of server. Only `run` is required. */
export interface ProtocolDefinition {
  /**
   * Starts a run, and yields what happens in it, one event or a list at a time. The first event shows that the server
   * has taken the input: if `run` throws before it, the message stays unsent.
   */
  run(run: ProtocolRun): AsyncIterable<ProtocolEvent | readonly ProtocolEvent[]>;
  /** Yields a run that a broken connection or a reload has cut off, from its first event. Nothing if it is over. */
  rejoin?(run: ProtocolRun): AsyncIterable<ProtocolEvent | readonly ProtocolEvent[]>;
  /** Called after `stop()` has aborted the request, for a server whose run goes on without it. */
  cancel?(run: CancelledRun): unknown;
  /** The server cannot cancel an interrupt and take a new message in one run, so it is given two. */
  cancelsInOwnRun?: boolean;
  /** Keeps the threads, in place of the page's storage. */
  storage?: ThreadStorage | undefined;
}

export interface CancelledRun {
  apiUrl: string;
  threadId: string;
  /** As `threadId`, but new after each edit and regeneration. For a server that remembers conversations by their id. */
  branchId: string;
  runId: string;
  /** Makes a request with the app's `headers`, `fetch` and interceptors, and resolves to the response's text. */
  send(request: ProtocolRequest): Promise<string>;
}

export interface ProtocolRun extends CancelledRun {
  /** The whole branch, with the new input. A call that was cut off has a result that says so. */
  messages: readonly ProtocolMessage[];
  /** The rest of the state, over `initialValues`. */
  state: unknown;
  /** The browser tools. */
  tools: readonly ProtocolTool[];
  /** What the model should know of the page. Each key of the `context` option is a `description`. */
  context: readonly { description: string; value: string }[];
  config: RunConfig;
  metadata: Record<string, unknown>;
  /** One for each interrupt and approval of the last run, once all have one. A browser tool's result is a message. */
  answers: readonly ProtocolAnswer[];
  /** It answers the last message again, with no new input: a regeneration or a retry. */
  isRepeat: boolean;
  earlierRunIds: readonly string[];
  /** Aborts when the run is stopped or over. */
  signal: AbortSignal;
  /** As `send`, for a response of server-sent events. They also go to `onEvent`. */
  request(request: ProtocolRequest): AsyncIterable<StreamEvent>;
}

export interface ProtocolRequest {
  /** Default: `apiUrl`. */
  url?: string;
  /** Default: `POST`. */
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Sent as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Reads an event's data. Default: as JSON, or else as the text itself. */
  parse?: (text: string) => unknown;
}

export interface ProtocolTool {
  name: string;
  description: string;
  /** A JSON Schema of its arguments. */
  parameters: object;
}

export interface ProtocolAnswer {
  /** The `id` of the event that asked. */
  id: string;
  /** `approval`, or the `kind` of an interrupt. */
  kind: string;
  callId: string | undefined;
  /** The `value` of the event that asked. */
  question: unknown;
  /** The user's answer. For an approval it is a `ProtocolDecision`. */
  value: unknown;
  /** The user has sent a message in place of an answer. That rejects an approval. */
  isCancelled: boolean;
}

export interface ProtocolDecision {
  approved: boolean;
  editedArgs?: Record<string, unknown> | undefined;
  reason?: string | undefined;
}
