import { StreamResourceError, toStreamError } from '../protocol/error';
import { asString, isRecord } from '../protocol/json';
import type { ConnectionState } from '../protocol/progress';
import type { RunBody, StreamEvent } from '../protocol/wire';
import { childController } from './abort';
import { Backoff } from './backoff';
import { Cursor } from './cursor';
import { type Attempt, connect, type Connection, type RunEnd } from './run-connection';
import { findRun, isActive, unlessMissing } from './run-lookup';
import type { Submission } from './submission';
import type { Thread } from './thread';

export interface RunListener {
  event(event: StreamEvent): void;
  /** The server has started the run over. */
  restart(): void;
  /** The run's id or the connection has changed. */
  change(): void;
}

/** A request whose answer was lost may still be on its way to the server, so its run is looked for a few times. */
const LOOKUPS = 3;

/** One run's events, each once and in order, over as many connections as it takes. */
export class RunEvents {
  connection: ConnectionState = 'connecting';
  /** Events may be missing, so only the server's state can tell how the run ended. */
  hasGap = false;
  /** A connection has failed or been dropped. A stream that only closes without `end` is usual for some servers. */
  wasBroken = false;
  readonly #thread: Thread;
  readonly #submission: Submission;
  readonly #signal: AbortSignal;
  readonly #listener: RunListener;
  readonly #backoff: Backoff;
  readonly #cursor = new Cursor();

  constructor(thread: Thread, submission: Submission, signal: AbortSignal, listener: RunListener) {
    this.#thread = thread;
    this.#submission = submission;
    this.#signal = signal;
    this.#listener = listener;
    this.#backoff = new Backoff(thread, signal);
  }

