import type { ProtocolEvent, ProtocolMessage, ProtocolRun } from 'stream-resource/protocol';
import { startsMessage } from './ui-messages';
import { isRecord, type Json, present, type Slot, slotsOf, type UiPart } from './wire';

/** One of the page's messages that a stream writes to. */
export interface Target {
  type: 'text' | 'reasoning';
  id: string;
  slots: Slot[];
  /** Of its text so far. */
  length: number;
  hasCalls?: boolean;
}

/** The SDK's message for this turn, which a run begins or continues, and the page's messages that it is split into. */
export class SdkTurn {
  /** The page's messages of the turn from before this run. */
  readonly earlier: readonly ProtocolMessage[];
  /** The id of the user's message that it answers. */
  readonly questionId: string;
  messageId: string;
  step = 0;
  /** The answer that sources, files, calls and more text go to. */
  answer: Target | undefined;
  #nextAt = 0;
  #metadata: Json | undefined;
  /** The newest answer, or else the newest reasoning. It holds the metadata. */
  #latest: Target | undefined;
  #hasAnswer: boolean;
  readonly #unclosed = new Set<Target>();

  constructor({ messages, runId }: ProtocolRun) {
    const start = messages.findLastIndex(startsMessage);
    this.earlier = messages.slice(start + 1);
    this.questionId = messages[start]?.id ?? '';
    this.messageId = this.earlier[0]?.id ?? runId;
    this.#hasAnswer = this.earlier.length > 0;
    this.#metadata = this.earlier.findLast(({ metadata }) => metadata)?.metadata;
    const slots = this.earlier.flatMap((message) =>
      message.role === 'tool' ? [] : [message, ...(message.toolCalls ?? [])].flatMap(slotsOf),
    );
    for (const { at, step, messageId } of slots) {
      if (at >= this.#nextAt) [this.#nextAt, this.step, this.messageId] = [at + 1, step, messageId];
    }
  }

  /** The place of the next part. */
  slot(part: UiPart): Slot {
    return { messageId: this.messageId, at: this.#nextAt++, step: this.step, part: present(part) as UiPart };
  }

  /** The first answer has the id that the server gave the turn, by which an app may name it to that server. */
  open(type: Target['type']): Target {
    const isFirst = type === 'text' && !this.#hasAnswer;
    const target = { type, id: isFirst ? this.messageId : `${this.messageId}-${this.#nextAt}`, slots: [], length: 0 };
    this.#hasAnswer ||= isFirst;
    this.answer = type === 'text' ? target : undefined;
    if (type === 'text' || this.#latest?.type !== 'text') this.#latest = target;
    return target;
  }

  /** Adds a part to a message. `event` makes that message if it is new. */
  add(target: Target, slot: Slot | undefined, event: ProtocolEvent | undefined): ProtocolEvent[] {
    if (event?.type === target.type) this.#unclosed.add(target);
    if (slot) target.slots.push(slot);
    return [...(event ? [event] : []), this.keep(target)];
  }

  keep({ type: of, id, slots }: Target): ProtocolEvent {
    const metadata = id === this.#latest?.id ? this.#metadata : undefined;
    return {
      type: 'keep',
      of,
      id,
      fields: { aiSdk: slots.map((slot) => ({ ...slot })), ...(metadata && { metadata }) },
    };
  }

  /** Whether text may still be added to it. */
  isOpen(target: Target): boolean {
    return !target.length || this.#unclosed.has(target);
  }

  /** Ends the text of every message that no part is still writing to. */
  close(writing: readonly Target[] = []): ProtocolEvent[] {
    const closed = [...this.#unclosed].filter((target) => !writing.includes(target) && this.#unclosed.delete(target));
    return closed.map(({ type: of, id }) => ({ type: 'done', of, id }));
  }

  addMetadata(metadata: unknown): ProtocolEvent[] {
    if (!isRecord(metadata)) return [];
    this.#metadata = merged(this.#metadata, metadata) as Json;
    return this.#latest ? [this.keep(this.#latest)] : [];
  }

  /** A run may bring metadata and no answer to hold it. */
  finish(): ProtocolEvent[] {
    return this.#latest || !this.#metadata
      ? []
      : this.add(this.open('text'), undefined, { type: 'text', id: this.answer!.id, delta: '' });
  }
}

/** As the SDK merges metadata: objects key by key, at any depth. */
function merged(old: unknown, added: unknown): unknown {
  if (!isRecord(old) || !isRecord(added)) return added;
  const entries = Object.entries(added).map(([key, value]) => [
    key,
    merged(Object.hasOwn(old, key) && old[key], value),
  ]);
  return { ...old, ...added, ...Object.fromEntries(entries) };
}
