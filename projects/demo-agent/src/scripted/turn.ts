import { type BaseMessage, HumanMessage, SystemMessage, ToolMessage } from '@langchain/core/messages';
import type { Reply, Script } from './scripted-model.js';

/** What a script needs to know about the latest turn. */
export interface Turn {
  system: string;
  prompt: string;
  /** What came with the prompt, in words: "an image named logo.png". */
  files: string[];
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
    const files = question ? filesIn(question) : [];
    return answer({ system, prompt: question?.text ?? '', files, results, take });
  };
}

function filesIn({ content, additional_kwargs }: BaseMessage): string[] {
  const imageNames = Object.values(additional_kwargs['filenames'] ?? {});
  return (Array.isArray(content) ? content : []).flatMap(({ type, text, metadata }) => {
    const textFile = /^<attached_file name="(.*)">\n/.exec(String(text))?.[1];
    if (type === 'text' && !textFile) return [];
    const isImage = type.startsWith('image');
    const name =
      textFile ?? (metadata as { filename?: string } | undefined)?.filename ?? (isImage && imageNames.shift());
    return `${isImage ? 'an image' : 'a file'}${name ? ` named ${name}` : ''}`;
  });
}

/** What a system prompt holds between `<tag>` and `</tag>`. */
export function tagged(system: string, tag: string): string {
  return new RegExp(`<${tag}>(.*)</${tag}>`, 's').exec(system)?.[1]?.trim() ?? '';
}
