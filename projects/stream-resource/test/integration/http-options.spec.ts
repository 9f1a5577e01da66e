import { withInterceptors } from '@angular/common/http';
import { DOCUMENT } from '@angular/core';
import { provideStreamResource, withHttpClient } from 'stream-resource';
import { say } from '../basics/fake-transport';
import { page } from '../support/page';

function open(options, fetch) {
  const interceptor = (request, next) => next(request.clone(options));
  return page([
    { provide: DOCUMENT, useValue: document },
    provideStreamResource(
      { apiUrl: 'http://127.0.0.1/api', fetch, userKey: null },
      withHttpClient(withInterceptors([interceptor])),
    ),
  ]).open({ assistantId: 'agent' });
}

describe('what an interceptor sets on a request', () => {
  afterEach(() => jest.useRealTimers());

  it('reaches fetch', async () => {
    const options = { keepalive: true, priority: 'low', integrity: 'sha256-a', referrerPolicy: 'no-referrer' };
    const fetch = jest.fn(async () => new Response('No.', { status: 400 }));
    await open(options, fetch).submit(say('Hi'));
    expect(fetch).toHaveBeenCalledWith(expect.any(String), expect.objectContaining(options));
  });

  it('ends the wait for the headers at its timeout', async () => {
    const silent = (_, { signal }) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    const { error } = await open({ timeout: 5 }, silent).submit(say('Hi'));
    expect(error).toMatchObject({ code: 'network', cause: { name: 'TimeoutError' } });
  });

  it('lets a stream outlast its timeout', async () => {
    jest.useFakeTimers();
    let signal;
    const agent = open({ timeout: 100 }, async (url, init) => {
      if (!url.endsWith('/stream')) return Response.json({});
      signal = init.signal;
      return new Response(new ReadableStream(), { headers: { 'content-type': 'text/event-stream' } });
    });
    void agent.submit(say('Hi'));
    await jest.advanceTimersByTimeAsync(1000);
    expect([signal.aborted, agent.connection()]).toEqual([false, 'open']);
  });
});
