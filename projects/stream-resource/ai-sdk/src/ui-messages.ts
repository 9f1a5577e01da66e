// The page's conversation as the SDK's UI messages.
import { StreamResourceError } from 'stream-resource';
import {
  parseJson,
  type ProtocolAnswer,
  type ProtocolCall,
  type ProtocolMessage,
  type ProtocolPart,
} from 'stream-resource/protocol';
import { isRecord, type Json, type Slot, slotsOf, type SdkMessage, type UiPart } from './wire';

/** A part with its place, which those that the app has written lack. */
type Placed = Partial<Slot> & { part: UiPart };

export function toUiMessages(messages: readonly ProtocolMessage[], answers: readonly ProtocolAnswer[]): SdkMessage[] {
  const converted: SdkMessage[] = [];
  for (let at = 0; at < messages.length;) {
    const first = at++;
    const { id, role, content, metadata } = messages[first]!;
    if (startsMessage(messages[first]!)) {
      const parts =
        Array.isArray(content) && content.length ? content.map(toUiPart) : [{ type: 'text', text: `${content ?? ''}` }];
      converted.push({ id, role: role === 'user' ? role : 'system', parts, metadata });
      continue;
    }
    while (at < messages.length && !startsMessage(messages[at]!)) at++;
    converted.push(turnOf(messages.slice(first, at), at === messages.length ? answers : []));
  }
  return converted;
}

export function startsMessage({ role }: ProtocolMessage): boolean {
  return role === 'user' || role === 'system' || role === 'developer';
}

/** All that the agent has done between two of the user's messages. */
function turnOf(messages: readonly ProtocolMessage[], answers: readonly ProtocolAnswer[]): SdkMessage {
  const placed: Placed[] = [];
  let latest = -1;
  messages.forEach((message, index) => {
    const own = contentOf(message);
    for (const call of message.toolCalls ?? []) own.push(toolOf(call, resultOf(call, messages, index), answers));
    // A model reads the results of one step before it writes the next.
    if (own[0] && own[0].at === undefined && messages[index - 1]?.role === 'tool')
      own.unshift({ part: { type: 'step-start' } });
    for (const one of own) placed.push({ ...one, at: one.at ?? latest });
    for (const { at = latest } of own) latest = Math.max(latest, at);
  });
  const parts: UiPart[] = [];
  let id = messages[0]!.id;
  let steps = 0;
  for (const { part, step = steps, messageId = id } of placed.sort((a, b) => a.at! - b.at!)) {
    for (; steps < step; steps++) parts.push({ type: 'step-start' });
    parts.push(part);
    id = messageId;
  }
  return { id, role: 'assistant', parts, metadata: messages.findLast(({ metadata }) => metadata)?.metadata };
}

function contentOf(message: ProtocolMessage): Placed[] {
  const { role, content = '', files = [] } = message;
  const slots = slotsOf(message);
  if (role === 'tool') return [];
  if (role === 'activity')
    return slots.map((slot) => ({ ...slot, part: { ...slot.part, data: unwrapped(content, slot) } }));
  const text = typeof content === 'string' ? content : '';
  if (!slots.length) return text ? [{ part: { type: role === 'reasoning' ? role : 'text', text, state: 'done' } }] : [];
  const unwritten = [...files];
  return slots.map((slot, index) => {
    const { part, offset } = slot;
    if (part.type === 'file' && unwritten.length)
      return { ...slot, part: { ...toUiPart(unwritten.shift()!), ...part } };
    if (offset === undefined) return slot;
    const end = slots.slice(index + 1).find((next) => next.offset !== undefined)?.offset;
    return { ...slot, part: { ...part, text: text.slice(offset, end), state: 'done' } };
  });
}

/** Results follow their call's message. */
function resultOf({ id }: ProtocolCall, messages: readonly ProtocolMessage[], at: number): ProtocolMessage | undefined {
  while (messages[++at]?.role === 'tool') if (messages[at]!.toolCallId === id) return messages[at];
  return undefined;
}

function toolOf(call: ProtocolCall, result: ProtocolMessage | undefined, answers: readonly ProtocolAnswer[]): Placed {
  const [slot] = slotsOf(call);
  const { approval: asked, ...fields }: UiPart = slot?.part ?? { type: `tool-${call.function.name}` };
  const input = 'rawInput' in fields ? undefined : unwrapped(parseJson(call.function.arguments) ?? {}, slot);
  const answer = isRecord(asked) && answers.find(({ id }) => id === asked['id']);
  const approval = isRecord(asked) ? { ...asked, ...(answer && decisionOf(answer)) } : undefined;
  const outcome = outcomeOf(result, approval);
  return { ...slot, part: { ...fields, ...(result?.['aiSdk'] as Json), toolCallId: call.id, input, ...outcome } };
}

function outcomeOf(result: ProtocolMessage | undefined, approval: Json | undefined): Json {
  const isDecided = approval?.['approved'] !== undefined;
  if (!result)
    return approval
      ? { state: isDecided ? 'approval-responded' : 'approval-requested', approval }
      : { state: 'input-available' };
  const { content = '', error, isJson, isRejected } = result;
  const output = isJson ? parseJson(content as string) : content;
  if (approval && (isRejected || approval['approved'] === false)) {
    const reason = approval['reason'] ?? (isRecord(output) ? output['reason'] : undefined);
    return { state: 'output-denied', approval: { ...approval, approved: false, reason } };
  }
  const errorText = error ?? (isRejected ? 'The call was denied.' : undefined);
  // An approval that is not known to have been given must never go out as one.
  const given = isDecided && { approval };
  return errorText === undefined
    ? { state: 'output-available', output, ...given }
    : { state: 'output-error', errorText, ...given };
}

export function decisionOf({ value }: ProtocolAnswer): { approved: boolean; reason?: unknown } {
  return isRecord(value)
    ? { approved: value['approved'] === true, reason: value['reason'] }
    : { approved: value === true };
}

function unwrapped(value: unknown, slot: Slot | undefined): unknown {
  return slot?.isWrapped ? (value as Json)['value'] : value;
}

function toUiPart({ type, text = '', source, metadata }: ProtocolPart): UiPart {
  if (!source) return { type: 'text', text };
  if (source.type === 'file') {
    throw new StreamResourceError('usage', "The AI SDK takes no provider's file id. Give the file a url, or data.");
  }
  const mediaType = source.mimeType ?? (type === 'document' ? 'application/octet-stream' : `${type}/*`);
  const url = source.type === 'url' ? source.value : `data:${mediaType};base64,${source.value}`;
  return { type: 'file', mediaType, url, filename: metadata?.['filename'] };
}
