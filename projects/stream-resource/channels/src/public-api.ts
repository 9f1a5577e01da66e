export { Channel, type ChannelWrite, type PregelNode } from './access';
export {
  DynamicBarrierChannel,
  type DynamicBarrierValue,
  NamedBarrierChannel,
  type NamedBarrierValue,
  type WaitForNames,
  WaitForNamesChannel,
} from './barriers';
export { type ChannelEvent, channelSignal } from './channel-signal';
export {
  type AnyValue,
  AnyValueChannel,
  BaseChannel,
  BinaryOperatorAggregate,
  EphemeralChannel,
  type EphemeralValue,
  type LastValue,
  LastValueChannel,
  type Topic,
  TopicChannel,
} from './channels';
export {
  addMessages,
  appendList,
  type BinaryOperator,
  maxValue,
  mergeObjects,
  replaceValue,
  type StateReducer,
  sumNumbers,
} from './reducers';
export { type ChannelSpec, stateChannels } from './state-channels';
