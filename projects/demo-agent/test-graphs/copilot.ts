import type { AIMessage, BaseMessage } from '@langchain/core/messages';
import { END, MessagesAnnotation, MessagesValue, START, StateGraph, StateSchema } from '@langchain/langgraph';
import { createAgent, tool } from 'langchain';
import { z } from 'zod';
import {
  callPage,
  pageMiddleware,
  pageTools,
  readPage,
  withPageContext,
} from '../../stream-resource/schematics/agent/files/page-middleware';
import { type Reply, ScriptedModel } from '../src/scripted/scripted-model';

type Offered = { name?: string; description?: string; function?: Offered };

/** Each `;` of the prompt ends a step, whose calls are `name {json}`, joined by `&`. Then it reports what it was given. */
function follow(messages: BaseMessage[], tools: Offered[]): Reply {
  const start = messages.findLastIndex(({ type }) => type === 'human');
  const turn = messages.slice(start + 1);
  const step = messages[start]!.text.split(';')[turn.filter(({ type }) => type === 'ai').length] ?? '';
  const toolCalls = [...step.matchAll(/(\w+) (\{[^&]*\})/g)].map(([, name, args]) => ({
    name: name!,
    args: JSON.parse(args!) as Record<string, unknown>,
  }));
  if (toolCalls.length) return { toolCalls, delayMs: 2 };
  const report = {
    results: turn.filter(({ type }) => type === 'tool').map(({ text }) => text),
    tools: tools.map((offered) => (offered.function ?? offered).name),
    notes: messages.filter(({ text }) => text.includes('<page_context>')).map(({ type, text }) => ({ type, text })),
  };
  return { text: JSON.stringify(report), delayMs: 0 };
}

class Follower extends ScriptedModel {
  constructor(tools: Offered[] = []) {
    super((messages) => follow(messages, tools));
  }

  override bindTools(tools?: unknown[]): this {
    return new Follower(tools as Offered[]) as this;
  }
}

const model = new Follower();
const lookUp = tool(() => 'From the server', { name: 'look_up', description: 'Looks up.', schema: z.object({}) });

export const copilot = createAgent({ model, tools: [lookUp], middleware: [pageMiddleware] }).graph;

export const onlyPageTools = createAgent({
  model,
  contextSchema: z.object({ tone: z.string().optional() }),
  middleware: [pageMiddleware],
}).graph;

/** The recipe of docs/copilot.md. */
export const plain = new StateGraph(MessagesAnnotation)
  .addNode('model', async ({ messages }, { context }) => {
    const page = readPage(context);
    const tools = [lookUp, ...pageTools(page, [lookUp])];
    return { messages: [await model.bindTools(tools).invoke(withPageContext(page, messages))] };
  })
  .addNode('tools', async ({ messages }) => {
    const calls = (messages.at(-1) as AIMessage).tool_calls!;
    // The page's calls go first: the node starts over after each of them, which would repeat a server's tool.
    const fromPage = calls.filter(({ name }) => name !== lookUp.name).map(callPage);
    const fromServer = calls.filter(({ name }) => name === lookUp.name).map((call) => lookUp.invoke(call));
    return { messages: [...fromPage, ...(await Promise.all(fromServer))] };
  })
  .addEdge(START, 'model')
  .addConditionalEdges('model', ({ messages }) => ((messages.at(-1) as AIMessage).tool_calls?.length ? 'tools' : END))
  .addEdge('tools', 'model')
  .compile();

/** AG-UI's adapter puts a request's tools and context in this key. A call that a run leaves open is the page's. */
export const behindAgUi = new StateGraph(new StateSchema({ messages: MessagesValue, 'ag-ui': z.any() }))
  .addNode('model', async ({ messages, 'ag-ui': { tools, context } }) => ({
    messages: [await model.bindTools(tools).invoke(withPageContext({ tools: [], context }, messages))],
  }))
  .addEdge(START, 'model');
