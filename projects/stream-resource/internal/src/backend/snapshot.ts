import type { Values } from '../common/json';
import type { Interrupt, ThreadState } from '../common/wire';

/** A thread at one checkpoint. */
export interface Snapshot {
  values: Values;
  /** Absent on an empty thread. */
  checkpointId?: string | undefined;
  parentId?: string | undefined;
  /** The run that wrote the checkpoint. */
  runId?: string | undefined;
  /** The server has this checkpoint. Asked for one that it lacks, it may answer with an empty state of that id. */
  isStored?: boolean;
  /** A write made the checkpoint, and no run. */
  isWrite?: boolean;
  /** The input that the next checkpoint holds, where this one records it. At a pause: the input being worked on. */
  input?: Values | undefined;
  /** The nodes that would run next. Absent if the server does not say. */
  next?: string[] | undefined;
  /** The tasks of the step that it stands before. Absent if the server does not say. */
  tasks?: Task[] | undefined;
  /** As `history()` lists it. The engine reads nothing from it. */
  state: ThreadState;
}

export interface Task {
  id: string;
  name: string;
  /** The questions that wait for an answer. */
  interrupts: Interrupt[];
  /** It has had an answer and asks again, perhaps under the same id. */
  asksAgain?: boolean;
  error?: unknown;
  /** What it wrote, if it has finished. The values show it, but no checkpoint holds it yet. */
  writes?: Values | undefined;
  subgraph?: Snapshot | undefined;
  /** On a task that was answered and cut short: the answers that the server lost, by interrupt id. */
  lostAnswers?: Values;
}

/** Why a thread that asks nothing has work left. Otherwise its run was cancelled. */
export type Standstill = { at: 'breakpoint' } | { at: 'failure'; problem: unknown };
