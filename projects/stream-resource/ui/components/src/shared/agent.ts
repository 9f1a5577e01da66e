import { computed, type Signal } from '@angular/core';
import type { AnyStreamResourceRef, StreamResourceRef } from 'stream-resource';
import type { Values } from './values';

/** The components work with any graph, so they forget the types of its state. */
export function untypedRef(agent: AnyStreamResourceRef): StreamResourceRef<Record<string, unknown>> {
  return agent as Agent;
}

export type Agent = StreamResourceRef<Values>;

/** A new object for each ref, user and thread. State that is linked to it is never shown for the next one. */
export function placeOf(agent: Signal<Agent>): Signal<object> {
  return computed(() => ({ userKey: agent().userKey(), threadId: agent().threadId() }));
}
