// Messages in AG-UI's shape: reading those of the app and of a server, and keeping results with their calls.
import { ɵasString, ɵfieldsOf, ɵfilterKeys, ɵisRecord, ɵtoList, ɵtoMessage, ɵuuid } from 'stream-resource';
import { toParts } from './parts';
import type { Call, Message, Values } from './types';

const ROLES = { human: 'user', ai: 'assistant', system: 'system', tool: 'tool' };

/** A message that the app wrote, in any spelling that `submit()` takes. */
function fromApp(raw: unknown): Message {
  const fields = ɵfieldsOf(raw);
  const { type, id, name, content, text, tool_calls, tool_call_id, status } = ɵtoMessage(fields, '');
  const message: Message = {
    id: ɵasString(id) ?? ɵuuid(),
    role: fields['role'] === 'developer' ? 'developer' : ROLES[type],
    content: type === 'human' || type === 'tool' ? toParts(content) : text,
    name,
    metadata: ɵisRecord(fields['metadata']) ? fields['metadata'] : undefined,
    toolCalls: tool_calls?.length
      ? tool_calls.map((call) => callOf(call.id ?? ɵuuid(), call.name, call.args))
      : (fields['toolCalls'] as Call[] | undefined),
  };
  if (type === 'tool') message.toolCallId = tool_call_id ?? String(fields['toolCallId'] ?? '');
  if (status === 'error') message.error = text;
  return message;
}

/** The messages of a snapshot. They go back in the next request, where `null` for an absent field is refused. */
export function fromServer(raw: unknown): Message[] {
  return ɵtoList(raw)
    .filter(ɵisRecord)
    .map((fields) => {
      const message = withoutNulls(fields) as unknown as Message;
      message.id ??= ɵuuid();
      if (message.role !== 'assistant') message.content ??= '';
      message.toolCalls &&= ɵtoList(message.toolCalls)
        .filter(ɵisRecord)
        .map((call) => {
          const { name, arguments: args } = (call['function'] ?? {}) as Values;
          return { ...withoutNulls(call), ...callOf(String(call['id']), String(name), args ?? '') };
        });
      return message;
    });
}

export function callOf(id: string, name: string, args: unknown): Call {
  return { id, type: 'function', function: { name, arguments: asText(args) } };
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

/** The calls of the last turn that have no result. */
export function openCalls(messages: readonly Message[]): Call[] {
  const turn = messages.slice(turnStart(messages));
  const answered = new Set(turn.map(({ toolCallId }) => toolCallId));
  return turn.flatMap(({ toolCalls }) => toolCalls ?? []).filter(({ id }) => !answered.has(id));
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
  supply?: (call: Call, at: number) => Pick<Message, 'id' | 'content' | 'error'> | undefined,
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

/** Adds messages, replaces those whose id is known, and carries out removals, as LangGraph's reducer does. */
export function mergeMessages(messages: readonly Message[], given: readonly unknown[]): Message[] {
  let merged = [...messages];
  const ids = new Set(messages.map(({ id }) => id));
  for (const fields of given.map(ɵfieldsOf)) {
    const { type, id } = fields;
    if (type === 'remove') {
      merged = id === '__remove_all__' ? [] : merged.filter((old) => old.id !== id);
      continue;
    }
    const message = fromApp(fields);
    const at = ids.has(message.id) ? merged.findIndex((old) => old.id === id) : -1;
    merged[at < 0 ? merged.length : at] = message;
    ids.add(message.id);
  }
  return merged;
}

function withoutNulls(fields: Values): Values {
  return ɵfilterKeys(fields, (_, value) => value != null);
}
