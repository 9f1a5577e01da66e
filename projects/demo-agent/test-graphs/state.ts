import { Annotation, interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { appendList, knob, pause, say, sum } from './parts.js';

const Logged = Annotation.Root({ ...MessagesAnnotation.spec, log: appendList<string>(), note: Annotation<string>() });

export const steps = new StateGraph(Logged)
  .addSequence({
    first: () => ({ log: ['first'] }),
    second: () => ({ log: ['second'] }),
    third: async ({ note = 'none' }) => ({ ...(await say(`Note: ${note}`)), log: ['third'] }),
  })
  .addEdge(START, 'first');

const child = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, scratch: Annotation<string>() }))
  .addSequence({ prepare: () => ({ scratch: 'child only' }), reply: () => say('Child answer.') })
  .addEdge(START, 'prepare')
  .compile();

export const subgraph = new StateGraph(Logged)
  .addNode('start', () => ({ note: 'parent only' }))
  .addNode('child', child)
  .addNode('finish', () => say('Parent done.'))
  .addEdge(START, 'start')
  .addEdge('start', 'child')
  .addEdge('child', 'finish');

const Reduced = Annotation.Root({
  ...MessagesAnnotation.spec,
  items: appendList<string>(),
  total: sum(),
  best: Annotation<number>({ reducer: (best, next) => Math.max(best, next), default: () => 0 }),
  seen: Annotation<Record<string, boolean>>({ reducer: (all, added) => ({ ...all, ...added }), default: () => ({}) }),
  phase: Annotation<string>(),
});

function contributes(name: string, amount: number, pauses: number): () => Promise<typeof Reduced.Update> {
  return async () => {
    await pause(pauses * knob('delayMs', 20));
    if (knob('askIn', 'review') === name) interrupt({ question: 'Proceed?' });
    return { items: [name], total: amount, best: amount, seen: { [name]: true } };
  };
}

export const reducers = new StateGraph(Reduced)
  .addNode({
    start: () => ({ items: ['start'], total: 1, phase: 'started' }),
    // They finish in another order than the one in which the server applies their updates.
    a: contributes('a', 10, 3),
    b: contributes('b', 30, 1),
    c: contributes('c', 20, 2),
    review: () => {
      if (knob('askIn', 'review') === 'review') interrupt({ question: 'Proceed?' });
      return { phase: 'reviewed' };
    },
    finish: async ({ total }) => ({ ...(await say(`Total: ${total}`)), items: ['finish'], phase: 'done' }),
  })
  .addEdge(START, 'start')
  .addEdge('start', 'a')
  .addEdge('start', 'b')
  .addEdge('start', 'c')
  .addEdge(['a', 'b', 'c'], 'review')
  .addEdge('review', 'finish');

export const loop = new StateGraph(
  Annotation.Root({ ...MessagesAnnotation.spec, count: sum(), log: appendList<string>() }),
)
  .addNode('step', async ({ count }) => {
    await pause(knob('delayMs', 0));
    return { count: 1, log: [`step ${count + 1}`] };
  })
  .addEdge(START, 'step')
  .addConditionalEdges('step', ({ count }) => (count % knob('steps', 50) === 0 ? '__end__' : 'step'))
  .compile()
  .withConfig({ recursionLimit: 10_000 });

export const project = new StateGraph(
  Annotation.Root({
    ...MessagesAnnotation.spec,
    files: appendList<string>(),
    plan: Annotation<string[]>({ reducer: (_, plan) => plan, default: () => [] }),
    progress: Annotation<number>({ reducer: (_, progress) => progress, default: () => 0 }),
    analysis: Annotation<{ score: number } | null>({ reducer: (_, analysis) => analysis, default: () => null }),
  }),
)
  .addSequence({
    planner: async () => ({ ...(await say('Here is the plan.')), plan: ['design', 'build'], progress: 50 }),
    builder: async () => {
      const { approved } = interrupt<unknown, { approved?: boolean }>({ question: 'Approve the plan?' });
      if (!approved) return say('Plan rejected.');
      return { ...(await say('Built.')), files: ['main.ts', 'README.md'], progress: 100, analysis: { score: 0.9 } };
    },
  })
  .addEdge(START, 'planner');
