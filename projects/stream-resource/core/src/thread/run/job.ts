import type { ConnectionState, RunOutcome, StreamResourceError } from 'stream-resource/internal';
import type { Attempt } from '../outbox/outbox';
import type { Parts } from '../parts';
import type { Announcer } from './announcer';
import type { BrowserToolCalls } from './browser-tools';
import type { Precedent } from './precedent';

/** `interrupt` and `rollback` cancel on the server; `detach` only stops listening. */
export type StopAction = 'interrupt' | 'rollback' | 'detach';

/** Carries out the outbox's active entry: a run or a write. */
export interface Job {
  readonly attempt: Attempt;
  readonly connection: ConnectionState;
  start(): void;
  stop(action: StopAction): Ending;
}

/** How a job ends, once its view is final. */
export interface Ending {
  outcome: RunOutcome;
  /** Settles it with the server, and may explain its error better. Nothing else starts until that is done. */
  close(): Promise<StreamResourceError | void>;
  /** Its run was rolled back, so there is nothing to retry. */
  isErased?: boolean | undefined;
  /** The keys of the rows of input that it has left in `messages()`. */
  guessed?: readonly string[] | undefined;
}

export interface JobContext extends Parts {
  readonly announcer: Announcer;
  readonly precedent: Precedent;
  readonly tools: BrowserToolCalls;
  /** Brings the view up to date, and blocks the thread until it is. */
  refresh(): Promise<void>;
  /** A job that is not stopped calls one of these two, once. */
  settle(ending: Ending): void;
  /** The thread is not as we thought, and nothing has been applied. The entry starts again when the view has caught up. */
  postpone(conflict: StreamResourceError): void;
}
