import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { StreamResourceError } from '../protocol/error';
import { parseJson } from '../protocol/json';
import type { StreamEvent } from '../protocol/wire';

/** How many parallel nodes can take turns before their metadata is parsed again. */
const REMEMBERED_TAILS = 8;

/** Makes a function that takes the next piece of an SSE text and returns the events that it completes. */
export function createEventReader(maxEventBytes = 64 * 2 ** 20): (text: string) => StreamEvent[] {
  let events: StreamEvent[] = [];
  let tooLarge = false;
  const tails: { text: string; metadata: unknown }[] = [];

  /** Most of a token's bytes are metadata that repeats, so a known tail is compared and not parsed. */
  function parseToken(data: string): unknown {
    for (const { text, metadata } of tails) {
      if (data.slice(-text.length) !== text || data[0] !== '[') continue;
      const message = parseJson(data.slice(1, -text.length));
      if (message) return [message, metadata];
    }
    const token = parseJson(data);
    if (Array.isArray(token) && token.length === 2) remember(token[1]);
    return token;
  }

  function remember(metadata: unknown): void {
    try {
      if (tails.unshift({ text: `,${JSON.stringify(metadata)}]`, metadata }) > REMEMBERED_TAILS) tails.pop();
    } catch {
      // Nested too deep to write, so it is parsed each time.
    }
  }

  function onEvent({ event = 'message', data, id }: EventSourceMessage): void {
    // The parser limits only what it buffers, and counts characters, of which each takes up to three bytes.
    tooLarge ||= data.length * 3 > maxEventBytes && new TextEncoder().encode(data).length > maxEventBytes;
    if (!tooLarge) events.push({ event, data: event.startsWith('messages') ? parseToken(data) : parseJson(data), id });
  }

  const parser = createParser({
    onEvent,
    onError: ({ type }) => (tooLarge ||= type === 'max-buffer-size-exceeded'),
    maxBufferSize: maxEventBytes + 'data: \r'.length,
  });

  return (text) => {
    if (text && !tooLarge) parser.feed(text);
    const completed = events;
    events = [];
    // The events before the large one are handed over first; the caller then asks again.
    if (tooLarge && !completed.length) {
      throw new StreamResourceError(
        'limit',
        `The server sent an event of more than ${maxEventBytes} bytes. Keep less in the state, or raise maxEventBytes.`,
      );
    }
    return completed;
  };
}
