import type { StreamEvent } from '../protocol/wire';
import { isEqual } from '../state/share';

/**
 * Picks the custom events and updates that refs are told of. A run that starts over, or is joined a second time, sends
 * them again under ids that prove nothing, so those are matched against what has been told.
 */
export class Announcer {
  #runId: string | undefined;
  #told: StreamEvent[] = [];
  #expected: StreamEvent[] = [];

  /** The run's events are about to come from its start. */
  rewind(runId: string | undefined): void {
    this.#expected = runId && runId === this.#runId ? [...this.#told] : [];
  }

  forget(): void {
    this.#told = [];
    this.#expected = [];
  }

  isNews(event: StreamEvent, runId: string | undefined): boolean {
    if (!/^(custom|updates)(\||$)/.test(event.event) || event.data === undefined) return false;
    if (!runId || runId !== this.#runId) this.forget();
    this.#runId = runId;
    // A subgraph's task has another id in the next attempt, so only the mode is compared.
    const at = this.#expected.findIndex((told) => told.event[0] === event.event[0] && isEqual(told.data, event.data));
    if (at < 0) this.#told.push(event);
    else this.#expected.splice(at, 1);
    return at < 0;
  }
}
