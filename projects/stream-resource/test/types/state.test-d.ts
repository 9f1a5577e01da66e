import { computed, input, type Resource, signal } from '@angular/core';
import { AIMessage, type BaseMessage as CoreMessage, HumanMessage, RemoveMessage } from '@langchain/core/messages';
import type { Message } from '@langchain/langgraph-sdk';
import {
  type BaseMessage,
  provideStreamResource,
  type StateValue,
  streamResource,
  type StreamResourceRef,
} from 'stream-resource';
import { accepts, typeOf } from './expect';

interface WriterState {
  messages: BaseMessage[];
  outline: string[];
  percent: number;
  draft: { title: string } | null;
}

const assistantId = 'writer';
const agent = streamResource<WriterState>({ assistantId });

export function stateKeys() {
  typeOf(agent.value().outline).is<string[]>();
  typeOf(agent.value().draft).is<{ title: string } | null>();
  typeOf(agent.history()[0]!.values.percent).is<number>();
  agent.submit({ percent: 1 }, { optimisticValues: { outline: ['a'] }, command: { update: { draft: null } } });
  // @ts-expect-error misspelt
  void agent.value().outlin;
  // @ts-expect-error misspelt
  agent.submit({ percent: 1, outlin: [] });
  // @ts-expect-error wrong type
  agent.submit({ percent: '1' });
  // @ts-expect-error misspelt
  agent.submit(null, { optimisticValues: { outlin: [] } });
  // @ts-expect-error misspelt
  agent.submit(null, { command: { update: { outlin: [] } } });
  // @ts-expect-error misspelt
  agent.updateState({ outlin: [] });
  // @ts-expect-error misspelt
  streamResource<WriterState>({ assistantId, initialValues: { outlin: [] } });
  // @ts-expect-error misspelt
  streamResource<WriterState>({ assistantId, messagesKey: 'mesages' });
  // @ts-expect-error no assistantId
  streamResource<WriterState>({});
}

export function withoutAStateType() {
  const untyped = streamResource({ assistantId, initialValues: { topic: 'cats' }, messagesKey: 'chat' });
  typeOf(untyped.value().messages).is<BaseMessage[]>();
  typeOf(untyped.value()['topic']).is<unknown>();
  untyped.submit({ messages: [{ role: 'user', content: 'Hi' }], topic: 'dogs' });
}

export function messageTypesBecomeOurs() {
  typeOf(streamResource<{ messages: Message[] }>({ assistantId }).value().messages).is<BaseMessage[]>();
  typeOf(streamResource<{ messages: CoreMessage[] }>({ assistantId }).value().messages).is<BaseMessage[]>();
  typeOf(streamResource<{ chat: Message[] }>({ assistantId }).value().chat).is<BaseMessage[]>();
  typeOf(streamResource<{ chat: CoreMessage[] }>({ assistantId }).value().chat).is<BaseMessage[]>();
}

export function otherListsStayAsTheyAre() {
  type Loose = ReturnType<typeof JSON.parse>;
  type Note = { type: string; content: string };
  type Lists = { notes: Note[]; loose: Loose[]; unknowns: unknown[]; anything: Loose; pair: [number, string] };
  const { notes, loose, unknowns, anything, pair } = streamResource<Lists>({ assistantId }).value();
  typeOf(notes).is<Note[]>();
  typeOf(loose).is<Loose[]>();
  typeOf(unknowns).is<unknown[]>();
  typeOf(anything).is<Loose>();
  typeOf(pair).is<[number, string]>();
}

interface OwnMessage {
  role: 'user' | 'assistant';
  content: string;
}

export function messageInput(sdk: Message[], core: CoreMessage[], own: readonly OwnMessage[], role: string) {
  const held = { role: 'user', content: 'Hi' };
  agent.submit({ messages: [held, { role, content: 'Hi' }, { type: 'human', content: 'Hi', id: '1', name: 'ada' }] });
  agent.submit({ messages: [{ role: 'user', content: [{ type: 'image_url', image_url: { url: 'data:,' } }] }] });
  agent.submit({ messages: [{ role: 'tool', content: '5', tool_call_id: 'c1' }] });
  agent.submit({ messages: [new HumanMessage('Hi'), new AIMessage('Hello'), new RemoveMessage({ id: '1' })] });
  agent.submit({ messages: [...agent.messages(), { type: 'remove', id: '1' }] });
  agent.submit({ messages: sdk }, { optimisticValues: { messages: core } });
  agent.submit({ messages: own });
  streamResource<WriterState>({ assistantId, initialValues: { messages: [{ role: 'assistant', content: 'Hi' }] } });
  // @ts-expect-error no content
  agent.submit({ messages: [{ role: 'user', text: 'Hi' }] });
  // @ts-expect-error no speaker
  agent.submit({ messages: [{ content: 'Hi' }] });
}

export function isAResource() {
  accepts<Resource<WriterState>>(agent);
  accepts<Resource<StateValue<{ messages: Message[] }>>>(streamResource<{ messages: Message[] }>({ assistantId }));
  if (agent.hasValue()) typeOf(agent).is<StreamResourceRef<WriterState>>();
  else typeOf(agent).is<StreamResourceRef<WriterState>>();
  const { hasValue } = agent;
  typeOf(hasValue()).is<boolean>();
}

export function fitsAComponentForAnyChat() {
  accepts<StreamResourceRef>(agent);
  accepts<StreamResourceRef<{ messages: BaseMessage[] }>>(agent);
  accepts<StreamResourceRef<{ messages: BaseMessage[] }>>(streamResource<WriterState, { resume: 1 }>({ assistantId }));
}

export class SignalOptions {
  readonly id = input.required<string>();
  readonly thread = input<string>();
  readonly agent = streamResource({
    assistantId: this.id,
    threadId: this.thread,
    apiUrl: computed(() => `/api/${this.id()}`),
    config: computed(() => ({ configurable: { user: this.id() } })),
    context: signal({ plan: 'free' }),
    headers: async () => ({ authorization: this.thread() }),
    fetch,
  });
}

export function provider() {
  provideStreamResource({
    apiUrl: '/api',
    assistants: { writer: { initialValues: { outline: [], percent: 0, draft: null } satisfies Partial<WriterState> } },
  });
  provideStreamResource(() => ({ messagesKey: 'chat', streamMode: ['messages', 'tasks'], throttle: false }));
  // @ts-expect-error a thread belongs to one ref
  provideStreamResource({ threadId: 'one' });
  // @ts-expect-error no such mode
  provideStreamResource({ streamMode: 'debug' });
}
