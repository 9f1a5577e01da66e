import { type OpenRequest, type RunEnd, type StreamEvent, toStreamError } from 'stream-resource/internal';
import { abortable, childController } from '../abort';
import type { Link } from '../link';
import type { Reading } from './rules';

export interface RunConnection {
  isRejoin: boolean;
  open(request: OpenRequest): AsyncIterable<StreamEvent>;
  onOpen(runId?: string): void;
  /** A rejoin has gone unanswered for a while. */
  onLate(): void;
  /** Returns whether to go on reading. */
  take(event: StreamEvent, reading: Reading): boolean;
  /** Resolves to `undefined` while the run goes on. */
  askForEnd(signal: AbortSignal): Promise<RunEnd | undefined>;
  canRejoin(): boolean;
}

/** Silence shorter than this means nothing. */
const PAUSE_MS = 1000;
const LATE_TICKS = 3;

/** Reads one connection of a run until it ends, breaks, or is no longer worth waiting on. */
export async function connect(link: Link, parent: AbortSignal, connection: RunConnection): Promise<Reading> {
  const { idleMs } = link.member.reconnect;
  const { isRejoin } = connection;
  const controller = childController(parent);
  const { signal } = controller;
  const reading: Reading = {};
  const tickMs = Math.min(PAUSE_MS, idleMs / 2);
  let heardAt = Date.now();
  let askedAt = 0;
  let events = 0;
  let ticks = 0;

  function onOpen(runId?: string): void {
    if (signal.aborted) return;
    reading.isOpen = true;
    connection.onOpen(runId);
  }

  async function read(): Promise<void> {
    for await (const event of connection.open({ signal, onOpen })) {
      if (signal.aborted) return;
      if (!reading.isOpen) onOpen();
      heardAt = Date.now();
      events++;
      if (!connection.take(event, reading)) return;
    }
  }

  // A proxy may hold the headers back until the first event, and a crashed server may send heartbeats for a run that
  // is over. In both cases only the run's status tells.
  async function watch(): Promise<void> {
    const isEmptyRejoin = ++ticks === 1 && isRejoin && !events;
    if (ticks === LATE_TICKS && isRejoin && !reading.isOpen) connection.onLate();
    if (!isEmptyRejoin && Date.now() - Math.max(heardAt, askedAt) < idleMs + tickMs) return;
    askedAt = Date.now();
    const before = events;
    const end = await connection.askForEnd(signal);
    if (events > before || signal.aborted) return;
    if (!end) return onOpen();
    reading.end = end;
    reading.isAsked = true;
    controller.abort();
  }

  const watchdog = setInterval(() => watch().catch(() => undefined), tickMs);
  // A connection from before the network changed may hang, though the network is back.
  const unsubscribe = link.onWake(() => {
    reading.isWoken = connection.canRejoin() && (!reading.isOpen || Date.now() - heardAt > PAUSE_MS);
    if (reading.isWoken) controller.abort();
  });
  try {
    await abortable(signal, read());
  } catch (error) {
    reading.failure = toStreamError(error);
  } finally {
    clearInterval(watchdog);
    unsubscribe();
    controller.abort();
  }
  parent.throwIfAborted();
  reading.isQuiet = reading.isOpen && Date.now() - heardAt >= idleMs / 2;
  return reading;
}
