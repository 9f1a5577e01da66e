import type { ResourceStatus, Signal } from '@angular/core';
import type {
  BaseMessage,
  ConnectionState,
  DefaultState,
  Interrupt,
  MessageContent,
  MessageVersions,
  NodeProgress,
  QueuedSubmission,
  RunOutcome,
  StateInput,
  StateValue,
  StateWrite,
  StreamResourceError,
  StreamTypes,
  Subgraph,
  SubmitOptions,
  ThreadState,
  TypedToolCall,
  TypeOf,
  UnsentSubmission,
  UpdateStateOptions,
} from 'stream-resource/internal';

/** Angular's `ResourceSnapshot`, which Angular 20 lacks. */
export type StreamResourceSnapshot<Value> =
  | { readonly status: 'idle'; readonly value: Value }
  | { readonly status: 'loading' | 'reloading'; readonly value: Value }
  | { readonly status: 'resolved' | 'local'; readonly value: Value }
  | { readonly status: 'error'; readonly error: StreamResourceError };

/** The signals of a `StreamResourceRef`. They change together, in one synchronous pass. */
export interface StreamResourceSignals<T extends object = DefaultState, Types extends StreamTypes = StreamTypes> {
  /** The graph's state. Never `undefined`, and never throws. Parts that did not change keep their identity. */
  readonly value: Signal<StateValue<T>>;
  /** The conversation: what the server has stored, then what is being sent and streamed. Track rows by `key`. */
  readonly messages: Signal<BaseMessage[]>;
  /** True from `submit()` until no run is active or about to start, and while a thread is being restored. */
  readonly isLoading: Signal<boolean>;
  /** True while a run is active or about to start. False during a restore or a write. */
  readonly isRunning: Signal<boolean>;
  /** As in Angular's `Resource`: `idle` before any state, then `loading`, `reloading`, `resolved` or `error`. */
  readonly status: Signal<ResourceStatus>;
  /** The latest failure, whose `source` says what failed. The next submission, `retry()` or `reload()` clears it. */
  readonly error: Signal<StreamResourceError | undefined>;
  readonly snapshot: Signal<StreamResourceSnapshot<StateValue<T>>>;
  /** The first pending interrupt. */
  readonly interrupt: Signal<Interrupt<TypeOf<Types, 'interrupt'>> | null>;
  readonly interrupts: Signal<Interrupt<TypeOf<Types, 'interrupt'>>[]>;
  /** The checkpoints of the selected branch, oldest first. Fetched once something reads it, then kept current. */
  readonly history: Signal<ThreadState<StateValue<T>>[]>;
  /** The loaded checkpoints of every branch, oldest first, for drawing the tree. Fetched as `history` is. */
  readonly checkpoints: Signal<ThreadState<StateValue<T>>[]>;
  /** Whether `loadMoreHistory()` would find older checkpoints. */
  readonly hasMoreHistory: Signal<boolean>;
  /** The selected branch's id, which is its newest checkpoint's. `''` is the latest. */
  readonly branch: Signal<string>;
  /** `null` until a new thread exists on the server. */
  readonly threadId: Signal<string | null>;
  /** The active run's id. */
  readonly runId: Signal<string | null>;
  /** True while the thread is being restored. */
  readonly isThreadLoading: Signal<boolean>;
  /** True if the server knows no such thread. The first `submit()` creates it. */
  readonly isThreadMissing: Signal<boolean>;
  readonly connection: Signal<ConnectionState>;
  /** This run's latest custom event. To get every one, use `onCustomEvent`. */
  readonly customEvent: Signal<TypeOf<Types, 'customEvent'> | undefined>;
  /** The nodes that would run next. Not empty at a static breakpoint. */
  readonly nextNodes: Signal<string[]>;
  /** Submissions that wait behind the active run, or behind a pending approval. */
  readonly queue: Signal<QueuedSubmission<StateInput<T, Types> | null>[]>;
  /** What the user gave and the server never stored, oldest first. Each can be sent or discarded. */
  readonly unsent: Signal<UnsentSubmission<StateInput<T, Types> | null>[]>;
  /** The `userKey` option as it stands, or `null`. For what a component keeps per user. */
  readonly userKey: Signal<string | null>;
  /** Every tool call in `messages()`, with its result. An entry keeps its identity until it changes. */
  readonly toolCalls: Signal<TypedToolCall<Types>[]>;
  /** This run's nodes, in the order in which they were first seen. */
  readonly nodes: Signal<NodeProgress[]>;
  /** The subgraphs of this turn, sub-agents inside tools included. */
  readonly subgraphs: Signal<Subgraph[]>;
}

