import { EphemeralChannel, NamedBarrierChannel, stateChannels, sumNumbers } from 'stream-resource/channels';
import { ai, cached, running, token, update } from './script';
import { say, texts } from './support';

describe('folding', () => {
  it('takes the input as stored when the run starts', async () => {
    const { agent } = await running({}, { ...say('Hi'), total: 2, absent: undefined });
    expect(agent.value()).toStrictEqual({
      messages: [expect.objectContaining({ delivery: 'done' })],
      log: [],
      total: 2,
    });
  });

  it('takes a list, one item, several writes of one task, and nothing', async () => {
    const { server, agent } = await running();
    await server.send(
      update('one', { log: 'a', messages: ai('1', 'Single') }),
      update('list', { log: ['b', 'c'] }),
      update('twice', [{ log: ['d'] }, { log: ['e'] }]),
      update('python', null),
      update('js', {}),
      update('inner', { log: ['of a subgraph'] }, 'updates|child:1'),
    );
    expect(agent.value()['log']).toEqual(['a', 'b', 'c', 'd', 'e']);
    expect(texts(agent)).toEqual(['Hi', 'Single']);
  });

  it("applies a hit in a node's cache, which is flagged like a repeat", async () => {
    const { server, agent } = await running();
    await server.send(update('step', { total: 1 }), cached('step', { total: 1 }));
    expect(agent.value()['total']).toBe(2);
  });

  it('treats __proto__ and constructor as keys like any other', async () => {
    const { server, agent } = await running({ channels: stateChannels({ ['__proto__']: sumNumbers }) });
    const output = JSON.parse('{ "__proto__": 2, "constructor": { "__proto__": { "polluted": true } } }');
    await server.send(update('a', output), update('__proto__', output));
    expect(JSON.stringify({ ...agent.value(), messages: undefined })).toBe(
      '{"__proto__":4,"constructor":{"__proto__":{"polluted":true}}}',
    );
    expect(Object.getPrototypeOf(agent.value())).toBe(Object.prototype);
  });

  it('keeps the identity of what an update leaves alone', async () => {
    const { server, agent } = await running({}, { ...say('Hi'), log: ['a'] });
    const before = agent.value();
    await server.send(update('step', { total: 1 }));
    expect(agent.value()['log']).toBe(before['log']);
    expect(agent.messages()).toBe(before['messages']);
  });

  it('carries a barrier over steps, and an ephemeral value for one', async () => {
    const spec = { gate: new NamedBarrierChannel(['a', 'b']), hint: new EphemeralChannel() };
    const { server, agent } = await running({ channels: stateChannels(spec) });
    await server.send(update('a', { gate: { name: 'a', value: 1 }, hint: 'now' }));
    expect([agent.value()['gate'], agent.value()['hint']]).toEqual([undefined, 'now']);
    await server.send(update('b', { gate: { name: 'b', value: 2 } }));
    expect([agent.value()['gate'], agent.value()['hint']]).toEqual([{ a: 1, b: 2 }, undefined]);
  });

  it('follows messagesKey', async () => {
    const { server, agent } = await running({ messagesKey: 'chat' }, { chat: say('Hi').messages });
    await server.send(update('agent', { chat: [ai('1', 'Hello')] }));
    expect(texts(agent)).toEqual(['Hi', 'Hello']);
  });

  it('serves many threads at once with one definition', async () => {
    const threads = await Promise.all([1, 2, 3].map((total) => running({}, { total, log: [total] })));
    for (const round of [10, 100]) {
      for (const [at, { server }] of threads.entries()) await server.send(update('step', { total: round, log: at }));
    }
    expect(threads.map(({ agent }) => [agent.value()['total'], agent.value()['log']])).toEqual([
      [111, [1, 0, 0]],
      [112, [2, 1, 1]],
      [113, [3, 2, 2]],
    ]);
  });
});

