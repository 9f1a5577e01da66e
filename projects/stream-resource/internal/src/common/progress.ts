import type { StreamResourceError } from './error';
import type { BaseMessage } from './messages';
import type { Interrupt } from './wire';

/** How a submission ended. */
export interface RunOutcome {
  /** `interrupted`: paused at an interrupt or a breakpoint. `stopped`: cancelled, or no longer followed. */
  status: 'success' | 'interrupted' | 'stopped' | 'error';
  runId?: string;
  error?: StreamResourceError;
}

export type ConnectionState = 'idle' | 'connecting' | 'open' | 'reconnecting';

/** A submission that waits its turn. */
export interface QueuedSubmission<Input = unknown> {
  input: Input;
  /** Takes it out of the queue. Its promise resolves as `stopped`. */
  cancel(): void;
}

/** Input that the server has not stored: a send, an edit or a write that failed or was stopped. */
export interface UnsentSubmission<Input = unknown> {
  input: Input;
  /** Its rows in `messages()`. A write has none. */
  messages: BaseMessage[];
  /** Sends it, unless it turns out to have arrived, and resolves as `submit()` does. */
  retry(): Promise<RunOutcome>;
  /** Drops it, with its rows and its error. */
  discard(): void;
}

/** A tool call, paired with its result. */
export interface ToolCall<Name extends string = string, Args = Record<string, unknown>> {
  /** For `track`. Unique, while some providers use an `id` again in a later turn. */
  key: string;
  /** The `key` of the message that makes the call. */
  messageKey: string;
  id: string;
  name: Name;
  /** Grows while `status` is `streaming`, so any field may still be missing or cut short. */
  args: Args;
  /** `cancelled`: the run ended, or the conversation moved on, before the tool gave a result. */
  status: 'streaming' | 'pending' | 'interrupted' | 'done' | 'error' | 'cancelled';
  result: BaseMessage | undefined;
  /** The arguments as the model wrote them, where they are not JSON. `status` is then `error`. */
  rawArgs?: string | undefined;
  /** What the tool has last yielded, until it has a result. Needs the `toolProgress` option. */
  progress?: unknown;
  /** The interrupt that it waits for, which may be that of a sub-agent inside it. */
  interruptId?: string | undefined;
}

export type NodeStatus = 'running' | 'done' | 'interrupted' | 'error' | 'cancelled';

/** One execution of a node. A node in a loop has one for each pass. */
export interface NodeProgress {
  name: string;
  /** The subgraphs around the node, outermost first. Empty in the root graph. */
  namespace: readonly string[];
  status: NodeStatus;
}

/** A graph that runs inside a node or a tool call. */
export interface Subgraph {
  /** Its path from the root graph, each step as `node:taskId`. */
  namespace: readonly string[];
  /** The node that runs it. */
  name: string;
  /** What to call it: the name of its agent, or else of the tool or the node that runs it. */
  label: string;
  /** The call that it serves, if it runs inside a tool. */
  toolCallId: string | undefined;
  status: NodeStatus;
  /** Its own state, as the server sent it. */
  value: Record<string, unknown>;
  /** Its conversation, without the messages that it inherited. */
  messages: BaseMessage[];
  /** The calls in its `messages`. */
  toolCalls: ToolCall[];
  /** Those of `interrupts()` that it has raised, or a subgraph inside it. */
  interrupts: Interrupt[];
}

/** The alternatives to a message that edits and regenerations have made. */
export interface MessageVersions {
  /** The position in `branches` of the version that is shown. */
  index: number;
  /** For `setBranch()`, oldest first. */
  branches: readonly string[];
}