/**
 * A live view of one thread of a LangGraph agent. Its members work detached, its methods track nothing when an effect
 * calls them, and their promises never reject: a failure is in the outcome and in `error()`.
 */
export interface StreamResourceRef<
  T extends object = DefaultState,
  Types extends StreamTypes = StreamTypes,
> extends StreamResourceSignals<T, Types> {
  /** As in Angular's `Resource`: false while `status()` is `error`. `value()` can be read either way. */
  hasValue(this: StateValue<T> extends undefined ? this : never): this is never;
  hasValue(): boolean;

  /**
   * Starts a run, and resolves when it ends.
   *
   * ```ts
   * agent.submit({ messages: [{ role: 'user', content: text }] });
   * agent.submit(null, { resume: { approved: true } });
   * ```
   *
   * @param input Part of the state, or `null` to continue from where the thread stands.
   */
  submit(input: StateInput<T, Types> | null, options?: SubmitOptions<T, Types>): Promise<RunOutcome>;
  /** Answers several interrupts in one run, by their ids. */
  resumeAll(answers: Record<string, TypeOf<Types, 'resume'>>): Promise<RunOutcome>;
  /**
   * Settles the signals at once and cancels the run on the server. The partial answer stays.
   * Resolves when the server has stopped.
   */
  stop(): Promise<void>;
  /** Stops listening, and lets the run go on. `reload()` joins it again. */
  disconnect(): void;
  /** Repeats what failed or was stopped, be it a send, an answer, a write, a restore or a node, without doubling it. */
  retry(): Promise<RunOutcome>;
  /** Fetches the thread again and joins its active run. Resolves when the state has arrived. */
  reload(): Promise<void>;
  /** Opens another thread, or with `null` an empty one. A run on the old thread goes on. */
  switchThread(threadId: string | null): void;
  /** Follows a run of this thread that was started elsewhere. */
  joinStream(runId: string): Promise<RunOutcome>;
  /**
   * Replaces one of the user's messages on a new branch, and runs from there. One that is in `unsent()` is sent as it
   * was meant to be, with its options, but with this content.
   */
  edit(message: BaseMessage, content: MessageContent): Promise<RunOutcome>;
  /** Answers the turn that holds `message` again, on a new branch. Default: the last turn. */
  regenerate(message?: BaseMessage): Promise<RunOutcome>;
  /** The versions of a message, for a "‹ 2/3 ›" control. Reactive; loads history as it needs. */
  versions(message: BaseMessage): MessageVersions;
  /** Selects a branch, or with `''` the latest. Every signal and the next `submit()` follow it. */
  setBranch(id: string): Promise<void>;
  /** Adds older checkpoints to `history()`. */
  loadMoreHistory(): Promise<void>;
  /**
   * Asks the server to write to the thread, through its reducers. Waits for the active run, and for its approval. While
   * a LangGraph interrupt is on screen it fails with `busy`, unless it names `asNode` or a `checkpoint`.
   */
  updateState(
    values: StateInput<T, Types> | StateWrite<StateInput<T, Types>> | null,
    options?: UpdateStateOptions,
  ): Promise<RunOutcome>;
  /** Releases the ref before its injector does. Cancels nothing on the server. */
  destroy(): void;
}
