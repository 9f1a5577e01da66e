import { type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import type { Reply, Script } from './scripted-model.js';

/** What a script needs to know about the latest turn. */
export interface Turn {
  system: string;
  prompt: string;
  /** The blocks that came with the prompt, but for its text. */
  files: Record<string, unknown>[];
  /** The tool results since the prompt. */
  results: ToolMessage[];
  /** How often this script has started to answer this message: 2 after a retry or a regeneration. */
  take: number;
}

export function byTurn(answer: (turn: Turn) => Reply): Script {
  const takes = new Map<string | undefined, number>();
  return (messages: BaseMessage[]): Reply => {
    const start = messages.findLastIndex((message) => HumanMessage.isInstance(message));
    const question = messages[start];
    const results = messages.slice(start + 1).filter((message) => ToolMessage.isInstance(message));
    const take = (takes.get(question?.id) ?? 0) + (results.length === 0 ? 1 : 0);
    takes.set(question?.id, take);
    const system = messages.find((message) => SystemMessage.isInstance(message))?.text ?? '';
    const files = Array.isArray(question?.content) ? question.content.filter(({ type }) => type !== 'text') : [];
    return answer({ system, prompt: question?.text ?? '', files, results, take });
  };
}

/** What a system prompt holds between `<tag>` and `</tag>`. */
export function tagged(system: string, tag: string): string {
  return new RegExp(`<${tag}>(.*)</${tag}>`, 's').exec(system)?.[1]?.trim() ?? '';
}
