import type { Injector, Signal } from '@angular/core';
import type { StateChannels } from '../common/channels';
import type { MessageOrigin } from '../common/messages';
import type { RunOutcome } from '../common/progress';
import type { GotoTarget, MultitaskStrategy, RunConfig, StreamEvent } from '../common/wire';
import type { KeyValueStorage } from '../common/key-value-storage';
import type { RequestHeaders } from '../transport/options';
import type { StreamTransport } from '../transport/stream-transport';
import type { AgentProtocol } from './protocol';
import type {
  BrowserTools,
  DefaultState,
  PartialState,
  StateInput,
  StateSchema,
  StreamTypes,
  TypeOf,
} from './state-types';

/** A value, or a Signal of it. A required `input()` will do: it is not read before the first render or method call. */
export type MaybeSignal<Value> = Value | Signal<Value>;

/**
 * - `values`: snapshots, no tokens.
 * - `messages`: snapshots and tokens.
 * - `updates`: everything but snapshots. It needs `channels`, unless `values` or `messages` is given too.
 * - `custom`: adds custom events.
 * - `tasks`: adds the start of each node, for `nodes()`. It repeats the whole state for every node.
 */
export type StreamMode = 'values' | 'messages' | 'updates' | 'custom' | 'tasks';

/** How to reach the server. */
export interface ConnectionOptions {
  /** Absolute or relative, with any path prefix. Default: `/api`. A change takes effect as a thread switch does. */
  apiUrl?: MaybeSignal<string>;
  /** Sent with every request. A function, which may be async, is called for every request and every retry. */
  headers?: RequestHeaders;
  /**
   * Who is signed in, or `null` for a guest. When it changes, the page empties. Different keys share nothing.
   * A `headers` function and `withHttpClient()` need it.
   */
  userKey?: MaybeSignal<string | null | undefined>;
  /** Keeps what no server has stored over a reload. `false` keeps it in memory only. Default: IndexedDB. */
  storage?: KeyValueStorage | false;
  /** What the browser stores is kept apart by `apiUrl` and `assistantId`, or else by this name. */
  storageName?: string;
  /** Replaces `fetch` for every request. */
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
  /** What the server speaks, such as `agUi()` of `stream-resource/ag-ui`. Default: LangGraph's API. */
  protocol?: AgentProtocol;
  /** Replaces HTTP altogether. `apiUrl`, `headers`, `fetch`, `protocol` and `maxEventBytes` then have no effect. */
  transport?: StreamTransport;
  reconnect?: {
    /** Silence after which the stream is opened anew. Default: 20,000. */
    idleMs?: number;
    /** The longest pause between two attempts. Default: 10,000. */
    maxDelayMs?: number;
    /** Time without reaching the server after which the run ends in a retryable error. Default: 300,000. */
    giveUpMs?: number;
  };
  /** A larger event ends in a `limit` error. Default: 64 MiB. */
  maxEventBytes?: number;
}

/** Options of `streamResource()`. Each overrides the provider's `assistants[assistantId]`, then the provider's own. */
export interface StreamResourceOptions<
  T extends object = DefaultState,
  Types extends StreamTypes = StreamTypes,
