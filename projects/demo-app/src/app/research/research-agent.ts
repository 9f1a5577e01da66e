import type { Signal } from '@angular/core';
import { type BaseMessage, streamResource, type StreamResourceOptions, type StreamResourceRef } from 'stream-resource';
import {
  appendList,
  BinaryOperatorAggregate,
  channelSignal,
  mergeObjects,
  stateChannels,
  sumNumbers,
} from 'stream-resource/channels';
import { routeThread } from 'stream-resource/router';

export interface ResearchState {
  messages: BaseMessage[];
  plan: string[];
  sources: { title: string; url: string }[];
  findings: string[];
  progress: number;
  report: string;
}

interface ResearchTypes {
  customEvent: { node: string; status: string };
}

/** The latest words of each node on what it is doing. */
export type Activity = Record<string, string>;

export interface Research {
  agent: StreamResourceRef<ResearchState, ResearchTypes>;
  activity: Signal<Activity | undefined>;
}

/** The same reducers as the graph's. Keys that are not listed keep their last value. */
const channels = stateChannels<ResearchState>({ sources: appendList, findings: appendList, progress: sumNumbers });

/** The research graph, on the thread that the URL names. Call it in an injection context. */
export function research(options: Pick<StreamResourceOptions, 'streamMode' | 'fetch' | 'onFinish'>): Research {
  const agent = streamResource<ResearchState, ResearchTypes>({
    assistantId: 'research',
    ...routeThread({ queryParam: 'thread' }),
    initialValues: { messages: [], plan: [], sources: [], findings: [], progress: 0, report: '' },
    channels,
    ...options,
  });
  const activity = channelSignal(agent, new BinaryOperatorAggregate<Activity>(mergeObjects, {}), (event) =>
    event.type === 'custom' ? { [event.data.node]: event.data.status } : undefined,
  );
  return { agent, activity };
}
