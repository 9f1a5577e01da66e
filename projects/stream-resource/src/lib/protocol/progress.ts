import type { StreamResourceError } from './error';
import type { BaseMessage } from './messages';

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

/** A tool call, paired with its result. */
export interface ToolCall<Name extends string = string, Args = Record<string, unknown>> {
  id: string;
  name: Name;
  /** Grows while `status` is `streaming`, so any field may still be missing or cut short. */
  args: Args;
  /** `cancelled`: the run ended, or the conversation moved on, without a result. */
  status: 'streaming' | 'pending' | 'interrupted' | 'done' | 'error' | 'cancelled';
  result: BaseMessage | undefined;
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
  /** The call that it serves, if it runs inside a tool. */
  toolCallId: string | undefined;
  status: NodeStatus;
  /** Its own state, as the server sent it. */
  value: Record<string, unknown>;
  /** Its conversation, without the messages that it inherited. */
  messages: BaseMessage[];
}

/** The alternatives to a message that edits and regenerations have made. */
export interface MessageVersions {
  /** The position in `branches` of the version that is shown. */
  index: number;
  /** For `setBranch()`, oldest first. */
  branches: readonly string[];
}