  /** Starts the run, unless an earlier request has, and follows it to its end. */
  async start(body: RunBody): Promise<RunEnd> {
    const submission = this.#submission;
    if (submission.mayExist) this.#identify(await findRun(this.#thread, submission.key, this.#signal));
    if (submission.runId) return this.join();
    this.#signal.throwIfAborted();
    submission.mayExist = true;
    const attempt = await this.#connect((request) => submission.sender.transport.stream({ ...request, body }));
    const { end, failure, isOpen } = attempt;
    if (end) return end;
    if (!failure && !this.#thread.can('getRun')) return { status: 'success' };
    if (!submission.runId) {
      const isRefused =
        failure && (failure.status ? failure.status < 500 && failure.status !== 408 : !failure.retryable);
      if (isRefused) submission.mayExist = isOpen;
      if (isRefused || !(await this.#lookUp(attempt))) {
        throw failure ?? new StreamResourceError('protocol', 'The stream ended without a run. Check apiUrl.');
      }
    }
    return this.#follow(attempt);
  }

  /** Follows a run from its first event. */
  async join(): Promise<RunEnd> {
    return this.#follow(await this.#rejoin());
  }

  async #lookUp({ failure, isOpen }: Attempt): Promise<boolean> {
    const { key } = this.#submission;
    for (let left = LOOKUPS; this.#thread.can('listRuns');) {
      try {
        this.#identify(await findRun(this.#thread, key, this.#signal));
        if (this.#submission.runId) return true;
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

  async #follow(attempt: Attempt): Promise<RunEnd> {
    const thread = this.#thread;
    let isOver = false;
    for (this.hasGap = true; !attempt.end; attempt = await this.#rejoin()) {
      let { failure } = attempt;
      const { lastEvent, isQuiet } = attempt;
      const isMissing = failure?.code === 'not-found';
      const [canAsk, canJoin] = [thread.can('getRun'), thread.can('joinStream')];
      if (failure && !(failure.retryable || (isMissing && canAsk))) throw failure;
      if (!canAsk && !failure) return { status: 'success' };
      if (!canAsk && !canJoin) throw failure;
      if (lastEvent || isQuiet) this.#backoff.reset();
      // A quiet tool is healthy, so its stream is replaced unseen. Silence in mid-answer is more likely a fault.
      const isHealthy = failure && isQuiet && !failure.retryAfterMs && !lastEvent?.startsWith('messages');
      if (isHealthy || attempt.isWoken) continue;
      if (failure) this.#set('reconnecting');
      if (canAsk && !(failure && (lastEvent || failure.retryAfterMs))) {
        const request = childController(this.#signal);
        const unsubscribe = thread.onWake(() => request.abort());
        try {
          const end = await this.#askForEnd(request.signal);
          // The server may still hold the rest of a stream that broke, or that stopped in mid-step.
          const mayHoldMore = lastEvent ? !/^(values|updates)$/.test(lastEvent) : failure && !isOver;
          if (end && (!mayHoldMore || !canJoin || end.status === 'gone')) return end;
          if ((isOver = !!end)) continue;
          failure = undefined;
        } catch (error) {
          if (request.signal.aborted) continue;
          failure = toStreamError(error);
        } finally {
          unsubscribe();
          request.abort();
        }
      }
      this.#set('reconnecting');
      await this.#backoff.wait(failure);
    }
    const { end } = attempt;
    // The JS server reports the join of a run that was rolled back as the graph's error.
    const asked = end.problem === 'Run not found' && (await this.#askForEnd().catch(() => undefined));
    return asked || end;
  }

  /** `undefined` while the run goes on. */
  async #askForEnd(signal = this.#signal): Promise<RunEnd | undefined> {
    const thread = this.#thread;
    const run = await thread.call('getRun', { runId: this.#submission.runId! }, signal).catch(unlessMissing);
    // A gateway without its server answers 404 to everything, and that is no rollback.
    if (!run && thread.can('getState')) await thread.call('getState', {}, signal);
    this.#backoff.reached();
    return isActive(run?.status) ? undefined : { status: run ? run.status : 'gone' };
  }

  /** Without `joinStream`, the run's status is polled. */
  async #rejoin(): Promise<Attempt> {
    this.#signal.throwIfAborted();
    const { transport } = this.#thread.latest;
    const position = { runId: this.#submission.runId!, lastEventId: this.#cursor.lastEventId };
    this.#cursor.reconnect();
    if (!transport.joinStream) return {};
    return this.#connect((request) => transport.joinStream!({ ...request, ...position }), true);
  }

  async #connect(open: Connection['open'], isRejoin = false): Promise<Attempt> {
    const submission = this.#submission;
    const attempt = await connect(this.#thread, this.#signal, {
      isRejoin,
      open,
      onOpen: (runId) => {
        submission.runId ??= runId;
        this.#set('open');
      },
      onLate: () => this.#set('reconnecting'),
      take: (event, current) => this.#take(event, current),
      askForEnd: (signal) => (submission.runId ? this.#askForEnd(signal) : Promise.reject()),
      canRejoin: () => !!submission.runId && this.#thread.can('joinStream'),
    });
    if (attempt.isAsked) this.hasGap = true;
    if (attempt.failure) this.wasBroken = true;
    return attempt;
  }

  /** Returns whether to go on reading this connection. */
  #take(event: StreamEvent, attempt: Attempt): boolean {
    const { event: name, data } = event;
    if (name === 'error') attempt.end = { status: 'error', problem: data };
    if (name === 'end') {
      const status = isRecord(data) ? asString(data['status']) : undefined;
      // Without a status, the run is asked for it.
      if (status && !isActive(status)) attempt.end = { status };
      else if (!this.#submission.runId) attempt.end = { status: 'success' };
      else delete attempt.lastEvent;
    }
    if (name === 'error' || name === 'end') return false;
    const verdict = this.#cursor.read(event);
    if (verdict === 'repeat') return true;
    attempt.lastEvent = name;
    if (verdict === 'astray') return false;
    if (verdict === 'restart') this.#listener.restart();
    if (name === 'metadata' && isRecord(data)) this.#identify(asString(data['run_id']));
    this.#listener.event(event);
    return true;
  }

  #identify(runId: string | undefined): void {
    if (!runId || this.#submission.runId) return;
    this.#submission.runId = runId;
    this.#listener.change();
  }

  #set(connection: ConnectionState): void {
    if (connection === this.connection && connection !== 'open') return;
    this.connection = connection;
    this.#listener.change();
  }
}
