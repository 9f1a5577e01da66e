// The real server runs LangChain's real provider packages, which call a mock of their API on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { say } from '../basics/fake-transport';
import { agentUrl } from '../support/server';
import { render } from './host';

async function refusedBy(provider: string, status: number, body: object) {
  const mock = createServer((request, response) => {
    request.resume();
    response.writeHead(status, { 'content-type': 'application/json', connection: 'close' }).end(JSON.stringify(body));
  });
  await once(mock.listen(0, '127.0.0.1'), 'listening');
  try {
    const config = { configurable: { provider, port: mock.address().port } };
    const { agent, chat } = await render(undefined, {
      options: { assistantId: 'provider', apiUrl: agentUrl(), config },
    });
    const { error } = await agent.submit(say('Hi'));
    return { reason: error.reason, retryAfterMs: error.retryAfterMs, words: await chat.getError() };
  } finally {
    mock.close();
  }
}

const openAi = (code: string, message: string) => ({ error: { message, type: 'tokens', param: null, code } });
const limited = (wait: string) =>
  openAi(
    'rate_limit_exceeded',
    `Rate limit reached for gpt-4o on tokens per min (TPM): Limit 30000. Please try again in ${wait}.`,
  );
const TOO_MANY = 'The agent has had too many requests.';

it.each([
  ['completions', limited('19.4s'), 19_400, 'in 20 seconds'],
  ['responses', limited('6m30s'), 390_000, 'in 7 minutes'],
  [
    'anthropic',
    { type: 'error', error: { type: 'rate_limit_error', message: 'This request would exceed your limit.' } },
    undefined,
    'in a little while',
  ],
  [
    'mistral',
    { object: 'error', message: 'Service tier capacity exceeded for this model.', code: '3505' },
    undefined,
    'in a little while',
  ],
])('tells of the rate limit of %s', async (provider, body, retryAfterMs, when) => {
  expect(await refusedBy(provider, 429, body)).toEqual({
    reason: 'rate-limit',
    retryAfterMs,
    words: `${TOO_MANY} Try again ${when}.`,
  });
});

it('does not ask the user to wait when the account has no credit', async () => {
  const body = openAi(
    'insufficient_quota',
    'You exceeded your current quota, please check your plan and billing details.',
  );
  expect(await refusedBy('completions', 429, body)).toMatchObject({
    reason: 'quota',
    words: expect.stringContaining('used up its allowance'),
  });
});

it('takes no other refusal for a rate limit', async () => {
  const body = openAi(
    'context_length_exceeded',
    'Your messages resulted in 429 tokens too many. See the rate limits guide.',
  );
  expect(await refusedBy('completions', 400, body)).toEqual({ words: 'The agent ran into a problem.' });
});
