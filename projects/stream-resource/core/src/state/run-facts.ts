import type { Values } from 'stream-resource/internal';

/** What is known of a run before its first event. */
export interface RunStart {
  runId: string | null;
  /** It carries on with a step that was paused or has failed. */
  continues?: boolean;
  /** It is joined, and the view already shows a state that it may have written. */
  catchesUp?: boolean;
  /** The `update` of its command. */
  update?: Values | undefined;
  /** The interrupts that it answers, leaving the others pending. Without it, the run ends them all. */
  answered?: readonly string[] | undefined;
}

/** What the stream of one run has shown so far. */
export interface RunFacts extends RunStart {
  /** The server has started on it: `interrupts` no longer holds what it answered. */
  hasTakenOver?: boolean;
  /** How many root snapshots it has sent before a pause. The first shows that the server has stored its input. */
  snapshots: number;
  /** It has worked without a snapshot of its input, as the functional API does. Its state may tell nothing. */
  isStateless?: boolean | undefined;
  /** It has met an interrupt or a breakpoint. */
  isPaused?: boolean;
  /** An event could not be read. */
  isDamaged?: boolean;
}
