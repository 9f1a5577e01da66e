import type { StreamResourceError } from '../common/error';
import type { Values } from '../common/json';
import type { BaseMessage } from '../common/messages';
import type { Interrupt, StreamEvent } from '../common/wire';
import type { OpenRequest, PreparedRun, RunReader, RunRecord, RunSpec } from './run';
import type { Snapshot, Standstill } from './snapshot';

/** What every request holds. */
export interface OnThread {
  threadId: string;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

export interface ThreadDetails {
  /** The first of the user's among them names the thread. */
  messages: readonly BaseMessage[];
  /** The `threadMetadata` option. */
  metadata: Values | undefined;
}

export interface ThreadActivity {
  id: string;
  /** Differs once a run has started or ended. */
  version: string;
  isBusy: boolean;
}

/** The requests of a `Backend`. Each makes one attempt, and throws a `StreamResourceError` if it fails. */
export interface BackendRequests {
  prepare(request: OnThread & { spec: RunSpec }): Promise<PreparedRun>;
  /** Creates the thread, unless it exists. */
  createThread?(request: OnThread & ThreadDetails): Promise<unknown>;
  /** Gives a title to a thread that has none, as one that began with a write. */
  nameThread?(request: OnThread & ThreadDetails): Promise<unknown>;

  /** Throws `not-found` for a run that was rolled back. Without it, the end of the stream ends the run. */
  getRun?(request: OnThread & { runId: string }): Promise<RunRecord>;
  /** Running and pending runs, in the order in which they run. */
  activeRuns?(request: OnThread): Promise<RunRecord[]>;
  /** Every run of the thread, oldest first. */
  allRuns?(request: OnThread): Promise<RunRecord[]>;
  /** How these threads stand, in one request. A server that cannot choose by id lists its most recently updated. */
  activity?(request: OnThread & { ids: string[]; limit: number }): Promise<ThreadActivity[]>;
  /** The run whose spec had this key. */
  findRun?(request: OnThread & { key: string }): Promise<RunRecord | undefined>;
  /** Whether the run is listed as running, and yet the server has nothing of it to replay. */
  isStalled?(request: OnThread & { runId: string }): Promise<boolean>;
  /** A run that is already over is no failure. Without it, a stop only aborts the stream. */
  cancel?(request: OnThread & { runId: string; action: 'interrupt' | 'rollback' }): Promise<unknown>;

  /** The newest checkpoint, or the named one. Throws `not-found` for an unknown thread. */
  snapshot?(request: OnThread & { checkpointId?: string | undefined }): Promise<Snapshot>;
  /**
   * Corrects what a snapshot of a thread at rest says of its interrupts and paused subgraphs.
   * `pending` holds the interrupts that wait, where a stream has just told.
   */
  review?(request: OnThread & { snapshot: Snapshot; pending?: readonly Interrupt[] | undefined }): Promise<Snapshot>;
  /** Why a reviewed snapshot has work left. */
  standstill?(request: OnThread & { snapshot: Snapshot }): Promise<Standstill | undefined>;

  /** Checkpoints of all branches, newest first, older than the checkpoint `before`. `runId` comes from `lineage`. */
  history?(request: OnThread & { limit: number; before?: string | undefined; runId?: string }): Promise<Snapshot[]>;
  /** Every run of the thread, oldest first, if their `forkedAt` tells every fork. That is cheaper than its history. */
  lineage?(request: OnThread): Promise<RunRecord[] | undefined>;
  /** For a thread that only the browser keeps: resolves when its run is over and saved. Other tabs wait until then. */
  settled?(request: OnThread): Promise<unknown>;
  /** Adds a checkpoint, through the graph's reducers. */
  write?(
    request: OnThread & { values: Values | null; asNode?: string | undefined; checkpointId?: string | undefined },
  ): Promise<unknown>;
  /** Throws if checkpoints that the page keeps have not reached their storage. The thread goes on all the same. */
  checkSaved?(request: OnThread): Promise<unknown>;
  /** The graph's nodes and edges, for lean mode. */
  graph?(request: OnThread): Promise<unknown>;
}

/** What a thread needs of any server. Each ref has its own, built from its `apiUrl`, `headers` and `fetch`. */
export interface Backend extends BackendRequests {
  /** The events of a run that has started, from a reader's position. Without it, the run's status is polled. */
  join?(request: OnThread & OpenRequest & { runId: string; position: string }): AsyncIterable<StreamEvent>;
  /** For a run that is joined. It passes over the events that `from` already covers. */
  reader?(runId: string, from: Snapshot | undefined): RunReader;
  /** The `usage` error for a call that needs a member which is missing. */
  lacks(member: keyof Backend): StreamResourceError;
}
