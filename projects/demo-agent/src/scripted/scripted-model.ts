import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CallbackManagerForLLMRun } from '@langchain/core/callbacks/manager';
import { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { AIMessageChunk, type AIMessageChunkFields, type BaseMessage } from '@langchain/core/messages';
import { ChatGenerationChunk, type ChatResult } from '@langchain/core/outputs';

export interface Reply {
  reasoning?: string;
  text?: string;
  toolCalls?: { name: string; args: Record<string, unknown> }[];
  /** Streamed as they are, after the rest. */
  chunks?: AIMessageChunkFields[];
  /** Thrown in place of the last chunk. */
  error?: string;
  /** The pause before each chunk. */
  delayMs?: number;
}

export type Script = (messages: BaseMessage[]) => Reply;

/** A chat model that needs no key: a script decides the reply, which streams as a provider's would. */
export class ScriptedModel extends BaseChatModel {
  constructor(private readonly script: Script) {
    super({});
  }

  _llmType(): string {
    return 'scripted';
  }

  /** A script already knows the tools that it calls. */
  override bindTools(): this {
    return this;
  }

  override async *_streamResponseChunks(
    messages: BaseMessage[],
    { signal }: this['ParsedCallOptions'],
    run?: CallbackManagerForLLMRun,
  ): AsyncGenerator<ChatGenerationChunk> {
    const reply = this.script(messages);
    const id = `msg_${randomUUID()}`;
    const pieces = split(reply);
    if (!reply.error) pieces.push(closingChunk(messages, reply, pieces.length));

    for (const [position, piece] of pieces.entries()) {
      await sleep(reply.delayMs ?? 25, undefined, { signal });
      // Strings in the metadata are concatenated, so the name goes on one chunk.
      const name = position === 0 && { model_name: 'scripted' };
      const message = new AIMessageChunk({ id, ...piece, response_metadata: { ...name, ...piece.response_metadata } });
      const chunk = new ChatGenerationChunk({ message, text: message.text });
      yield chunk;
      await run?.handleLLMNewToken(chunk.text, undefined, undefined, undefined, undefined, { chunk });
    }
    if (reply.error) throw new Error(reply.error);
  }

  async _generate(messages: BaseMessage[], options: this['ParsedCallOptions']): Promise<ChatResult> {
    const chunks: ChatGenerationChunk[] = [];
    for await (const chunk of this._streamResponseChunks(messages, options)) chunks.push(chunk);
    return { generations: [chunks.reduce((whole, chunk) => whole.concat(chunk))] };
  }
}

function split({ reasoning, text, toolCalls = [], chunks = [] }: Reply): AIMessageChunkFields[] {
  return [
    ...words(reasoning).map((word) => ({ content: [{ type: 'reasoning', reasoning: word, index: 0 }] })),
    ...words(text).map((word) => ({ content: reasoning ? [{ type: 'text', text: word, index: 1 }] : word })),
    ...toolCalls.flatMap(({ name, args }, index) =>
      [
        { index, id: `call_${randomUUID()}`, name, args: '' },
        ...(JSON.stringify(args).match(/.{1,6}/gsu) ?? []).map((part) => ({ index, args: part })),
      ].map((call) => ({ content: '', tool_call_chunks: [call] })),
    ),
    ...chunks,
  ];
}

function closingChunk(messages: BaseMessage[], reply: Reply, output: number): AIMessageChunkFields {
  const input = messages.reduce((sum, message) => sum + words(message.text).length, 0);
  return {
    content: '',
    response_metadata: { finish_reason: reply.toolCalls ? 'tool_calls' : 'stop' },
    usage_metadata: { input_tokens: input, output_tokens: output, total_tokens: input + output },
  };
}

function words(text = ''): string[] {
  return text.match(/\s*\S+|\s+$/g) ?? [];
}
