import { StreamResourceError } from 'stream-resource';
import { type ProtocolAnswer, type ProtocolEvent, writeJson } from 'stream-resource/protocol';
import type { Target, SdkTurn } from './turn';
import { decisionOf } from './ui-messages';
import { type Chunk, isRecord, type Json, present, type Slot, slotsOf } from './wire';

interface OpenCall {
  slot: Slot;
  /** Absent for a call of an earlier run. */
  answer?: Target;
  /** Its input streams as plain text, which is not the JSON that the page shows. */
  isText?: boolean;
}

/** Reads the chunks of tools and approvals. */
export class ToolParts {
  readonly #turn: SdkTurn;
  /** The calls that have no result, by id. */
  readonly #open = new Map<string, OpenCall>();

  constructor(turn: SdkTurn) {
    this.#turn = turn;
    for (const { toolCalls = [], toolCallId = '' } of turn.earlier) {
      for (const call of toolCalls) for (const slot of slotsOf(call)) this.#open.set(call.id, { slot });
      this.#open.delete(toolCallId);
    }
  }

  has(callId: string): boolean {
    return this.#open.has(callId);
  }

  /** The user's decisions go back with their calls in every later request. */
  decide(answers: readonly ProtocolAnswer[]): ProtocolEvent[] {
    return answers.flatMap((answer) => this.#respond(answer.id, decisionOf(answer)));
  }

  start(chunk: Chunk): ProtocolEvent[] {
    const { toolCallId: id, toolName, dynamic } = chunk;
    const turn = this.#turn;
    const answer = turn.answer ?? turn.open('text');
    const slot = turn.slot(dynamic ? { type: 'dynamic-tool', toolName } : { type: `tool-${toolName}` });
    answer.hasCalls = true;
    this.#open.set(id, { slot, answer, isText: chunk['inputEncoding'] === 'text' });
    return turn.add(answer, undefined, { type: 'tool-call', id, name: String(toolName), messageId: answer.id });
  }

  /** For a call that `start()` has been given. */
  read(chunk: Chunk): ProtocolEvent[] {
    const { type, toolCallId: id, input } = chunk;
    switch (type) {
      case 'tool-input-delta':
        return this.#callOf(chunk).isText
          ? []
          : [{ type: 'tool-call', id, delta: String(chunk['inputTextDelta'] ?? '') }];
      case 'tool-input-start':
        return this.#describe(chunk);
      case 'tool-input-available':
        return this.#complete(chunk);
      case 'tool-input-error': {
        const isStatic = this.#callOf(chunk).slot.part.type !== 'dynamic-tool';
        const { providerMetadata: _, ...call } = chunk;
        return [...this.#complete(call as Chunk, isStatic ? { rawInput: input } : {}), ...this.#result(chunk)];
      }
      case 'tool-approval-request': {
        const {
          approvalId,
          approvalDescriptor: descriptor,
          signature,
          inputSchemaInput,
          isAutomatic,
          reason: requestReason,
        } = chunk;
        this.#callOf(chunk);
        return this.#change(id, {
          approval: present({ id: approvalId, descriptor, signature, inputSchemaInput, isAutomatic, requestReason }),
        });
      }
      case 'tool-approval-response':
        return this.#respond(chunk['approvalId'], present({ approved: chunk['approved'], reason: chunk['reason'] }));
      case 'tool-output-available':
      case 'tool-output-error':
      case 'tool-output-denied':
        return chunk['preliminary']
          ? [{ type: 'tool-progress', callId: id, data: chunk['output'] }]
          : this.#result(chunk);
      default:
        return [];
    }
  }

  /** What the run ends waiting for. A tool without `execute` is the page's to run. */
  finish(): ProtocolEvent[] {
    return [...this.#open].flatMap(([callId, { slot }]): ProtocolEvent | [] => {
      const { approval, providerExecuted } = slot.part;
      if (!isRecord(approval)) return providerExecuted ? [] : { type: 'page-call', callId };
      const { id, approved, descriptor, requestReason = descriptor } = approval;
      const description = typeof requestReason === 'string' ? requestReason : undefined;
      if (approved === undefined)
        return { type: 'approval', id: String(id), callId, description, value: present({ descriptor }) };
      return approved && !providerExecuted ? { type: 'page-call', callId } : [];
    });
  }

  #describe(
    { toolCallId, title, toolMetadata, providerExecuted, providerMetadata }: Chunk,
    more?: Json,
  ): ProtocolEvent[] {
    const fields = present({ title, toolMetadata, providerExecuted, callProviderMetadata: providerMetadata });
    return this.#change(toolCallId, { ...fields, ...more });
  }

  #complete(chunk: Chunk, more?: Json): ProtocolEvent[] {
    const { toolCallId: id, input = {} } = chunk;
    const call = this.#callOf(chunk);
    if (!isRecord(input)) call.slot = { ...call.slot, isWrapped: true };
    const args = writeJson(isRecord(input) ? input : { value: input });
    return [{ type: 'tool-call', id, args }, ...this.#describe(chunk, more), { type: 'done', of: 'tool-call', id }];
  }

  #result(chunk: Chunk): ProtocolEvent[] {
    const {
      type,
      toolCallId: callId,
      output = null,
      errorText,
      providerExecuted,
      toolMetadata,
      providerMetadata,
    } = chunk;
    const call = this.#open.get(callId);
    this.#open.delete(callId);
    if (call?.answer === this.#turn.answer) this.#turn.answer = undefined;
    const { reason = '' } = (call?.slot.part['approval'] ?? {}) as Json;
    const error = type.endsWith('error') ? String(errorText || 'The tool failed.') : undefined;
    const isRejected = type === 'tool-output-denied';
    const fields = present({ providerExecuted, toolMetadata, resultProviderMetadata: providerMetadata });
    const result: ProtocolEvent = {
      type: 'tool-result',
      callId,
      content: error ?? (isRejected ? reason : output),
      error,
      isRejected,
    };
    return Object.keys(fields).length
      ? [result, { type: 'keep', of: 'tool-result', id: callId, fields: { aiSdk: fields } }]
      : [result];
  }

  #respond(approvalId: unknown, decision: Json): ProtocolEvent[] {
    return [...this.#open].flatMap(([id, { slot }]) => {
      const { approval } = slot.part;
      return isRecord(approval) && approval['id'] === approvalId
        ? this.#change(id, { approval: { ...approval, ...decision } })
        : [];
    });
  }

  #change(id: string, fields: Json): ProtocolEvent[] {
    const call = this.#open.get(id)!;
    call.slot = { ...call.slot, part: { ...call.slot.part, ...fields } };
    return [{ type: 'keep', of: 'tool-call', id, fields: { aiSdk: [call.slot] } }];
  }

  #callOf({ type, toolCallId }: Chunk): OpenCall {
    const call = this.#open.get(toolCallId);
    if (call) return call;
    throw notStarted(type, toolCallId);
  }
}

export function notStarted(type: string, id: string): StreamResourceError {
  const message = `The server sent ${type} for "${id}", which it has not started.`;
  return new StreamResourceError('protocol', message, { retryable: true });
}
