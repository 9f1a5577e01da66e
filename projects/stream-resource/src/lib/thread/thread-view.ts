import type { StreamResourceError } from '../protocol/error';
import type { Values } from '../protocol/json';
import type { BaseMessage } from '../protocol/messages';
import type { ConnectionState, NodeProgress, Subgraph } from '../protocol/progress';
import type { Interrupt } from '../protocol/wire';
import type { Branches } from '../state/branches';
import { Draft } from '../state/draft';
import type { OpenCallStatus } from '../state/tool-calls';
import type { History } from './history';
import type { Queue } from './queue';
import type { RestorePhase } from './restore';
import type { Submission } from './submission';
import type { Thread } from './thread';

/** A thread at one moment. Each ref makes its signals from it, with its own options. */
export interface ThreadView {
  threadId: string | null;
  runId: string | null;
  /** With optimistic values over them. */
  values: Values;
  /** The server's own values, once it has given some. */
  stored: { values: Values; messages: BaseMessage[] } | undefined;
  /** The messages before the step in flight. */
  base: BaseMessage[];
  /** Those of the step in flight. */
  tail: readonly Draft[];
  interrupts: Interrupt[];
  nextNodes: string[];
  customEvent: unknown;
  nodes: NodeProgress[];
  subgraphs: Subgraph[];
  openCalls: OpenCallStatus;
  queued: readonly Submission[];
  connection: ConnectionState;
  isLoading: boolean;
  restoring: 'loading' | 'reloading' | undefined;
  isThreadMissing: boolean;
  error: StreamResourceError | undefined;
  branch: string;
  branches: Branches;
}

export function viewOf(thread: Thread, queue: Queue, history: History, phase: RestorePhase | undefined): ThreadView {
  const { model } = thread;
  const { conversation } = model;
  const { active, next, waiting } = queue;
  const restoring = phase === 'quiet' ? undefined : phase;
  // A send that waits only for the last run to be wound up shows as being sent.
  const starting = active || restoring || next?.kind !== 'send' || next.isRetry ? undefined : next;
  const { live } = conversation.overlay;
  const interrupts = queue.questions;
  const isRunning = !!(active ?? next);
  return {
    threadId: thread.id,
    runId: active?.submission.runId ?? null,
    values: conversation.shownValues,
    stored: model.hasState ? { values: conversation.values, messages: conversation.transcript.messages } : undefined,
    base: conversation.base,
    tail: starting ? [...live, ...starting.messages.map((message) => Draft.of(message))] : live,
    interrupts,
    nextNodes: model.nextNodes,
    customEvent: model.customEvent,
    nodes: model.nodes.list,
    subgraphs: model.subgraphs.list,
    openCalls:
      interrupts.length || (model.isPaused && !isRunning) ? 'interrupted' : isRunning ? 'pending' : 'cancelled',
    queued: waiting.length ? waiting.filter((other) => other !== starting && other.given !== undefined) : waiting,
    connection: active?.connection ?? 'idle',
    isLoading: isRunning || !!restoring,
    restoring,
    isThreadMissing: thread.exists === false,
    error: thread.failure?.error,
    branch: history.selected,
    branches: history.branches,
  };
}
