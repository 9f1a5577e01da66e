import type { Interrupt, RunBody, RunInfo, StreamEvent, ThreadState } from 'stream-resource';
import { isRecord, uuid } from 'stream-resource/internal';
import { OpenStep } from './open-step';
import { NODE, overTheWire, setTasks, type ThreadRecord, type Values } from './stored-thread';

/** The modes that a server sends only when asked, by the name of their events. */
const ASKED_FOR_AS: Partial<Values> = {
  messages: 'messages-tuple',
  updates: 'updates',
  custom: 'custom',
  tools: 'tools',
  lifecycle: 'lifecycle',
};

/** A run on the test server: its events so far, and what it has stored. */
export class TestRunRecord {
  readonly id = uuid();
  status = 'running';
  /** A test has taken it with `expectRun()`. */
  isExpected = false;
  isCancelled = false;
  readonly #events: StreamEvent[] = [];
  readonly #readers = new Set<() => void>();
  readonly #metadata: Values;
  readonly #checkpointsBefore: number;
  #tip: ThreadState;
  #step = new OpenStep();

  constructor(
    readonly thread: ThreadRecord,
    readonly body: RunBody,
  ) {
    const { input, command, checkpoint, metadata } = body;
    this.#metadata = { ...metadata, run_id: this.id };
    this.#checkpointsBefore = thread.checkpoints.length;
    const from = thread.at(checkpoint?.checkpoint_id);
    this.#tip = input
      ? thread.receive(from, input, this.#metadata)
      : thread.commit(from, command?.update ?? {}, this.#metadata);
    thread.touch('busy');
    this.emit('metadata', { run_id: this.id, attempt: 1 });
    this.emit('values', this.#tip.values);
  }

  get isOpen(): boolean {
    return this.status === 'running';
  }

  /** A reader is connected. */
  get isHeard(): boolean {
    return this.#readers.size > 0;
  }

  /** The state as last stored. */
  get values(): Values {
    return this.#tip.values;
  }

  get info(): RunInfo {
    return { run_id: this.id, status: this.status, metadata: this.body.metadata, kwargs: this.body };
  }

  emit(event: string, data: unknown): void {
    const mode = ASKED_FOR_AS[event.split('|')[0]!];
    if (mode && !this.body.stream_mode.includes(mode as string)) return;
    this.#events.push({ event, data: overTheWire(data), id: String(this.#events.length) });
    for (const wake of this.#readers) wake();
  }

  /** Ends a step of the graph. */
  step(update: Values, node = NODE): void {
    this.#tip = this.thread.commit(this.#tip, update, this.#metadata);
    this.#step = new OpenStep();
    this.emit('updates', { [node]: update });
    this.emit('values', this.#tip.values);
  }

  /** Passes on an event as a server wrote it, and stores what that server would have. */
  relay({ event, data }: StreamEvent): void {
    if (event === 'metadata') return;
    if (event === 'error') return this.end('error', data);
    if (event === 'end') return this.end(String((isRecord(data) && data['status']) || 'success'));
    if (isRecord(data)) this.#remember(event, data);
    else if (event.startsWith('messages') && Array.isArray(data)) {
      this.#step.hear(String(data[1]?.langgraph_checkpoint_ns ?? event.slice('messages|'.length)));
    }
    this.emit(event, data);
  }

  /** A task has its result, while others of the step go on. */
  finishTask(taskId: string): void {
    this.#step.finish(({ id }) => id === taskId);
  }

  /** The state of a paused step shows the messages of the tasks that have finished. */
  keep(messages: Values[]): void {
    if (messages.length)
      this.#tip = this.thread.commit(this.#tip, { [this.thread.messagesKey]: messages }, this.#metadata);
  }

  /** Ends the run at an interrupt, or without one at a static breakpoint before `nextNodes`. */
  pause(interrupts: readonly Interrupt[], nextNodes: readonly string[] = []): void {
    this.#step.stopBefore(nextNodes);
    for (const event of ['updates', 'values']) this.relay({ event, data: { __interrupt__: interrupts } });
    this.end('success');
  }

  cancel(action: 'interrupt' | 'rollback'): void {
    if (!this.isOpen) return;
    this.isCancelled = true;
    this.end('interrupted');
    if (action === 'rollback') this.thread.checkpoints.length = this.#checkpointsBefore;
  }

  end(status: string, problem?: unknown): void {
    const { isPaused } = this.#step;
    if (status !== 'success' || isPaused) setTasks(this.#tip, this.#step.tasks);
    this.thread.touch(status === 'error' ? status : isPaused ? 'interrupted' : 'idle');
    this.status = status;
    if (status === 'error') this.emit('error', problem);
    else this.emit('end', { status });
  }

  async *read(lastEventId: string, signal: AbortSignal): AsyncGenerator<StreamEvent> {
    let resume: (() => void) | undefined;
    const wake = (): void => resume?.();
    this.#readers.add(wake);
    signal.addEventListener('abort', wake);
    try {
      for (let at = Number(lastEventId) + 1; !signal.aborted;) {
        if (at < this.#events.length) yield overTheWire(this.#events[at++]!);
        else if (!this.isOpen) return;
        else await new Promise<void>((resolve) => (resume = resolve));
      }
    } finally {
      this.#readers.delete(wake);
      signal.removeEventListener('abort', wake);
    }
  }

  #remember(event: string, { __interrupt__: asked, ...data }: Values): void {
    const [mode, ...namespace] = event.split('|');
    if (mode !== 'values' && mode !== 'updates') return;
    if (asked) this.#step.ask(asked, namespace[0]?.split(':')[1]);
    if (event === 'updates') for (const node of Object.keys(data)) this.#step.finish(({ name }) => name === node);
    if (mode === 'updates' || !Object.keys(data).length) return;
    if (namespace.length) return this.#step.enter(namespace, data);
    this.#tip = this.thread.store(this.#tip, data, this.#metadata);
    if (!this.#step.isPaused) this.#step = new OpenStep();
  }
}
