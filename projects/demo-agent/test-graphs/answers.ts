import { AIMessage, RemoveMessage } from '@langchain/core/messages';
import { Annotation, getConfig, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { answers, appendList, echoReply, knob, model, pause, say, singleNode } from './parts.js';

const echoModel = model(echoReply);

export const echo = singleNode(answers(echoReply));

export const takes = singleNode(answers(({ prompt, take }) => ({ text: `Take ${take}: ${prompt}` })));

export const long = singleNode(
  answers(() => ({
    text: Array.from({ length: knob('words', 100) }, (_, index) => `w${index}`).join(' '),
    delayMs: knob('delayMs', 10),
  })),
);

export const throws = singleNode(answers(() => ({ text: 'one two three', error: 'The graph failed on purpose.' })));

export const failsOnce = singleNode(
  answers((turn) => (turn.take === 1 ? { text: 'one two three', error: 'The first try failed.' } : echoReply(turn))),
);

export const customEvents = singleNode(async () => {
  for (const event of knob<unknown[]>('events', [{ step: 1 }, 0, false, '', null, 'last'])) {
    getConfig().writer?.(event);
    await pause(knob('delayMs', 2));
  }
  return say('Events sent.');
});

export const internalCall = singleNode(async ({ messages }) => {
  await model(() => ({ text: 'Private notes.' })).invoke(messages, { tags: ['internal'] });
  return { messages: [await echoModel.invoke(messages)] };
});

export const newId = singleNode(async ({ messages }) => ({
  messages: [new AIMessage((await echoModel.invoke(messages)).text)],
}));

export const forgets = singleNode(async ({ messages }) => ({
  messages: [
    ...messages.slice(0, -1).map(({ id = '' }) => new RemoveMessage({ id })),
    await echoModel.invoke(messages),
  ],
}));

export const otherKey = new StateGraph(Annotation.Root({ chat: MessagesAnnotation.spec.messages }))
  .addNode('agent', async ({ chat }) => ({ chat: [await echoModel.invoke(chat)] }))
  .addEdge(START, 'agent');

export const wholeList = new StateGraph(
  Annotation.Root({ messages: Annotation<{ role: string; content: string }[]>() }),
)
  .addNode('agent', ({ messages }) => ({
    messages: [...messages, { role: 'assistant', content: `You said: ${messages.at(-1)?.content}` }],
  }))
  .addEdge(START, 'agent');

export const noIds = new StateGraph(Annotation.Root({ messages: appendList<{ role: string; content: string }>() }))
  .addNode('agent', async ({ messages }) => {
    const answer = await echoModel.invoke(messages.at(-1)?.content ?? '');
    return { messages: [{ role: 'assistant', content: answer.text }] };
  })
  .addEdge(START, 'agent');
