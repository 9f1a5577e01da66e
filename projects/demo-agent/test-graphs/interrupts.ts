import { Annotation, getConfig, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { type ChatNode, say, singleNode } from './parts.js';

function asks(question: string): ChatNode {
  return () => say(`${question} ${JSON.stringify(interrupt({ question }))}`);
}

export const single = singleNode(asks('Proceed?'));

export const parallel = new StateGraph(MessagesAnnotation)
  .addNode({ left: asks('Left?'), right: asks('Right?') })
  .addEdge(START, 'left')
  .addEdge(START, 'right');

export const sibling = new StateGraph(MessagesAnnotation)
  .addNode({ ask: asks('Proceed?'), work: () => say('Sibling finished.') })
  .addEdge(START, 'ask')
  .addEdge(START, 'work');

export const twoQuestions = singleNode(() =>
  say(`Answers: ${JSON.stringify([interrupt({ question: 'First?' }), interrupt({ question: 'Second?' })])}`),
);

const child = new StateGraph(MessagesAnnotation)
  .addSequence({ draft: () => say('Child draft.'), ask: asks('Publish?') })
  .addEdge(START, 'draft')
  .compile();

export const inSubgraph = new StateGraph(MessagesAnnotation)
  .addNode('child', child)
  .addNode('finish', () => say('Parent done.'))
  .addEdge(START, 'child')
  .addEdge('child', 'finish');

interface Settings {
  configurable: Record<string, unknown>;
  context: unknown;
}

function settings(): Settings {
  const { configurable = {}, context = null } = getConfig();
  const { user = null, tone = null } = configurable;
  return { configurable: { user, tone }, context };
}

export const configReport = new StateGraph(
  Annotation.Root({ ...MessagesAnnotation.spec, before: Annotation<Settings>(), after: Annotation<Settings>() }),
)
  .addSequence({
    first: () => ({ before: settings() }),
    ask: asks('Proceed?'),
    last: () => ({ after: settings() }),
  })
  .addEdge(START, 'first');
