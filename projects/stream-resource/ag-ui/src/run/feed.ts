import type { StreamEvent, ɵAgentEvent, ɵRunReader } from 'stream-resource';

interface Item {
  wire: StreamEvent;
  events: ɵAgentEvent[];
}

/** What a run has told so far, for a view that follows it from the start or comes back to it. */
export class Feed {
  readonly #items: Item[] = [];
  readonly #sleepers: (() => void)[] = [];
  #lastState: Item | undefined;
  #isClosed = false;

  add(wire: StreamEvent, events: ɵAgentEvent[]): void {
    const item = { wire, events };
    // A replay needs only the last state, and all of them together can be large.
    if (events.at(-1)?.type === 'state') {
      this.#lastState?.events.pop();
      this.#lastState = item;
    }
    this.#items.push(item);
    this.#wake();
  }

  close(): void {
    this.#isClosed = true;
    this.#wake();
  }

  async *from(position: number): AsyncGenerator<StreamEvent> {
    for (;;) {
      while (position < this.#items.length) yield this.#items[position++]!.wire;
      if (this.#isClosed) return;
      await new Promise<void>((wake) => this.#sleepers.push(wake));
    }
  }

  /** It has to be given each event once, in order. */
  reader(): ɵRunReader {
    let position = 0;
    return { place: 'between-steps', read: () => this.#items[position++]!.events, reconnect: () => String(position) };
  }

  #wake(): void {
    while (this.#sleepers.length) this.#sleepers.pop()!();
  }
}
