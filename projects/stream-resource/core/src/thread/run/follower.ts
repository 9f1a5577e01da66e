import {
  advise,
  type AgentEvent,
  type ConnectionState,
  type PreparedRun,
  type RunEnd,
  type RunReader,
  type StreamEvent,
  StreamResourceError,
  toStreamError,
  unlessMissing,
} from 'stream-resource/internal';
import { childController } from '../abort';
import { Backoff } from '../backoff';
import type { Link } from '../link';
import type { DeliveryStep } from '../outbox/delivery';
import { connect, type RunConnection } from './connection';
import { afterConnection, type Reading, isRefusal, mayHoldMore } from './rules';
import type { Pulse } from './stall';

export interface RunListener {
  /** One event of the wire, and what it means. */
  take(wire: StreamEvent, events: readonly AgentEvent[]): void;
  /** The request has gone out, has been refused, or has made a run. */
  delivered(step: DeliveryStep): void;
  /** The run's id or the connection has changed. */
  changed(): void;
}

/** A request whose answer was lost may still be on its way to the server, so its run is looked for a few times. */
const LOOKUPS = 3;

/** One run's events, each once and in order, over as many connections as it takes. */
export class Follower {
  readonly #link: Link;
  readonly #signal: AbortSignal;
  readonly #listener: RunListener;
  readonly #backoff: Backoff;
  #runId: string | undefined;
  #reader: RunReader | undefined;
  #connection: ConnectionState = 'connecting';
  /**
   * - `whole`: one connection brought all, with the end.
   * - `unsure`: events may be missing. A stream that only closes without an end is usual for some servers.
   * - `broken`: a connection has failed or been dropped.
   */
  #stream: 'whole' | 'unsure' | 'broken' = 'whole';
  #heard = 0;
  #hasRejoined = false;

  constructor(link: Link, runId: string | undefined, signal: AbortSignal, listener: RunListener) {
    this.#link = link;
    this.#runId = runId;
    this.#signal = signal;
    this.#listener = listener;
    this.#backoff = new Backoff(link, signal);
  }

  get runId(): string | undefined {
    return this.#runId;
  }

  get connection(): ConnectionState {
    return this.#connection;
  }

  get stream(): 'whole' | 'unsure' | 'broken' {
    return this.#stream;
  }

