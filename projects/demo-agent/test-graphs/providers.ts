import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { knob, singleNode } from './parts.js';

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

/** Answers through the LangChain package that `provider` names, from a mock of its API on the loopback `port`. */
export const provider = singleNode(async ({ messages }) => {
  const create = MODELS[knob<keyof typeof MODELS>('provider', 'completions')];
  const model = await create(`http://127.0.0.1:${Number(knob('port', 0))}`);
  return { messages: [await model.withRetry({ stopAfterAttempt: knob('attempts', 1) }).invoke(messages)] };
});
