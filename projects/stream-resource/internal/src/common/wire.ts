import type { ThreadState as SdkThreadState } from '@langchain/langgraph-sdk';

/** A thread's state at one checkpoint. */
export type ThreadState<T = Record<string, unknown>> = SdkThreadState<T>;

/** One server-sent event, with its data parsed. */
export interface StreamEvent {
  /** As on the wire: `values`, `messages|child:1`, … */
  event: string;
  /** `undefined` if the event could not be read; the state is then fetched when the run ends. */
  data: unknown;
  id?: string;
}

/** A question from the graph, which waits for `submit(null, { resume })`. */
export interface Interrupt<Value = unknown> {
  id: string;
  value: Value;
  /** A JSON Schema for the answer, if the graph gave one to `interrupt()`. */
  responseSchema?: Record<string, unknown>;
  /** The server takes no new message until this has its answer. Otherwise a message cancels it. */
  blocksInput?: boolean;
}

/** LangGraph's settings for one run. */
export interface RunConfig {
  configurable?: Record<string, unknown>;
  tags?: string[];
  recursion_limit?: number;
  metadata?: Record<string, unknown>;
}

/**
 * What a send does when the thread is running: wait, stop that run, stop that run and erase it, or fail with `busy`.
 */
export type MultitaskStrategy = 'enqueue' | 'interrupt' | 'rollback' | 'reject';

/** A node to go to: its name, or its name and an input of its own. */
export type GotoTarget = string | { node: string; input: unknown };

/** The JSON body of `POST /threads/{id}/runs/stream`. */
export interface RunBody {
  assistant_id: string;
  input?: Record<string, unknown> | null;
  command?: { resume?: unknown; update?: Record<string, unknown>; goto?: GotoTarget | readonly GotoTarget[] };
  checkpoint?: { checkpoint_id?: string; checkpoint_ns?: string; checkpoint_map?: Record<string, unknown> };
  config: RunConfig;
  context?: Record<string, unknown>;
  metadata: Record<string, unknown>;
  multitask_strategy: MultitaskStrategy;
  stream_mode: string[];
  stream_subgraphs: boolean;
  stream_resumable: boolean;
  on_disconnect: 'continue';
  interrupt_before?: '*' | readonly string[];
  interrupt_after?: '*' | readonly string[];
  durability?: 'sync' | 'async' | 'exit';
}

/** A run as the server lists it. Aegra has `input`, `config` and `context` at the top, and the others under `kwargs`. */
export interface RunInfo {
  run_id: string;
  /** `pending`, `running`, `success`, `error`, `timeout` or `interrupted`. */
  status: string;
  created_at?: string;
  metadata?: Record<string, unknown> | null;
  kwargs?: (Pick<RunInfo, 'input' | 'config' | 'context'> & { command?: { resume?: unknown } | null }) | null;
  input?: unknown;
  config?: RunConfig | null;
  context?: Record<string, unknown> | null;
  error_message?: string | null;
}

/** A thread as the server lists it. */
export interface ThreadInfo {
  thread_id: string;
  /** `idle`, `busy`, `interrupted` or `error`. */
  status: string;
  created_at?: string;
  updated_at?: string;
  metadata?: Record<string, unknown> | null;
  values?: unknown;
  /** Lists of interrupts, by the task that raised them. */
  interrupts?: unknown;
}
