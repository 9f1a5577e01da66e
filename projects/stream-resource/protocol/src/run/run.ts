import { type StreamEvent, StreamResourceError } from 'stream-resource';
import { type AgentEvent, parseJson, redact, type RunEnd, type RunRecord, toStreamError } from '../engine';
import type { EventOf, ProtocolEvent } from '../events';
import type { LocalRun } from '../store/local-thread';
import { Feed } from './feed';
import type { Listener } from './http';
import { RunCheckpoints, type RunPlace } from './run-checkpoints';
import type { RunFold } from './run-fold';

export type Events = AsyncIterable<ProtocolEvent | readonly ProtocolEvent[]>;

/** Calls the protocol. */
export interface RunSource {
  run(signal: AbortSignal, listener: Listener): Events;
  rejoin: ((signal: AbortSignal, listener: Listener) => Events) | undefined;
}

/** A server may still report an error after its end, such as a failed save. Most close the stream at once. */
const AFTER_END_MS = 500;
/** The pause before each try to rejoin. The tries start over once a rejoin has got further than the stream before. */
const REJOIN_PAUSES_MS = [0, 500, 2000];

/** One run, from its request to its last checkpoint. It is read to its end, also while no view follows it. */
export class Run implements LocalRun, Listener {
  readonly feed = new Feed();
  readonly done: Promise<void>;
  secrets: readonly string[] = [];
  readonly #place: RunPlace;
  readonly #checkpoints: RunCheckpoints;
  readonly #abort = new AbortController();
  #fold: RunFold;
  #hasStarted = false;
  #onStart: (() => void) | undefined;
  /** What the view has not been told yet. */
  #untold: AgentEvent[] = [];
  /** The server's event that the protocol is reading, and whether more have arrived with it. */
  #wire: StreamEvent | undefined;
  #hasMore = false;
  #hasUnstoredResult = false;
  #eventCount = 0;
  /** Set from the `end` event until the run is over. */
  #ending: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly record: RunRecord,
    place: RunPlace,
  ) {
    this.#place = place;
    this.#checkpoints = new RunCheckpoints(place);
    this.#fold = this.#checkpoints.createFold();
    this.done = new Promise((resolve) => this.#abort.signal.addEventListener('abort', () => resolve()));
  }

  get branchId(): string {
    return this.#place.branchId ?? this.#place.thread.id;
  }

  /** Resolves once the server has taken the run. If it has not, this throws and the run leaves no trace. */
  async start(source: RunSource, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => this.#hasStarted || this.stop());
    const started = new Promise<void>((resolve) => (this.#onStart = resolve));
    this.#checkpoints.storeApprovals();
    if (this.#place.plan.answers) void this.#follow(source);
    else {
      this.#begin();
      this.#end({ status: 'success' });
    }
    await Promise.race([started, this.done]);
    if (!this.#hasStarted) throw this.record.end!.problem ?? new StreamResourceError('graph', 'The run was cancelled.');
  }

  stop(): void {
    if (this.#ending) this.#finish();
    else this.#cutShort({ status: 'cancelled' });
  }

  heard(wire: StreamEvent, hasMore: boolean): void {
    if (this.#wire) this.feed.add(this.#wire, []);
    this.#wire = wire;
    this.#hasMore = hasMore;
  }

  waits(): void {
    const isBehind = this.#wire ?? this.#hasMore;
    this.#hasMore = false;
    if (isBehind && this.#hasStarted && !this.#ending && !this.record.end) this.#tell(undefined);
  }

  async #follow({ run, rejoin }: RunSource): Promise<void> {
    const { signal } = this.#abort;
    let problem = await this.#read(() => run(signal, this));
    for (let tries = 0, furthest = this.#eventCount; tries < REJOIN_PAUSES_MS.length; tries++) {
      if (!rejoin || !this.#hasStarted || this.#ending || problem.code !== 'network') break;
      await new Promise((resume) => setTimeout(resume, REJOIN_PAUSES_MS[tries]));
      if (signal.aborted) break;
      const failure = await this.#read(() => rejoin(signal, this), true);
      if (this.#eventCount) problem = failure;
      // The server has answered, and has no such run.
      else if (failure.code !== 'network' || failure.reason) break;
      if (this.#eventCount > furthest) [tries, furthest] = [-1, this.#eventCount];
    }
    if (this.#ending) this.#finish();
    else this.#cutShort({ status: 'error', problem });
  }

  /** Resolves to the error that ends the run, unless one of these events has ended it. */
  async #read(open: () => Events, isReplay = false): Promise<StreamResourceError> {
    this.#eventCount = 0;
    try {
      for await (const yielded of open()) {
        const events = (Array.isArray(yielded) ? yielded : [yielded]) as readonly ProtocolEvent[];
        if (!events.length) continue;
        if (!this.record.end) this.#take(isReplay && !this.#eventCount ? [{ type: 'restart' }, ...events] : events);
        if (this.record.end) break;
      }
    } catch (problem) {
      return toStreamError(problem);
    }
    const message = 'The stream ended before the run had finished. Call retry().';
    return new StreamResourceError('network', message, { reason: 'stream-ended' });
  }

  #take(events: readonly ProtocolEvent[]): void {
    this.#eventCount++;
    for (let at = 0; at < events.length && !this.record.end; at++) {
      const told = this.#apply(events[at]!);
      if (told) this.#queue(told);
    }
    if (!this.#ending && !this.record.end) this.#tell(events[0]);
  }

  #queue(events: AgentEvent[]): void {
    this.#untold = this.#untold.length ? this.#untold.concat(events) : events;
  }

  #apply(event: ProtocolEvent): AgentEvent[] | void {
    if (event.type === 'error') return this.#fail(event);
    if (!this.#hasStarted) this.#begin();
    if (event.type === 'restart') {
      clearTimeout(this.#ending);
      this.#ending = undefined;
      this.#fold = this.#checkpoints.createFold();
      return [{ type: 'restart' }, this.#checkpoints.start];
    }
    if (this.#ending) return;
    if (event.type === 'end') {
      if (event.isCancelled) return this.stop();
      this.#ending = setTimeout(() => this.#finish(), AFTER_END_MS);
    }
    if (event.type === 'tool-result') this.#hasUnstoredResult = true;
    return this.#fold.apply(event);
  }

  #begin(): void {
    this.#hasStarted = true;
    this.#place.thread.run = this;
    // A run that is rejoined after a reload has stored its input then.
    if (this.#place.from.runId !== this.record.id) this.#checkpoints.storeInput();
    this.#untold = [this.#checkpoints.start];
    this.#onStart?.();
  }

  /**
   * After a stop, the server may hold a question that the page never heard of, and pass over the next message. So
   * that message does not show as stored until the run has done something.
   */
  get #isInputInDoubt(): boolean {
    const { from, plan } = this.#place;
    return (
      plan.movesOn && !!from.unfinished && this.#untold.length === 1 && this.#untold[0] === this.#checkpoints.start
    );
  }

  #tell(cause: ProtocolEvent | undefined): void {
    if (!this.#hasMore) {
      const flushed = this.#fold.flush();
      if (flushed.length) this.#queue(flushed);
      // A tool has had its effect, which a reload must not hide.
      if (this.#hasUnstoredResult) this.#checkpoints.storeConfirmed(this.#fold);
      this.#hasUnstoredResult = false;
    }
    if (!this.#isInputInDoubt) this.#emit(cause);
  }

  /** `onEvent` gets the server's event, or the protocol's where it has none of its own. */
  #emit(cause: ProtocolEvent | undefined): void {
    const events = this.#untold;
    this.#untold = [];
    if (this.#wire || events.length) this.feed.add(this.#wire ?? { event: 'protocol', data: cause ?? {} }, events);
    this.#wire = undefined;
  }

  /** An agent's error may quote the request's headers, and is both shown and stored. */
  #fail(event: EventOf<'error'>): void {
    const message = `The agent ${this.#hasStarted ? 'failed' : 'refused the run'}: ${redact(event.message, this.secrets)}`;
    const cause = parseJson(redact(JSON.stringify(event.cause ?? event), this.secrets));
    if (this.#wire) this.#wire = { ...this.#wire, data: cause };
    this.#cutShort({ status: 'error', problem: new StreamResourceError('graph', message, { cause }) });
  }

  // No `end` goes to the view, so that it reads the thread once more: another tab may have changed or deleted it.
  #finish(): void {
    if (this.record.end) return;
    if (this.#isInputInDoubt && this.#fold.asked.some((asked) => asked.type === 'interrupt' && asked.blocksInput)) {
      this.#untold = [];
      return this.#end(this.#checkpoints.storeRefusal(this.#fold));
    }
    const { end, events } = this.#checkpoints.storeEnd(this.#fold);
    this.#queue(events);
    this.#end(end);
  }

  #cutShort(end: RunEnd): void {
    if (this.record.end) return;
    if (this.#hasStarted) this.#checkpoints.storeConfirmed(this.#fold, end);
    else if (isRefusal(end)) this.#checkpoints.erase();
    this.#end(end);
  }

  #end(end: RunEnd): void {
    const { record, branchId, done } = this;
    const { thread } = this.#place;
    clearTimeout(this.#ending);
    Object.assign(record, { status: 'ended', end });
    this.#emit({ type: 'end' });
    this.feed.close();
    this.#abort.abort();
    // The thread outlives its views, and must not hold on to the run's events.
    if (thread.run === this) thread.run = endedRun(record, branchId, done);
  }
}

/** Whether a request that has not started a run is sure to have had no effect. */
function isRefusal({ problem }: RunEnd): boolean {
  if (!(problem instanceof StreamResourceError)) return false;
  return problem.status ? problem.status < 500 && problem.status !== 408 : problem.code !== 'network';
}

/** A run of which only the outcome is left. */
export function endedRun(record: RunRecord, branchId: string, done = Promise.resolve()): LocalRun {
  return { record, branchId, done, feed: new Feed().close(), stop: () => undefined };
}
