import { destroyPlatform } from '@angular/core';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { render } from './render';

// Jest's conversion to CommonJS wraps this module's default export twice.
jest.mock('../../../../node_modules/@angular/platform-server/third_party/domino/bundled-domino.mjs', () => {
  return jest.requireActual('../../../../node_modules/@angular/platform-server/third_party/domino/bundled-domino.mjs')
    .default;
});

// The test platform would stand in the way of the one that each render makes.
beforeAll(() => destroyPlatform());

const warn = jest.spyOn(console, 'warn');
// Each render says that it is in development mode.
jest.spyOn(console, 'log').mockImplementation();
afterEach(() => expect(warn).not.toHaveBeenCalled());

async function seed(assistantId: string, content: string, configurable = {}) {
  const user = crypto.randomUUID();
  const token = `token-${crypto.randomUUID()}`;
  const threadId = await server.createThread({ graph_id: assistantId, user, title: `On ${content}` });
  const runId = await server.startRun(threadId, assistantId, {
    input: { messages: [{ role: 'user', content }] },
    config: { configurable },
    // Where servers keep the headers and the user of a run's request.
    metadata: { 'x-token': token },
  });
  return { threadId, runId, visit: { assistantId, user, token, apiUrl: agentUrl() } };
}

function parse(html: string) {
  const page = new DOMParser().parseFromString(html, 'text/html');
  return (selector: string) => [...page.querySelectorAll(selector)].map(({ textContent }) => textContent);
}

it('writes the messages and the thread list into the page as text, and no credential', async () => {
  const text = '</script><script>document.title = "x"</script><!--';
  const { threadId, visit } = await seed('echo', text);
  await server.settled(threadId);
  expect(JSON.stringify(await server.state(threadId))).toContain(visit.token);
  const proxy = await startProxy();
  const html = await render(threadId, { ...visit, apiUrl: proxy.url });
  const texts = parse(html);
  expect([texts('p'), texts('nav')]).toEqual([[text, `You said: ${text}`], [`On ${text}`]]);
  expect(texts('script')).toHaveLength(1);
  expect(JSON.stringify(JSON.parse(texts('script')[0]))).toContain(JSON.stringify(`You said: ${text}`));
  expect(new Set(proxy.requests().map(({ headers }) => headers['x-token']))).toEqual(new Set([visit.token]));
  expect(html).not.toContain(visit.token);
  expect(html).not.toContain(proxy.url);
});

it('renders a paused subgraph with its question, and no credential', async () => {
  const { threadId, visit } = await seed('subgraph_interrupt', 'Write');
  await server.settled(threadId);
  const html = await render(threadId, visit);
  expect([parse(html)('p'), parse(html)('aside').length]).toEqual([['Write', 'Child draft.'], 1]);
  expect(html).not.toContain(visit.token);
});

it('renders a running thread without opening its stream', async () => {
  const { threadId, runId, visit } = await seed('long', 'Go on', { words: 2000, delayMs: 50 });
  await eventually(async () => (await server.texts(threadId)).length > 0);
  const proxy = await startProxy();
  const html = await render(threadId, { ...visit, apiUrl: proxy.url });
  expect(await server.runs(threadId)).toMatchObject([{ status: 'running' }]);
  await fetch(`${agentUrl()}/threads/${threadId}/runs/${runId}/cancel`, { method: 'POST' });
  expect([parse(html)('p'), proxy.requests(ROUTES.anyStream)]).toEqual([['Go on'], []]);
});

it('shows users who are rendered at once only their own threads', async () => {
  const [ada, bob] = await Promise.all([seed('echo', 'Plans of Ada'), seed('echo', 'Plans of Bob')]);
  await Promise.all([server.settled(ada.threadId), server.settled(bob.threadId)]);
  const proxy = await startProxy();
  const isIntruder = ({ path, headers }: { path: string; headers: Record<string, unknown> }) =>
    path.includes(ada.threadId) && headers['x-token'] !== ada.visit.token;
  // No render ends before all three have asked for a state.
  const wait = () => eventually(() => proxy.requests(ROUTES.getState).length === 3);
  proxy.on(isIntruder, { answer: { status: 404 }, times: Infinity });
  proxy.on(/search|state/, { wait, times: Infinity });
  const [forAda, forBob, forIntruder] = await Promise.all([
    render(ada.threadId, { ...ada.visit, apiUrl: proxy.url }),
    render(bob.threadId, { ...bob.visit, apiUrl: proxy.url }),
    render(ada.threadId, { ...bob.visit, apiUrl: proxy.url }),
  ]);
  expect([forAda, forBob, forIntruder].map((html) => parse(html)('p')[0])).toEqual([
    'Plans of Ada',
    'Plans of Bob',
    undefined,
  ]);
  expect(forAda).not.toContain('of Bob');
  expect(forBob + forIntruder).not.toContain('of Ada');
});

it('still renders when the agent is down or apiUrl is relative', async () => {
  const proxy = await startProxy();
  await proxy.down();
  const errorAt = async (apiUrl: string) =>
    parse(await render(crypto.randomUUID(), { apiUrl, assistantId: 'echo', user: 'ada' }))('output');
  expect([await errorAt(proxy.url), await errorAt('/api')]).toEqual([['network'], ['usage']]);
});

it.each(['is down', 'answers with a page'])('keeps the address of an agent that %s out of the HTML', async (how) => {
  const proxy = await startProxy();
  if (how === 'is down') await proxy.down();
  else
    proxy.on(ROUTES.any, {
      times: Infinity,
      answer: { status: 200, body: '<p>', headers: { 'content-type': 'text/html' } },
    });
  const html = await render(crypto.randomUUID(), { apiUrl: proxy.url, assistantId: 'echo', user: 'ada' });
  expect(parse(html)('small')).toEqual([expect.stringContaining('apiUrl'), expect.stringContaining('apiUrl')]);
  expect(html).not.toContain(new URL(proxy.url).host);
});
