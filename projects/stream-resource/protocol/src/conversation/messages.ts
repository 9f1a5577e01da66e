// Reading the messages of the app and of a server, and keeping results with their calls.
import {
  asString,
  fieldsOf,
  filterKeys,
  isRecord,
  mergeMessages,
  toList,
  toMessage,
  uuid,
  type Values,
  writeJson,
} from '../engine';
import { toParts } from './parts';
import type { ProtocolCall as Call, ProtocolMessage as Message } from './types';

export type Result = Pick<Message, 'id' | 'content' | 'error' | 'isJson' | 'isRejected'>;

const ROLES = { human: 'user', ai: 'assistant', system: 'system', tool: 'tool' };

const NO_RESULT = 'This tool call was cancelled before its result arrived. The tool may or may not have run.';

/** With the messages that the app wrote, in any spelling that `submit()` takes. */
export function withAppMessages(messages: readonly Message[], given: readonly unknown[]): Message[] {
  const update = given.map(fieldsOf).map((fields) => (fields['type'] === 'remove' ? fields : fromApp(fields)));
  return mergeMessages(messages, update) as Message[];
}

function fromApp(fields: Values): Message {
  const { type, id, name, content, text, tool_calls, tool_call_id, status } = toMessage(fields, '');
  const message: Message = {
    id: asString(id) ?? uuid(),
    role: fields['role'] === 'developer' ? 'developer' : ROLES[type],
    content: type === 'human' || type === 'tool' ? toParts(content, fields) : text,
    name,
    metadata: isRecord(fields['metadata']) ? fields['metadata'] : undefined,
    toolCalls: tool_calls?.length
      ? tool_calls.map((call) => callOf(call.id ?? uuid(), call.name, call.args))
      : (fields['toolCalls'] as Call[] | undefined),
  };
  if (type === 'tool') message.toolCallId = tool_call_id ?? String(fields['toolCallId'] ?? '');
  if (status === 'error') message.error = text;
  return message;
}

/** The messages of a snapshot. They go back in the next request, where `null` for an absent field may be refused. */
export function fromServer(raw: readonly unknown[]): Message[] {
  return raw.filter(isRecord).map((fields) => {
    const message = withoutNulls(fields) as Message;
    message.id ??= uuid();
    if (message.role !== 'assistant') message.content ??= '';
    message.toolCalls &&= toList(message.toolCalls)
      .filter(isRecord)
      .map((call) => {
        const { name, arguments: args } = (call['function'] ?? {}) as Values;
        return { ...withoutNulls(call), ...callOf(String(call['id']), String(name), args ?? '') };
      });
    return message;
  });
}

export function callOf(id: string, name: string, args: unknown): Call {
  return { id, type: 'function', function: { name, arguments: typeof args === 'string' ? args : writeJson(args) } };
}

/** A result's content, which is always text. */
export function contentOf(value: unknown): Pick<Message, 'content' | 'isJson'> {
  return typeof value === 'string' ? { content: value } : { content: writeJson(value), isJson: true };
}

/** The calls of the last turn that have no result. A call may have the id of an earlier one. */
export function openCalls(messages: readonly Message[]): Call[] {
  const open = new Map<string | undefined, Call>();
  for (const { toolCalls = [], toolCallId } of messages.slice(turnStart(messages))) {
    for (const call of toolCalls) open.set(call.id, call);
    open.delete(toolCallId);
  }
  return [...open.values()];
}

export function turnStart(messages: readonly Message[]): number {
  return Math.max(
    0,
    messages.findLastIndex(({ role, subagentRunId }) => role === 'user' && !subagentRunId),
  );
}

/**
 * Puts each result right after its call, as providers demand.
 *
 * @param supply May give a result for a call that has none. `at` is the position of the call's message.
 */
export function pairResults(
  messages: readonly Message[],
  supply?: (call: Call, at: number) => Result | undefined,
): Message[] {
  const resultsOfCall = new Map<string | undefined, Message[]>();
  const resultsAt = messages.map((message) => {
    if (message.toolCallId) return resultsOfCall.get(message.toolCallId)?.push(message) ? 'moved' : undefined;
    if (!message.toolCalls) return undefined;
    const results: Message[] = [];
    for (const { id } of message.toolCalls) resultsOfCall.set(id, results);
    return results;
  });
  const paired: Message[] = [];
  messages.forEach((message, at) => {
    const results = resultsAt[at];
    if (results === 'moved') return;
    paired.push(message);
    if (!results) return;
    paired.push(...results);
    for (const call of supply ? message.toolCalls! : []) {
      const result = results.some(({ toolCallId }) => toolCallId === call.id) ? undefined : supply!(call, at);
      if (result) paired.push({ ...result, role: 'tool', toolCallId: call.id, subagentRunId: message.subagentRunId });
    }
  });
  return paired;
}

/** Providers refuse a call without a result. In a run that `answers`, those of the last turn are about to get theirs. */
export function withClosedCalls(messages: readonly Message[], answers: boolean): Message[] {
  const paused = answers ? turnStart(messages) : Infinity;
  return pairResults(messages, ({ id }, at) =>
    at < paused ? { id: `closed-${messages[at]!.id}-${id}`, content: NO_RESULT, error: NO_RESULT } : undefined,
  );
}

function withoutNulls(fields: Values): Values {
  return filterKeys(fields, (_, value) => value != null);
}
