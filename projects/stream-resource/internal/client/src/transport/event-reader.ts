import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { advise, parseJson, type StreamEvent, StreamResourceError } from 'stream-resource/internal';
import { createStateParser, createTokenParser } from './repeats';

/** Turns an SSE text, given in pieces, into events. */
export interface EventReader {
  feed(text: string): void;
  /** The next whole event, if there is one. Throws in place of one that is too large. */
  next(): StreamEvent | undefined;
}

/** @param parseData For a protocol other than LangGraph's. */
export function createEventReader(maxEventBytes = 64 * 2 ** 20, parseData?: (text: string) => unknown): EventReader {
  let events: StreamEvent[] = [];
  let taken = 0;
  let tooLarge = false;
  const parseToken = createTokenParser();
  const parseState = createStateParser();

  function onEvent({ event = 'message', data, id }: EventSourceMessage): void {
    // The parser limits only what it buffers, and counts characters, of which each takes up to three bytes.
    tooLarge ||= data.length * 3 > maxEventBytes && new TextEncoder().encode(data).length > maxEventBytes;
    const parse =
      parseData ?? (event.startsWith('messages') ? parseToken : event === 'values' ? parseState : parseJson);
    if (!tooLarge) events.push({ event: detach(event), data: parse(data), id: id && detach(id) });
  }

  function next(): StreamEvent | undefined {
    if (taken < events.length) return events[taken++];
    events = [];
    taken = 0;
    if (!tooLarge) return undefined;
    throw new StreamResourceError(
      'limit',
      advise(
        `The server sent an event of more than ${maxEventBytes} bytes.`,
        ngDevMode && 'Keep less in the state, or raise maxEventBytes.',
      ),
    );
  }

  const { feed } = createParser({
    onEvent,
    onError: ({ type }) => (tooLarge ||= type === 'max-buffer-size-exceeded'),
    maxBufferSize: maxEventBytes + 'data: \r'.length,
  });
  return { feed, next };
}

/** In V8 a long part of a string keeps all of that string alive, and ids and names outlive their event's text. */
function detach(part: string): string {
  return part.length > 12 ? ` ${part}`.slice(1) : part;
}
