import { HumanMessage, SystemMessage } from '@langchain/core/messages';
import { Annotation, type LangGraphRunnableConfig, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { createModel } from './model.js';
import { plannerScript, readerScript, writerScript } from './scripted/research-script.js';
import { type Collection, search, type Source } from './search.js';

const ResearchState = Annotation.Root({
  ...MessagesAnnotation.spec,
  plan: Annotation<string[]>({ reducer: (_, plan) => plan, default: () => [] }),
  sources: Annotation<Source[]>({ reducer: (all, added) => [...all, ...added], default: () => [] }),
  findings: Annotation<string[]>({ reducer: (all, added) => [...all, ...added], default: () => [] }),
  /** Percent. A sum, so that parallel nodes can each add their share. */
  progress: Annotation<number>({ reducer: (total, step) => total + step, default: () => 0 }),
  report: Annotation<string>({ reducer: (_, report) => report, default: () => '' }),
});

type State = typeof ResearchState.State;
type Update = typeof ResearchState.Update;
type Node = (state: State, config: LangGraphRunnableConfig) => Promise<Update>;

const COLLECTIONS: Collection[] = ['web', 'papers', 'news'];
/** Keeps a model's working notes out of the conversation. */
const INTERNAL = { tags: ['nostream'] };

const plannerModel = await createModel(plannerScript);
const readerModel = await createModel(readerScript);
const writerModel = await createModel(writerScript);

const planner: Node = async (state, config) => {
  config.writer?.({ node: 'planner', status: 'Planning' });
  const instructions = 'Plan three searches: web, papers, news. Write one short line for each, and nothing else.';
  const answer = await plannerModel.invoke([new SystemMessage(instructions), new HumanMessage(topic(state))], INTERNAL);
  const plan = answer.text.split('\n').filter((line) => line.trim());
  // A later question on the same thread starts again from 10.
  return { plan, progress: 10 - state.progress, report: '' };
};

function researcher(collection: Collection): Node {
  return async (state, config) => {
    config.writer?.({ node: collection, status: `Searching ${collection}` });
    const query = state.plan[COLLECTIONS.indexOf(collection)] ?? topic(state);
    const { source, excerpt } = await search(collection, query, config.signal);

    config.writer?.({ node: collection, status: `Reading ${source.title}` });
    const finding = await readerModel.invoke(`In one sentence, what does this say on: ${query}\n${excerpt}`, INTERNAL);
    return { sources: [source], findings: [finding.text], progress: 25 };
  };
}

const writer: Node = async (state, config) => {
  config.writer?.({ node: 'writer', status: 'Writing the report' });
  const findings = bullets(state.findings.slice(-COLLECTIONS.length));
  const sources = bullets(state.sources.slice(-COLLECTIONS.length).map(({ title, url }) => `[${title}](${url})`));
  const summary = await writerModel.invoke([
    new SystemMessage(`Summarise these findings on: ${topic(state)}`),
    new HumanMessage(findings),
  ]);
  const report = `# ${topic(state)}\n\n## Findings\n\n${findings}\n\n## Sources\n\n${sources}`;
  return { messages: [summary], report, progress: 15 };
};

function topic({ messages }: State): string {
  return messages.findLast((message) => HumanMessage.isInstance(message))?.text ?? '';
}

function bullets(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export const graph = new StateGraph(ResearchState)
  .addNode({ planner, web: researcher('web'), papers: researcher('papers'), news: researcher('news'), writer })
  .addEdge(START, 'planner')
  .addEdge('planner', 'web')
  .addEdge('planner', 'papers')
  .addEdge('planner', 'news')
  .addEdge(COLLECTIONS, 'writer')
  .compile();
