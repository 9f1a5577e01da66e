// Graphs that stream something other than what they store.
import { AIMessage, type AIMessageChunkFields, type BaseMessage } from '@langchain/core/messages';
import {
  Annotation,
  MessagesAnnotation,
  messagesStateReducer,
  pushMessage,
  START,
  StateGraph,
} from '@langchain/langgraph';
import { InMemoryCache } from '@langchain/langgraph-checkpoint';
import { ScriptedModel } from '../src/scripted/scripted-model.js';
import { knob, model, pause, say, singleNode } from './parts.js';

/** Calls a model for each list of chunks in `calls`, and stores the answers. A chunk's own id is kept. */
export const chunks = singleNode(async () => {
  const messages: BaseMessage[] = [];
  for (const pieces of knob<AIMessageChunkFields[][]>('calls', [])) {
    messages.push(await new ScriptedModel(() => ({ chunks: pieces, delayMs: 2 })).invoke(''));
  }
  return { messages };
});

/** Its first model call fails in the middle of a tool call. */
export const triesAgain = singleNode(async () => {
  const half = { index: 0, id: 'dead', name: 'pay', args: '{"amount": 1' };
  const failing = model(() => ({ chunks: [{ content: '', tool_call_chunks: [half] }], error: 'Overloaded.' }));
  await failing.invoke('').catch(() => undefined);
  return say('Nothing to pay.');
});

export const pushesTwice = singleNode(async () => {
  for (const content of knob('pushes', ['Once.', 'Once.'])) pushMessage(new AIMessage({ id: 'pushed', content }));
  return { messages: [] };
});

const WithNotes = Annotation.Root({
  ...MessagesAnnotation.spec,
  notes: Annotation<BaseMessage[]>({ reducer: messagesStateReducer, default: () => [] }),
});

/** Two nodes write to `notes` while a third, in the same step, answers. */
export const notes = new StateGraph(WithNotes)
  .addNode('built', () => ({ notes: [new AIMessage('A built note.')] }))
  .addNode('streamed', async () => ({ notes: (await say('A streamed note.')).messages }))
  .addNode('answer', () => pause(300).then(() => say('In public.')))
  .addEdge(START, 'built')
  .addEdge(START, 'streamed')
  .addEdge(START, 'answer');

const routed = new StateGraph(MessagesAnnotation)
  .addSequence({ route: () => say('Internal.').then(() => ({})), answer: () => say('In public.') })
  .addEdge(START, 'route')
  .compile();

export const innerRouter = new StateGraph(MessagesAnnotation).addNode('child', routed).addEdge(START, 'child');

export const cached = new StateGraph(MessagesAnnotation)
  .addNode('lookup', () => say('Looked up.'), { cachePolicy: { keyFunc: () => 'same' } })
  .addNode('answer', () => say('Done.'))
  .addEdge(START, 'lookup')
  .addEdge('lookup', 'answer')
  .compile({ cache: new InMemoryCache() });
