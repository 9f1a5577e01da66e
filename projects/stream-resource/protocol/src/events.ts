import type { ProtocolSource } from './conversation/types';

type Json = Record<string, unknown>;

interface Authored {
  /** The `id` of the sub-agent that it comes from. */
  agent?: string | undefined;
}

/** What happens in a run. `text` and `end` are enough for a chat. */
export type ProtocolEvent =
  /** The server has taken the input. Any other first event says so too. */
  | { type: 'start' }
  /** More of an answer, or of the thinking before it. A new `id` starts a message, and so does a tool's result. */
  | (Authored & { type: 'text'; id?: string; delta: string; role?: string | undefined; name?: string | undefined })
  | (Authored & { type: 'reasoning'; id?: string; delta: string })
  /** A call's first event has its `name`. `delta` adds to the JSON text of its arguments, and `args` is all of it. */
  | (Authored & {
      type: 'tool-call';
      id: string;
      name?: string;
      messageId?: string | undefined;
      delta?: string;
      args?: string;
    })
  /** A text, a reasoning or a call is complete. If its `id` comes again, that is another. */
  | { type: 'done'; of: 'text' | 'reasoning' | 'tool-call'; id?: string }
  | (Authored & { type: 'tool-progress'; callId: string; data: unknown })
  /** `content` is text or any JSON, and `parts` stands in its place for a result with files. */
  | (Authored & {
      type: 'tool-result';
      callId: string;
      id?: string | undefined;
      content?: unknown;
      parts?: readonly object[] | undefined;
      error?: string | undefined;
      isRejected?: boolean;
    })
  | (Authored & ProtocolSource & { type: 'source'; messageId?: string })
  | (Authored & { type: 'file'; messageId?: string; url: string; mimeType: string; filename?: string | undefined })
  /**
   * Sets fields that are stored and come back in `messages`, such as a signature. `metadata` is merged, and shows as
   * `response_metadata`. A result goes by its call's `id`. `message` is whichever has that id.
   */
  | {
      type: 'keep';
      of: 'text' | 'reasoning' | 'tool-call' | 'tool-result' | 'ui' | 'message';
      id: string;
      fields: Json;
    }
  /** The whole conversation, as `ProtocolMessage`s. */
  | { type: 'messages'; messages: readonly unknown[] }
  | { type: 'state'; state: unknown }
  /** A JSON Patch. */
  | { type: 'state-patch'; patch: unknown }
  /** Shows in `uiMessages()`. `props` replace those of the same `id`, unless `ifNew`. `patch` is a JSON Patch on them. */
  | (Authored & { type: 'ui'; id: string; name?: string | undefined; props?: Json; patch?: unknown; ifNew?: boolean })
  | (Authored & { type: 'step'; name: string; status: 'running' | 'done' })
  /** A sub-agent. With the `callId` of the tool that runs it, its messages stay out of the conversation. */
  | (Authored & {
      type: 'agent';
      id: string;
      status: 'running' | 'done' | 'interrupted' | 'error';
      name?: string;
      callId?: string | undefined;
    })
  /** Shows in `pendingApprovals()` once the run has ended. `call` describes a call that has not been streamed. */
  | {
      type: 'approval';
      id: string;
      callId: string;
      call?: { name: string; args: Json } | undefined;
      description?: string | undefined;
      canEdit?: boolean;
      value?: Json;
      responseSchema?: Json | undefined;
    }
  /** Any other question. With `blocksInput`, the server takes no message until it has the answer. */
  | {
      type: 'interrupt';
      id?: string | undefined;
      value: unknown;
      kind?: string;
      callId?: string | undefined;
      responseSchema?: Json | undefined;
      blocksInput?: boolean;
    }
  /** The page has to give this call's result. A call of a browser tool needs no such event. */
  | { type: 'page-call'; callId: string }
  | { type: 'usage'; inputTokens?: number; outputTokens?: number; totalTokens?: number }
  /** Goes to `onCustomEvent`. */
  | (Authored & { type: 'custom'; data: unknown })
  /** The run starts over, so what it has told so far goes. */
  | { type: 'restart' }
  /** The agent has failed. */
  | { type: 'error'; message: string; cause?: unknown }
  /** Without it, the stream counts as cut off. */
  | { type: 'end'; isCancelled?: boolean };

export type EventOf<Type extends ProtocolEvent['type']> = Extract<ProtocolEvent, { type: Type }>;
