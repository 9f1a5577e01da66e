import { type StreamEvent, StreamResourceError } from 'stream-resource';
import type { ProtocolEvent } from 'stream-resource/protocol';
import { ChunkForms } from './chunk-forms';
import { fromInterrupt, fromInterruptEvent } from './interrupts';
import { MessageParts } from './message-parts';
import { type Json, recordIn, recordsIn, textIn, type WireEvent } from './wire';

/** Reads one response's events as those of `defineProtocol()`. */
export class Translator {
  readonly #isAskedFor: (runId: unknown) => boolean;
  #chunks = new ChunkForms();
  #parts = new MessageParts();
  /** `replaying`: the server is going through an earlier run, before the one that was asked for. */
  #phase: 'new' | 'replaying' | 'running' | 'finished' = 'new';
  #interruptEvents: ProtocolEvent[] = [];

  constructor(isAskedFor: (runId: unknown) => boolean) {
    this.#isAskedFor = isAskedFor;
  }

  /** Throws for an event that is not AG-UI's, or is out of order. */
  read({ event: name, data }: StreamEvent): ProtocolEvent[] {
    const event = data as WireEvent;
    if (typeof event.type !== 'string' || (this.#phase === 'new' && !/^[A-Z]/.test(event.type))) {
      throw new StreamResourceError(
        'protocol',
        `The server sent something that is no AG-UI event.${hint(name, event)}`,
      );
    }
    if (event.type === 'RUN_STARTED') return this.#start(event);
    if (this.#phase === 'replaying') return [];
    if (this.#phase === 'new') this.#phase = 'running';
    const events = this.#chunks.expand(event);
    return events ? events.flatMap((part) => this.#translate(part)) : this.#translate(event);
  }

  #start({ runId }: WireEvent): ProtocolEvent[] {
    const wasReplay = this.#phase === 'finished';
    this.#phase = this.#isAskedFor(runId) ? 'running' : 'replaying';
    if (!wasReplay) return this.#phase === 'running' ? [{ type: 'start' }] : [];
    // The run that has just finished was another client's.
    this.#chunks = new ChunkForms();
    this.#parts = new MessageParts();
    this.#interruptEvents = [];
    return [{ type: 'restart' }];
  }

  #translate(event: WireEvent): ProtocolEvent[] {
    const agent = textIn(event['subagentRunId']);
    switch (event.type) {
      case 'STATE_DELTA':
        return [{ type: 'state-patch', patch: event['delta'] }];
      case 'STATE_SNAPSHOT':
        return [{ type: 'state', state: event['snapshot'] }, ...this.#parts.storedResults(event['snapshot'])];
      case 'MESSAGES_SNAPSHOT':
        if (Array.isArray(event['messages'])) return [{ type: 'messages', messages: event['messages'] }];
        throw new StreamResourceError('protocol', 'A MESSAGES_SNAPSHOT has no messages.');
      case 'ACTIVITY_SNAPSHOT':
      case 'ACTIVITY_DELTA':
        return [activityOf(event, agent)];
      case 'STEP_STARTED':
      case 'STEP_FINISHED': {
        const status = event.type === 'STEP_STARTED' ? 'running' : 'done';
        return [{ type: 'step', name: String(event['stepName']), status, agent }];
      }
      case 'SUBAGENT_STARTED':
      case 'SUBAGENT_FINISHED':
      case 'SUBAGENT_ERROR':
        return [subagentOf(event)];
      case 'CUSTOM':
        if (event['name'] !== 'on_interrupt')
          return [{ type: 'custom', data: { name: event['name'], value: event['value'] }, agent }];
        this.#interruptEvents.push(fromInterruptEvent(event));
        return [];
      case 'RUN_FINISHED':
        return this.#finish(event);
      case 'RUN_ERROR':
        return [{ type: 'error', message: textIn(event['message']) ?? 'no reason given', cause: event }];
      default:
        return this.#parts.read(event, agent);
    }
  }

  #finish(event: WireEvent): ProtocolEvent[] {
    this.#phase = 'finished';
    const { type, interrupts, pendingToolCallIds } = recordIn(event['outcome']) ?? {};
    // The LangGraph adapter may send each interrupt in both forms.
    const standard = recordsIn(interrupts).map(fromInterrupt);
    return [
      ...(standard.length ? standard : this.#interruptEvents),
      ...[pendingToolCallIds ?? []].flat().map((id): ProtocolEvent => ({ type: 'page-call', callId: String(id) })),
      ...recordsIn(event['usage']).map((counts): ProtocolEvent => ({ ...counts, type: 'usage' })),
      { type: 'end', isCancelled: type === 'cancelled' },
    ];
  }
}

function hint(name: string, { type }: WireEvent): string {
  if (name === 'metadata') return ' If apiUrl is a LangGraph server, remove the protocol option.';
  return /^(start|text-|data-|error)/.test(type) ? " It looks like the AI SDK's, so set protocol to aiSdk()." : '';
}

function activityOf(event: WireEvent, agent: string | undefined): ProtocolEvent {
  const card = { type: 'ui', id: String(event['messageId']), name: textIn(event['activityType']), agent } as const;
  return event.type === 'ACTIVITY_DELTA'
    ? { ...card, patch: event['patch'] ?? null }
    : { ...card, props: (event['content'] ?? {}) as Json, ifNew: event['replace'] === false };
}

function subagentOf({
  type,
  subagentRunId,
  name,
  parentSubagentRunId,
  parentToolCallId,
  outcome,
}: WireEvent): ProtocolEvent {
  const id = String(subagentRunId);
  if (type === 'SUBAGENT_STARTED') {
    const place = { agent: textIn(parentSubagentRunId), callId: textIn(parentToolCallId) };
    return { type: 'agent', id, status: 'running', name: String(name), ...place };
  }
  const isSuspended = recordIn(outcome)?.['type'] === 'suspended';
  return { type: 'agent', id, status: type === 'SUBAGENT_ERROR' ? 'error' : isSuspended ? 'interrupted' : 'done' };
}
