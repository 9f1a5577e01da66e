import type {
  BaseMessage,
  ConnectionState,
  Interrupt,
  NodeProgress,
  StreamResourceError,
  Values,
} from 'stream-resource/internal';
import type { Branches } from '../state/branches';
import type { Timeline } from '../state/checkpoint-tree';
import type { Draft } from '../state/draft';
import type { Subgraphs } from '../state/subgraphs';
import type { OpenCallStatus } from '../state/tool-calls';
import type { Entry, Submission } from './outbox/entry';

/** A thread at one moment. Each ref makes its signals from it, with its own options. */
export interface ThreadView {
  /** What every ref shows as it is, by the name of its signal. */
  plain: {
    threadId: string | null;
    runId: string | null;
    connection: ConnectionState;
    isRunning: boolean;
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
  /** Those of the step in flight, and the input that comes after it. */
  tail: readonly Draft[];
  /** Those that a run left unfinished. */
  kept: readonly Draft[];
  interrupts: Interrupt[];
  subgraphs: Pick<Subgraphs, 'list' | 'annotator'>;
  openCalls: OpenCallStatus;
  entries: readonly Entry[];
  waiting: readonly Submission[];
  /** The one among them that shows as being sent, and not in the queue. */
  starting: Submission | undefined;
  unsent: readonly Submission[];
  isLoading: boolean;
  restoring: 'loading' | 'reloading' | undefined;
  error: StreamResourceError | undefined;
  branches: Branches;
  timeline: Timeline;
}
