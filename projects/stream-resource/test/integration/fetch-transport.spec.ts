// What a loopback server rarely does, played through the `fetch` option.
import { FetchStreamTransport } from 'stream-resource';

const request = { threadId: 't', signal: new AbortController().signal };

afterEach(() => jest.restoreAllMocks());

it('reads characters whose bytes arrive apart', async () => {
  const text = 'é 日本 🙂';
  const bytewise = (body: string, type: string) => async () => {
    const stream = new ReadableStream({
      start(controller) {
        for (const byte of new TextEncoder().encode(body)) controller.enqueue(Uint8Array.of(byte));
        controller.close();
      },
    });
    return new Response(stream, { headers: { 'content-type': type } });
  };
  const streaming = new FetchStreamTransport({
    fetch: bytewise(`event: custom\ndata: "${text}"\n\n`, 'text/event-stream'),
  });
  const told = [];
  for await (const { data } of streaming.joinStream({ ...request, runId: 'r', lastEventId: '-1', onOpen: () => {} })) {
    told.push(data);
  }
  expect(told).toEqual([text]);
  const fetching = new FetchStreamTransport({ fetch: bytewise(`{"values":{"text":"${text}"}}`, 'application/json') });
  expect((await fetching.getState(request)).values).toEqual({ text });
});

it.each([
  ['7', 7000],
  ['Thu, 01 Jan 2026 00:00:30 GMT', 30_000],
  ['Wed, 31 Dec 2025 23:59:00 GMT', 0],
  ['soon', undefined],
])('reads Retry-After: %s', async (header, retryAfterMs) => {
  jest.spyOn(Date, 'now').mockReturnValue(Date.UTC(2026, 0, 1));
  const fetch = async () => new Response('', { status: 429, headers: { 'retry-after': header } });
  const error = await new FetchStreamTransport({ fetch }).getState(request).catch((thrown) => thrown);
  expect([error.status, error.retryAfterMs]).toEqual([429, retryAfterMs]);
});
