import type { AgentEvent } from '../backend/agent-event';
import type { Backend } from '../backend/backend';
import type { RunSettings } from '../backend/run';
import type { Snapshot } from '../backend/snapshot';
import type { StateChannels } from '../protocol/channels';
import type { Values } from '../protocol/json';
import type { RunOutcome } from '../protocol/progress';
import type { MultitaskStrategy, StreamEvent } from '../protocol/wire';
import type { ThreadView } from './thread-view';

export type BrowserToolRunner = (args: Values, context: { signal: AbortSignal }) => unknown;

/** The events that refs are told of. */
export type News = Extract<AgentEvent, { type: 'custom' | 'update' }>;

/** Something to tell a ref once its signals have changed. */
export type Notice = { type: 'created'; threadId: string } | { type: 'finish'; outcome: RunOutcome } | News;

/** A ref, as its thread sees it. */
export interface Member {
  readonly backend: Backend;
  readonly reconnect: { idleMs: number; maxDelayMs: number; giveUpMs: number };
  readonly throttleMs: number;
  /** It asks for updates in place of snapshots. */
  readonly asksForLean: boolean;
  readonly multitaskStrategy: MultitaskStrategy;
  readonly closeToolCalls: boolean;
  readonly channels: StateChannels | undefined;
  readonly browserTools: Readonly<Record<string, BrowserToolRunner | { execute: BrowserToolRunner } | undefined>>;
  readonly credentials: Credentials;
  /** The options that can be Signals, as they stand now. */
  defaults(): RunSettings & { threadMetadata?: Values | undefined };
  readonly screen: {
    show(view: ThreadView): void;
    /** Since the last `show()`, drafts have grown and nothing else has changed. */
    showTokens(): void;
  };
  notify(notice: Notice): void;
  /** Gets each event of the wire, for a ref that logs them. */
  readonly overhear: ((event: StreamEvent) => void) | undefined;
}

/** Who a ref's requests are made as, as far as the page can tell. Equal texts mean the same user. */
export interface Credentials {
  /** The function that gives them. Refs that share one ask as the same user, though each call may give other headers. */
  readonly source: unknown;
  /** Those of its latest request. */
  readonly sent: string | undefined;
  /** Those that a request would have now. `undefined` if they cannot be read. */
  current(): string | undefined | Promise<string | undefined>;
  /** Cuts them out of a server's text. */
  redact(text: string): string;
}

/** Which thread a ref asks for, and for whom. */
export interface ThreadAddress {
  /** Equal for refs that reach the same server with the same static headers. */
  server: unknown;
  assistantId: string;
  messagesKey: string;
  threadId: string | null;
  userKey: string | null;
  /** Whether `userKey` still names the user who is signed in. */
  isSignedIn(): boolean;
  /** Stands for the ref where nothing tells who the user is. Only it gets back what the server cannot vouch for. */
  holder: object | undefined;
}

/** A thread as a server render hands it to the browser. */
export interface Handover {
  snapshot: Snapshot;
  isRunning: boolean;
}

/** What this page has done to a thread. */
export interface ThreadChange {
  threadId: string;
  /** `run`: one has started or ended. `write`: its state was written. `thread`: it was created, renamed or deleted. */
  of: 'run' | 'write' | 'thread';
}

/** What the place where the app runs can do. */
export interface Platform {
  /** False in a server render. */
  readonly canStream: boolean;
  /** Calls back when the browser comes online or the tab becomes visible. Returns a function that stops it. */
  onWake(listener: () => void): () => void;
  /** Runs one publish where the framework will notice it. */
  publish(write: () => void): void;
  /** Makes a server render wait for this work. */
  track(work: Promise<unknown>): void;
  threadChanged(change: ThreadChange): void;
  saveHandover(key: string, handover: Handover): void;
  takeHandover(key: string): Handover | undefined;
}
