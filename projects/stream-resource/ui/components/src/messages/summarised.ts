// LangChain's summarization middleware replaces the oldest messages of the state with a summary. They are then only in
// the checkpoints before it.
import type { BaseMessage, ToolCall } from 'stream-resource';
import { listOf, recordOf, type Values } from '../shared/values';

export function isSummary(message: unknown): boolean {
  return recordOf(recordOf(message)['additional_kwargs'])['lc_source'] === 'summarization';
}

/** The key of the state that holds a summary, since a ref does not tell its `messagesKey`. */
export function summaryKeyOf(values: Values): string {
  return Object.keys(values).find((key) => listOf(values[key]).some(isSummary)) ?? '';
}

/** @param lists The messages of each checkpoint of one branch, oldest first. */
export function summarisedIn(lists: readonly (readonly BaseMessage[])[]): BaseMessage[] {
  return lists.slice(1).flatMap((after, at) => {
    if (!after.some(isSummary)) return [];
    // A summary takes the id of the first message that it replaces.
    const kept = new Set(after.filter((message) => !isSummary(message)).map(({ id }) => id));
    return lists[at]!.filter((message) => !isSummary(message) && !kept.has(message.id));
  });
}

/** The calls of one of `messages`, each with the first result that follows it. */
export function callsOf(messages: readonly BaseMessage[], at: number): ToolCall[] {
  const { key: messageKey, tool_calls = [] } = messages[at]!;
  return tool_calls.map(({ id = '', name, args }, position) => {
    const result = messages.find(({ tool_call_id }, index) => index > at && tool_call_id === id);
    const status = !result ? 'cancelled' : result.status === 'error' ? 'error' : 'done';
    return { key: `${messageKey}#${position}`, messageKey, id, name, args, status, result };
  });
}
