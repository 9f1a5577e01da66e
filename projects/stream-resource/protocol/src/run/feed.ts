import type { StreamEvent } from 'stream-resource';
import type { AgentEvent, PreparedRun } from '../engine';

interface Item {
  wire: StreamEvent;
  events: AgentEvent[];
}

type Next = IteratorResult<StreamEvent>;

/** What a run has told so far, for a view that follows it from the start or comes back to it. */
export class Feed {
  readonly #items: Item[] = [];
  readonly #sleepers: (() => void)[] = [];
  #lastState: Item | undefined;
  #isClosed = false;

  add(wire: StreamEvent, events: AgentEvent[]): void {
    const item = { wire, events };
    // A replay needs only the last state, and all of them together can be large.
    if (events[events.length - 1]?.type === 'state') {
      this.#lastState?.events.pop();
      this.#lastState = item;
    }
    this.#items.push(item);
    this.#wake();
  }

  close(): this {
    this.#isClosed = true;
    this.#wake();
    return this;
  }

  /** @param ready Awaited before the first event. An async generator would cost each token two more promises. */
  from(position: number, ready?: Promise<void>): AsyncIterableIterator<StreamEvent> {
    const take = (resolve: (next: Next) => void): void => {
      const item = this.#items[position];
      if (item) position++;
      if (item || this.#isClosed) resolve({ value: item?.wire, done: !item } as Next);
      else this.#sleepers.push(() => take(resolve));
    };
    const next = (): Promise<Next> => {
      const first = ready?.then(next);
      ready = undefined;
      return first ?? new Promise(take);
    };
    const events = { next, [Symbol.asyncIterator]: () => events };
    return events;
  }

  /** It has to be given each event once, in order. */
  reader(): PreparedRun['reader'] {
    let position = 0;
    return { place: 'between-steps', read: () => this.#items[position++]!.events, reconnect: () => String(position) };
  }

  #wake(): void {
    while (this.#sleepers.length) this.#sleepers.pop()!();
  }
}
