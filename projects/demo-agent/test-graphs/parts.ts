import { setTimeout as sleep } from 'node:timers/promises';
import type { BaseMessage } from '@langchain/core/messages';
import {
  Annotation,
  type BaseChannel,
  type OverwriteValue,
  getConfig,
  MessagesAnnotation,
  START,
  StateGraph,
} from '@langchain/langgraph';
import { type Reply, ScriptedModel } from '../src/scripted/scripted-model.js';
import { byTurn, type Turn } from '../src/scripted/turn.js';

export type Chat = typeof MessagesAnnotation.State;
export type ChatNode = (state: Chat) => Promise<Chat>;
type Reduced<T> = BaseChannel<T, T | OverwriteValue<T>>;
/** The server compiles a graph that is exported unbuilt. */
export interface Graph {
  compile(): unknown;
}

/** A setting from the run's `config.configurable`. */
export function knob<T>(name: string, fallback: T): T {
  return getConfig().configurable?.[name] ?? fallback;
}

export function pause(ms: number): Promise<void> {
  return sleep(ms, undefined, { signal: getConfig().signal });
}

export function model(answer: (turn: Turn) => Reply): ScriptedModel {
  return new ScriptedModel(byTurn((turn) => ({ delayMs: knob('delayMs', 2), ...answer(turn) })));
}

/** A node that streams the model's answer and stores it. */
export function answers(answer: (turn: Turn) => Reply): ChatNode {
  const scripted = model(answer);
  return async ({ messages }) => ({ messages: [await scripted.invoke(messages)] });
}

/** Streams `text` from inside a node, and returns the update that stores it. */
export async function say(text: string): Promise<{ messages: BaseMessage[] }> {
  return { messages: [await model(() => ({ text })).invoke('')] };
}

export function singleNode(agent: ChatNode): Graph {
  return new StateGraph(MessagesAnnotation).addNode('agent', agent).addEdge(START, 'agent');
}

export function appendList<T>(): Reduced<T[]> {
  return Annotation<T[]>({ reducer: (all, added) => [...all, ...added], default: () => [] });
}

export function sum(): Reduced<number> {
  return Annotation<number>({ reducer: (total, step) => total + step, default: () => 0 });
}

export function echoReply({ prompt }: Turn): Reply {
  return { text: `You said: ${prompt}` };
}
