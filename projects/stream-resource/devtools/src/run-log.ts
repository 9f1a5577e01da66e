import { computed, signal } from '@angular/core';
import type {
  RunOutcome,
  StreamEvent,
  StreamResourceError,
  ɵTrace as Trace,
  ɵTracedThread as TracedThread,
} from 'stream-resource';
import { Printer } from './printer';
import { describeChanges, describeEntry, describeRequest, describeUsage, type Section, type State } from './sections';

const MAX_RUNS = 20;
const MAX_EVENTS = 300;
const MAX_EVENT_LENGTH = 10_000;

export interface LoggedEvent extends Section {
  number: number;
  /** Since the run's start. */
  ms: number;
}

export interface LoggedRun {
  number: number;
  kind: string;
  status: RunOutcome['status'] | 'running';
  startedAt: number;
  request: readonly Section[];
  changes: readonly Section[];
  /** The newest ones. */
  events: readonly LoggedEvent[];
  firstEventMs?: number;
  durationMs?: number;
  id?: string | undefined;
  usage?: string;
  error?: string | undefined;
}

/** The latest runs of one thread, as text. */
export class RunLog {
  /** Newest first. */
  readonly runs = signal<readonly LoggedRun[]>([]);
  readonly outbox = computed(() =>
    this.thread.entries().map((entry) => ({ id: entry.id, ...describeEntry(entry, this.#printer) })),
  );
  readonly #printer = new Printer((text) => this.thread.redact(text));
  /** The run that has not ended, and the state from before it. */
  #open: { run: LoggedRun; before: State } | undefined;
  #ended: readonly LoggedRun[] = [];

  constructor(readonly thread: TracedThread) {}

  readonly record = (trace: Trace): void => {
    // The inspector may have come onto the page in mid-run.
    if (trace.type === 'start' || !this.#open) this.#open = this.#begin(trace.type === 'start' ? trace.kind : 'run');
    const { run, before } = this.#open;
    const next = { ...run, ...this.#changeBy(trace, run, before) };
    this.runs.set([next, ...this.#ended].slice(0, MAX_RUNS));
    this.#open = trace.type === 'end' ? undefined : { run: next, before };
    if (!this.#open) this.#ended = this.runs();
  };

  describeError({ message, code, status, reason }: StreamResourceError): string {
    return this.#printer.cut(`${message} (${[code, status, reason].filter(Boolean).join(', ')})`);
  }

  #begin(kind: string): { run: LoggedRun; before: State } {
    const number = (this.#ended[0]?.number ?? 0) + 1;
    return {
      run: { number, kind, status: 'running', startedAt: Date.now(), request: [], changes: [], events: [] },
      before: this.thread.state(),
    };
  }

  #changeBy(trace: Trace, run: LoggedRun, before: State): Partial<LoggedRun> {
    const ms = Date.now() - run.startedAt;
    switch (trace.type) {
      case 'start':
        return {};
      case 'request':
        return { request: describeRequest(trace.spec, this.#printer) };
      case 'event':
        return {
          ...(run.events.length ? {} : { ...this.#cutAgain(run), firstEventMs: ms }),
          events: this.#add(run, trace.event, ms),
        };
      case 'end':
        return { ...this.#cutAgain(run), ...this.#conclude(trace.outcome, before), durationMs: ms };
    }
  }

  /** A `headers` function gives its values only once the request goes out, which is after it was recorded. */
  #cutAgain({ request }: LoggedRun): Partial<LoggedRun> {
    return { request: request.map(({ title, text }) => ({ title, text: this.#printer.cut(text) })) };
  }

  #add({ events }: LoggedRun, { event, data }: StreamEvent, ms: number): LoggedEvent[] {
    // AG-UI and the AI SDK name an event in its data.
    const type = (data as { type?: unknown } | null | undefined)?.type;
    const title = this.#printer.cut(typeof type === 'string' && /^(message|protocol|)$/.test(event) ? type : event);
    const number = (events.at(-1)?.number ?? 0) + 1;
    return [...events.slice(1 - MAX_EVENTS), { number, ms, title, text: this.#printer.print(data, MAX_EVENT_LENGTH) }];
  }

  #conclude({ status, runId, error }: RunOutcome, before: State): Partial<LoggedRun> {
    const after = this.thread.state();
    return {
      status,
      id: runId,
      error: error && this.describeError(error),
      changes: describeChanges(before, after, this.#printer),
      usage: describeUsage(before, after),
    };
  }
}
