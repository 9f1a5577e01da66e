import { idle, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { isPython, server } from '../support/server';

const never = () => new Promise(() => undefined);

describe('a browser tool', () => {
  it('runs once with two refs on the thread, and is never a question for the user', async () => {
    let finish;
    const get_location = jest.fn(() => new Promise((resolve) => (finish = resolve)));
    const chat = tab('browser_tools', { browserTools: { get_location } });
    const outcome = chat.agent.submit(user('where'));
    await eventually(() => chat.agent.threadId());
    const other = chat.another();
    await eventually(() => {
      expect([chat.agent.interrupts(), other.interrupts()]).toEqual([[], []]);
      return !!finish;
    });
    expect([chat.agent.isLoading(), chat.agent.toolCalls()[0].status]).toEqual([true, 'pending']);
    finish('Oslo');
    expect((await outcome).status).toBe('success');
    expect(get_location.mock.calls).toEqual([[{ precise: true }, { signal: expect.any(AbortSignal) }]]);
    expect(texts(other)).toEqual(['where', '', 'Oslo', 'Results: Oslo']);
  });

  it('answers with what it returns or throws, beside another', async () => {
    const { agent } = tab('browser_tools', {
      browserTools: {
        get_location: () => ({ lat: 0 }),
        read_clipboard: () => Promise.reject(new Error('Not allowed')),
      },
    });
    expect((await agent.submit(user('both'))).status).toBe('success');
    expect(agent.toolCalls().map(({ result }) => JSON.parse(result.text))).toEqual([
      { lat: 0 },
      { error: 'Not allowed' },
    ]);
    expect(await server.runs(agent.threadId())).toHaveLength(2);
  });

  it('leaves a call that the page has no tool for to the user', async () => {
    const get_location = jest.fn(() => 'Oslo');
    const chat = tab('browser_tools', { browserTools: { get_location } });
    expect((await chat.agent.submit(user('both'))).status).toBe('interrupted');
    const agent = await chat.refresh();
    const call = isPython ? 'tool_call' : 'toolCall';
    expect(agent.interrupts()).toMatchObject([{ value: { [call]: { name: 'read_clipboard' } } }]);
    await agent.submit(null, { resume: 'typed' });
    expect(texts(agent).at(-1)).toBe('Results: Oslo | typed');
    expect(get_location).toHaveBeenCalledTimes(1);
  });

  it('is aborted by a refresh, and runs again on the new page', async () => {
    const get_location = jest.fn().mockImplementationOnce(never).mockReturnValue('Oslo');
    const chat = tab('browser_tools', { browserTools: { get_location } });
    void chat.agent.submit(user('where'));
    await eventually(() => get_location.mock.calls.length === 1);
    await idle(await chat.refresh());
    expect(get_location.mock.calls[0][1].signal.aborted).toBe(true);
    expect(texts(chat.agent).at(-1)).toBe('Results: Oslo');
  });

  it('is aborted by stop(), and runs again on retry()', async () => {
    const get_location = jest.fn().mockImplementationOnce(never).mockReturnValue('Oslo');
    const { agent } = tab('browser_tools', { browserTools: { get_location } });
    const outcome = agent.submit(user('where'));
    await eventually(() => get_location.mock.calls.length === 1);
    await agent.stop();
    expect((await outcome).status).toBe('stopped');
    expect(get_location.mock.calls[0][1].signal.aborted).toBe(true);
    expect([agent.interrupts(), agent.isLoading(), agent.toolCalls()[0].status]).toEqual([[], false, 'cancelled']);
    await agent.retry();
    expect(texts(agent).at(-1)).toBe('Results: Oslo');
  });

  it('does not run again when its result is sent a second time', async () => {
    const proxy = await startProxy();
    proxy.on(({ body }) => !!body?.command, { answer: { status: 403 } });
    const get_location = jest.fn(() => 'Oslo');
    const { agent } = tab('browser_tools', { apiUrl: proxy.url, browserTools: { get_location } });
    expect((await agent.submit(user('where'))).status).toBe('error');
    expect(agent.interrupts()).toEqual([]);
    await agent.retry();
    expect(texts(agent).at(-1)).toBe('Results: Oslo');
    expect([get_location.mock.calls.length, proxy.requests(ROUTES.startRun).length]).toEqual([1, 3]);
  });

  it('answers with an error when its result cannot be sent, and with null for no result', async () => {
    const loop = { self: undefined };
    loop.self = loop;
    const { agent } = tab('browser_tools', { browserTools: { get_location: () => loop, read_clipboard() {} } });
    expect((await agent.submit(user('both'))).status).toBe('success');
    expect(agent.toolCalls().map(({ result }) => JSON.parse(result.text))).toEqual([
      { error: expect.stringContaining('circular') },
      null,
    ]);
  });
});
