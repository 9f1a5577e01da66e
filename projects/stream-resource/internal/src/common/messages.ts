/** One part of a message: text, reasoning, an image, a file, a citation, or whatever else a provider sends. */
export interface ContentBlock {
  type?: string;
  [field: string]: unknown;
}

export type MessageContent = string | ContentBlock[];

/** A model's request to run a tool, as it stands in a message's `tool_calls`. */
export interface MessageToolCall {
  id?: string;
  name: string;
  /** Grows while the call streams. */
  args: Record<string, unknown>;
  type?: 'tool_call';
}

/** How far a message has come. The server has stored none that is `stopped` or `failed`. */
export type MessageDelivery = 'sending' | 'streaming' | 'done' | 'stopped' | 'failed';

/** Where in the graph a streamed message was written. */
export interface MessageOrigin {
  node: string;
  /** The subgraphs around the node, outermost first, each as `node:taskId`. Empty in the root graph. */
  namespace: readonly string[];
  tags: readonly string[];
  runId: string | null;
}

/** A message as a plain object, in one shape whichever way the server spelled it. */
export interface BaseMessage {
  type: 'human' | 'ai' | 'tool' | 'system';
  content: MessageContent;
  id?: string;
  name?: string;
  tool_calls?: MessageToolCall[];
  invalid_tool_calls?: { id?: string; name?: string; args?: string; error?: string }[];
  /** On a tool's result: the call that it answers. */
  tool_call_id?: string;
  /** On a tool's result: whether the tool failed. */
  status?: 'success' | 'error';
  artifact?: unknown;
  additional_kwargs?: Record<string, unknown>;
  response_metadata?: Record<string, unknown>;
  usage_metadata?: { input_tokens: number; output_tokens: number; total_tokens: number; [detail: string]: unknown };

  /** For `track`. Unique, and the same from the first token to the stored message, even where `id` changes. */
  key: string;
  /** The answer as a string, for string content and for every provider's blocks. */
  text: string;
  /** The model's thinking as a string, or `''`. */
  reasoning: string;
  delivery: MessageDelivery;
  /** Set on messages that this page saw streaming. */
  origin?: MessageOrigin;
}

type WrittenMessage = ({ role: string } | { type: string }) & { content: string | readonly object[] };

/** A message as you may write it: with a `role` or a `type`, as a LangChain instance, or one from `messages()`. */
export type MessageInput =
  | BaseMessage
  // An interface fits only the first of these, and a literal with further fields only the second.
  | WrittenMessage
  | (WrittenMessage & Record<string, unknown>)
  | { type: 'remove'; id: string }
  | { content: unknown; getType(): string };
