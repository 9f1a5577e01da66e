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
  /** What every ref shows as it is, by the name of its signal. */
  plain: {
    threadId: string | null;
    runId: string | null;
    connection: ConnectionState;
    isThreadMissing: boolean;
    branch: string;
    nextNodes: string[];
    nodes: NodeProgress[];
    customEvent: unknown;
  };
  /** With optimistic values over them. */
  values: Values;
  /** The server's own values, once it has given some. */
  stored: { values: Values; messages: BaseMessage[] } | undefined;
  /** The messages before the step in flight. */
  base: BaseMessage[];
  /** Those of the step in flight. */
  tail: readonly Draft[];
  /** Those in `base` that a run left unfinished. */
  kept: readonly Draft[];
  interrupts: Interrupt[];
  subgraphs: { readonly list: Subgraph[] };
  openCalls: OpenCallStatus;
  queued: readonly Submission[];
  isLoading: boolean;
  restoring: 'loading' | 'reloading' | undefined;
  error: StreamResourceError | undefined;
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
  const isRunning = queue.isBusy;
  return {
    plain: {
      threadId: thread.id,
      runId: active?.submission.runId ?? null,
      connection: active?.connection ?? 'idle',
      isThreadMissing: thread.exists === false,
      branch: history.selected,
      nextNodes: model.nextNodes,
      nodes: model.nodes.list,
      customEvent: model.customEvent,
    },
    values: conversation.shownValues,
    stored: model.hasState ? { values: conversation.values, messages: conversation.transcript.messages } : undefined,
    base: conversation.base,
    kept: conversation.overlay.kept.drafts,
    tail: starting ? [...live, ...starting.messages.map((message) => Draft.of(message))] : live,
    interrupts,
    subgraphs: model.subgraphs,
    openCalls:
      interrupts.length || (model.isPaused && !model.interrupts.length && !isRunning)
        ? 'interrupted'
        : isRunning
          ? 'pending'
          : 'cancelled',
    queued: waiting.length ? waiting.filter((other) => other !== starting && other.given !== undefined) : waiting,
    isLoading: isRunning || !!restoring,
    restoring,
    error: thread.failure?.error,
    branches: history.branches,
  };
}
