import type { StructuredToolInterface } from '@langchain/core/tools';
import { interrupt, MessagesAnnotation, START, StateGraph } from '@langchain/langgraph';
import { ToolNode, toolsCondition } from '@langchain/langgraph/prebuilt';
import { createAgent, humanInTheLoopMiddleware, tool } from 'langchain';
import { z } from 'zod';
import type { Reply } from '../src/scripted/scripted-model.js';
import type { Turn } from '../src/scripted/turn.js';
import { answers, type Graph, knob, model, pause, say } from './parts.js';

type Calls = NonNullable<Reply['toolCalls']>;

/** Makes the calls, then reports their results. */
function calling(calls: (prompt: string) => Calls): (turn: Turn) => Reply {
  return ({ prompt, results }) =>
    results.length > 0
      ? { text: `Results: ${results.map(({ text }) => text).join(' | ')}` }
      : { toolCalls: calls(prompt) };
}

function toolLoop(tools: StructuredToolInterface[], answer: (turn: Turn) => Reply): Graph {
  return new StateGraph(MessagesAnnotation)
    .addNode('agent', answers(answer))
    .addNode('tools', new ToolNode(tools))
    .addEdge(START, 'agent')
    .addConditionalEdges('agent', toolsCondition)
    .addEdge('tools', 'agent');
}

const add = tool(({ a, b }) => String(a + b), { name: 'add', schema: z.object({ a: z.number(), b: z.number() }) });
const explode = tool(() => Promise.reject(new Error('The tool failed on purpose.')), {
  name: 'explode',
  schema: z.object({}),
});
const wait = tool(({ ms }) => pause(ms).then(() => 'waited'), { name: 'wait', schema: z.object({ ms: z.number() }) });

const addCall = { name: 'add', args: { a: 2, b: 3 } };
const callWait = calling(() => [{ name: 'wait', args: { ms: knob('quietMs', 1000) } }]);

export const tools = toolLoop(
  [add, explode, wait],
  calling(() => knob<Calls>('calls', [addCall, { name: 'explode', args: {} }])),
);

export const quietTool = toolLoop([wait], callWait);

const callBoth = calling(() => [addCall, { name: 'wait', args: { ms: knob('quietMs', 5000) } }]);
const greetOrCallBoth = (turn: Turn): Reply => (turn.prompt === 'hello' ? { text: 'Hello.' } : callBoth(turn));

export const slowTool = toolLoop([add, wait], greetOrCallBoth);

export const slowToolAgent = createAgent({ model: model(greetOrCallBoth), tools: [add, wait] });

export const browserTools = createAgent({
  model: model(
    calling((prompt) => [
      { name: 'get_location', args: { precise: true } },
      ...(prompt === 'both' ? [{ name: 'read_clipboard', args: {} }] : []),
    ]),
  ),
  tools: [
    tool({ name: 'get_location', description: 'Where the user is.', schema: z.object({ precise: z.boolean() }) }),
    tool({ name: 'read_clipboard', description: 'What the user copied.', schema: z.object({}) }),
  ],
});

export const approval = createAgent({
  model: model(
    calling((prompt) =>
      (prompt === 'both' ? ['a', 'b'] : ['a']).map((name) => ({
        name: 'send_email',
        args: { to: `${name}@example.com` },
      })),
    ),
  ),
  tools: [
    tool(({ to }: { to: string }) => `Sent to ${to}`, {
      name: 'send_email',
      description: 'Send an email.',
      schema: z.object({ to: z.string() }),
    }),
  ],
  middleware: [
    humanInTheLoopMiddleware({ interruptOn: { send_email: { allowedDecisions: ['approve', 'edit', 'reject'] } } }),
  ],
});

export const approvalPerCall = createAgent({
  model: model(calling(() => [62, 7].map((euros, at) => ({ name: at ? 'tip' : 'refund', args: { euros } })))),
  tools: ['refund', 'tip'].map((name) =>
    tool(({ euros }: { euros: number }) => `${name} ${euros}`, {
      name,
      schema: z.object({ euros: z.number().positive() }),
    }),
  ),
  middleware: [
    humanInTheLoopMiddleware({
      interruptMode: 'per_call',
      interruptOn: { refund: true, tip: { allowedDecisions: ['reject'] } },
    }),
  ],
});

const worker = new StateGraph(MessagesAnnotation)
  .addSequence({
    work: answers(({ prompt }) => ({ text: `Notes on ${prompt}.` })),
    confirm: ({ messages: [task] }) => {
      if (!knob<string[]>('ask', []).includes(task?.text ?? '')) return {};
      return say(`Confirmed ${task?.text}: ${JSON.stringify(interrupt({ question: `Keep ${task?.text}?` }))}`);
    },
  })
  .addEdge(START, 'work')
  .compile({ name: 'worker' });

const delegate = tool(
  async ({ task }) => (await worker.invoke({ messages: [{ role: 'user', content: task }] })).messages.at(-1)?.text,
  { name: 'delegate', schema: z.object({ task: z.string() }) },
);
const callWorkers = calling(() => ['cats', 'dogs'].map((task) => ({ name: 'delegate', args: { task } })));

export const subagents = createAgent({ model: model(callWorkers), tools: [delegate] });

export const subagentsToolNode = toolLoop([delegate], callWorkers);
