import type { AnyStreamResourceRef, StreamResourceRef } from 'stream-resource';
import type { Values } from './values';

/** The components work with any graph, so they forget the types of its state. */
export function untypedRef(agent: AnyStreamResourceRef): StreamResourceRef<Record<string, unknown>> {
  return agent as Agent;
}

export type Agent = StreamResourceRef<Values>;
