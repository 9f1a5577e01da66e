import { AIMessage, type BaseMessageLike } from '@langchain/core/messages';
import { entrypoint, getPreviousState, interrupt, task } from '@langchain/langgraph';
import { knob, say } from './parts.js';

const draft = task('draft', async () => (await say('A short draft.')).messages[0] ?? new AIMessage(''));

/** Drafts an answer, asks if `ask` is set, and returns what `returns` names. */
export const functional = entrypoint('functional', async (input: { messages: BaseMessageLike[] }) => {
  const answer = await draft();
  if (knob('ask', false)) interrupt('Send?');
  const messages = [...(getPreviousState<BaseMessageLike[] | undefined>() ?? []), ...input.messages, answer];
  const results = { state: { messages }, answer: { messages: [answer] }, string: answer.text, list: messages };
  return entrypoint.final({ value: results[knob<keyof typeof results>('returns', 'state')], save: messages });
});
