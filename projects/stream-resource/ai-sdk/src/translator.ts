import type { ProtocolEvent, ProtocolRun } from 'stream-resource/protocol';
import { notStarted, ToolParts } from './tool-parts';
import { type Target, SdkTurn } from './turn';
import { type Chunk, isRecord, type Slot, slotsOf } from './wire';

/** A text or a reasoning part, from its start to its end. */
interface OpenText {
  slot: Slot;
  target: Target;
  /** A call has come since, so further words are a part of their own. */
  isOvertaken?: boolean;
}

/** Reads one response's chunks as the events of `defineProtocol()`. */
export class Translator {
  readonly #turn: SdkTurn;
  readonly #tools: ToolParts;
  readonly #open = { text: new Map<string, OpenText>(), reasoning: new Map<string, OpenText>() };
  /** The UI messages of this turn. */
  readonly #cards = new Map<string, Slot>();

  constructor(readonly run: ProtocolRun) {
    this.#turn = new SdkTurn(run);
    this.#tools = new ToolParts(this.#turn);
    for (const message of this.#turn.earlier) {
      if (message.role === 'activity') for (const slot of slotsOf(message)) this.#cards.set(message.id, slot);
    }
  }

  start(): ProtocolEvent[] {
    return [{ type: 'start' }, ...this.#tools.decide(this.run.answers)];
  }

  finish(): ProtocolEvent[] {
    return [...this.#turn.finish(), ...this.#tools.finish(), { type: 'end' }];
  }

  /** Nothing for a chunk of an unknown type. */
  read(chunk: Chunk): ProtocolEvent[] {
    const turn = this.#turn;
    switch (chunk.type) {
      case 'text-delta':
      case 'text-end':
        return this.#write('text', chunk);
      case 'reasoning-delta':
      case 'reasoning-end':
        return this.#write('reasoning', chunk);
      case 'text-start':
        return this.#startText('text', chunk);
      case 'reasoning-start':
        return this.#startText('reasoning', chunk);
      case 'start':
      case 'finish':
      case 'message-metadata':
        if (typeof chunk['messageId'] === 'string' && chunk['messageId']) turn.messageId = chunk['messageId'];
        return turn.addMetadata(chunk['messageMetadata']);
      case 'start-step':
        turn.step++;
        return this.#endAnswer();
      case 'finish-step':
        return turn.close(this.#writing);
      case 'source-url':
      case 'source-document':
      case 'file':
      case 'reasoning-file':
      case 'custom':
        return this.#attach(chunk);
      case 'abort':
        return [{ type: 'end', isCancelled: true }];
      default:
        if (chunk.type.startsWith('data-')) return this.#data(chunk);
        return chunk.type.startsWith('tool-') ? this.#tool(chunk) : [];
    }
  }

  get #writing(): Target[] {
    const open = [...this.#open.text.values(), ...this.#open.reasoning.values()];
    return open.filter(({ isOvertaken }) => !isOvertaken).map(({ target }) => target);
  }

  #endAnswer(): ProtocolEvent[] {
    // Sources that a server sends ahead of the model's first step belong to the answer of that step.
    if (this.#turn.answer?.length || this.#turn.answer?.hasCalls) this.#turn.answer = undefined;
    return this.#turn.close(this.#writing);
  }

  /** Texts that follow each other are one answer, since a provider may start a new part for each citation. */
  #startText(type: Target['type'], { id, providerMetadata }: Chunk): ProtocolEvent[] {
    const turn = this.#turn;
    this.#open[type].delete(id);
    const writing = this.#writing;
    const { answer } = turn;
    const goesOn = type === 'text' && answer && !answer.hasCalls && !writing.includes(answer) && turn.isOpen(answer);
    const closed = goesOn ? [] : turn.close(writing);
    const target = goesOn ? answer : turn.open(type);
    const slot = {
      ...turn.slot({ type, id: type === 'reasoning' ? id : undefined, providerMetadata }),
      offset: target.length,
    };
    this.#open[type].set(id, { slot, target });
    return [...closed, ...turn.add(target, slot, { type, id: target.id, delta: '' })];
  }

  #write(type: Target['type'], chunk: Chunk): ProtocolEvent[] {
    const { id, delta, providerMetadata } = chunk;
    const open = this.#open[type].get(id);
    if (!open) throw notStarted(chunk.type, id);
    const { slot, target, isOvertaken } = open;
    const events: ProtocolEvent[] = [];
    if (chunk.type.endsWith('-end')) this.#open[type].delete(id);
    else if (typeof delta === 'string' && delta) {
      if (isOvertaken) return [...this.#startText(type, chunk), ...this.#write(type, chunk)];
      target.length += delta.length;
      events.push({ type, id: target.id, delta });
    }
    if (!providerMetadata) return events;
    slot.part = { ...slot.part, providerMetadata };
    return [...events, this.#turn.keep(target)];
  }

  #tool(chunk: Chunk): ProtocolEvent[] {
    const isNew = /^tool-input-(start|available|error)$/.test(chunk.type) && !this.#tools.has(chunk.toolCallId);
    if (!isNew) return this.#tools.read(chunk);
    for (const open of [...this.#open.text.values(), ...this.#open.reasoning.values()]) open.isOvertaken = true;
    return [...this.#tools.start(chunk), ...this.#turn.close(), ...this.#tools.read(chunk)];
  }

  /** Parts that the page cannot show go back all the same, as a provider may need them. */
  #attach(chunk: Chunk): ProtocolEvent[] {
    const turn = this.#turn;
    const answer = turn.answer ?? turn.open('text');
    const { url, title, filename, mediaType } = chunk as Record<string, string | undefined>;
    const messageId = answer.id;
    if (chunk.type === 'file') {
      const file = { type: 'file', messageId, url: String(url), mimeType: String(mediaType), filename } as const;
      return turn.add(answer, turn.slot({ ...chunk, url: undefined }), file);
    }
    if (chunk.type.startsWith('source-')) {
      return turn.add(answer, turn.slot(chunk), { type: 'source', messageId, url, title, filename });
    }
    const isNew = !answer.slots.length && !answer.hasCalls;
    return turn.add(answer, turn.slot(chunk), isNew ? { type: 'text', id: messageId, delta: '' } : undefined);
  }

  #data({ type, id: partId, data, transient }: Chunk): ProtocolEvent[] {
    const name = type.slice('data-'.length);
    if (transient) return [{ type: 'custom', data: { name, value: data } }];
    // A part's id counts only within its turn and its type.
    const named = `${this.#turn.questionId}:${name}:${partId}`;
    const known = partId == null ? undefined : this.#cards.get(named);
    const slot = { ...(known ?? this.#turn.slot({ type, id: partId })), isWrapped: !isRecord(data) };
    const id = partId == null ? `${named}:${slot.at}` : named;
    this.#cards.set(id, slot);
    const props = isRecord(data) ? data : { value: data };
    return [
      { type: 'ui', id, name, props },
      { type: 'keep', of: 'ui', id, fields: { aiSdk: [slot] } },
    ];
  }
}
