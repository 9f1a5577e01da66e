import {
  AIMessage,
  type AIMessageFields,
  type BaseMessage as LangChainMessage,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from '@langchain/core/messages';
import type { BaseMessage } from 'stream-resource';

/** One of our messages as an instance of `HumanMessage`, `AIMessage`, `ToolMessage` or `SystemMessage`. */
export function toLangChainMessage(message: BaseMessage): LangChainMessage {
  const { type, key, text, reasoning, delivery, origin, ...own } = message;
  // LangChain's constructors write to what they are given, and a published message must not change.
  const fields = structuredClone(own) as AIMessageFields & { content: LangChainMessage['content'] };
  if (type === 'human') return new HumanMessage(fields);
  if (type === 'system') return new SystemMessage(fields);
  if (type === 'tool') return new ToolMessage({ ...fields, tool_call_id: own.tool_call_id ?? '' });
  return new AIMessage(fields);
}

/** A list such as `messages()` as `@langchain/core` instances. */
export function toLangChainMessages(messages: readonly BaseMessage[]): LangChainMessage[] {
  return messages.map(toLangChainMessage);
}
