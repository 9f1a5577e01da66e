import { provideStreamResource, withLiveUpdates } from 'stream-resource';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { ask } from './support';

const SEARCH = /threads\/search/;

async function setUp(assistantId: string, ...prompts: string[]) {
  const proxy = await startProxy();
  const app = page([provideStreamResource({ apiUrl: proxy.url }, withLiveUpdates({ intervalMs: 50 }))]);
  const threadId = await server.seed(assistantId, ...prompts);
  const agent = app.open({ assistantId, threadId });
  await eventually(() => !agent.isLoading());
  const polls = (count: number, from = proxy.requests(SEARCH).length) =>
    eventually(() => proxy.requests(SEARCH).length >= from + count);
  return { proxy, app, agent, threadId, polls, texts: () => agent.messages().map(({ text }) => text) };
}

it('joins a run that starts elsewhere, and streams it', async () => {
  const { agent, threadId, texts } = await setUp('long');
  const config = { configurable: { words: 30, delayMs: 100 } };
  const runId = await server.startRun(threadId, 'long', { input: ask('From cron'), config });
  await eventually(() => agent.runId() === runId && agent.messages()[1]?.delivery === 'streaming');
  await eventually(() => !agent.isLoading());
  expect(texts()).toEqual(await server.texts(threadId));
});

it('shows a run that asked for no tokens, and one that came between two looks', async () => {
  const { proxy, agent, threadId, texts } = await setUp('echo');
  await server.request(`/threads/${threadId}/runs`, { assistant_id: 'echo', input: ask('One') });
  await eventually(() => texts().length === 2 && !agent.isLoading());
  const elsewhere = server.startRun(threadId, 'echo', { input: ask('Two') }).then(() => server.settled(threadId));
  proxy.on(SEARCH, { wait: () => elsewhere });
  await eventually(() => expect(texts()).toEqual(['One', 'You said: One', 'Two', 'You said: Two']));
});

it('sees an approval answered in another tab, and so does an inbox', async () => {
  const { app, agent, threadId, texts } = await setUp('interrupt');
  const metadata = { team: crypto.randomUUID() };
  const inbox = app.create(() => threadsResource({ status: 'interrupted', metadata }));
  const tab = page().open({ assistantId: 'interrupt', apiUrl: agentUrl(), threadId });
  await fetch(`${agentUrl()}/threads/${threadId}`, {
    method: 'PATCH',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ metadata }),
  });
  await tab.submit(ask('Go'));
  await eventually(() => !!agent.interrupt() && inbox.threads().length === 1);
  await tab.submit(null, { resume: true });
  await eventually(() => !agent.isLoading() && !agent.interrupt() && !inbox.threads().length);
  expect([texts(), agent.error()]).toEqual([['Go', 'Proceed? true'], undefined]);
});

it('drops the error of a run that another tab has retried, and notices a delete', async () => {
  const { agent, threadId, polls, texts } = await setUp('fails_once');
  await agent.submit({ messages: [{ role: 'user', content: 'Hi', id: crypto.randomUUID() }] });
  await polls(3);
  expect(agent.error()?.code).toBe('graph');
  await server.startRun(threadId, 'fails_once', { input: null });
  await eventually(() => !agent.isLoading() && !agent.error() && texts().includes('You said: Hi'));
  await fetch(`${agentUrl()}/threads/${threadId}`, { method: 'DELETE' });
  await eventually(() => agent.isThreadMissing());
});

it('asks for all open threads in one light request, and for nothing else while they are idle', async () => {
  const { proxy, app, threadId, polls } = await setUp('echo', 'Hi');
  const second = app.open({ assistantId: 'echo', threadId: await server.createThread() });
  await polls(5);
  const before = proxy.requests().length;
  await polls(3);
  const body = { ids: [threadId, second.threadId()], select: ['thread_id', 'status', 'updated_at'] };
  for (const request of proxy.requests().slice(before))
    expect(request).toMatchObject({ path: '/threads/search', body });
});
