import { computed, type Signal, untracked } from '@angular/core';
import { type BaseMessage, getOwn } from 'stream-resource/internal';
import { isEqual, share } from 'stream-resource/internal/client';
import type { Seat } from '../resource/binding';
import type { LiveThread } from '../thread/live-thread';
import { LiveCards } from './live-cards';
import { cardsIn } from './ui-events';
import { type AnyStreamResourceRef, bindingOf, type Ref, settledMessages, viewOf } from './view';

/** A component that the graph wants shown. */
export interface UiMessage {
  id: string;
  /** Which component. The graph chose it, so look it up among those that you allow. */
  name: string;
  props: Record<string, unknown>;
  /** The `key` of the message that it belongs to, if the graph named one that is in `messages()`. */
  messageKey: string | undefined;
}

/** One for each ref and key. */
const views = /* @__PURE__ */ new WeakMap<Ref, Map<string, Signal<UiMessage[]>>>();
/** One for each thread and key, so that a component which comes in mid-run sees what an earlier one has heard. */
const liveCards = /* @__PURE__ */ new WeakMap<LiveThread, Map<string, LiveCards>>();

/**
 * What the graph has pushed with `typedUi().push()` or `push_ui_message()`, as it happens and after a refresh.
 * An entry keeps its identity until it changes.
 *
 * ```ts
 * readonly cards = uiMessages(this.agent);
 * ```
 *
 * @param agent A ref, or a Signal of one, such as a required `input()`.
 * @param options `stateKey`: the key of the state that stores them. Default: `ui`.
 */
export function uiMessages(
  agent: AnyStreamResourceRef | Signal<AnyStreamResourceRef>,
  options: { stateKey?: string } = {},
): Signal<UiMessage[]> {
  const stateKey = options.stateKey ?? 'ui';
  return viewOf(agent, (ref) => {
    const byKey = views.get(ref) ?? new Map<string, Signal<UiMessage[]>>();
    const view = byKey.get(stateKey) ?? createView(ref, stateKey);
    views.set(ref, byKey.set(stateKey, view));
    return view;
  });
}

function createView(ref: Ref, stateKey: string): Signal<UiMessage[]> {
  const { seat, seats } = bindingOf(ref);
  const liveOn = ({ thread }: Seat): LiveCards => {
    const byKey = liveCards.get(thread) ?? new Map<string, LiveCards>();
    if (!byKey.has(stateKey)) liveCards.set(thread, byKey.set(stateKey, new LiveCards(thread.parts, stateKey)));
    return byKey.get(stateKey)!;
  };
  // They listen from the start, whether or not anything reads the cards yet.
  seats.subscribe(liveOn);
  untracked(() => seat() && liveOn(seat()!));
  const raw = computed(() => getOwn(ref.value(), stateKey));
  const stored = computed(() => cardsIn(raw()));
  // A ref's signals are empty from the moment that its user changes.
  const cards = computed(() =>
    seat() && ref.threadId() ? liveOn(seat()!).over(stored(), ref.runId(), ref.branch()) : [...stored().values()],
  );
  const settled = settledMessages(ref);
  const settledKeys = computed(() => new Map(settled().map(idAndKey)));
  const streaming = computed(() => ref.messages().slice(settled().length).map(idAndKey), { equal: isEqual });
  const streamingKeys = computed(() => new Map(streaming()));
  const keyOf = (messageId: string): string | undefined =>
    streamingKeys().get(messageId) ?? settledKeys().get(messageId);
  let shown: UiMessage[] = [];
  return computed(() => {
    const next = cards().map(({ id, name, props, messageId }) => ({
      id,
      name,
      props,
      messageKey: messageId && keyOf(messageId),
    }));
    return (shown = share(shown, next));
  });
}

function idAndKey({ id, key }: BaseMessage): [id: string | undefined, key: string] {
  return [id, key];
}
