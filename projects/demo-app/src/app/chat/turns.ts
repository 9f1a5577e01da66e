import type { BaseMessage } from 'stream-resource';

/** One of the user's messages, and the model's replies to it. */
export interface Turn {
  /** Absent where the agent spoke first. */
  question?: BaseMessage;
  replies: BaseMessage[];
}

/** Tool results are left out, since their calls show them. */
export function toTurns(messages: readonly BaseMessage[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    if (message.type === 'human') turns.push({ question: message, replies: [] });
    if (message.type === 'ai') (turns.at(-1) ?? (turns[0] = { replies: [] })).replies.push(message);
  }
  return turns;
}
