import type { Signal } from '@angular/core';
import { HumanMessage, type BaseMessage as LangChainMessage } from '@langchain/core/messages';
import { type BaseMessage, streamResource } from 'stream-resource';
import {
  addMessages,
  AnyValueChannel,
  appendList,
  BinaryOperatorAggregate,
  Channel,
  channelSignal,
  DynamicBarrierChannel,
  EphemeralChannel,
  LastValueChannel,
  maxValue,
  mergeObjects,
  NamedBarrierChannel,
  replaceValue,
  stateChannels,
  sumNumbers,
  TopicChannel,
  WaitForNamesChannel,
} from 'stream-resource/channels';
import { typeOf } from '../types/expect';

interface Source {
  url: string;
}

interface State {
  messages: LangChainMessage[];
  sources: Source[];
  tags?: string[];
  total: number;
  best: number | null;
  seen: Record<string, boolean>;
  phase: 'plan' | 'write';
  hint?: string;
}

// The state's type comes from the call around it.
const agent = streamResource<State, { customEvent: { percent: number } }>({
  assistantId: 'research',
  channels: stateChannels({ sources: new TopicChannel(), total: new BinaryOperatorAggregate(sumNumbers, 0) }),
  streamMode: 'updates',
});

stateChannels<State>({
  messages: addMessages,
  sources: appendList,
  tags: (current, update) => [...new Set([...current, ...update])],
  total: (current, update) => current + update,
  best: maxValue,
  seen: mergeObjects,
  phase: replaceValue,
  hint: new EphemeralChannel(),
});
stateChannels<State>({
  sources: new BinaryOperatorAggregate(appendList<Source>, []),
  tags: new BinaryOperatorAggregate((current: string[], tag: string) => [...current, tag], []),
  phase: new LastValueChannel('plan'),
  hint: new AnyValueChannel(),
});
// A default, or the key, gives its type to an operator that is generic or has no annotations.
stateChannels<State>({
  messages: new BinaryOperatorAggregate(addMessages, []),
  sources: new BinaryOperatorAggregate(appendList, []),
  total: new BinaryOperatorAggregate((current, update) => current + update, 0),
  seen: new BinaryOperatorAggregate(mergeObjects, {}),
});
typeOf(new BinaryOperatorAggregate((current, update) => current + update, 0).update([10, 20, 30])).is<number>();
typeOf(appendList([], ['a'])).is<string[]>();
typeOf(mergeObjects({ a: 1 }, { b: 'b' }).b).is<string>();
typeOf(addMessages([], [{ role: 'user', content: 'Hi' }])).is<{ role: string; content: string }[]>();
addMessages(agent.messages(), [
  { role: 'user', content: 'Hi' },
  { type: 'remove', id: '1' },
]);
// @ts-expect-error a sum starts from a number
new BinaryOperatorAggregate(sumNumbers, '0');
// @ts-expect-error a number is no object
stateChannels<State>({ total: mergeObjects });
stateChannels({ anything: sumNumbers, list: new TopicChannel() });

// @ts-expect-error no such key
stateChannels<State>({ sorces: appendList });
// @ts-expect-error no such key, with the type taken from the call around it
streamResource<State>({ assistantId: 'a', channels: stateChannels({ total: sumNumbers, sorces: appendList }) });
// @ts-expect-error a sum is no list
stateChannels<State>({ sources: sumNumbers });
// @ts-expect-error a list is no number
stateChannels<State>({ total: new TopicChannel() });
// @ts-expect-error a list is no number
stateChannels<State>({ total: appendList });
// @ts-expect-error other items
stateChannels<State>({ sources: new TopicChannel<string>() });
// @ts-expect-error not one of the phases
stateChannels<State>({ phase: new LastValueChannel('done') });
// @ts-expect-error the channels of another state
streamResource<State>({ assistantId: 'a', channels: stateChannels<{ total: string }>() });

typeOf(new TopicChannel<string>().update(['a', ['b']])).is<string[]>();
typeOf(new LastValueChannel(1).get()).is<number | undefined>();
typeOf(new BinaryOperatorAggregate(sumNumbers, 0).update([1])).is<number>();
typeOf(new BinaryOperatorAggregate(sumNumbers).get()).is<number | undefined>();
typeOf(new EphemeralChannel<string>().checkpoint()).is<null>();
typeOf(new NamedBarrierChannel(['a', 'b']).get()).is<Record<'a' | 'b', unknown> | undefined>();
typeOf(new WaitForNamesChannel<number>(['a']).get()).is<Record<string, number> | undefined>();
typeOf(new DynamicBarrierChannel<number>((all) => all.length > 1).get()).is<number[] | undefined>();
// @ts-expect-error a sum takes numbers
new BinaryOperatorAggregate(sumNumbers, 0).update(['1']);

typeOf(Channel.subscribeTo('total').toSignal(agent)).is<Signal<number>>();
typeOf(Channel.subscribeTo('messages').toSignal(agent)).is<Signal<BaseMessage[]>>();
typeOf(Channel.subscribeTo('total', { key: 'sum' }).toSignal(agent)()).is<Record<'sum', number>>();
typeOf(Channel.subscribeTo(['total', 'hint']).toSignal(agent)()).is<{ total: number; hint?: string }>();
// @ts-expect-error no such key
Channel.subscribeTo(['total', 'totl']).toSignal(agent);

void agent.updateState(Channel.writeTo(['total'], { total: 1, other: true }));
void agent.updateState(
  Channel.writeTo(['sources', 'messages'], { sources: [{ url: 'a' }], messages: [{ role: 'user', content: 'Hi' }] }),
);
void agent.updateState(Channel.writeTo('messages', { messages: [new HumanMessage('Hi')] }));
void agent.updateState(Channel.writeTo('phase', { phase: 'plan' }));
// @ts-expect-error the wrong type for the key
void agent.updateState(Channel.writeTo('total', { total: '1' }));
// @ts-expect-error no value for the name
Channel.writeTo(['total', 'best'], { total: 1 });

const percent = channelSignal(agent, new BinaryOperatorAggregate(maxValue, 0), (event) =>
  event.type === 'custom' ? event.data.percent : event.update.total,
);
typeOf(percent).is<Signal<number>>();
// @ts-expect-error the channel takes strings
channelSignal(agent, new TopicChannel<string>(), () => 1);
