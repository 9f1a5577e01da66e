import {
  type StreamEvent,
  StreamResourceError,
  type ɵAgentEvent,
  ɵdescribe,
  ɵisRecord,
  type ɵOpenRequest,
  type ɵRunEnd,
  type ɵRunRecord,
  ɵtoList,
  ɵtoStreamError,
} from 'stream-resource';
import type { Checkpoint, Standing } from '../store/checkpoint';
import type { LocalRun, LocalThread } from '../store/local-thread';
import { interruptsOf } from '../store/snapshots';
import { callsForPage, withAnswersAsResults } from '../wire/questions';
import type { Conversation, Values, WireEvent } from '../wire/types';
import { valuesOf } from '../wire/values';
import { Feed } from './feed';
import type { Plan } from './plan';
import { RunFold } from './run-fold';

export interface RunSetup {
  record: ɵRunRecord;
  thread: LocalThread;
  from: Checkpoint;
  branchId: string | undefined;
  plan: Plan;
  /** The plan's, with `initialValues` under it. */
  state: unknown;
  messagesKey: string;
  browserTools: readonly string[];
  /** Makes the request. Absent if the plan only holds an answer back. */
  send: ((signal: AbortSignal, take: (event: StreamEvent, hasMore: boolean) => boolean) => Promise<void>) | undefined;
  save(): void;
}

/**
 * One run, from its request to its last checkpoint. A server cannot be asked for it again, so once it is accepted it is
 * read to its end, also while no view follows it.
 */
export class Run implements LocalRun {
  readonly feed = new Feed();
  readonly record: ɵRunRecord;
  done: Promise<void> | undefined;
  readonly #setup: RunSetup;
  readonly #fold: RunFold;
  readonly #abort = new AbortController();
  /** The checkpoint that holds its input, from when the server has accepted that. */
  #start: Checkpoint | undefined;

  constructor(setup: RunSetup) {
    this.#setup = setup;
    this.record = { ...setup.record };
    this.#fold = new RunFold({ ...setup.plan.conversation, state: setup.state }, setup.messagesKey);
  }

  get serverThreadId(): string {
    return this.#setup.branchId ?? this.#setup.thread.id;
  }

  /** Throws if the server has not accepted the run, which then leaves no trace. */
  async *open({ signal, onOpen }: ɵOpenRequest): AsyncGenerator<StreamEvent> {
    signal.throwIfAborted();
    signal.addEventListener('abort', () => this.#start || this.stop());
    await new Promise<void>((accepted, refused) => (this.done = this.#execute(accepted, refused)));
    onOpen(this.record.id);
    yield* this.feed.from(0);
  }

  stop(): void {
    this.#cutShort({ status: 'cancelled' });
    this.#abort.abort();
  }

  async #execute(accepted: () => void, refused: (error: unknown) => void): Promise<void> {
    const { send } = this.#setup;
    try {
      if (!send) {
        this.#storeInput();
        this.#end({ status: 'success' });
        return accepted();
      }
      await send(this.#abort.signal, (event, hasMore) => {
        // Some servers keep a connection open with empty events.
        if (this.record.end || event.data === null) return !this.record.end;
        const isFirst = !this.#start;
        this.feed.add(event, this.#read(event.data, hasMore));
        if (isFirst) accepted();
        return !this.record.end;
      });
      throw new StreamResourceError('network', 'The stream ended before the run had finished. Call retry().');
    } catch (problem) {
      this.#cutShort({ status: 'error', problem: ɵtoStreamError(problem) });
      refused(problem);
    }
  }

  #read(data: unknown, hasMore: boolean): ɵAgentEvent[] {
    if (!ɵisRecord(data) || typeof data['type'] !== 'string') {
      throw new StreamResourceError('protocol', 'The server sent something that is no AG-UI event.');
    }
    const event = data as WireEvent;
    if (event.type === 'RUN_ERROR') {
      const verb = this.#start ? 'failed' : 'refused the run';
      const problem = new StreamResourceError('graph', `The agent ${verb}: ${ɵdescribe(event)}`, { cause: event });
      if (!this.#start) throw problem;
      this.#cutShort({ status: 'error', problem });
      return [];
    }
    if (!this.#start) return [this.#snapshot(this.#storeInput()), ...this.#read(data, hasMore)];
    if (event.type === 'RUN_FINISHED') return this.#finish(event);
    const events = this.#fold.apply(event);
    if (!hasMore) events.push(...this.#fold.flush());
    return events;
  }

  #storeInput(): Checkpoint {
    const { thread, from, plan, send } = this.#setup;
    const { conversation, questions, answers } = plan;
    thread.run = this;
    // Apart from the message, so that an edit of that forks after the keys that came with it.
    const bringsBoth = !questions && conversation.state !== from.state && conversation.messages !== from.messages;
    const parent = bringsBoth ? this.#add(from, { ...conversation, messages: from.messages }, {}) : from;
    return (this.#start = this.#add(parent, conversation, { questions, answers, unfinished: send && true }));
  }

  #finish(event: WireEvent): ɵAgentEvent[] {
    const outcome: Values = ɵisRecord(event['outcome']) ? event['outcome'] : {};
    if (outcome['type'] === 'cancelled') {
      this.stop();
      return [];
    }
    const { plan, browserTools } = this.#setup;
    const finished = this.#fold.finished(event['usage']);
    const asked = this.#fold.interrupts(outcome, finished.messages);
    // Some servers send no result for a call that they have carried out after an approval.
    const settled = plan.questions?.filter((old) => !asked.some(({ toolCallId }) => toolCallId === old.toolCallId));
    const messages = withAnswersAsResults(finished.messages, settled ?? [], plan.answers ?? {});
    const questions = asked.length
      ? asked
      : callsForPage(messages, browserTools, ɵtoList(outcome['pendingToolCallIds']));
    const last = this.#add(this.#start!, { ...finished, messages }, questions.length ? { questions } : {});
    const { problem } = this.#fold;
    this.#end(problem ? { status: 'error', problem } : { status: 'success' });
    const pause: ɵAgentEvent[] = questions.length ? [{ type: 'interrupt', interrupts: interruptsOf(last) }] : [];
    // No `end`, so that the thread is read once more: another tab may have changed or deleted it meanwhile.
    return [this.#snapshot(last), ...pause];
  }

  #cutShort(end: ɵRunEnd): void {
    if (this.record.end) return;
    if (this.#start) {
      const { questions, answers } = this.#fold.hasProgressed ? ({} as Plan) : this.#setup.plan;
      const error = end.status === 'error' ? ɵdescribe(end.problem) : undefined;
      this.#add(this.#start, this.#fold.cutShort(), { questions, answers, error, unfinished: true });
    }
    this.#end(end);
  }

  #end(end: ɵRunEnd): void {
    Object.assign(this.record, { status: 'ended', end });
    this.feed.close();
  }

  #add(parent: Checkpoint, conversation: Conversation, standing: Standing): Checkpoint {
    const { thread, branchId, save } = this.#setup;
    const checkpoint = thread.add(parent, conversation, { ...standing, runId: this.record.id, branchId });
    save();
    return checkpoint;
  }

  #snapshot(checkpoint: Checkpoint): ɵAgentEvent {
    return { type: 'snapshot', path: '', values: valuesOf(checkpoint, this.#setup.messagesKey) };
  }
}
