import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { StreamResourceError } from '../protocol/error';
import { parseJson } from '../protocol/json';
import type { StreamEvent } from '../protocol/wire';
import { createStateParser, createTokenParser } from './repeats';

/** Makes a function that takes the next piece of an SSE text and returns the events that it completes. */
export function createEventReader(maxEventBytes = 64 * 2 ** 20): (text: string) => StreamEvent[] {
  let events: StreamEvent[] = [];
  let tooLarge = false;
  const parseToken = createTokenParser();
  const parseState = createStateParser();

  function onEvent({ event = 'message', data, id }: EventSourceMessage): void {
    // The parser limits only what it buffers, and counts characters, of which each takes up to three bytes.
    tooLarge ||= data.length * 3 > maxEventBytes && new TextEncoder().encode(data).length > maxEventBytes;
    const parse = event.startsWith('messages') ? parseToken : event === 'values' ? parseState : parseJson;
    if (!tooLarge) events.push({ event, data: parse(data), id });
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