  get pulse(): Pulse {
    return { runId: this.#runId, heard: this.#heard, isUnbroken: !this.#hasRejoined };
  }

  /** It has sent the run's request, or joined the run. */
  get hasBegun(): boolean {
    return !!this.#reader;
  }

  /** Sends the run's request, and follows the run to its end. */
  async start({ open, reader }: PreparedRun, key: string): Promise<RunEnd> {
    this.#reader = reader;
    this.#listener.delivered({ type: 'sent', mark: key });
    const reading = await this.#connect(open);
    const { end, failure, isOpen } = reading;
    if (end) return end;
    if (!failure && !this.#link.can('getRun')) return { status: 'success' };
    if (this.#runId) return this.#follow(reading);
    if (failure && isRefusal(failure)) {
      if (!isOpen) this.#listener.delivered({ type: 'unsent' });
    } else if (await this.#lookUp(key, reading)) return this.#follow(reading);
    const advice = ngDevMode && 'Check apiUrl.';
    throw failure ?? new StreamResourceError('protocol', advise('The stream ended without a run.', advice));
  }

  /** Follows a run from its first event. */
  async join(reader: RunReader | undefined): Promise<RunEnd> {
    this.#reader = reader;
    return this.#follow(await this.#rejoin());
  }

  /** Resolves to whether a request that had no answer has made a run. */
  async find(key: string): Promise<boolean> {
    if (this.#link.can('findRun')) this.#identify((await this.#link.call('findRun', { key }, this.#signal))?.id);
    return !!this.#runId;
  }

  async #lookUp(key: string, { failure, isOpen }: Reading): Promise<boolean> {
    for (let left = LOOKUPS; this.#link.can('findRun');) {
      try {
        if (await this.find(key)) return true;
        left--;
      } catch (error) {
        // A run that the server has accepted is worth waiting out an outage for.
        if (!isOpen || !toStreamError(error).retryable) left--;
      }
      if (left <= 0 || failure?.retryAfterMs) break;
      this.#set('reconnecting');
      await this.#backoff.wait();
    }
    return false;
  }

  async #follow(reading: Reading): Promise<RunEnd> {
    this.#doubt();
    for (let wasOver = false; !reading.end; reading = await this.#rejoin()) {
      const step = afterConnection(reading, this.#link.can('getRun'), this.#link.can('join'));
      if (step === 'fail') throw reading.failure;
      if (step === 'finish') return { status: 'success' };
      if (reading.place || reading.isQuiet) this.#backoff.reset();
      if (step === 'rejoin') continue;
      if (reading.failure) this.#set('reconnecting');
      const end = step === 'ask' ? await this.#askOrWait() : await this.#wait(reading.failure);
      if (end && this.#isFinal(end, reading, wasOver)) return end;
      wasOver ||= !!end;
    }
    return reading.end;
  }

  #isFinal({ status }: RunEnd, reading: Reading, wasOver: boolean): boolean {
    return status === 'gone' || !this.#link.can('join') || !mayHoldMore(reading, wasOver);
  }

  /** Resolves to the run's end, or once it is time to rejoin. */
  async #askOrWait(): Promise<RunEnd | undefined> {
    const request = childController(this.#signal);
    const unsubscribe = this.#link.onWake(() => request.abort());
    let failure: StreamResourceError | undefined;
    try {
      const end = await this.#askForEnd(request.signal);
      if (end) return end;
    } catch (error) {
      if (request.signal.aborted) return undefined;
      failure = toStreamError(error);
    } finally {
      unsubscribe();
      request.abort();
    }
    return this.#wait(failure);
  }

  async #wait(failure: StreamResourceError | undefined): Promise<undefined> {
    this.#set('reconnecting');
    await this.#backoff.wait(failure);
  }

  /** `undefined` while the run goes on. */
  async #askForEnd(signal: AbortSignal): Promise<RunEnd | undefined> {
    const link = this.#link;
    const run = await link.call('getRun', { runId: this.#runId! }, signal).catch(unlessMissing);
    // A gateway without its server answers 404 to everything, and that is no rollback.
    if (!run && link.can('snapshot')) await link.call('snapshot', {}, signal);
    this.#backoff.reached();
    return run ? run.end : { status: 'gone' };
  }

  async #rejoin(): Promise<Reading> {
    const link = this.#link;
    this.#signal.throwIfAborted();
    this.#hasRejoined = true;
    const backend = link.backendOf();
    const from = { threadId: link.id!, runId: this.#runId!, position: this.#reader?.reconnect?.() ?? '' };
    return backend.join ? this.#connect((request) => backend.join!({ ...request, ...from }), true) : {};
  }

  async #connect(open: RunConnection['open'], isRejoin = false): Promise<Reading> {
    const reading = await connect(this.#link, this.#signal, {
      isRejoin,
      open,
      onOpen: (runId) => {
        this.#connection = 'open';
        if (!this.#identify(runId)) this.#listener.changed();
      },
      onLate: () => this.#set('reconnecting'),
      take: (event, current) => this.#take(event, current),
      askForEnd: (signal) => (this.#runId ? this.#askForEnd(signal) : Promise.reject()),
      canRejoin: () => !!this.#runId && this.#link.can('join'),
    });
    if (reading.isAsked) this.#doubt();
    if (reading.failure && !reading.end) this.#stream = 'broken';
    return reading;
  }

  /** Returns whether to go on reading this connection. */
  #take(wire: StreamEvent, reading: Reading): boolean {
    const reader = this.#reader!;
    const events = reader.read(wire);
    if (!events) return true;
    this.#heard++;
    const last = events[events.length - 1];
    reading.place = reader.place ?? 'in-step';
    if (last?.type === 'astray') return false;
    if (last?.type === 'start') this.#identify(last.runId);
    this.#listener.take(wire, events);
    if (last?.type !== 'end') return true;
    // An end that does not say how is put to the run, if there is one to ask.
    reading.end = last.end ?? (this.#runId ? undefined : { status: 'success' });
    reading.place = undefined;
    return false;
  }

  #doubt(): void {
    if (this.#stream === 'whole') this.#stream = 'unsure';
  }

  /** Returns whether the id is news. */
  #identify(runId: string | undefined): boolean {
    if (!runId || this.#runId) return false;
    this.#runId = runId;
    this.#listener.delivered({ type: 'accepted', runId });
    this.#listener.changed();
    return true;
  }

  #set(connection: ConnectionState): void {
    if (connection === this.#connection) return;
    this.#connection = connection;
    this.#listener.changed();
  }
}
