import { input, type WritableSignal } from '@angular/core';
import {
  Annotation,
  interrupt,
  MessagesAnnotation,
  MessagesValue,
  StateGraph,
  StateSchema,
} from '@langchain/langgraph';
import { createDeepAgent } from 'deepagents';
import { createAgent, createMiddleware, humanInTheLoopMiddleware, tool } from 'langchain';
import {
  type ApprovalRequest,
  type BaseMessage,
  conversationTurns,
  type GraphState,
  type GraphTypes,
  sharedState,
  streamResource,
  type StreamResourceOptions,
  type StreamResourceRef,
  structuredOutput,
  uiMessages,
} from 'stream-resource';
import { stateChannels, sumNumbers } from 'stream-resource/channels';
import { z } from 'zod';
import { accepts, typeOf } from './expect';

const assistantId = 'writer';
const State = Annotation.Root({
  ...MessagesAnnotation.spec,
  title: Annotation<string>(),
  tags: Annotation<string[], string>({ reducer: (all, tag) => [...all, tag], default: () => [] }),
});
export const builder = new StateGraph(State, { interrupt: interrupt<{ question: string }, boolean> });
export const graph = builder.compile();

export function fromAGraph() {
  const agent = streamResource<typeof graph>({ assistantId, initialValues: { tags: [] } });
  typeOf(agent.value().title).is<string>();
  typeOf(agent.value().tags).is<string[]>();
  typeOf(agent.value().messages).is<BaseMessage[]>();
  typeOf(agent.interrupt()!.value.question).is<string>();
  agent.submit({ messages: [{ role: 'user', content: 'Hi' }], tags: 'urgent' });
  agent.submit(null, { resume: true });
  // @ts-expect-error misspelt
  void agent.value().titel;
  // @ts-expect-error the reducer takes one tag
  agent.submit({ tags: ['urgent'] });
  // @ts-expect-error not the answer's type
  agent.submit(null, { resume: 'yes' });
  accepts<StreamResourceRef>(agent);
  accepts<StreamResourceRef<GraphState<typeof graph>, GraphTypes<typeof graph>>>(agent);
  typeOf(streamResource<typeof builder>({ assistantId }).value().title).is<string>();
  typeOf(streamResource<typeof graph, { interrupt: number }>({ assistantId }).interrupt()!.value).is<number>();
}

export const untyped = new StateGraph(new StateSchema({ messages: MessagesValue, count: z.number() })).compile();

export function fromASchemaWithoutInterrupts() {
  const agent = streamResource<typeof untyped>({ assistantId });
  typeOf(agent.value().count).is<number>();
  typeOf(agent.interrupt()!.value).is<unknown>();
  agent.submit({ count: 1 }, { resume: 'anything' });
}

const search = tool(() => '', { name: 'search', schema: z.object({ query: z.string() }) });
const locate = tool({ name: 'locate', description: '', schema: z.object({ precise: z.boolean() }) });
const plan = tool(() => '', { name: 'plan', schema: z.object({ steps: z.array(z.string()) }) });
export const assistant = createAgent({
  model: 'any',
  tools: [search, locate],
  stateSchema: z.object({ city: z.string() }),
  responseFormat: z.object({ score: z.number() }),
  middleware: [humanInTheLoopMiddleware({}), createMiddleware({ name: 'planner', tools: [plan] })],
});
export const bare = createAgent({ model: 'any' });

export function fromAnAgent() {
  const agent = streamResource<typeof assistant>({
    assistantId,
    browserTools: { locate: ({ precise }) => typeOf(precise).is<boolean>() },
  });
  typeOf(agent.value().city).is<string>();
  typeOf(agent.value().structuredResponse.score).is<number>();
  typeOf(agent.value().messages).is<BaseMessage[]>();
  typeOf(agent.interrupt()!.value).is<ApprovalRequest>();
  const call = agent.toolCalls()[0]!;
  typeOf(call.name).is<'search' | 'locate' | 'plan'>();
  if (call.name === 'search') typeOf(call.args.query).is<string | undefined>();
  agent.submit(null, { resume: { decisions: [{ type: 'approve' }] } });
  accepts<StreamResourceRef>(agent);

  const plain = streamResource<typeof bare>({ assistantId });
  typeOf(plain.toolCalls()[0]!.name).is<string>();
  typeOf(plain.interrupt()!.value).is<unknown>();
}

export const deep = createDeepAgent({ model: 'any', tools: [search] });

export function fromADeepAgent() {
  const call = streamResource<typeof deep>({ assistantId }).toolCalls()[0]!;
  if (call.name === 'search') typeOf(call.args.query).is<string | undefined>();
}

export function callsInsideTheOptionsKnowTheState() {
  interface Counter {
    count: number;
  }
  accepts<StreamResourceRef<Counter>>(streamResource({ assistantId, channels: stateChannels({ count: sumNumbers }) }));
  streamResource<typeof untyped>({ assistantId, channels: stateChannels({ count: sumNumbers }) });
  typeOf(streamResource({ assistantId, schema: z.looseObject({ count: z.number() }) }).value().count).is<number>();
}

export function aStateKeepsItsMeaning<T extends object>(options: StreamResourceOptions<T>): StreamResourceRef<T> {
  type Loose = ReturnType<typeof JSON.parse>;
  typeOf(streamResource<Loose>({ assistantId })).is<StreamResourceRef<Loose>>();
  typeOf(streamResource<{ compile: boolean }>({ assistantId }).value().compile).is<boolean>();
  streamResource({ assistantId, onThreadId: (id) => typeOf(id).is<string>() });
  typeOf({} as ReturnType<typeof streamResource<{ count: number }>>).is<StreamResourceRef<{ count: number }>>();
  return streamResource<T>(options) satisfies ReturnType<typeof streamResource<T>>;
}

export class Views {
  readonly given = input.required<StreamResourceRef>();
  readonly agent = streamResource<{ count: number }, { resume: 1 }>({ assistantId });
  readonly count = sharedState(this.agent, 'count');
  readonly writable = accepts<WritableSignal<number>>(this.count);
  readonly theirs = typeOf(this.count.conflict()).is<number | undefined>();
  readonly loose = typeOf(sharedState(this.given, 'notes')()).is<unknown>();
  // @ts-expect-error misspelt
  readonly wrong = sharedState(this.agent, 'cuont');
  readonly cards = uiMessages(this.given);
  readonly turns = conversationTurns(this.agent);
  readonly outline = structuredOutput<{ parts: { title: string }[] }>(this.agent, ({ node }) => node === 'planner');
  readonly title = typeOf(this.outline()?.parts?.[0]?.title).is<string | undefined>();
}
