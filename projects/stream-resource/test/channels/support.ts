/// <reference types="jest" />
import type { BaseMessage, StreamResourceRef } from 'stream-resource';
import {
  appendList,
  BinaryOperatorAggregate,
  maxValue,
  mergeObjects,
  stateChannels,
  sumNumbers,
  TopicChannel,
} from 'stream-resource/channels';

/** The state of the `reducers` graph. */
export interface Reduced {
  messages: BaseMessage[];
  items: string[];
  total: number;
  best: number;
  seen: Record<string, boolean>;
  phase?: string;
}

const reducedSpec = {
  items: new TopicChannel<string>(),
  total: new BinaryOperatorAggregate(sumNumbers, 0),
  best: new BinaryOperatorAggregate(maxValue, 0),
  seen: new BinaryOperatorAggregate(mergeObjects<Record<string, boolean>>, {}),
};
export const reducedChannels = stateChannels<Reduced>(reducedSpec);

export interface Logged {
  messages: BaseMessage[];
  log: string[];
  count: number;
  note?: string;
}

export const loggedChannels = stateChannels<Logged>({ log: appendList, count: sumNumbers });

export const say = (content: string) => ({ messages: [{ role: 'user', content }] });

export const texts = (agent: Pick<StreamResourceRef, 'messages'>) => agent.messages().map(({ text }) => text);

/** What `console.warn` was told in this test. */
export function watchWarnings() {
  const warnings: string[] = [];
  beforeEach(() => {
    warnings.length = 0;
    jest.spyOn(console, 'warn').mockImplementation((text) => void warnings.push(text));
  });
  afterEach(() => jest.restoreAllMocks());
  return warnings;
}
