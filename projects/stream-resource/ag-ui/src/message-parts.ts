import { StreamResourceError } from 'stream-resource';
import type { ProtocolEvent } from 'stream-resource/protocol';
import { recordIn, recordsIn, textIn, type WireEvent } from './wire';

type Kind = 'text' | 'reasoning' | 'tool-call';

/** Reasoning from before version 1.0 has no ids. */
const THINKING = 'thinking';

/** Reads the events of text, reasoning and tools. */
export class MessageParts {
  /** What has started and not ended, with the sub-agent that writes it. */
  readonly #open: Record<Kind, Map<string, string | undefined>> = {
    text: new Map(),
    reasoning: new Map(),
    'tool-call': new Map(),
  };
  /** The calls that have had their result in this run. */
  readonly #answered = new Set<unknown>();

  /** Nothing for an event of any other type. */
  read(event: WireEvent, agent: string | undefined): ProtocolEvent[] {
    const { type, messageId, toolCallId } = event;
    switch (type) {
      case 'TEXT_MESSAGE_CONTENT':
        return this.#more('text', String(messageId), event);
      case 'TEXT_MESSAGE_START':
        return this.#start('text', String(messageId), event, {
          role: textIn(event['role']),
          name: textIn(event['name']),
        });
      case 'TEXT_MESSAGE_END':
        return this.#end('text', String(messageId), event);
      case 'REASONING_MESSAGE_CONTENT':
        return this.#more('reasoning', String(messageId), event);
      case 'REASONING_MESSAGE_START':
        return this.#start('reasoning', String(messageId), event);
      case 'REASONING_MESSAGE_END':
        return this.#end('reasoning', String(messageId), event);
      case 'THINKING_TEXT_MESSAGE_CONTENT':
        return this.#more('reasoning', THINKING, event);
      case 'THINKING_TEXT_MESSAGE_START':
        // Such a server would refuse a message with the role `reasoning`.
        return [...this.#start('reasoning', THINKING, event), keep('reasoning', THINKING, { isLocal: true })];
      case 'THINKING_TEXT_MESSAGE_END':
        return this.#end('reasoning', THINKING, event);
      case 'TOOL_CALL_ARGS':
        return this.#more('tool-call', String(toolCallId), event);
      case 'TOOL_CALL_START': {
        const id = String(toolCallId);
        const call = { name: String(event['toolCallName']), messageId: textIn(event['parentMessageId']) ?? id };
        return this.#start('tool-call', id, event, call);
      }
      case 'TOOL_CALL_END':
        return this.#end('tool-call', String(toolCallId), event);
      case 'TOOL_CALL_RESULT':
        return this.#result(event, agent);
      case 'REASONING_ENCRYPTED_VALUE':
        return [
          keep(event['subtype'] === 'tool-call' ? 'tool-call' : 'message', String(event['entityId']), {
            encryptedValue: textIn(event['encryptedValue']),
          }),
        ];
      default:
        return [];
    }
  }

  /**
   * The LangGraph adapter streams a result under an id that its thread does not have, and after a stop it would store
   * that result twice. The copy of the conversation in its state has the right id.
   */
  storedResults(state: unknown): ProtocolEvent[] {
    if (!this.#answered.size) return [];
    return recordsIn(recordIn(state)?.['messages'])
      .reverse()
      .filter(({ id, tool_call_id }) => textIn(id) && this.#answered.delete(tool_call_id))
      .map(({ id, tool_call_id }) => keep('tool-result', String(tool_call_id), { id }));
  }

  #start(type: Kind, id: string, event: WireEvent, fields?: object): ProtocolEvent[] {
    const agent = textIn(event['subagentRunId']);
    this.#open[type].set(id, agent);
    return withMetadata({ type, id, delta: '', agent, ...fields }, event);
  }

  #more(type: Kind, id: string, event: WireEvent): ProtocolEvent[] {
    const open = this.#open[type];
    if (open.has(id))
      return withMetadata({ type, id, delta: textIn(event['delta']) ?? '', agent: open.get(id) }, event);
    throw new StreamResourceError('protocol', `The server sent ${event.type} for "${id}", which it has not started.`, {
      retryable: true,
    });
  }

  #end(of: Kind, id: string, { metadata }: WireEvent): ProtocolEvent[] {
    if (!this.#open[of].delete(id)) return [];
    return [...(recordIn(metadata) ? [keep(of, id, { metadata })] : []), { type: 'done', of, id }];
  }

  #result({ messageId, toolCallId, content, metadata }: WireEvent, agent: string | undefined): ProtocolEvent[] {
    const callId = String(toolCallId);
    this.#answered.add(callId);
    const given = Array.isArray(content) ? { parts: content } : { content: content ?? '' };
    const result: ProtocolEvent = { type: 'tool-result', callId, id: textIn(messageId), agent, ...given };
    return recordIn(metadata) ? [result, keep('tool-result', callId, { metadata })] : [result];
  }
}

/** An event's metadata belongs to its message or call, and goes back with it. */
function withMetadata(part: ProtocolEvent & { type: Kind; id: string }, { metadata }: WireEvent): ProtocolEvent[] {
  return metadata && recordIn(metadata) ? [part, keep(part.type, part.id, { metadata })] : [part];
}

function keep(
  of: Extract<ProtocolEvent, { type: 'keep' }>['of'],
  id: string,
  fields: Record<string, unknown>,
): ProtocolEvent {
  return { type: 'keep', of, id, fields };
}
