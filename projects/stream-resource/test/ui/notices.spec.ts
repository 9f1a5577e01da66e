import { StreamResourceError } from 'stream-resource';
import { eventually } from '../support/eventually';
import { render } from './host';

const UNAVAILABLE = 'The agent is not available right now. Try again in a moment.';
const http = (status: number, more = {}) =>
  new StreamResourceError('http', `The server answered ${status}. Call retry().`, { status, ...more });

it.each([500, 502, 503, 504])(
  'says that the agent is down when a proxy answers %i, until a retry gets through',
  async (status) => {
    const { chat, server } = await render();
    server.failNext('createThread', http(status));
    await chat.send('Hi');
    await eventually(async () => expect(await chat.getError()).toBe(UNAVAILABLE));
    await chat.retry();
    await server.expectRun();
    expect(await chat.getError()).toBeNull();
  },
);

it('takes the notice away with the message that failed', async () => {
  const { chat, server } = await render();
  server.failNext('createThread', http(502));
  await chat.send('Hi');
  await eventually(async () => expect(await chat.getError()).toBe(UNAVAILABLE));
  await chat.discardUnsent();
  expect(await chat.getError()).toBeNull();
});

it('says that a change is not saved, and why', async () => {
  const { agent, chat, open, server } = await render();
  await open({ messages: [] });
  server.failNext('updateState', http(500));
  await agent.updateState({ document: 'Notes' } as never);
  expect(await chat.getError()).toBe(`Your changes are not saved. ${UNAVAILABLE}`);
  await chat.retry();
  await server.settle();
  expect(await chat.getError()).toBeNull();
});

it('says when the wait for a rate limit is over', async () => {
  const { chat, start } = await render();
  await (await start()).fail('Rate limit reached. Please try again in 20ms.');
  await eventually(async () =>
    expect(await chat.getError()).toBe('The agent had too many requests. You can try again now.'),
  );
});

it("gives an app's own template the same words", async () => {
  const { texts } = await render('<p>{{ fields.down | srErrorWords }}</p><p>{{ fields.limited | srErrorWords }}</p>', {
    fields: { down: http(503), limited: http(429, { retryAfterMs: 3 * 3_600_000 }) },
  });
  expect(await texts('p')).toEqual([UNAVAILABLE, 'The agent has had too many requests. Try again in 3 hours.']);
});
