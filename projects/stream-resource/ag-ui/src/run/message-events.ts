import { StreamResourceError, type ɵAgentEvent, ɵasString, ɵisRecord, type ɵWriter } from 'stream-resource';
import { asText, callOf } from '../wire/messages';
import type { Message, Values, WireEvent } from '../wire/types';
import { rowOf } from '../wire/values';
import type { Agents } from './agents';
import type { Entry, MessageLog } from './message-log';

/** An answer that the view shows as it streams. Its reasoning is a message of its own in the log. */
interface Row {
  writer: ɵWriter;
  hasStarted?: boolean;
  /** Its latest reasoning has text, from which the next is set apart. */
  hasReasoning?: boolean;
}

/** A text, a reasoning or a call's arguments, from its start to its end. */
interface Stream {
  entry: Entry;
  /** The server has started a known call again, so its first delta replaces the arguments. */
  startsOver?: boolean;
}

type Kind = 'text' | 'reasoning' | 'call';

/** Writes the events of text, reasoning and tools to the log, and tells them as tokens. */
export class MessageEvents {
  /** The log has a change that no token can tell, so the view needs a snapshot. */
  isViewBehind = false;
  readonly #log: MessageLog;
  readonly #agents: Agents;
  readonly #streams: Record<Kind, Map<unknown, Stream>> = { text: new Map(), reasoning: new Map(), call: new Map() };
  readonly #rows = new Map<Entry, Row>();
  /** The row of each agent's last message, if that was reasoning. */
  readonly #thinking = new Map<unknown, Row | undefined>();

  constructor(log: MessageLog, agents: Agents) {
    this.#log = log;
    this.#agents = agents;
  }

