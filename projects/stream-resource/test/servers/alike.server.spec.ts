// Calls that Python and JS servers take differently, and that must come to the same on both.
import { pendingApprovals } from 'stream-resource';
import { expectCounters, questions, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { server } from '../support/server';

/** The id that LangGraph's servers give the default assistant of the graph `steps`. */
const STEPS_ASSISTANT = '01d10e59-d4b4-51ec-8e94-9b2716b34de8';

it('pages history through a proxy that allows only POST on it', async () => {
  const proxy = await startProxy();
  proxy.on(/^GET .*\/history/, { times: Infinity, answer: { status: 405 } });
  const { agent } = tab('loop', { apiUrl: proxy.url });
  await agent.submit(user('go'), { config: { recursion_limit: 100 } });
  await eventually(() => agent.history().length > 0);
  while (agent.hasMoreHistory() && !agent.error()) await agent.loadMoreHistory();
  expect([agent.error(), agent.history().length]).toEqual([undefined, 52]);
  expect(proxy.requests(ROUTES.history).filter(({ status }) => status !== 200).length).toBeLessThan(2);
});

it("gives a node both the run's config and its context", async () => {
  const { agent } = tab('config_report', { config: { configurable: { user: 'ada' } } });
  await agent.submit(user('go'), { context: { team: 'blue' } });
  expect(agent.value().before).toMatchObject({ configurable: { user: 'ada' }, context: { team: 'blue' } });
});

describe('a resume after a refresh', () => {
  it.each([
    ['config', { config: { configurable: { user: 'ada' } } }, { configurable: { user: 'ada' } }],
    ['context', { context: { user: 'ada' } }, { context: { user: 'ada' } }],
  ])('keeps the %s of its run', async (_, settings, after) => {
    const chat = tab('config_report');
    await chat.agent.submit(user('go'), settings);
    expect(await (await chat.refresh()).submit(null, { resume: true })).toMatchObject({ status: 'success' });
    expect(chat.agent.value()).toMatchObject({ after });
  });

  it.each([
    ['config', (user) => ({ config: { configurable: { user } } }), { configurable: { user: 'bob' } }],
    ['context', (user) => ({ context: { user } }), { context: { user: 'bob' } }],
  ])('puts its own %s over that of its run', async (_, settings, after) => {
    const chat = tab('config_report');
    await chat.agent.submit(user('go'), settings('ada'));
    await (await chat.refresh()).submit(null, { resume: true, ...settings('bob') });
    expect(chat.agent.value()).toMatchObject({ after });
  });
});

describe('pendingApprovals()', () => {
  const editedAction = { name: 'send_email', args: { to: 'c@example.com' } };

  it.each([
    [{ type: 'approve' }, 'done', 'Sent to b@example.com'],
    [{ type: 'edit', editedAction }, 'done', 'Sent to c@example.com'],
    [{ type: 'reject', message: 'Not now' }, 'error', 'Not now'],
  ])(
    'takes %j to the middleware after a refresh, and holds back a list that is too short',
    async (decision, status, text) => {
      const chat = tab('approval');
      await chat.agent.submit(user('both'));
      const agent = await chat.refresh();
      const [approval] = pendingApprovals(agent)();
      expect(approval.actions).toMatchObject(
        ['a', 'b'].map((name) => ({ args: { to: `${name}@example.com` }, allowed: ['approve', 'edit', 'reject'] })),
      );
      expect(await approval.decide([decision])).toMatchObject({ status: 'error', error: { code: 'usage' } });
      expect(await server.runs(agent.threadId())).toHaveLength(1);

      expect(await approval.decide([{ type: 'approve' }, decision])).toMatchObject({ status: 'success' });
      expect(agent.toolCalls()[1]).toMatchObject({ status, result: { text } });
      expect(pendingApprovals(agent)()).toEqual([]);
    },
  );
});

describe("the manual's recipe", () => {
  it('removes a message', async () => {
    const agent = await tab('echo').refresh(await server.seed('echo', 'one'));
    await agent.updateState({ messages: [{ type: 'remove', id: agent.messages()[1].id }] });
    expect([agent.error(), await server.texts(agent.threadId())]).toEqual([undefined, ['one']]);
  });

  it('gives the model an image that LangChain reads as one', async () => {
    const { agent } = tab('sees');
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,aW1hZ2U=' } };
    await agent.submit({ messages: [{ role: 'user', content: [image] }] });
    expect(texts(agent)[1]).toBe('image/png aW1hZ2U=');
  });
});

it('applies the new answer, and not the old, after each regeneration that pauses at once', async () => {
  const chat = tab('interrupt');
  await chat.agent.submit(user('go'));
  await chat.agent.submit(null, { resume: 1 });
  for (const resume of [2, 3]) {
    expect(await chat.agent.regenerate()).toMatchObject({ status: 'interrupted' });
    if (resume === 3) await chat.refresh();
    expect([texts(chat.agent), questions(chat.agent)]).toEqual([['go'], ['Proceed?']]);
    await chat.agent.submit(null, { resume });
    expect(await server.texts(chat.agent.threadId())).toEqual(['go', `Proceed? ${resume}`]);
    await expectCounters(chat.agent, ['1/1', `${resume}/${resume}`]);
  }
});

/** Aegra tells of a breakpoint only in `updates`, and sends no `checkpoints`. */
function asAegra(event) {
  return event.event === 'checkpoints' || (event.event === 'values' && event.data.__interrupt__) ? null : event;
}

it.each(['values', 'messages'])('pauses at a static breakpoint in the mode %s', async (streamMode) => {
  const proxy = await startProxy();
  proxy.on(ROUTES.startRun, { rewriteEvent: asAegra });
  const { agent } = tab('steps', { apiUrl: proxy.url, streamMode });
  expect(await agent.submit(user('go'), { interruptBefore: ['second'] })).toMatchObject({ status: 'interrupted' });
  expect(agent.nextNodes()).toEqual(['second']);
  expect(await agent.submit(null)).toMatchObject({ status: 'success' });
});

it('writes before the first run of an assistant that is a UUID', async () => {
  const { agent } = tab(STEPS_ASSISTANT);
  expect(await agent.updateState({ note: 'early' }, { asNode: 'third' })).toEqual({ status: 'success' });
  await agent.submit(user('go'));
  expect(texts(agent)).toEqual(['go', 'Note: early']);
});
