import { Annotation, getConfig, interrupt, MessagesAnnotation, Send, START, StateGraph } from '@langchain/langgraph';
import { z } from 'zod';
import { answers, type Chat, type ChatNode, knob, say, singleNode } from './parts.js';

function asks(question: string): ChatNode {
  return () => say(`${question} ${JSON.stringify(interrupt({ question }))}`);
}

function askSilently(question: string): Partial<Chat> {
  interrupt({ question });
  return {};
}

export const single = singleNode(asks('Proceed?'));

const responseSchema = z.object({ seats: z.number() });

export const typedQuestion = singleNode(() => {
  const { seats } = knob('asks', true) ? interrupt({ question: 'How many?' }, { responseSchema }) : { seats: 1 };
  return say(`Seats: ${seats}`);
});

export const parallel = new StateGraph(MessagesAnnotation)
  .addNode({ left: asks('Left?'), right: asks('Right?') })
  .addEdge(START, 'left')
  .addEdge(START, 'right');

export const sibling = new StateGraph(MessagesAnnotation)
  .addNode({ ask: asks('Proceed?'), work: () => say('Sibling finished.') })
  .addEdge(START, 'ask')
  .addEdge(START, 'work');

const twoAnswers: ChatNode = () =>
  say(`Answers: ${JSON.stringify([interrupt({ question: 'First?' }), interrupt({ question: 'Second?' })])}`);

export const twoQuestions = singleNode(twoAnswers);

export const silent = new StateGraph(MessagesAnnotation)
  .addNode('quiet', () => askSilently('Quiet?'))
  .addNode('loud', twoAnswers)
  .addEdge(START, 'quiet')
  .addEdge(START, 'loud');

export const sent = new StateGraph(MessagesAnnotation)
  .addNode('check', (item: unknown) => askSilently(`Keep ${(item as { name: string }).name}?`))
  .addNode('finish', () => say('Checked.'))
  .addConditionalEdges(START, () => ['cats', 'dogs'].map((name) => new Send('check', { name })))
  .addEdge('check', 'finish');

const firstTryGoesWrong = answers(({ prompt, take }) => {
  if (take > 1) return { text: 'Done.' };
  return prompt === 'slow' ? { text: 'one '.repeat(600), delayMs: 50 } : { text: 'one two', error: 'It failed.' };
});

export const afterResume = singleNode((state) => {
  interrupt({ question: 'Proceed?' });
  return firstTryGoesWrong(state);
});

const child = new StateGraph(MessagesAnnotation)
  .addSequence({ draft: () => say('Child draft.'), ask: asks('Publish?') })
  .addEdge(START, 'draft')
  .compile();

export const inSubgraph = new StateGraph(MessagesAnnotation)
  .addNode('child', child)
  .addNode('finish', () => say('Parent done.'))
  .addEdge(START, 'child')
  .addEdge('child', 'finish');

export const nested = new StateGraph(MessagesAnnotation).addNode('outer', inSubgraph.compile()).addEdge(START, 'outer');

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
