import {
  type AgentEvent,
  asString,
  isRecord,
  type RunEnd,
  type RunReader,
  type Snapshot,
  type StreamEvent,
  type Values,
} from 'stream-resource/internal';
import { CatchUp } from './catch-up';
import { Cursor } from './cursor';
import { EventParser } from './parse-event';
import { endOf } from './runs';

/** Reads one run. All that a server replays is filtered here: by id on a rejoin, and by content on a late join. */
export class LangGraphReader implements RunReader {
  place: RunReader['place'] = 'in-step';
  readonly #messagesKey: string;
  readonly #parser: EventParser;
  readonly #cursor = new Cursor();
  #catchUp: CatchUp | undefined;
  /** The newest state that the view has. */
  #values: Values;
  /** Aegra tells of a static breakpoint only in `updates`. The JS server, which sends `checkpoints`, always does. */
  #hearsBreakpoints: boolean;

  /** @param joined For a run that is joined: its id, and the state that the view already shows. */
  constructor(messagesKey: string, hasUpdates: boolean, joined?: { runId: string; from: Snapshot | undefined }) {
    this.#hearsBreakpoints = hasUpdates;
    this.#messagesKey = messagesKey;
    this.#parser = new EventParser(messagesKey);
    this.#values = joined?.from?.values ?? {};
    this.#catchUp = joined?.from && new CatchUp(joined.from, joined.runId, messagesKey);
  }

  read(event: StreamEvent): readonly AgentEvent[] | undefined {
    const { event: name, data } = event;
    if (name === 'error' || name === 'end') return [{ type: 'end', end: this.#end(name, data) }];
    const verdict = this.#cursor.read(event);
    if (verdict === 'repeat') return undefined;
    // The path of nearly every token. It is kept short, as V8 compiles all that a hot function calls.
    if (name === 'messages' && verdict === 'new' && !this.#catchUp) {
      this.place = 'in-answer';
      return [this.#parser.token('', data)];
    }
    this.place = placeOf(name);
    if (verdict === 'new') return this.#parse(name, data);
    if (verdict === 'astray') return [{ type: 'astray' }];
    // We may have had a late snapshot of the new attempt before we knew of it, and its replay must not rewind that.
    this.#catchUp = new CatchUp({ values: this.#values }, '', this.#messagesKey);
    return [{ type: 'restart' }, ...this.#parse(name, data)];
  }

  reconnect(): string {
    this.#cursor.reconnect();
    return this.#cursor.lastEventId;
  }

  /** `undefined` has the run and the state fetched. */
  #end(name: 'error' | 'end', data: unknown): RunEnd | undefined {
    const end = parseEnd(name, data);
    return end?.status === 'success' && !this.#hearsBreakpoints ? undefined : end;
  }

  /** A subgraph's events are named `mode|path`. */
  #parse(name: string, data: unknown): AgentEvent[] {
    const bar = name.indexOf('|');
    const mode = bar < 0 ? name : name.slice(0, bar);
    const path = bar < 0 ? '' : name.slice(bar + 1);
    this.#hearsBreakpoints ||= mode === 'checkpoints';
    if (this.#catchUp?.isDone) this.#catchUp = undefined;
    if (this.#catchUp?.covers(mode, path, data)) return [];
    const events = this.#parser.parse(mode, path, data);
    const last = name === 'values' ? events.at(-1) : undefined;
    if (last?.type === 'snapshot') this.#values = last.values;
    return events;
  }
}

function placeOf(name: string): RunReader['place'] {
  if (name.startsWith('messages')) return 'in-answer';
  return name === 'values' || name === 'updates' ? 'between-steps' : 'in-step';
}

function parseEnd(name: 'error' | 'end', data: unknown): RunEnd | undefined {
  if (name === 'end') return endOf(isRecord(data) ? asString(data['status']) : undefined);
  // LangChain's Python server reports a cancel as the graph's error. After a rollback, only the run's absence tells.
  const kind = isRecord(data) && data['error'];
  if (kind === 'UserInterrupt') return { status: 'cancelled' };
  // The JS server reports the join of a run that was rolled back as the graph's error.
  return data === 'Run not found' || kind === 'UserRollback' ? undefined : { status: 'error', problem: data };
}