describe('parallel tasks', () => {
  it('orders nodes that stream by name, and ends only the one that reports', async () => {
    const { server, agent } = await running();
    await server.send(token('a', 1, 'A', 'one'), token('b', 1, 'B', 'two'), token('b', 1, 'inner', 'private'));
    await server.send(update('b', { messages: [ai('B', 'two')], log: 'b' }), token('a', 1, 'A', ' more'));
    expect(agent.messages().map(({ text, delivery }) => [text, delivery])).toEqual([
      ['Hi', 'done'],
      ['two', 'done'],
      ['one more', 'streaming'],
    ]);
    await server.send(update('a', { messages: [ai('A', 'one more')], log: 'a' }), update('_next', { log: 'next' }));
    expect(texts(agent)).toEqual(['Hi', 'one more', 'two']);
    expect(agent.value()['log']).toEqual(['a', 'b', 'next']);
  });

  it('goes by the step number where one task reports before the other is heard', async () => {
    const { server, agent } = await running();
    await server.send(token('c', 1, 'C', 'c'), update('c', { log: 'c' }));
    await server.send(token('b', 1, 'B', 'b'), update('b', { log: 'b' }));
    await server.send(token('a', 2, 'A', 'a'), update('a', { log: 'a' }));
    expect(agent.value()['log']).toEqual(['b', 'c', 'a']);
  });

  it('orders the tasks of Send as they were sent, and lets the others stream on', async () => {
    const { server, agent } = await running();
    await server.send(token('work', 1, '0', 'first', 0), token('work', 1, '1', 'second', 1));
    await server.send(update('work', { messages: [ai('1', 'second')] }), token('work', 1, '0', '!', 0));
    expect(texts(agent)).toEqual(['Hi', 'second', 'first!']);
    await server.send(update('work', { messages: [ai('0', 'first!')] }));
    expect(texts(agent)).toEqual(['Hi', 'first!', 'second']);
  });

  it('keeps the tokens of Send tasks that it cannot tell apart until the next step', async () => {
    const { server, agent } = await running();
    await server.send(token('work', 1, '0', 'first', 0), token('work', 1, '1', 'second', 1));
    await server.send(update('work', { total: 1 }), token('work', 1, '0', '!', 0), update('work', { total: 1 }));
    expect(texts(agent)).toEqual(['Hi', 'first!', 'second']);
    await server.send(update('sum', {}));
    expect(texts(agent)).toEqual(['Hi']);
  });

  it('takes no late message, and no task that never reports, for a step that goes on', async () => {
    const { server, agent } = await running();
    await server.send(update('z', { log: 'z', messages: [ai('Z', 'late')] }), token('z', 1, 'Z', 'late'));
    await server.send(update('y', { log: 'y' }), token('hidden', 3, 'H', 'h'), update('x', { log: 'x' }));
    await server.send(token('w', 4, 'W', 'w'), update('w', { log: 'w' }));
    expect(agent.value()['log']).toEqual(['z', 'y', 'x', 'w']);
  });

  it('puts messages without an id in the order of their nodes', async () => {
    const { server, agent } = await running();
    await server.send(token('a', 1, 'A', 'one'), token('b', 1, 'B', 'two'));
    await server.send(update('b', { messages: [['ai', 'two']] }), update('a', { messages: [['ai', 'one']] }));
    expect(texts(agent)).toEqual(['Hi', 'one', 'two']);
  });

  it('keeps the key of a message without an id while a sibling streams', async () => {
    const { server, agent } = await running();
    await server.send(token('b', 1, 'B', 'two'), token('a', 1, 'A', 'one'));
    const keys = Object.fromEntries(agent.messages().map(({ text, key }) => [text, key]));
    await server.send(update('a', { messages: [{ role: 'assistant', content: 'one' }] }));
    expect(Object.fromEntries(agent.messages().map(({ text, key }) => [text, key]))).toEqual(keys);
    await server.send(update('b', { messages: [{ role: 'assistant', content: 'two' }] }));
    expect(texts(agent)).toEqual(['Hi', 'one', 'two']);
    expect(Object.fromEntries(agent.messages().map(({ text, key }) => [text, key]))).toEqual(keys);
  });
});
