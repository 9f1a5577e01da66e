import assert from 'node:assert/strict';
import { test } from 'node:test';
import { type BaseMessage, type StateChannels, type StateWrite, streamResource } from 'stream-resource';
import {
  addMessages,
  type AnyValue,
  AnyValueChannel,
  appendList,
  BaseChannel,
  type BinaryOperator,
  BinaryOperatorAggregate,
  Channel,
  type ChannelEvent,
  channelSignal,
  type ChannelSpec,
  type ChannelWrite,
  DynamicBarrierChannel,
  type DynamicBarrierValue,
  EphemeralChannel,
  type EphemeralValue,
  type LastValue,
  LastValueChannel,
  maxValue,
  mergeObjects,
  NamedBarrierChannel,
  type NamedBarrierValue,
  type PregelNode,
  replaceValue,
  stateChannels,
  type StateReducer,
  sumNumbers,
  type Topic,
  TopicChannel,
  type WaitForNames,
  WaitForNamesChannel,
} from 'stream-resource/channels';
import { create, say, start, texts } from './support';

interface State {
  messages: BaseMessage[];
  items: string[];
  total: number;
  best: number;
  seen: Record<string, boolean>;
  phase: string;
}

class Count extends BaseChannel<number, unknown, number> {
  constructor(private count = 0) {
    super();
  }
  update = (values: readonly unknown[]) => (this.count += values.length);
  get = () => this.count;
  checkpoint = () => this.count;
  fromCheckpoint = (count?: number) => new Count(count);
}

function nodeOf(event: ChannelEvent<State>): string | undefined {
  switch (event.type) {
    case 'update':
      return event.node;
    case 'custom':
      return undefined;
  }
}

test('lean mode, a signal from events, and reads and writes of keys', async () => {
  const add: BinaryOperator<number> = sumNumbers;
  const best: StateReducer<number> = maxValue;
  const spec: ChannelSpec<State> = {
    messages: addMessages,
    items: appendList,
    total: new BinaryOperatorAggregate(add, 0),
    best,
    seen: mergeObjects,
    phase: replaceValue,
  };
  const channels: StateChannels<State> = stateChannels<State>(spec);
  start();
  const agent = create(() => streamResource<State>({ assistantId: 'reducers', streamMode: 'updates', channels }));
  const finished = create(() => channelSignal(agent, new Count(), nodeOf));
  const read: PregelNode<'total', 'value'> = Channel.subscribeTo('total');

  await agent.submit(say('go'));
  assert.deepEqual([finished(), read.toSignal(agent)()], [4, 61]);
  await agent.submit(null, { resume: true });
  assert.deepEqual([agent.value().items, texts(agent).at(-1)], [['start', 'a', 'b', 'c', 'finish'], 'Total: 61']);

  const write: ChannelWrite<{ phase: string }> = Channel.writeTo('phase', { phase: 'filed' });
  await agent.updateState(write satisfies StateWrite<{ phase: string }>);
  assert.equal(agent.value().phase, 'filed');
});

test('the channels', () => {
  const report = [{ name: 'a', value: 1 }];
  const waiting: WaitForNamesChannel<number> = new WaitForNamesChannel(['a', 'b']);
  assert.deepEqual(
    [
      new LastValueChannel(0).update([1, 2]) satisfies LastValue<number>,
      new AnyValueChannel().update(['any']) satisfies AnyValue,
      new TopicChannel<number>().fromCheckpoint([1]).update([2, [3]]) satisfies Topic<number>,
      new EphemeralChannel(0).update([]) satisfies EphemeralValue<number>,
      new NamedBarrierChannel<number>(['a']).update(report) satisfies NamedBarrierValue<number>,
      waiting.update(report) satisfies WaitForNames<number>,
      new DynamicBarrierChannel<number>(({ length }) => length > 1).update([
        1, 2,
      ]) satisfies DynamicBarrierValue<number>,
    ],
    [2, 'any', [1, 2, 3], 0, { a: 1 }, undefined, [1, 2]],
  );
});
