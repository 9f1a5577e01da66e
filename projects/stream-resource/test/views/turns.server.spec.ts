import { conversationTurns } from 'stream-resource';
import { eventually, sleep } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';
import { ask } from './support';

async function open(assistantId: string, threadId?: string) {
  const proxy = await startProxy();
  const agent = page().open({ assistantId, threadId, apiUrl: proxy.url });
  const turns = conversationTurns(agent);
  const runIds = () => turns().map(({ runId }) => runId);
  return { proxy, agent, turns, runIds, refresh: () => open(assistantId, agent.threadId()) };
}

it('gives the same runs and usage after a refresh, without loading history', async () => {
  const live = await open('tools');
  const outcomes = [await live.agent.submit(ask('One')), await live.agent.submit(ask('Two'))];
  expect(live.runIds()).toEqual(outcomes.map(({ runId }) => runId));
  const [call, , , answer] = live.turns()[0].messages.map((message) => message.usage_metadata?.total_tokens);
  expect([live.turns()[0].usage.total_tokens, call > 0]).toEqual([call + answer, true]);

  const { proxy, turns, runIds } = await live.refresh();
  await eventually(() => expect(runIds()).toEqual(live.runIds()));
  expect(turns().map(({ usage }) => usage)).toEqual(live.turns().map(({ usage }) => usage));
  expect([proxy.requests(ROUTES.history).length, proxy.requests(/runs\?limit/).length]).toEqual([0, 1]);
});

it('names the run that finished a turn with an approval', async () => {
  const live = await open('interrupt');
  await live.agent.submit(ask('Go'));
  const { runId } = await live.agent.submit(null, { resume: true });
  const { runIds } = await live.refresh();
  await eventually(() => expect([live.runIds(), runIds()]).toEqual([[runId], [runId]]));
});

it('names the run of the version that is shown', async () => {
  const live = await open('takes');
  const outcomes = [];
  for (const text of ['One', 'Two', 'Three']) outcomes.push(await live.agent.submit(ask(text)));
  outcomes.push(await live.agent.regenerate(), await live.agent.submit(ask('Four')));
  const [one, two, three, again, four] = outcomes.map(({ runId }) => runId);
  const { agent, runIds } = await live.refresh();
  await eventually(() => expect(runIds()).toEqual([one, two, again, four]));
  const versions = () => agent.versions(agent.messages()[5]).branches;
  await eventually(() => versions().length === 2);
  await agent.setBranch(versions()[0]);
  await eventually(() => expect(runIds()).toEqual([one, two, three]));
});

it("finds another client's runs, and does without them if they cannot be listed", async () => {
  const threadId = await server.seed('echo', 'One', 'Two');
  const runs = (await server.runs(threadId)).sort((a, b) => a.created_at.localeCompare(b.created_at));
  const { runIds } = await open('echo', threadId);
  await eventually(() => expect(runIds()).toEqual(runs.map(({ run_id }) => run_id)));

  const denied = await open('echo', threadId);
  denied.proxy.on(/runs\?limit/, { answer: { status: 403 }, times: Infinity });
  await eventually(() => denied.runIds().length === 2 && denied.proxy.requests(/runs\?limit/)[0]?.open === false);
  expect([denied.runIds(), denied.agent.error()]).toEqual([[undefined, undefined], undefined]);
});

it.each([
  ['reload()', (agent) => agent.reload()],
  ['the network returns', () => window.dispatchEvent(new Event('online'))],
])('finds the run of a turn after an outage, when %s', async (_, recover) => {
  const [proxy, threadId] = [await startProxy(), await server.seed('echo', 'go')];
  const agent = page().open({ assistantId: 'echo', apiUrl: proxy.url, threadId });
  await eventually(() => !agent.isLoading());
  const [mend, before] = [proxy.on(ROUTES.any, { times: Infinity, fault: 'reset' }), proxy.requests().length];
  const turns = conversationTurns(agent);
  turns();
  await eventually(() => proxy.requests().length > before && proxy.requests().every(({ open }) => !open));
  await sleep(100);
  mend();
  await recover(agent);
  const [{ run_id }] = await server.runs(threadId);
  await eventually(() => expect(turns()[0].runId).toBe(run_id));
});
