import { FetchStreamTransport } from 'stream-resource';
import { tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { isPython, agentUrl, server } from '../support/server';

const statuses = (agent) => agent.toolCalls().map(({ name, status }) => `${name} ${status}`);

/** Every list of calls that an event gives, for a ref without a throttle. */
function record(graph: string, options = {}) {
  const lists = [];
  const note = () => lists.at(-1) === chat.agent.toolCalls() || lists.push(chat.agent.toolCalls());
  const http = new FetchStreamTransport({ apiUrl: agentUrl() });
  const transport = Object.assign(new FetchStreamTransport({ apiUrl: agentUrl() }), {
    async *stream(request) {
      for await (const event of http.stream(request)) {
        yield event;
        note();
      }
    },
  });
  const chat = tab(graph, { transport, throttle: false, ...options });
  return { chat, lists };
}

describe('toolCalls', () => {
  it('goes from growing arguments to a result or an error, and keeps the entries that do not change', async () => {
    const calls = [
      { name: 'add', args: { a: 2000, b: 3000 } },
      { name: 'explode', args: {} },
    ];
    const { chat, lists } = record('tools', { config: { configurable: { calls } } });
    await chat.agent.submit(user('go'));
    const lifeOf = (at: number) => [...new Set(lists.flatMap((list) => list[at] ?? []))];
    expect([...new Set(lifeOf(0).map(({ status }) => status))]).toEqual(['streaming', 'pending', 'done']);
    expect([...new Set(lifeOf(1).map(({ status }) => status))]).toEqual(['streaming', 'pending', 'error']);
    expect(lifeOf(0).map(({ args }) => Object.keys(args).join())).toEqual(expect.arrayContaining(['a', 'a,b']));
    expect(new Set(lists.filter((list) => list[1]?.status === 'streaming').map(([call]) => call)).size).toBe(1);
    const settled = lifeOf(0).filter(({ status }) => status !== 'streaming');
    settled.slice(1).forEach((call, at) => expect(call).not.toEqual(settled[at]));

    const first = chat.agent.toolCalls();
    await chat.agent.submit(user('again'));
    first.forEach((call, at) => expect(chat.agent.toolCalls()[at]).toBe(call));
    expect((await chat.refresh()).toolCalls().slice(0, 2)).toMatchObject([
      { ...calls[0], id: first[0].id, status: 'done', result: { text: '5000', tool_call_id: first[0].id } },
      { ...calls[1], id: first[1].id, status: 'error', result: { text: expect.stringContaining('on purpose') } },
    ]);
  });

  it('is pending after a refresh in the middle of a tool, and cancelled after a stop', async () => {
    const chat = tab('quiet_tool', { config: { configurable: { quietMs: 30_000 } } });
    void chat.agent.submit(user('go'));
    await eventually(() => expect(statuses(chat.agent)).toEqual(['wait pending']));
    await eventually(async () => (await server.messages(chat.agent.threadId())).length === 2);
    expect(statuses(await chat.refresh())).toEqual(['wait pending']);
    await chat.agent.stop();
    expect(statuses(chat.agent)).toEqual(['wait cancelled']);
    expect(statuses(await chat.refresh())).toEqual(['wait cancelled']);
  });
});

it('closeToolCalls closes a call whose approval the user passes by', async () => {
  const agent = await tab('approval').refresh(await server.seed('approval', 'one'));
  await agent.submit(user('two'));
  expect(agent.messages().map(({ type }) => type)).toEqual(['human', 'ai', 'tool', 'human', 'ai']);
  expect(statuses(agent)).toEqual(['send_email cancelled', 'send_email interrupted']);
});

describe('after a stop in the middle of a tool', () => {
  async function stopThenSend(graph: string, options: object, refreshes: boolean) {
    const chat = tab(graph, { ...options, config: { configurable: { quietMs: 30_000 } } });
    void chat.agent.submit(user('go'));
    const add = graph === 'slow_tool' ? 'add pending' : 'add done';
    await eventually(() => expect(statuses(chat.agent)).toEqual([add, 'wait pending']));
    await eventually(async () => (await server.messages(chat.agent.threadId())).length >= 2);
    await chat.agent.stop();
    if (refreshes) await chat.refresh();
    await chat.agent.submit(user('hello'));
    await chat.agent.submit(user('hello'));
    return { agent: chat.agent, stored: await server.messages(chat.agent.threadId()) };
  }

  it('the calls stay open with closeToolCalls: false, and the next send without it closes them in their place', async () => {
    const { agent, stored } = await stopThenSend('slow_tool', { closeToolCalls: false }, true);
    expect(stored.map(({ type }) => type)).toEqual(['human', 'ai', 'human', 'ai', 'human', 'ai']);
    expect(statuses(agent)).toEqual(['add cancelled', 'wait cancelled']);

    const mended = await tab('slow_tool').refresh(agent.threadId());
    await mended.submit(user('hello'));
    const after = await server.messages(agent.threadId());
    expect(after.map(({ type }) => type).join(' ')).toBe('human ai tool tool human ai human ai human ai');
    const kept = (messages) => messages.filter(({ type }) => type !== 'tool').slice(0, 6);
    // Python moves a few fields into `additional_kwargs` when a message is sent again.
    if (!isPython) expect(kept(after)).toEqual(stored);
    const fields = ({ id, content, tool_calls, response_metadata }) => ({ id, content, tool_calls, response_metadata });
    expect(kept(after).map(fields)).toEqual(stored.map(fields));
    expect(kept(mended.messages()).map((one) => one.usage_metadata)).toEqual(
      stored.map((one) => one['usage_metadata']),
    );
    expect(texts(mended)).toEqual(await server.texts(agent.threadId()));
  });

  it.each(['slow_tool', 'slow_tool_agent'])('closeToolCalls gives each call of %s one result', async (graph) => {
    const runs = [false, true].map(async (refreshes) => {
      const { agent, stored } = await stopThenSend(graph, {}, refreshes);
      expect(stored.map(({ type }) => type)).toEqual(['human', 'ai', 'tool', 'tool', 'human', 'ai', 'human', 'ai']);
      expect(stored.slice(2, 4).map((result) => result.tool_call_id)).toEqual(stored[1].tool_calls.map(({ id }) => id));
      // A ToolNode stores its results together, so it loses the one that had finished.
      const cancelled = expect.stringContaining('cancelled');
      expect(stored.slice(2, 4).map(({ content }) => content)).toEqual([
        graph === 'slow_tool' ? cancelled : '5',
        cancelled,
      ]);
      expect(texts(agent)).toEqual(await server.texts(agent.threadId()));
    });
    await Promise.all(runs);
  });
});
