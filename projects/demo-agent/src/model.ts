import type { BaseChatModel } from '@langchain/core/language_models/chat_models';
import { type Script, ScriptedModel } from './scripted/scripted-model.js';

/** The model that `DEMO_MODEL` names as `provider:model`, or else one that follows `script`. */
export async function createModel(script: Script): Promise<BaseChatModel> {
  const setting = process.env['DEMO_MODEL']?.trim();
  if (!setting) return new ScriptedModel(script);

  const [, provider, model] = /^(\w+):\s*(.+)$/.exec(setting) ?? [];
  switch (provider?.toLowerCase()) {
    case 'openai':
      return new (await import('@langchain/openai')).ChatOpenAI({ model });
    case 'anthropic':
      return new (await import('@langchain/anthropic')).ChatAnthropic({ model });
    default:
      throw new Error(`DEMO_MODEL is "${setting}". Set it to "openai:<model>" or "anthropic:<model>", or unset it.`);
  }
}
