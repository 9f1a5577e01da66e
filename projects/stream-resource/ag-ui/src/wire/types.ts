// The parts of AG-UI 1.0 that are read or written here. The tests hold them against the schemas of @ag-ui/core.

export type Values = Record<string, unknown>;

export interface Call {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  encryptedValue?: string;
  metadata?: Values;
}

export interface Part {
  type: string;
  text?: string;
  source?: { type: 'data' | 'url' | 'file'; value: string; mimeType?: string | undefined };
  metadata?: unknown;
}

/** Fields that a server adds are kept, and go back to it. */
export interface Message {
  id: string;
  /** `user`, `assistant`, `system`, `developer`, `tool`, `reasoning` or `activity`. */
  role: string;
  /** An activity's is a JSON object. */
  content?: string | Part[] | Values;
  name?: string | undefined;
  toolCalls?: Call[] | undefined;
  toolCallId?: string;
  error?: string | undefined;
  activityType?: string;
  subagentRunId?: string | undefined;
  encryptedValue?: string;
  metadata?: Values | undefined;
}

/** An event of any type. Servers write `null` for an absent field, and none is trusted to be there. */
export interface WireEvent extends Values {
  type: string;
}

/** All that a thread holds at one moment. */
export interface Conversation {
  messages: readonly Message[];
  state: unknown;
  /** Each run's token counts, by the id of its last answer. */
  usage: Values;
  /** The call that each sub-agent serves, by its `subagentRunId`. */
  subagentCalls: Values;
}
