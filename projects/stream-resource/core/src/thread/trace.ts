import type { RunOutcome, RunSpec, StreamEvent } from 'stream-resource/internal';

/** A step in the life of a run, for the inspector. A thread follows one run at a time, so none names its run. */
export type Trace =
  /** A run that has to wait after all starts a second time, with no `end` between. */
  | { type: 'start'; kind: string }
  /** Absent for a run that is joined. */
  | { type: 'request'; spec: RunSpec }
  | { type: 'event'; event: StreamEvent }
  | { type: 'end'; outcome: RunOutcome };
