// The AI SDK's UI messages and their stream, as far as they are read or written here.

export type Json = Record<string, unknown>;

/** A chunk of any type. Only the fields of its own type are there. */
export interface Chunk extends Json {
  type: string;
  id: string;
  toolCallId: string;
}

export interface UiPart extends Json {
  type: string;
}

export interface SdkMessage {
  id: string;
  role: 'system' | 'user' | 'assistant';
  parts: UiPart[];
  metadata?: unknown;
}

/**
 * What it takes to write a part back as it came. The SDK has one message for a whole turn, which the page splits into
 * reasoning, answers, results and UI messages. Each of those, and each call, keeps its slots in the field `aiSdk`.
 * This is stored data: see docs/stored-data.md.
 */
export interface Slot {
  /** The SDK's message, the part's position in it, and how many steps had started by then. */
  messageId: string;
  at: number;
  step: number;
  /** Without the text, input, URL or data, which the page's message holds. */
  part: UiPart;
  /** Where a text starts in the message's content. */
  offset?: number;
  /** The input or data is no JSON object, so the page holds it as `{ value }`. */
  isWrapped?: boolean;
}

export function slotsOf(holder: Json | undefined): Slot[] {
  return (holder?.['aiSdk'] as Slot[] | undefined) ?? [];
}

export function isRecord(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Servers in other languages write `null` for an absent field, which the SDK refuses when it comes back. */
export function present(fields: Json): Json {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}
