import { computed, isSignal, type Signal, untracked } from '@angular/core';
import type { BaseMessage, Values } from 'stream-resource/internal';
import { haveSameItems } from 'stream-resource/internal/client';
import type { Binding } from '../resource/binding';
import type { RefInternals } from '../resource/create-ref';
import type { StreamResourceRef } from '../resource/ref';
import type { Layers } from '../resource/signals';
import type { Entry } from '../thread/outbox/entry';

/** What `streamResource()` returned, whatever its type arguments. */
export type AnyStreamResourceRef = Pick<StreamResourceRef<object>, 'value' | 'messages' | 'threadId'>;

/** A ref as the views see it. */
export type Ref = StreamResourceRef<Values> & RefInternals;

/** Makes a view of a ref, or of each ref that a Signal holds. A required `input()` is not read before the view is. */
export function viewOf<Value>(
  agent: AnyStreamResourceRef | Signal<AnyStreamResourceRef>,
  create: (ref: Ref) => Signal<Value>,
): Signal<Value> {
  if (!isSignal(agent)) return create(agent as Ref);
  const view = computed(() => {
    const ref = agent() as Ref;
    return untracked(() => create(ref));
  });
  return computed(() => view()());
}

export function bindingOf(ref: Ref): Binding {
  return ref.ɵbinding as Binding;
}

export function layersOf(ref: Ref): Layers {
  return bindingOf(ref).subjects.signals.layers();
}

export function entriesOf(ref: Ref): readonly Entry[] {
  return bindingOf(ref).subjects.signals.entries();
}

/** The start of `messages()` that no token changes. */
export function settledMessages(ref: Ref): Signal<BaseMessage[]> {
  return computed(() => layersOf(ref).settled, { equal: haveSameItems });
}
