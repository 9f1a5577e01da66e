import { computed, linkedSignal, type Signal } from '@angular/core';
import { type Agent, placeOf } from '../shared/agent';

/** The label that tells what has happened. */
export type Unseen = 'newAnswer' | 'threadInterrupted' | 'threadError';

/** What the user has missed while the panel was closed. An interrupt counts for as long as it waits. */
export function unseenIn(agent: Signal<Agent>, isOpen: Signal<boolean>): Signal<Unseen | undefined> {
  const place = placeOf(agent);
  /** The error or the key of the answer with which the last run ended. */
  const ending = computed(() => {
    if (agent().isRunning()) return undefined;
    const error = agent().error();
    if (error?.source === 'run') return error;
    const last = agent().messages().at(-1);
    return last?.type === 'ai' && last.delivery === 'done' ? last.key : undefined;
  });
  const now = computed(() => ({
    place: place(),
    ending: ending(),
    isOpen: isOpen(),
    isRestoring: agent().isThreadLoading(),
  }));
  const seen = linkedSignal<ReturnType<typeof now>, unknown>({
    source: now,
    // What a thread already held when it was opened is no news.
    computation: ({ place, ending, isOpen }, last) =>
      !last || isOpen || last.source.isRestoring || last.source.place !== place ? ending : last.value,
  });
  return computed(() => {
    const isNew = ending() !== seen() && ending() !== undefined;
    if (isOpen() || agent().isRunning()) return undefined;
    if (agent().interrupt()) return 'threadInterrupted';
    if (!isNew) return undefined;
    return typeof ending() === 'string' ? 'newAnswer' : 'threadError';
  });
}
