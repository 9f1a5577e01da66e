import { StreamResourceError } from 'stream-resource';
import { callOf, contentOf } from '../conversation/messages';
import { citing, filePart, toBlock } from '../conversation/parts';
import type { ProtocolMessage as Message, ProtocolPart } from '../conversation/types';
import { rowOf } from '../conversation/values';
import { type AgentEvent, isEqual, isRecord, parseJson, uuid, type Values } from '../engine';
import type { EventOf } from '../events';
import type { Agents } from './agents';
import { type LogEntry, type MessageLog, withCall } from './message-log';
import type { StreamingRows } from './rows';

/** A text, a reasoning or a call's arguments, from its first event until it is done. */
interface Stream {
  entry: LogEntry;
  /** How many calls the run had started when this last grew. */
  heardAt: number;
  /** The server has started a known call again, so its first delta replaces the arguments. */
  startsOver?: boolean;
  /** The server repeats a message of the user's, which the log has with its files. */
  isEcho?: boolean;
}

const ROLES = { reasoning: 'reasoning', text: 'assistant', ui: 'activity', result: 'tool' };

/** Writes the events of text, reasoning and tools to the log, and tells them as tokens. */
export class MessageEvents {
  readonly #log: MessageLog;
  readonly #rows: StreamingRows;
  readonly #agents: Agents;
  readonly #streams: Record<EventOf<'done'>['of'], Map<string | undefined, Stream>> = {
    text: new Map(),
    reasoning: new Map(),
    'tool-call': new Map(),
  };
  /** The number of each call that this run has started, by its id. */
  readonly #started = new Map<string, number>();
  #callCount = 0;
  readonly #rejected: Set<string | undefined>;

  /** @param rejected The calls that the user has refused. Not every server marks their results. */
  constructor(log: MessageLog, rows: StreamingRows, agents: Agents, rejected: Iterable<string | undefined>) {
    this.#log = log;
    this.#rows = rows;
    this.#agents = agents;
    this.#rejected = new Set(rejected);
  }

  get open(): Set<LogEntry> {
    return new Set(Object.values(this.#streams).flatMap((streams) => [...streams.values()].map(({ entry }) => entry)));
  }

  text(event: EventOf<'text' | 'reasoning'>): AgentEvent[] {
    const { type, id, delta, agent } = event;
    const stream = this.#streams[type].get(id ?? agent);
    if (!stream) return this.#startText(event).concat(this.text(event));
    if (!delta || stream.isEcho) return [];
    stream.heardAt = this.#callCount;
    this.#log.append(stream.entry, delta);
    return type === 'text' ? this.#rows.write(stream.entry, delta) : this.#rows.think(stream.entry, delta);
  }

  done({ of, id }: Pick<EventOf<'done'>, 'of' | 'id'>): AgentEvent[] {
    const stream = this.#streams[of].get(id);
    this.#streams[of].delete(id);
    // Reasoning is followed by its answer.
    if (!stream || stream.isEcho || of === 'reasoning' || this.open.has(stream.entry)) return [];
    return this.#rows.token(stream.entry, { chunk_position: 'last' });
  }

  call(event: EventOf<'tool-call'>): AgentEvent[] {
    const { id, delta = '', args } = event;
    const stream = this.#streams['tool-call'].get(id);
    if (!stream) return this.#startCall(event).concat(this.call(event));
    const { entry } = stream;
    const { name, arguments: sofar } = entry.message.toolCalls?.find((call) => call.id === id)?.function ?? {};
    const text = args ?? (stream.startsOver ? delta || sofar : sofar + delta);
    stream.startsOver &&= !delta;
    if (name === undefined || text === sofar) return [];
    this.#log.change(
      entry,
      withCall(entry.message, id, () => callOf(id, name, text)),
    );
    const added = args === undefined ? delta : args.startsWith(sofar!) && args.slice(sofar!.length);
    if (added) return this.#rows.token(entry, { tool_call_chunks: [{ id, args: added }] });
    // The whole arguments may differ from those that have streamed, as when a schema has added a default.
    this.#rows.isViewBehind ||= !isEqual(parseJson(sofar!), parseJson(text!));
    return [];
  }

  result({ callId, id, content = '', parts, error, isRejected, agent }: EventOf<'tool-result'>): AgentEvent[] {
    const { owner, result: known } = this.#log.callOf(callId) ?? {};
    const told = [...this.done({ of: 'tool-call', id: callId }), ...this.#endTextBefore(callId, owner)];
    const entry = known ?? this.#add({ id: id ?? `result-${callId}`, role: 'tool', toolCallId: callId }, agent);
    this.#log.change(entry, {
      isJson: undefined,
      ...(parts ? { content: parts as ProtocolPart[] } : contentOf(content)),
      error,
      isRejected: isRejected || this.#rejected.has(callId) || known?.message.isRejected,
    });
    this.#log.confirm(this.open);
    this.#rows.isViewBehind ||= !!known;
    if (known) return told;
    const name = owner?.message.toolCalls?.find((call) => call.id === callId)?.function.name;
    return [
      ...told,
      { type: 'message', message: rowOf(entry.message, name), writer: this.#agents.writer(agent, false) },
    ];
  }

  attach(event: EventOf<'source' | 'file'>): AgentEvent[] {
    const entry = this.#answerFor(event.messageId, event.agent);
    const { sources = [], files = [] } = entry.message;
    if (event.type === 'file') {
      const file = filePart(event);
      this.#log.change(entry, { files: [...files, file] });
      return this.#rows.begin(entry, { content: [toBlock(file)] });
    }
    const source = { url: event.url, title: event.title, filename: event.filename };
    this.#log.change(entry, { sources: [...sources, source] });
    return this.#rows.begin(entry, { content: [citing('', [source])] });
  }

  keep({ of, id, fields }: EventOf<'keep'>): AgentEvent[] {
    const merged = ({ metadata }: { metadata?: Values | undefined }): Values =>
      isRecord(fields['metadata']) ? { ...fields, metadata: { ...metadata, ...fields['metadata'] } } : fields;
    const call = this.#log.callOf(id);
    if (of === 'tool-call') {
      if (call) this.#log.annotate(call.owner, (message) => withCall(message, id, merged));
      return [];
    }
    const roles = of === 'tool-result' ? [] : of === 'message' ? Object.values(ROLES) : [ROLES[of]];
    const entry = roles.length ? roles.map((role) => this.#log.find(role, id)).find(Boolean) : call?.result;
    if (!entry) return [];
    this.#log.annotate(entry, merged);
    const shows = of === 'text' && fields['metadata'] && this.#rows.has(entry);
    return shows ? this.#rows.token(entry, { response_metadata: fields['metadata'] }) : [];
  }

  /** A snapshot may bring a rejected call's result that no event has. */
  markRejected(): void {
    for (const id of this.#rejected) {
      const result = this.#log.callOf(id!)?.result;
      if (result && !result.message.isRejected) this.#log.annotate(result, () => ({ isRejected: true }));
    }
  }

  /** Text joins a message that has only calls or sources so far, unless another message has come since. */
  #startText(event: EventOf<'text' | 'reasoning'>): AgentEvent[] {
    const { type, id, agent } = event;
    const { role = ROLES[type], name } = event as EventOf<'text'>;
    const last = this.#log.lastOf(agent);
    const known = id === undefined ? last : this.#log.find(role, id);
    const isEcho = role === 'user' && known?.message.role === role;
    const joins = known === last && known?.message.role === role && !known.isEarlier && !known.message.content;
    const entry = isEcho || joins ? known : this.#add({ id: id ?? uuid(), role, content: '', name }, agent);
    this.#streams[type].set(id ?? agent, { entry, heardAt: this.#callCount, isEcho });
    return isEcho ? [] : this.#rows.begin(entry, { name });
  }

  #startCall({ id, name, messageId, agent }: EventOf<'tool-call'>): AgentEvent[] {
    const { owner, result } = this.#log.callOf(id) ?? {};
    const oldName = owner?.message.toolCalls?.find((call) => call.id === id)?.function.name;
    const heardAt = this.#callCount;
    // A resumed run may announce its approved call again. Once a call has its result, its id is free for another.
    if (owner && !result && (name ?? oldName) === oldName) {
      this.#streams['tool-call'].set(id, { entry: owner, heardAt, startsOver: true });
      this.#rows.drop(owner);
      return [];
    }
    if (name === undefined) {
      throw new StreamResourceError('protocol', `The call "${id}" has no name.`, { retryable: true });
    }
    if (owner) this.#rejected.delete(id);
    const entry = this.#answerFor(messageId, agent, owner);
    this.#log.addCall(entry, callOf(id, name, ''));
    this.#started.set(id, ++this.#callCount);
    this.#streams['tool-call'].set(id, { entry, heardAt });
    return this.#rows.begin(entry, { tool_call_chunks: [{ id, name }] });
  }

  /** The named answer or else the agent's last, unless it is `taken`, is from an earlier run or has had a result. */
  #answerFor(id: string | undefined, agent: string | undefined, taken?: LogEntry): LogEntry {
    const known = id === undefined ? this.#log.lastOf(agent) : this.#log.find('assistant', id);
    const hasResult = known?.message.toolCalls?.some((call) => this.#log.callOf(call.id)?.result);
    const isOpen = known?.message.role === 'assistant' && known !== taken && !known.isEarlier && !hasResult;
    return isOpen ? known : this.#add({ id: id ?? uuid(), role: 'assistant' }, agent);
  }

  /** Words that come after a result are a message of their own, even under an id that was never closed. */
  #endTextBefore(callId: string, owner: LogEntry | undefined): AgentEvent[] {
    const startedAt = this.#started.get(callId) ?? 0;
    const isOver = ({ entry, heardAt }: Stream): boolean =>
      entry === owner || (heardAt < startedAt && entry.message.subagentRunId === owner?.message.subagentRunId);
    return (['reasoning', 'text'] as const).flatMap((of) =>
      [...this.#streams[of]].flatMap(([id, stream]) => (isOver(stream) ? this.done({ of, id }) : [])),
    );
  }

  #add(message: Message, agent: string | undefined): LogEntry {
    const entry = this.#log.add({ ...message, subagentRunId: agent });
    this.#rows.add(entry);
    return entry;
  }
}
