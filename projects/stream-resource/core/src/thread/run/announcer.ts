import type { StreamEvent } from 'stream-resource/internal';
import { fingerprint } from 'stream-resource/internal/client';
import type { RunNotice } from '../member';

/**
 * Tells refs of each event once. A run that starts over, or is joined a second time, sends its events again under ids
 * that prove nothing, so custom events and updates are matched against what has been told.
 */
export class Announcer {
  #runId: string | undefined;
  /** How often each event has been told, and is still to come again. By fingerprint, so that no event is kept. */
  readonly #told = new Map<number, number>();
  #expected = new Map<number, number>();
  /** The ids of the wire's events in this attempt, for refs that log them. */
  readonly #overheard = new Set<string>();

  /** The run's events are about to come from its start. */
  rewind(runId: string | undefined): void {
    if (!runId || runId !== this.#runId) this.forget();
    this.#expected = new Map(this.#told);
  }

  /** The server has started the run over, and counts its events anew. */
  restart(runId: string | undefined): void {
    this.#overheard.clear();
    this.rewind(runId);
  }

  forget(): void {
    this.#told.clear();
    this.#expected.clear();
    this.#overheard.clear();
  }

  isNews(event: RunNotice, runId: string | undefined): boolean {
    this.#runId = runId;
    // A subgraph's task has another id in the next attempt, so paths are not compared.
    const print = fingerprint([event.type, dataOf(event)]);
    const expected = this.#expected.get(print);
    if (expected) this.#expected.set(print, expected - 1);
    else if (runId) this.#told.set(print, (this.#told.get(print) ?? 0) + 1);
    return !expected;
  }

  isUnheard({ id }: StreamEvent, runId: string | undefined): boolean {
    this.#runId = runId;
    return !id || this.#overheard.size < this.#overheard.add(id).size;
  }
}

export function dataOf(event: RunNotice): unknown {
  return event.type === 'custom' ? event.data : event.outputs;
}
