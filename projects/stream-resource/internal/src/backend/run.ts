import type { Values } from '../common/json';
import type { PageDescription } from '../common/page';
import type { GotoTarget, MultitaskStrategy, RunConfig, StreamEvent } from '../common/wire';
import type { AgentEvent, RunEnd } from './agent-event';
import type { Snapshot } from './snapshot';

/** What a run keeps when it is continued. */
export interface RunSettings {
  config?: RunConfig | undefined;
  context?: object | undefined;
  /** The keys of those two, and of `config.configurable`, that a `submit()` gave. Absent if that is not known. */
  givenNames?: readonly string[] | undefined;
  /** The server has stored `context` and `config.configurable` as one. */
  isOneContext?: boolean;
}

/** Options of one run that reach the server as the user gave them. */
export interface RunExtras {
  metadata?: Values | undefined;
  interruptBefore?: '*' | readonly string[] | undefined;
  interruptAfter?: '*' | readonly string[] | undefined;
  durability?: 'sync' | 'async' | 'exit' | undefined;
}

/** A run to start. With neither input nor a command, it continues from where the thread stands. */
export interface RunSpec extends RunSettings, RunExtras {
  /** Finds the run if the answer to its request is lost. */
  key: string;
  /** New input, or with a command its update. */
  input: Values | null;
  command: { answers: Values | undefined; goto: GotoTarget | readonly GotoTarget[] | undefined } | undefined;
  /** It carries on with the step that `head` stands before. */
  continues: boolean;
  /** Where it starts, if not at the thread's newest checkpoint. */
  checkpointId: string | undefined;
  strategy: MultitaskStrategy;
  /** The state as last fetched, without its values, unless a run has moved past it. */
  head: Snapshot | undefined;
  /** What `config` and `context` were merged from. Later layers win. */
  layers: readonly RunSettings[];
  /** For a run that answers a turn again from its start: the checkpoint that records that turn's input. */
  beforeTurn?: Snapshot | undefined;
  /** Absent unless the app uses `stream-resource/copilot`. */
  page?: PageDescription | undefined;
  /** The last run that this page asked for on the thread named a checkpoint. */
  followsFork: boolean;
}

/** A run as the server lists it. */
export interface RunRecord {
  id: string;
  status: 'pending' | 'running' | 'ended';
  /** Set once it has ended. */
  end: RunEnd | undefined;
  /** The `key` of its spec, if we started it. */
  key: string | undefined;
  input: Values | null;
  /** The earlier checkpoint at which it started, where that is known. */
  forkedAt?: string | undefined;
  /** The ids of the interrupts that it answers, where the server says. */
  answered: string[] | undefined;
  settings: RunSettings;
}

/** Reads one run's events, over all its connections. */
export interface RunReader {
  /** What an event means, which may be nothing. `undefined` for a replay of one that has been read. */
  read(event: StreamEvent): readonly AgentEvent[] | undefined;
  /** Where in the run the latest event stood. Without it, a cut is taken to have lost something. */
  readonly place?: 'in-answer' | 'in-step' | 'between-steps';
  /** Another connection is about to open. Returns the position from which it should go on. */
  reconnect?(): string;
}

export interface OpenRequest {
  signal: AbortSignal;
  /** Call this once the server has accepted the request, with the run's id if that is known. */
  onOpen(runId?: string): void;
}

/** A run whose request is ready. */
export interface PreparedRun {
  /** Sends the request. Is called at most once. */
  open(request: OpenRequest): AsyncIterable<StreamEvent>;
  reader: RunReader;
}
