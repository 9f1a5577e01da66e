import { eventually, sleep } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { itOnJs, server } from '../support/server';
import { counters, expectCounters, showVersion, tab, texts, user } from './tab';

const TURNS = 50;
let threadId;

beforeAll(async () => {
  threadId = await server.createThread();
  for (let turn = 0; turn < TURNS; turn++) {
    await server.startRun(threadId, 'echo', {
      input: user(`turn ${turn}`),
      config: { configurable: { delayMs: 0 } },
      multitask_strategy: 'enqueue',
    });
  }
  await server.settled(threadId);
});

async function open() {
  const proxy = await startProxy();
  const chat = tab('echo', { apiUrl: proxy.url });
  const fetched = [];
  proxy.on(ROUTES.history, { times: Infinity, rewriteJson: (page) => (fetched.push(...page), page) });
  return { proxy, chat, fetched, agent: await chat.refresh(threadId) };
}

// These share one thread, which the later ones fork.
describe('a thread of 50 turns', () => {
  it('fetches no checkpoint for a send, and only the empty first for the versions of a thread that never forked', async () => {
    const { proxy, agent, fetched } = await open();
    await agent.submit(user('last'));
    expect(proxy.requests(ROUTES.history)).toEqual([]);

    counters(agent);
    await eventually(() => proxy.requests(ROUTES.history).some(({ open }) => !open));
    await sleep(100);
    expect(counters(agent)).toEqual(Array(2 * TURNS + 2).fill('1/1'));
    expect(fetched.map(({ metadata }) => metadata.step)).toEqual([-1]);
  });

  it('pages history, shares what did not change, and then fetches only what is new', async () => {
    const { agent, fetched } = await open();
    await eventually(() => expect(agent.history()).toHaveLength(20));
    const [oldest] = agent.history();
    expect(oldest.values.messages[0]).toBe(agent.messages()[0]);
    expect(agent.history().at(-1).values.messages).toEqual(agent.messages());

    fetched.length = 0;
    await agent.submit(user('another'));
    expect(fetched).toHaveLength(3);
    expect(agent.history()).toHaveLength(23);
    expect(agent.history()[0]).toBe(oldest);

    for (let pages = 0; agent.hasMoreHistory() && pages < 10; pages++) await agent.loadMoreHistory();
    const ids = (states) => states.map(({ checkpoint }) => checkpoint.checkpoint_id);
    expect(ids(agent.history())).toEqual(ids(await server.history(threadId)).reverse());
    expect(agent.hasMoreHistory()).toBe(false);
    expect(new Set(agent.history().flatMap(({ values }) => values.messages)).size).toBe(agent.messages().length);
  });

  it('pages back no further than a recent fork', async () => {
    const { chat, agent, fetched } = await open();
    await agent.regenerate();
    fetched.length = 0;
    await chat.refresh();
    await expectCounters(chat.agent, [...Array(agent.messages().length - 1).fill('1/1'), '2/2']);
    expect(fetched.filter(({ metadata }) => metadata.step >= 0).length).toBeLessThanOrEqual(6);
  });

  it('edits and regenerates the first turn from few checkpoints, and finds the way back after a refresh', async () => {
    const { chat, agent, fetched } = await open();
    const before = texts(agent);
    await agent.regenerate(agent.messages()[1]);
    expect(texts(agent)).toEqual(before.slice(0, 2));
    await chat.refresh();
    await chat.agent.edit(chat.agent.messages()[0], 'edited');
    expect(await server.texts(threadId)).toEqual(['edited', 'You said: edited']);

    await expectCounters(await chat.refresh(), ['2/2', '1/1']);
    await showVersion(chat.agent, 0, 0);
    expect(counters(chat.agent)).toEqual(['1/2', '2/2']);
    await showVersion(chat.agent, 1, 0);
    expect(texts(chat.agent)).toEqual(before);
    // Over three pages, of a history of more than 150.
    expect(fetched.length).toBeLessThan(70);
  });

  it('shows a branch that was found by its fork with a history that has no gaps', async () => {
    const { agent } = await open();
    await showVersion(agent, 0, 0);
    await showVersion(agent, 1, 0);
    await eventually(() => expect(agent.history().length).toBeGreaterThan(10));
    const path = agent.history();
    expect(path.at(-1).checkpoint.checkpoint_id).toBe(agent.branch());
    expect(path.slice(1).map((state) => state.parent_checkpoint.checkpoint_id)).toEqual(
      path.slice(0, -1).map((state) => state.checkpoint.checkpoint_id),
    );
    expect(agent.checkpoints()).toEqual(expect.arrayContaining(path));
    expect(agent.hasMoreHistory()).toBe(true);
  });

  it('edits the middle of an older branch, and gives the versions that the whole history gives', async () => {
    const { chat, agent, fetched } = await open();
    await showVersion(agent, 0, 0);
    await showVersion(agent, 1, 0);
    const before = texts(agent);
    await agent.edit(agent.messages()[40], 'middle');
    expect(await server.texts(threadId)).toEqual([...before.slice(0, 40), 'middle', 'You said: middle']);
    expect(fetched.length).toBeLessThan(50);

    const versions = (ref) => ref.messages().map((message) => ref.versions(message));
    const outlined = await chat.refresh();
    await eventually(() => expect(counters(outlined).filter((counter) => counter !== '1/1')).toHaveLength(3));
    const whole = await (await open()).chat.refresh();
    await eventually(() => whole.hasMoreHistory());
    while (whole.hasMoreHistory()) await whole.loadMoreHistory();
    expect(versions(outlined)).toEqual(versions(whole));
  });

  it("finds another client's fork, which bears no mark", async () => {
    const { chat, agent, fetched } = await open();
    const stored = (await server.history(threadId)).findLast(({ values }) => values.messages?.length === 21);
    await server.startRun(threadId, 'echo', { input: null, checkpoint: stored.checkpoint });
    await server.settled(threadId);
    await eventually(() => expect(counters(agent).filter((counter) => counter !== '1/1').length).toBeGreaterThan(0));
    await agent.reload();
    const expected = ['1/2', '1/2', ...Array(19).fill('1/1'), '2/2'];
    await expectCounters(agent, expected);
    fetched.length = 0;
    await expectCounters(await chat.refresh(), expected);
    expect(fetched.length).toBeLessThan(50);
  });

  it('pages through the history where the server refuses to choose by run, or does not', async () => {
    const all = await server.history(threadId);
    for (const answer of [() => new Response('', { status: 500 }), () => Response.json(all.slice(0, 9))]) {
      const fetchBadly = (url, init) => (/"run_id"/.test(init.body) ? Promise.resolve(answer()) : fetch(url, init));
      const agent = await tab('echo', { fetch: fetchBadly }).refresh(threadId);
      await eventually(() => expect(counters(agent).filter((counter) => counter !== '1/1')).toHaveLength(3));
      expect(agent.error()).toBeUndefined();
    }
  });
});

itOnJs('finds the forks that a copied thread has brought along without their runs', async () => {
  const chat = tab('echo');
  await chat.agent.submit(user('one'));
  await chat.agent.regenerate();
  const copy = await server.request(`/threads/${chat.agent.threadId()}/copy`, {});
  await (await chat.refresh(copy.thread_id)).submit(user('two'));
  await expectCounters(await chat.refresh(), ['1/1', '2/2', '1/1', '1/1']);
});
