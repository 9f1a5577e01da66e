import { eventually, sleep } from './eventually';
import { ROUTES, startProxy } from './proxy';
import { server } from './server';

async function run(proxy, words = 5) {
  const threadId = await server.createThread();
  const response = fetch(`${proxy.url}/threads/${threadId}/runs/stream`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({
      assistant_id: 'long',
      input: { messages: [{ role: 'user', content: 'go' }] },
      config: { configurable: { words } },
      stream_mode: ['messages-tuple'],
      on_disconnect: 'continue',
    }),
  });
  return { threadId, response, text: () => response.then((answer) => answer.text()) };
}

describe('the test proxy', () => {
  it('relays and logs a run under a prefix, and nothing outside it', async () => {
    const proxy = await startProxy({ prefix: '/a/b' });
    const text = await (await run(proxy)).text();
    expect(text).toContain('event: end');
    expect(proxy.requests(ROUTES.startRun)).toMatchObject([
      { status: 200, bytes: Buffer.byteLength(text), body: { assistant_id: 'long' } },
    ]);
    expect((await fetch(new URL('/ok', proxy.url))).status).toBe(404);
  });

  it('cuts after bytes, cuts after events, and resets, one rule a request', async () => {
    const proxy = await startProxy();
    proxy.on(ROUTES.startRun, { afterBytes: 150 });
    proxy.on(ROUTES.startRun, { afterEvents: 3 });
    proxy.on(ROUTES.startRun, { fault: 'reset', afterEvents: ({ event }) => event === 'messages' });
    expect(await (await run(proxy)).text()).toHaveLength(150);
    expect((await (await run(proxy)).text()).match(/^event:/gm)).toHaveLength(3);
    const { text, threadId } = await run(proxy);
    await expect(text()).rejects.toThrow('terminated');
    expect(await server.settled(threadId)).toMatchObject([{ status: 'success' }]);
  });

  it('stalls an open stream until it is cut', async () => {
    const proxy = await startProxy();
    const { text } = await run(proxy, 200);
    const log = await eventually(() => proxy.requests().find(({ events }) => events.length > 2) ?? null);
    proxy.stall();
    const { bytes } = log;
    await sleep(200);
    expect(log).toMatchObject({ open: true, bytes });
    proxy.cut();
    expect(await text()).toHaveLength(bytes);
  });

  it.each([true, false])('answers or resets in place of the server, with forward: %s', async (forward) => {
    const proxy = await startProxy();
    proxy.on(ROUTES.startRun, { forward, answer: { status: 504, headers: { 'retry-after': '2' } } });
    proxy.on(ROUTES.startRun, { forward, fault: 'reset' });
    const answered = await run(proxy);
    const { status, headers } = await answered.response;
    expect([status, headers.get('retry-after')]).toEqual([504, '2']);
    const reset = await run(proxy);
    await expect(reset.response).rejects.toThrow('fetch failed');
    for (const { threadId } of [answered, reset]) expect(await server.runs(threadId)).toHaveLength(forward ? 1 : 0);
  });

  it('rewrites requests, events, headers and JSON', async () => {
    const proxy = await startProxy();
    proxy.on(ROUTES.startRun, {
      rewriteRequest: ({ body }) => Object.assign(body, { assistant_id: 'echo' }),
      rewriteEvent: (event) => (event.event === 'end' ? ': gone\n\n' : null),
      hideHeaders: ['content-location'],
    });
    proxy.on(ROUTES.getState, { rewriteJson: ({ values }) => values.messages.at(-1).content });
    const { text, response, threadId } = await run(proxy);
    expect(await text()).toBe(': gone\n\n');
    expect((await response).headers.has('content-location')).toBe(false);
    expect(await (await fetch(`${proxy.url}/threads/${threadId}/state`)).json()).toBe('You said: go');
  });

  it('goes down and comes back at the same address', async () => {
    const proxy = await startProxy();
    const url = `${proxy.url}/ok`;
    await proxy.down();
    await expect(fetch(url)).rejects.toThrow('fetch failed');
    await proxy.up();
    expect((await fetch(url)).status).toBe(200);
  });
});
