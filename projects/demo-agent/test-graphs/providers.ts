import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { echoReply, knob, model, pause, singleNode } from './parts.js';

const settings = { model: 'mock', apiKey: 'none', maxRetries: 0 };

/** Imported on use, as they would add seconds to every start of the server. */
const MODELS = {
  anthropic: async (url: string): Promise<BaseChatModel> =>
    new (await import('@langchain/anthropic')).ChatAnthropic({
      ...settings,
      anthropicApiUrl: url,
      thinking: { type: 'enabled', budget_tokens: 1024 },
    }),
  completions: async (baseURL: string): Promise<BaseChatModel> =>
    new (await import('@langchain/openai')).ChatOpenAI({ ...settings, configuration: { baseURL } }),
  responses: async (baseURL: string): Promise<BaseChatModel> =>
    new (await import('@langchain/openai')).ChatOpenAI({
      ...settings,
      useResponsesApi: true,
      configuration: { baseURL },
    }),
  mistral: async (serverURL: string): Promise<BaseChatModel> =>
    new (await import('@langchain/mistralai')).ChatMistralAI({ ...settings, serverURL }),
};

/** The LangChain package that `provider` names, calling a mock of its API on the loopback `port`. */
function providerModel(): Promise<BaseChatModel> {
  return MODELS[knob<keyof typeof MODELS>('provider', 'completions')](`http://127.0.0.1:${Number(knob('port', 0))}`);
}

export const provider = singleNode(async ({ messages }) => {
  const retrying = (await providerModel()).withRetry({ stopAfterAttempt: knob('attempts', 1) });
  return { messages: [await retrying.invoke(messages)] };
});

/** An agent on that model, with a tool that takes a minute and one that needs an approval. */
export const providerAgent = createAgent({
  model: model(echoReply),
  tools: [
    tool(() => pause(60_000), { name: 'slow', schema: z.object({}) }),
    tool(() => 'Done', { name: 'guarded', schema: z.object({}) }),
  ],
  middleware: [
    createMiddleware({
      name: 'provider',
      wrapModelCall: async (request, next) => next({ ...request, model: await providerModel() }),
    }),
    humanInTheLoopMiddleware({ interruptOn: { guarded: true } }),
  ],
});
