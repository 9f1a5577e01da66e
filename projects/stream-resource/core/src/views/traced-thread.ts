// What `stream-resource/devtools` sees of a ref.
import { type Observable, filter, map, startWith } from 'rxjs';
import type { BaseMessage, Values } from 'stream-resource/internal';
import type { Entry } from '../thread/outbox/entry';
import type { Trace } from '../thread/trace';
import { type AnyStreamResourceRef, bindingOf, type Ref } from './view';

export interface TracedThread {
  readonly userKey: string | null;
  readonly tracers: Set<(trace: Trace) => void>;
  /** Cuts the ref's header values out of a text. */
  redact(text: string): string;
  state(): { values: Values; messages: readonly BaseMessage[] };
  /** The outbox. It is reactive. */
  entries(): readonly Entry[];
}

/** The thread that the ref is on, and each that it opens later, before anything can happen on it. */
export function tracedThreads(agent: AnyStreamResourceRef): Observable<TracedThread> {
  const binding = bindingOf(agent as Ref);
  return binding.seats.pipe(
    startWith(binding.seat()),
    filter(Boolean),
    map(({ address, redact, thread: { parts } }) => ({
      userKey: address.userKey,
      tracers: parts.publisher.tracers,
      redact,
      state: () => ({
        values: parts.model.conversation.values,
        messages: parts.model.conversation.transcript.messages,
      }),
      entries: binding.subjects.signals.entries,
    })),
  );
}
