import type { StreamEvent } from 'stream-resource/internal';
import type { EventReader } from './event-reader';
import type { Exchange } from './http';

/** A response's events. It sends its request when first read. An async generator would cost a token two more promises. */
export class EventStream implements AsyncIterableIterator<StreamEvent> {
  readonly #exchange: Exchange;
  readonly #open: () => Promise<EventReader>;
  #events: EventReader | undefined;

  constructor(exchange: Exchange, open: () => Promise<EventReader>) {
    this.#exchange = exchange;
    this.#open = open;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  async next(): Promise<IteratorResult<StreamEvent>> {
    try {
      const events = (this.#events ??= await this.#open());
      for (;;) {
        const value = events.next();
        if (value) return { value, done: false };
        const text = await this.#exchange.read();
        if (text === undefined) return this.return();
        events.feed(text);
      }
    } catch (problem) {
      this.#exchange.close();
      throw problem;
    }
  }

  async return(): Promise<IteratorResult<StreamEvent>> {
    this.#exchange.close();
    return { value: undefined, done: true };
  }
}
