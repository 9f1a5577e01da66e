import { NamedBarrierChannel, stateChannels } from 'stream-resource/channels';
import { ai, cached, ended, running, started, token, update } from './script';
import { texts, watchWarnings } from './support';

const warnings = watchWarnings();

describe('resuming beside a finished sibling', () => {
  async function paused(checkpoint: () => object) {
    const { server, agent, outcome } = await running({}, { log: ['start'] });
    server.values = { log: ['start', 'b1', 'b2'] };
    server.checkpoint = checkpoint;
    server.tasks = [
      { id: '1', name: 'a', interrupts: [{ id: 'question', value: 'Sure?' }] },
      { id: '2', name: 'b', result: { log: { $writes: [['b1'], ['b2']] } } },
    ];
    await Promise.all([server.send(update('b', output), ended), outcome]);
    void agent.submit(null, { resume: true });
    await server.send(started());
    expect(agent.value()['log']).toEqual(['start', 'b1', 'b2']);
    return { server, agent };
  }
  const output = [{ log: ['b1'] }, { log: ['b2'] }];

  it.each([
    ['repeats', [cached('b', output)]],
    ['runs again', [update('b', output)]],
    ['leaves out', []],
  ])('applies its writes once if the server %s its task', async (_, events) => {
    const { server, agent } = await paused(() => ({ log: ['start'] }));
    await server.send(...events, update('a', { log: ['a'] }), update('b', { log: ['next'] }));
    expect(agent.value()['log']).toEqual(['start', 'a', 'b1', 'b2', 'next']);
  });

  it('fetches after each step if the checkpoint cannot be had', async () => {
    const { server, agent } = await paused(() => JSON.parse('!'));
    server.values = { log: ['stored'] };
    await server.send(cached('b', output), update('a', { log: ['a'] }));
    expect([agent.value()['log'], agent.error()]).toEqual([['stored'], undefined]);
  });
});

describe('a message that gets its id on the server', () => {
  async function unnamed() {
    const run = await running();
    await run.server.send(token('agent', 1, 'streamed', 'Hello'), update('agent', { messages: [['ai', 'Hello']] }));
    const [question, answer] = run.agent.messages();
    const stored = [{ type: 'human', id: question!.id, content: 'Hi', additional_kwargs: {} }, ai('given', 'Hello')];
    return { ...run, stored, key: answer!.key };
  }

  it('keeps its key through the check, without a warning', async () => {
    const { server, agent, outcome, stored, key } = await unnamed();
    server.values = { messages: stored };
    await Promise.all([server.send(ended), outcome]);
    expect(agent.messages()[1]).toMatchObject({ id: 'given', key });
    expect(warnings).toEqual([]);
  });

  it('is not doubled by a subgraph that repeats it', async () => {
    const { server, agent, stored, key } = await unnamed();
    await server.send(update('child', { messages: [...stored, ai('new', 'From the child')] }));
    expect(texts(agent)).toEqual(['Hi', 'Hello', 'From the child']);
    expect(agent.messages()[1]!.key).toBe(key);
  });

  it('is removed by fetching the state', async () => {
    const { server, agent, stored } = await unnamed();
    server.values = { messages: stored.slice(0, 1) };
    await server.send(update('trim', { messages: [{ type: 'remove', id: 'given', content: '' }] }));
    expect(texts(agent)).toEqual(['Hi']);
    expect(agent.error()).toBeUndefined();
  });
});

describe("falling back to the server's state", () => {
  it('stops folding when the server starts the run over', async () => {
    const { server, agent } = await running({}, { total: 1 });
    await server.send(update('step', { total: 10 }));
    server.values = { total: 11 };
    await server.send(started(2), update('step', { total: 10 }));
    expect(agent.value()['total']).toBe(11);
  });

  it('fetches after an update that cannot be read', async () => {
    const { server, agent } = await running();
    server.values = { total: 5 };
    await server.send({ event: 'updates', data: undefined });
    expect(agent.value()['total']).toBe(5);
  });

  it('keeps a streamed answer on show while the fetched state lacks it', async () => {
    const { server, agent } = await running();
    server.values = { messages: agent.messages().map(({ id }) => ({ type: 'human', id, content: 'Hi' })) };
    await server.send(started(2), token('agent', 1, 'A', 'Hello'), update('agent', { messages: [ai('A', 'Hello')] }));
    expect(server.fetches).toBe(1);
    expect(texts(agent)).toEqual(['Hi', 'Hello']);
  });

  it('leaves the state to snapshots if they come', async () => {
    const { server, agent } = await running();
    const snapshot = (total: number) => ({ event: 'values', data: { total } });
    await server.send(snapshot(5), update('step', { total: 1 }));
    expect(agent.value()['total']).toBe(5);
    await server.send(snapshot(6));
    expect([agent.value()['total'], server.fetches]).toEqual([6, 0]);
  });

  const failing = () => {
    throw new Error('Out of order.');
  };
  it.each([
    ['a reducer that throws', failing, /"votes" failed: Out of order\. /],
    ['a barrier given an unknown name', new NamedBarrierChannel(['a']), /"votes" failed: The barrier has no name "z"/],
  ])('names the key of %s, and lets the run go on', async (_, votes, message) => {
    const { server, agent, outcome } = await running({ channels: stateChannels({ votes }) });
    const vote = update('z', { votes: { name: 'z', value: 1 } });
    server.values = { votes: 'stored' };
    await server.send(vote, vote);
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringMatching(message) });
    expect(agent.value()['votes']).toBe('stored');
    await server.send(ended);
    expect((await outcome).status).toBe('success');
    expect(warnings).toEqual([]);
  });

  it('asks for snapshots, and names the fix, without channels', async () => {
    const { server, agent } = await running({ channels: undefined });
    await server.send({ event: 'values', data: { total: 5 } });
    expect(server.bodies[0]!.stream_mode).toContain('values');
    expect(agent.error()?.message).toContain('needs channels: stateChannels(');
    expect(agent.value()['total']).toBe(5);
  });

  it.each([undefined, false])('warns only in development (ngDevMode %s)', async (ngDevMode) => {
    const { server, agent, outcome } = await running({}, { total: 1, unknownToTheGraph: true });
    server.values = { total: 8, untouched: 'default' };
    const globals = globalThis as { ngDevMode?: unknown };
    const saved = globals.ngDevMode;
    globals.ngDevMode = ngDevMode ?? saved;
    await Promise.all([server.send(ended), outcome]).finally(() => (globals.ngDevMode = saved));
    expect(agent.value()).toEqual({ messages: [], total: 8, untouched: 'default' });
    expect(warnings).toEqual(ngDevMode === false ? [] : [expect.stringContaining('"total"')]);
  });
});