> extends ConnectionOptions {
  /** The graph's name in `langgraph.json`, or an assistant's id. A change takes effect as a thread switch does. */
  assistantId: MaybeSignal<string>;
  /** The thread to open; a change switches thread. Without one, the first `submit()` creates a thread. */
  threadId?: MaybeSignal<string | null | undefined>;
  /** Without a `threadId`, opens this user's last thread, also after a reload. It follows `switchThread()`. */
  rememberThread?: boolean;
  /** Called once a new thread exists on the server. It may navigate: the next component carries on with the run. */
  onThreadId?: (threadId: string) => unknown;
  /** Metadata for the threads that this ref creates, by which `threadsResource()` can filter. */
  threadMetadata?: MaybeSignal<Record<string, unknown>>;
  /** `value()` before any state, and under keys that the state lacks. A field needs it to be read from the start. */
  initialValues?: NoInfer<PartialState<T>>;
  /** The key of the state that holds the conversation. Default: `messages`. */
  messagesKey?: NoInfer<keyof T & string>;
  /** What to ask the server for. Default: snapshots, tokens, updates and custom events. */
  streamMode?: StreamMode | readonly StreamMode[];
  /** Also asks for what tools yield, and for the call that each sub-agent serves, where the server has that. */
  toolProgress?: boolean;
  /** Which streamed messages enter `messages()`. Default: all but those of a subgraph inside a tool call. */
  showMessage?: (origin: MessageOrigin) => boolean;
  /** Least milliseconds between token updates; the first comes at once. `false` publishes every event. Default: 16. */
  throttle?: number | false;
  /** For every run. A resume takes its present value. A run's own is merged over it, `configurable` too. */
  config?: MaybeSignal<RunConfig | undefined>;
  /** For every run. A resume takes its present value. A run's own is merged over it. */
  context?: MaybeSignal<object | undefined>;
  /** What a send does while a run is active. Default: `enqueue`. */
  multitaskStrategy?: MultitaskStrategy;
  /** The next send gives each tool call that was cancelled a result, without which providers refuse. Default: true. */
  closeToolCalls?: boolean;
  /** How the state merges, for optimistic state and lean mode. From `stream-resource/channels`. */
  channels?: NoInfer<StateChannels<T>>;
  /** Tools that run in the page when the agent asks for them. */
  browserTools?: NoInfer<BrowserTools<Types>>;
  /** A Standard Schema. It infers the state's type, supplies defaults, and reports a state that does not match. */
  schema?: StateSchema<T>;
  /** Called once for each custom event, after the signals have changed. */
  onCustomEvent?: (data: NoInfer<TypeOf<Types, 'customEvent'>>) => unknown;
  /** Called once for each event of the wire, rejoins included, outside Angular's zone. For logging: do not change it. */
  onEvent?: (event: StreamEvent) => unknown;
  /** Called when a run ends, after the signals have changed. */
  onFinish?: (outcome: RunOutcome) => unknown;
  /** Needed outside an injection context. The ref is destroyed with it. */
  injector?: Injector;
  /** Names the signals in Angular DevTools. */
  debugName?: string;
}

/** Options of one `submit()`. */
export interface SubmitOptions<T extends object = DefaultState, Types extends StreamTypes = StreamTypes> {
  /** Answers an interrupt. `false`, `0`, `''` and `null` are answers too. */
  resume?: TypeOf<Types, 'resume'>;
  /** The interrupt that `resume` answers. Default: the first that is pending. */
  interruptId?: string;
  /**
   * Writes to the state, or jumps to other nodes, as the run continues. Its `resume` is LangGraph's spelling of
   * `resume`, and may also hold answers by interrupt id.
   */
  command?: {
    resume?: TypeOf<Types, 'resume'> | Record<string, TypeOf<Types, 'resume'>>;
    update?: StateInput<T, Types>;
    goto?: GotoTarget | readonly GotoTarget[];
  };
  /** Forks the thread at this checkpoint of `history()`. */
  checkpoint?: string | { checkpoint_id?: string | null } | null;
  config?: RunConfig;
  context?: object;
  /** Stored on the run. */
  metadata?: Record<string, unknown>;
  multitaskStrategy?: MultitaskStrategy;
  /** Static breakpoints. `submit(null)` continues from one. */
  interruptBefore?: '*' | readonly string[];
  interruptAfter?: '*' | readonly string[];
  /** When the server stores checkpoints. */
  durability?: 'sync' | 'async' | 'exit';
  /** Shown until the server's next state. */
  optimisticValues?: PartialState<T>;
}

/** Options of `updateState()`. */
export interface UpdateStateOptions {
  /** Writes as if this node had returned the values, which decides what runs next. */
  asNode?: string;
  /** Forks the thread at this checkpoint. Default: the end of the selected branch. */
  checkpoint?: SubmitOptions['checkpoint'];
}
