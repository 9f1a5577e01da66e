// The conversation as the page keeps it. This is stored data: see docs/stored-data.md.
import type { Values } from '../engine';

/** A call of a tool. It also has the fields that `keep` events gave it. */
export interface ProtocolCall {
  id: string;
  type: 'function';
  /** `arguments` is JSON text. */
  function: { name: string; arguments: string };
  metadata?: Record<string, unknown>;
  [kept: string]: unknown;
}

/** A piece of a message with files. */
export interface ProtocolPart {
  /** `text`, `image`, `audio`, `video` or `document`. */
  type: string;
  text?: string;
  /** `value` is base64, a URL, or the id that a provider gave the file. */
  source?: { type: 'data' | 'url' | 'file'; value: string; mimeType?: string | undefined };
  /** Has the `filename`, if that is known. */
  metadata?: Record<string, unknown> | undefined;
}

/** A page or a document that an answer rests on. */
export interface ProtocolSource {
  url?: string | undefined;
  title?: string | undefined;
  filename?: string | undefined;
}

/** A message. It also has the fields that `keep` and `messages` events gave it. */
export interface ProtocolMessage {
  id: string;
  /** `user`, `assistant`, `system`, `developer`, `tool`, `reasoning`, or `activity` for a UI message. */
  role: string;
  /** A UI message's is its props. */
  content?: string | ProtocolPart[] | Record<string, unknown>;
  name?: string | undefined;
  toolCalls?: ProtocolCall[] | undefined;
  sources?: ProtocolSource[];
  /** Those that the model has made. */
  files?: ProtocolPart[];
  /** On a result: its call, why that failed, whether the user refused it, and whether `content` was no string. */
  toolCallId?: string;
  error?: string | undefined;
  isRejected?: boolean | undefined;
  isJson?: boolean | undefined;
  /** A UI message's name. */
  activityType?: string | undefined;
  /** The sub-agent that wrote it. */
  subagentRunId?: string | undefined;
  metadata?: Record<string, unknown> | undefined;
  [kept: string]: unknown;
}

/** All that a thread holds at one moment. */
export interface Conversation {
  messages: readonly ProtocolMessage[];
  state: unknown;
  /** Each run's token counts, by the id of its last answer. */
  usage: Values;
  /** The call that each sub-agent serves, by its id. */
  subagentCalls: Values;
}
