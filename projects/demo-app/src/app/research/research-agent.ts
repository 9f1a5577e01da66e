import type { Signal } from '@angular/core';
import { type BaseMessage, streamResource, type StreamMode, type StreamResourceRef } from 'stream-resource';
import {
  appendList,
  BinaryOperatorAggregate,
  channelSignal,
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

export interface Research {
  agent: StreamResourceRef<ResearchState, ResearchTypes>;
  /** The nodes that have started and not returned. */
  started: Signal<string[]>;
}

/** The same reducers as the graph's. Keys that are not listed keep their last value. */
const channels = stateChannels<ResearchState>({ sources: appendList, findings: appendList, progress: sumNumbers });

/** The research graph, on the thread that the URL names. Call it in an injection context. */
export function research(streamMode?: StreamMode): Research {
  const agent = streamResource<ResearchState, ResearchTypes>({
    assistantId: 'research',
    ...routeThread({ queryParam: 'thread' }),
    initialValues: { messages: [], plan: [], sources: [], findings: [], progress: 0, report: '' },
    channels,
    streamMode,
  });
  // `nodes()` learns of a quiet node only when it returns, so its custom events tell that it has started.
  const started = channelSignal(agent, new BinaryOperatorAggregate(trackNodes, []), (event) =>
    event.type === 'custom' ? { node: event.data.node, isAtWork: true } : { node: event.node, isAtWork: false },
  );
  return { agent, started };
}

function trackNodes(nodes: string[], { node, isAtWork }: { node: string; isAtWork: boolean }): string[] {
  // The planner starts each question, and what a stop has left of the last one is over.
  const others = node === 'planner' ? [] : nodes.filter((other) => other !== node);
  return isAtWork ? [...others, node] : others;
}