  get open(): Set<Entry> {
    return new Set(Object.values(this.#streams).flatMap((streams) => [...streams.values()].map(({ entry }) => entry)));
  }

  /** A snapshot would end these rows in the view. */
  get isStreaming(): boolean {
    return [...this.open].some((entry) => this.#rows.has(entry));
  }

  /** The view has been given a snapshot. */
  caughtUp(): void {
    this.isViewBehind = false;
    this.#rows.clear();
    this.#thinking.clear();
  }

  start(kind: 'text' | 'reasoning', event: WireEvent): ɵAgentEvent[] {
    const id = String(event['messageId']);
    const role = kind === 'reasoning' ? kind : (ɵasString(event['role']) ?? 'assistant');
    const known = this.#log.find(role, id);
    const entry = known ?? this.#add({ id, role, content: '', name: ɵasString(event['name']) }, event);
    // The echo of a message that we sent.
    if (known && role === 'user') this.#log.change(known, { content: '' });
    this.#streams[kind].set(id, { entry });
    this.#note(entry, event);
    const row = this.#rows.get(entry);
    const isNextThought = kind === 'reasoning' && !known && row?.hasReasoning;
    if (isNextThought) row.hasReasoning = false;
    const fields = isNextThought ? thought('\n\n') : { name: entry.message.name };
    return this.#token(entry, { ...fields, chunk_position: this.#position(entry, known) });
  }

  content(kind: 'text' | 'reasoning', event: WireEvent): ɵAgentEvent[] {
    const { entry } = this.#stream(kind, event, event['messageId']);
    const delta = ɵasString(event['delta']) ?? '';
    this.#log.change(entry, { content: (ɵasString(entry.message.content) ?? '') + delta });
    this.#note(entry, event);
    if (kind === 'text') return this.#token(entry, { content: delta });
    const row = this.#rows.get(entry);
    if (row && delta) row.hasReasoning = true;
    return this.#token(entry, thought(delta));
  }

  end(kind: Kind, event: WireEvent): ɵAgentEvent[] {
    const id = event[kind === 'call' ? 'toolCallId' : 'messageId'];
    const entry = this.#streams[kind].get(id)?.entry;
    if (!entry) return [];
    this.#streams[kind].delete(id);
    this.#note(entry, event);
    // Reasoning is followed by its answer.
    return kind === 'reasoning' || this.open.has(entry) ? [] : this.#token(entry, { chunk_position: 'last' });
  }

  startCall(event: WireEvent): ɵAgentEvent[] {
    const id = String(event['toolCallId']);
    const name = String(event['toolCallName']);
    if (this.#streams.call.has(id)) return [];
    const owner = this.#log.ownerOf(id);
    if (owner) {
      this.#streams.call.set(id, { entry: owner, startsOver: true });
      this.#rows.delete(owner);
      return [];
    }
    const parentId = ɵasString(event['parentMessageId']) ?? id;
    const known = this.#log.find('assistant', parentId);
    const entry = known ?? this.#add({ id: parentId, role: 'assistant' }, event);
    this.#log.addCall(entry, callOf(id, name, ''));
    this.#streams.call.set(id, { entry });
    this.#note(entry, event);
    return this.#token(entry, { tool_call_chunks: [{ id, name }], chunk_position: this.#position(entry, known) });
  }

  callArguments(event: WireEvent): ɵAgentEvent[] {
    const id = String(event['toolCallId']);
    const stream = this.#stream('call', event, id);
    const { entry, startsOver } = stream;
    const args = ɵasString(event['delta']) ?? '';
    stream.startsOver &&= !args;
    this.#log.changeCall(entry, id, (call) =>
      callOf(id, call.function.name, startsOver && args ? args : call.function.arguments + args),
    );
    this.#note(entry, event);
    return this.#token(entry, { tool_call_chunks: [{ id, args }] });
  }

  result(event: WireEvent): ɵAgentEvent[] {
    const { messageId, content, subagentRunId } = event;
    const toolCallId = String(event['toolCallId']);
    const id = ɵasString(messageId) ?? `result-${toolCallId}`;
    const fields = { toolCallId, content: Array.isArray(content) ? content : asText(content ?? '') };
    const sameId = this.#log.find('tool', id);
    const known = sameId?.message.toolCallId === toolCallId ? sameId : undefined;
    const entry = known ?? this.#add({ id: sameId ? `${id}-${toolCallId}` : id, role: 'tool' }, event);
    this.#log.change(entry, fields);
    this.#note(entry, event);
    this.#log.confirm(this.open);
    this.isViewBehind ||= !!known;
    const call = this.#log.ownerOf(toolCallId)?.message.toolCalls?.find((made) => made.id === toolCallId);
    const message = rowOf(entry.message, call?.function.name);
    return known ? [] : [{ type: 'message', message, writer: this.#agents.writer(subagentRunId, false) }];
  }

  encryptedValue({ subtype, entityId, encryptedValue }: WireEvent): ɵAgentEvent[] {
    const id = String(entityId);
    const log = this.#log;
    const value = { encryptedValue: ɵasString(encryptedValue) };
    const owner = subtype === 'tool-call' && log.ownerOf(id);
    const entry = ['reasoning', 'assistant', 'tool'].map((role) => log.find(role, id)).find(Boolean);
    if (owner) log.changeCall(owner, id, () => value);
    else if (entry) log.change(entry, value);
    return [];
  }

  #add(message: Message, event: WireEvent): Entry {
    const { role } = message;
    const subagentRunId = ɵasString(event['subagentRunId']);
    const entry = this.#log.add({ ...message, subagentRunId });
    const thinking = this.#thinking.get(subagentRunId);
    const isAnswer = role === 'assistant' || role === 'reasoning';
    const row = isAnswer ? (thinking ?? { writer: this.#agents.writer(subagentRunId, true) }) : undefined;
    if (row) this.#rows.set(entry, row);
    this.#thinking.set(subagentRunId, role === 'reasoning' ? row : undefined);
    return entry;
  }

  /** `next` goes on with a row that has ended, or that has so far had the id of its reasoning. */
  #position(entry: Entry, known: Entry | undefined): 'first' | 'next' {
    const row = this.#rows.get(entry);
    const isFirst = !known && !row?.hasStarted;
    if (row) row.hasStarted = true;
    return isFirst ? 'first' : 'next';
  }

  #stream(kind: Kind, { type }: WireEvent, id: unknown): Stream {
    const stream = this.#streams[kind].get(String(id));
    if (stream) return stream;
    throw new StreamResourceError('protocol', `The server sent ${type} for "${id}", which it has not started.`, {
      retryable: true,
    });
  }

  /** An event's metadata belongs to its message or call, and goes back with it. */
  #note(entry: Entry, { type, metadata, toolCallId }: WireEvent): void {
    if (!ɵisRecord(metadata)) return;
    const merged = (old: { metadata?: Values }): { metadata: Values } => ({
      metadata: { ...old.metadata, ...metadata },
    });
    if (/^TOOL_CALL_(?!RESULT)/.test(type)) this.#log.changeCall(entry, String(toolCallId), merged);
    else this.#log.change(entry, merged(entry.message));
  }

  #token(entry: Entry, message: Values): ɵAgentEvent[] {
    const writer = this.#rows.get(entry)?.writer;
    this.isViewBehind ||= !writer;
    message['id'] = entry.message.id;
    message['type'] = 'AIMessageChunk';
    return writer ? [{ type: 'token', message, writer }] : [];
  }
}

function thought(text: string): Values {
  return { additional_kwargs: { reasoning_content: text } };
}
