// A conversation as the ref shows it: LangChain's messages, with activities as UI messages.
import { filterKeys, getOwn, isRecord, parseJson, toList, type Values } from '../engine';
import { citing, toBlock, toBlocks } from './parts';
import type { Conversation, ProtocolCall as Call, ProtocolMessage as Message } from './types';

const TYPES: Record<string, string> = { user: 'human', tool: 'tool', system: 'system', developer: 'system' };

/** What each message was last shown as, so that an unchanged one costs nothing in the next snapshot. */
const shown = /* @__PURE__ */ new WeakMap<Message, { reasoning: string; usage: unknown; row: Values }>();

export function valuesOf(conversation: Conversation, messagesKey: string): Values {
  const { messages, state, subagentCalls, usage } = conversation;
  const own = messages.filter(({ subagentRunId: id }) => !id || !getOwn(subagentCalls, id));
  return { ...stateOf(state, activitiesOf(messages), messagesKey), [messagesKey]: rowsOf(own, usage) };
}

/** The state without the conversation, of which some servers keep a copy in it. */
export function withoutMessages(state: unknown, messagesKey: string): Values {
  if (!isRecord(state)) return {};
  return Object.hasOwn(state, messagesKey) ? filterKeys(state, (key) => key !== messagesKey) : state;
}

export function stateOf(state: unknown, activities: readonly Values[], messagesKey: string): Values {
  const values = withoutMessages(state, messagesKey);
  return activities.length ? { ...values, ui: [...toList(values['ui']), ...activities] } : values;
}

/** Each belongs to the answer before it in its turn, if there is one. */
export function activitiesOf(messages: readonly Message[]): Values[] {
  const activities: Values[] = [];
  let owner: string | undefined;
  for (const { id, role, activityType, content, subagentRunId } of messages) {
    if (role === 'activity') {
      activities.push({ type: 'ui', id, name: activityType, props: content, metadata: { message_id: owner } });
    } else if (!subagentRunId && (role === 'assistant' || role === 'user')) owner = role === 'user' ? undefined : id;
  }
  return activities;
}

/** `undefined` for arguments that are no JSON object, as when the model ran out of tokens. */
export function argsOf(call: Call): Values | undefined {
  const args = parseJson(call.function.arguments.trim());
  return args === null ? {} : isRecord(args) ? args : undefined;
}

/** @param toolName For a tool's result. */
export function rowOf(message: Message, toolName?: string): Values {
  const { id, role, name = toolName, toolCalls, toolCallId, error, isRejected, metadata } = message;
  const row: Values = { id, type: getOwn(TYPES, role) ?? 'ai', content: shownContent(message) };
  if (name) row['name'] = name;
  if (metadata) row['response_metadata'] = metadata;
  for (const call of toolCalls ?? []) {
    const args = argsOf(call);
    const type = args ? 'tool_call' : 'invalid_tool_call';
    const calls = (row[`${type}s`] ??= []) as Values[];
    calls.push({ id: call.id, name: call.function.name, args: args ?? call.function.arguments, type });
  }
  if (role === 'tool')
    Object.assign(row, { tool_call_id: toolCallId, status: error || isRejected ? 'error' : 'success' });
  // As LangChain's middleware marks it.
  if (isRejected) row['additional_kwargs'] = { lc_data: { decision: 'reject' } };
  return row;
}

function shownContent({ content, error, sources, files = [] }: Message): unknown {
  if (typeof content === 'object' || (!sources && !files.length)) return toBlocks(content || error);
  const text = sources ? citing(content ?? '', sources) : content && { type: 'text', text: content };
  return [...(text ? [text] : []), ...files.map(toBlock)];
}

/** Reasoning is part of the answer that follows it. Where none follows, it is an answer without text. */
function rowsOf(messages: readonly Message[], usage: Values): Values[] {
  const rows: Values[] = [];
  const toolNames = new Map<string | undefined, string>();
  /** Reasoning that an answer may still join, by sub-agent. */
  const thinking = new Map<string | undefined, { at: number; text: string }>();
  for (const message of messages) {
    const { id, role, content, toolCalls, toolCallId, subagentRunId } = message;
    if (role === 'activity') continue;
    const joined = role === 'assistant' || role === 'reasoning' ? thinking.get(subagentRunId) : undefined;
    const { at, text } = joined ?? { at: rows.length, text: '' };
    thinking.delete(subagentRunId);
    for (const call of toolCalls ?? []) toolNames.set(call.id, call.function.name);
    if (role === 'reasoning') {
      const reasoning = [text, content].filter(Boolean).join('\n\n');
      thinking.set(subagentRunId, { at, text: reasoning });
      rows[at] = { id, type: 'ai', content: '', additional_kwargs: { reasoning_content: reasoning } };
    } else rows[at] = cachedRow(message, text, getOwn(usage, id), toolNames.get(toolCallId));
  }
  return rows.filter(hasSomethingToShow);
}

function cachedRow(message: Message, reasoning: string, usage: unknown, toolName: string | undefined): Values {
  const known = shown.get(message);
  if (known?.reasoning === reasoning && known.usage === usage) return known.row;
  const row = rowOf(message, toolName);
  if (reasoning) row['additional_kwargs'] = { reasoning_content: reasoning };
  if (usage) row['usage_metadata'] = usage;
  shown.set(message, { reasoning, usage, row });
  return row;
}

function hasSomethingToShow({ type, content, tool_calls, invalid_tool_calls, additional_kwargs }: Values): unknown {
  const calls = tool_calls ?? invalid_tool_calls;
  return type !== 'ai' || content || calls || (additional_kwargs as Values | undefined)?.['reasoning_content'];
}
