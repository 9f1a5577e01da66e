import {
  Annotation,
  getConfig,
  getStore,
  interrupt,
  MessagesAnnotation,
  START,
  StateGraph,
} from '@langchain/langgraph';
import { typedUi, uiMessageReducer } from '@langchain/langgraph-sdk/react-ui/server';
import { createAgent, toolStrategy } from 'langchain';
import { z } from 'zod';
import { knob, model, pause, say, singleNode } from './parts.js';

const WithUi = Annotation.Root({
  ...MessagesAnnotation.spec,
  ui: Annotation({ reducer: uiMessageReducer, default: () => [] }),
});

export const cards = new StateGraph(WithUi)
  .addSequence({
    draw: async ({ messages }) => {
      const ui = typedUi(getConfig());
      const answer = await say('Here is a chart.');
      ui.push({ id: 'chart', name: 'chart', props: { title: 'Sales' } }, { message: answer.messages[0] });
      ui.push({ id: 'spinner', name: 'spinner', props: {} });
      ui.push({ id: 'note', name: 'note', props: { text: 'Done' } }, { message: answer.messages[0] });
      if (messages.at(-1)?.text === 'ask') interrupt({ question: 'Keep it?' });
      await pause(knob('holdMs', 0));
      return answer;
    },
    fill: async () => {
      const ui = typedUi(getConfig());
      ui.push({ id: 'chart', name: 'chart', props: { points: [1, 2] } }, { merge: true });
      ui.delete('spinner');
      await pause(knob('holdMs', 0));
      return {};
    },
  })
  .addEdge(START, 'draw');

const OUTLINE = { title: 'The tides', sections: [{ heading: 'The moon pulls' }, { heading: 'The sea follows' }] };

export const outliner = new StateGraph(
  Annotation.Root({ ...MessagesAnnotation.spec, outline: Annotation<typeof OUTLINE>() }),
)
  .addSequence({
    planner: async ({ messages }) => {
      const reply =
        messages.at(-1)?.text === 'tool'
          ? { toolCalls: [{ name: 'outline', args: OUTLINE }] }
          : { text: JSON.stringify(OUTLINE, null, 1) };
      await model(() => reply).invoke(messages);
      return { outline: { ...OUTLINE, title: 'The tides, checked' } };
    },
    writer: () => say('Written.'),
  })
  .addEdge(START, 'planner');

export const extractor = createAgent({
  model: model(() => ({ toolCalls: [{ name: 'Outline', args: OUTLINE }] })),
  responseFormat: toolStrategy(
    z.object({ title: z.string(), sections: z.array(z.object({ heading: z.string() })) }).meta({ title: 'Outline' }),
  ),
});

export const canvas = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, document: Annotation<string>() }))
  .addNode('agent', async ({ messages, document = '' }) => {
    const prompt = messages.at(-1)?.text;
    if (prompt === 'ask') interrupt({ question: 'Proceed?' });
    await pause(knob('holdMs', 0));
    return { ...(await say(`Read: ${document}`)), ...(prompt === 'shout' && { document: document.toUpperCase() }) };
  })
  .addEdge(START, 'agent');

export const remembers = singleNode(async ({ messages }) => {
  await getStore()?.put(knob('namespace', ['memories']), 'said', { text: messages.at(-1)?.text });
  return say('Noted.');
});
