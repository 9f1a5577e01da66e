import type { StreamResourceError } from '../../protocol/error';
import type { ConnectionState, RunOutcome } from '../../protocol/progress';
import type { Turn } from '../outbox/turn';
import type { Parts } from '../parts';
import type { Announcer } from './announcer';
import type { Precedent } from './precedent';

/** `interrupt` and `rollback` cancel on the server; `detach` only stops listening. */
export type StopAction = 'interrupt' | 'rollback' | 'detach';

/** A turn that has come: a run or a write. */
export interface Job {
  readonly turn: Turn;
  readonly connection: ConnectionState;
  start(): void;
  stop(action: StopAction): void;
}

/** How a job ends, once its view is final. */
export interface Ending {
  outcome: RunOutcome;
  /** Settles it with the server, and may explain its error better. Nothing else starts until that is done. */
  close(): Promise<StreamResourceError | void>;
  /** Its run was rolled back, so there is nothing to retry. */
  isErased?: boolean;
}

export interface JobContext extends Parts {
  readonly announcer: Announcer;
  readonly precedent: Precedent;
  /** Brings the view up to date, and blocks the thread until it is. */
  refresh(): Promise<void>;
  /** A job calls one of these, once. */
  settle(ending: Ending): void;
  /** The thread is not as we thought, and nothing has been applied. The turn comes again when the view has caught up. */
  postpone(conflict: StreamResourceError): void;
}
