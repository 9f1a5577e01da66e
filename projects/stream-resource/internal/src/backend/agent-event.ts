import type { Values } from '../common/json';
import type { NodeStatus } from '../common/progress';
import type { Interrupt } from '../common/wire';

/** The task that writes a message. Give every token of one model call the same object, which keeps them cheap. */
export interface Writer {
  node: string;
  /** The subgraphs around the node, as `node:taskId` joined by `|`. `''` is the root graph. */
  path: string;
  /** The task's own path, which ends in its `node:taskId`. */
  task: string;
  tags: readonly string[];
  /** Its place among the tasks that one node has fanned out. */
  fanOut?: number | undefined;
  /** Whether a model writes, and not the node's own code. */
  fromModel: boolean;
  /** The name of the agent that the node belongs to. */
  agent?: string | undefined;
}

/** How the server says that a run ended. `gone`: it was rolled back. */
export interface RunEnd {
  status: 'success' | 'error' | 'cancelled' | 'gone';
  /** The cause of an error, as the server gave it, or a `StreamResourceError` if it is not the agent's fault. */
  problem?: unknown;
}

/** What a run tells, in no server's words. Messages and their chunks have LangChain's fields, as `BaseMessage` has. */
export type AgentEvent =
  | { type: 'start'; runId: string | undefined }
  /** The server has started the run over. */
  | { type: 'restart' }
  /**
   * A chunk of an answer, or on servers that do not tell them apart, all of it. Its `chunk_position` may be `first`,
   * `last`, or `next`: it goes on with the task's latest answer, even under a new id or after a `last`.
   */
  | { type: 'token'; message: Values; writer: Writer }
  /** A whole message, which replaces any that has streamed under its id. */
  | { type: 'message'; message: Values; writer: Writer }
  /** The whole state of the graph at `path`. It ends that graph's step, and a run's first shows its input stored. */
  | { type: 'snapshot'; path: string; values: Values }
  /** The root's state, but for its messages, has changed in mid-step. */
  | { type: 'state'; values: Values }
  /**
   * Nodes have returned. `outputs` is by node, as `channelSignal()` gets it. Where it has a node's key, that is all the
   * node wrote, and its other messages go.
   */
  | { type: 'update'; path: string; nodes: readonly string[]; outputs: Values }
  | { type: 'task'; path: string; id: string; name: string; status: NodeStatus }
  /** A subgraph has started or ended. With `toolCallId` it is a sub-agent, which stays out of the conversation. */
  | { type: 'subgraph'; path: string; status: NodeStatus; toolCallId?: string | undefined; label?: string | undefined }
  /** What a tool in the graph at `path` has yielded. `undefined` clears it. */
  | { type: 'progress'; path: string; toolCallId: string; data: unknown }
  /** With no interrupts, a static breakpoint. `path` names the subgraph that asks. */
  | { type: 'interrupt'; interrupts: Interrupt[]; path?: string }
  | { type: 'custom'; path: string; data: unknown }
  /** An event could not be read, so only the server's state can tell what it held. */
  | { type: 'unreadable' }
  /** Ends the connection. Without `end`, the run is asked how it stands. */
  | { type: 'end'; end: RunEnd | undefined }
  /** Ends the connection, which has skipped events. The next one brings them. */
  | { type: 'astray' };
