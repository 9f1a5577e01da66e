import type { StateChannels } from '../protocol/channels';
import type { Values } from '../protocol/json';
import type { RunOutcome } from '../protocol/progress';
import type { MultitaskStrategy, RunConfig, StreamEvent, ThreadState } from '../protocol/wire';
import type { StreamTransport } from '../transport/stream-transport';
import type { ThreadView } from './thread-view';

export type BrowserToolRunner = (args: Values, context: { signal: AbortSignal }) => unknown;

/** Something to tell a ref once its signals have changed. */
export type Notice =
  | { type: 'created'; threadId: string }
  | { type: 'event'; event: StreamEvent }
  | { type: 'finish'; outcome: RunOutcome };

/** A ref, as its thread sees it. */
export interface Member {
  readonly transport: StreamTransport;
  readonly reconnect: { idleMs: number; maxDelayMs: number; giveUpMs: number };
  readonly throttleMs: number;
  readonly streamMode: readonly string[];
  readonly multitaskStrategy: MultitaskStrategy;
  readonly closeToolCalls: boolean;
  readonly channels: StateChannels | undefined;
  readonly browserTools: Readonly<Record<string, BrowserToolRunner | undefined>>;
  /** The options that can be Signals, as they stand now. */
  defaults(): { config?: RunConfig | undefined; context?: object | undefined; threadMetadata?: Values | undefined };
  readonly screen: {
    show(view: ThreadView): void;
    /** Since the last `show()`, drafts have grown and nothing else has changed. */
    showTokens(): void;
  };
  notify(notice: Notice): void;
  /** The thread has been dropped, and must be opened anew. */
  reopen(): void;
}

/** A thread as a server render hands it to the browser. */
export interface Handover {
  state: ThreadState;
  isRunning: boolean;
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
  /** A thread was created, or its run has started or ended. */
  threadChanged(threadId: string): void;
  saveHandover(key: string, handover: Handover): void;
  takeHandover(key: string): Handover | undefined;
}
