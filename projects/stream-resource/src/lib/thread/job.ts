import type { ConnectionState, RunOutcome } from '../protocol/progress';
import type { Announcer } from './announcer';
import type { History } from './history';
import type { RunRequests } from './run-request';
import type { Submission } from './submission';
import type { Thread } from './thread';

/** `interrupt` and `rollback` cancel on the server; `detach` only stops listening. */
export type StopAction = 'interrupt' | 'rollback' | 'detach';

/** A submission whose turn has come. */
export interface Job {
  readonly submission: Submission;
  readonly connection: ConnectionState;
  start(): void;
  stop(action: StopAction): void;
}

export interface JobContext {
  thread: Thread;
  history: History;
  requests: RunRequests;
  announcer: Announcer;
  /**
   * Called once, when the view of the job is final. `close` then settles it with the server, and may add to the
   * outcome; nothing else starts on the thread until it is done.
   */
  settle(outcome: RunOutcome, close: () => Promise<void>): void;
}
