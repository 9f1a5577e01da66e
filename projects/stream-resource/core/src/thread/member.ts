import type {
  AgentEvent,
  Backend,
  BrowserToolRunner,
  MultitaskStrategy,
  PageSlot,
  RunOutcome,
  RunSettings,
  Snapshot,
  StateChannels,
  StreamEvent,
  Values,
} from 'stream-resource/internal';
import type { Records, Tabs, ThreadChange } from 'stream-resource/internal/storage';
import type { Entry } from './outbox/entry';
import type { ThreadView } from './thread-view';

/** The events that refs are told of. */
export type RunNotice = Extract<AgentEvent, { type: 'custom' | 'update' }>;

/** Something to tell a ref once its signals have changed. */
export type Notice =
  | { type: 'created'; threadId: string }
  /** The server has no such thread, or does not let this user read it. */
  | { type: 'refused' }
  | { type: 'finish'; outcome: RunOutcome }
  | RunNotice;

/** A ref on one thread. The ref makes a new one each time that it opens a thread. */
export interface Member {
  readonly address: ThreadAddress;
  /** The same for all the members of one ref. */
  readonly ref: object;
  readonly backend: Backend;
  readonly reconnect: { idleMs: number; maxDelayMs: number; giveUpMs: number };
  readonly throttleMs: number;
  /** It asks for updates in place of snapshots. */
  readonly asksForLean: boolean;
  readonly multitaskStrategy: MultitaskStrategy;
  readonly closeToolCalls: boolean;
  readonly channels: StateChannels | undefined;
  readonly browserTools: Readonly<Record<string, BrowserToolRunner | { execute: BrowserToolRunner } | undefined>>;
  readonly page: PageSlot;
  /** The keys that `sharedState()` edits. */
  readonly sharedKeys: ReadonlySet<string>;
  /** Cuts the ref's header values out of a server's text. */
  redact(text: string): string;
  /** The options that can be Signals, as they stand now. */
  defaults(): RunSettings & { threadMetadata?: Values | undefined };
  readonly screen: {
    show(view: ThreadView): void;
    /** Since the last `show()`, drafts have grown and nothing else has changed. */
    showTokens(): void;
    /** The user has typed, which changes the outbox and nothing else. */
    showEntries(entries: readonly Entry[]): void;
  };
  notify(notice: Notice): void;
  /** The thread has been closed under the ref, which has to open it anew. */
  reopen(): void;
  /** Gets each event of the wire, for a ref that logs them. */
  readonly overhear: ((event: StreamEvent) => void) | undefined;
}

/** Which thread a ref asks for, and for whom. */
export interface ThreadAddress {
  /** Equal for refs that reach the same server with the same static headers. */
  server: unknown;
  /** Names the outbox in the browser's storage, but for its user. */
  scope: string;
  assistantId: string;
  messagesKey: string;
  threadId: string | null;
  userKey: string | null;
  /** Whether `userKey` still names the user who is signed in. */
  isSignedIn(): boolean;
  /** The user's outbox, for every thread of this `scope`. */
  records: Records;
  /** Whether another tab is still open with this user, and so keeps the entries that name it. */
  isHeldBy(tab: string): Promise<boolean>;
  /** The browser tool calls that any tab of this browser has started. */
  startedCalls: Records;
}

/** A thread as a server render hands it to the browser. */
export interface Handover {
  snapshot: Snapshot;
  isRunning: boolean;
}

/** What the place where the app runs can do. */
export interface Platform {
  readonly tabs: Tabs;
  /** The outbox's records that an open thread holds, or that are being deleted. Another thread may be reading them. */
  readonly takenRecords: Set<string>;
  /** Those that would be lost with this tab. */
  readonly tabBound: Set<string>;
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
