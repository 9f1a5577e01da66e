import { DestroyRef, effect } from '@angular/core';
import {
  type DefaultState,
  injectorOf,
  type Settings,
  type StreamResourceOptions,
  type StreamTypes,
} from 'stream-resource/internal';
import { missingAssistant } from '../thread/errors';
import { Binding } from './binding';
import { createRef } from './create-ref';
import type { GraphState, GraphTypes, IfGraph, UnlessGraph } from './graph-types';
import type { StreamResourceRef } from './ref';

// A call inside the options is typed by the first overload that is tried, so a state's comes first.
// `this` tells them apart, and not a constraint: `typeof streamResource<State>` has to meet those of all three.
/**
 * Streams a LangGraph agent into signals. Call it in an injection context, such as a component's field.
 *
 * ```ts
 * readonly agent = streamResource<ChatState>({ assistantId: 'chat' });
 *
 * send(text: string) {
 *   this.agent.submit({ messages: [{ role: 'user', content: text }] });
 * }
 * ```
 *
 * @typeParam T The graph's state.
 * @typeParam Types The types of its input, interrupts, answers, custom events and tools.
 */
export function streamResource<T extends object = DefaultState, Types extends StreamTypes = StreamTypes>(
  this: UnlessGraph<T>,
  options: StreamResourceOptions<T, Types>,
): StreamResourceRef<T, Types>;
/**
 * Streams a LangGraph agent into signals, with the types of its graph. Import the graph with `import type`.
 *
 * ```ts
 * readonly agent = streamResource<typeof graph>({ assistantId: 'chat' });
 * ```
 *
 * @typeParam Graph The type of a `StateGraph`, compiled or not, or of what `createAgent()` returns.
 * @typeParam Types Adds to, or overrides, the types that the graph gives.
 */
export function streamResource<Graph extends object = never, Types extends StreamTypes = Record<never, never>>(
  this: IfGraph<Graph>,
  options: StreamResourceOptions<GraphState<Graph>, GraphTypes<Graph, Types>>,
): StreamResourceRef<GraphState<Graph>, GraphTypes<Graph, Types>>;
/** Streams a LangGraph agent into signals, whatever the type of its state. */
export function streamResource<T extends object = DefaultState, Types extends StreamTypes = StreamTypes>(
  options: StreamResourceOptions<T, Types>,
): StreamResourceRef<T, Types>;
export function streamResource<T extends object, Types extends StreamTypes>(
  options: StreamResourceOptions<T, Types>,
): StreamResourceRef<T, Types> {
  if (!options?.assistantId) throw missingAssistant();
  const injector = injectorOf(options, 'streamResource');
  const binding = new Binding(options as unknown as Settings, injector);
  // An effect runs before the first render, by when a required input has its value.
  const watcher = binding.isReactive ? effect(() => binding.sync(), { injector, manualCleanup: true }) : binding.sync();
  const destroy = (): void => {
    watcher?.destroy();
    binding.destroy();
  };
  const destroyRef = injector.get(DestroyRef);
  const unhook = destroyRef.onDestroy(destroy);
  const release = (): void => {
    // A long-lived injector would otherwise hold on to the whole conversation.
    if (!destroyRef.destroyed) unhook();
    destroy();
  };
  return createRef(binding, release) as unknown as StreamResourceRef<T, Types>;
}
