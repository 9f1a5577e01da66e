import { computed } from '@angular/core';
import {
  type BaseChannel,
  BinaryOperatorAggregate,
  Channel,
  type ChannelEvent,
  channelSignal,
  LastValueChannel,
  NamedBarrierChannel,
  sumNumbers,
  TopicChannel,
} from 'stream-resource/channels';
import { page } from '../support/page';
import { cached, custom, ended, scripted, started, update } from './script';

type State = Record<string, unknown>;

function open() {
  const [app, server] = [page(), scripted()];
  const agent = app.open<State>({ assistantId: 'agent', throttle: false, transport: server.transport });
  const feed = <Value, Update>(
    channel: BaseChannel<Value, Update>,
    pick: (event: ChannelEvent) => Update | undefined,
  ) => app.create(() => channelSignal(agent, channel, pick));
  void agent.submit({});
  return { app, server, agent, feed };
}

const dataOf = (event: ChannelEvent) => (event.type === 'custom' ? event.data : undefined);
const nodeOf = (event: ChannelEvent) => (event.type === 'update' ? event.node : undefined);

describe('channelSignal', () => {
  it('offers each update and custom event, with its namespace', async () => {
    const { server, feed } = open();
    const events = feed(new TopicChannel<ChannelEvent>(), (event) => event);
    await server.send(started(), custom(0), update('quiet', null), update('inner', { a: 1 }, 'updates|child:1'));
    await server.send({ event: 'updates', data: { __interrupt__: [{ id: '1', value: 'Sure?' }] } });
    expect(events()).toEqual([
      { type: 'custom', data: 0, namespace: [] },
      { type: 'update', node: 'quiet', update: {}, namespace: [] },
      { type: 'update', node: 'inner', update: { a: 1 }, namespace: ['child:1'] },
    ]);
  });

  it('passes over undefined, and nothing else', async () => {
    const { server, feed } = open();
    const log = feed(new TopicChannel(), dataOf);
    await server.send(started(), custom(0), custom(false), update('node', {}), custom(null), custom(''));
    expect(log()).toEqual([0, false, null, '']);
  });

  it('resets with the thread, and leaves the given channel as it was', async () => {
    const { server, agent, feed } = open();
    const channel = new BinaryOperatorAggregate(sumNumbers, 100);
    const [one, other] = [1, 2].map((factor) => feed(channel, (event) => (dataOf(event) as number) * factor));
    await server.send(started(), custom(1), custom(2));
    expect([one!(), other!(), channel.get()]).toEqual([103, 106, 100]);
    agent.switchThread(null);
    expect(one!()).toBe(100);
  });

  it('skips what a resume repeats, but not a cache hit in a new turn', async () => {
    const { server, agent, feed } = open();
    const nodes = feed(new TopicChannel<string>(), nodeOf);
    const paused = { event: 'updates', data: { __interrupt__: [] } };
    const run = (id: string) => ({ event: 'metadata', data: { run_id: id } });
    await server.send(run('1'), update('done', { a: 1 }), paused, ended);
    void agent.submit(null);
    await server.send(run('2'), cached('done', { a: 1 }), paused, ended);
    void agent.submit(null);
    await server.send(run('3'), cached('done', { a: 1 }), cached('unseen', {}), update('asked', {}), ended);
    expect(nodes()).toEqual(['done', 'unseen', 'asked']);
    void agent.submit({});
    await server.send(run('4'), cached('done', { a: 1 }));
    expect(nodes()).toEqual(['done', 'unseen', 'asked', 'done']);
  });

  it("hands a channel's error to the ErrorHandler, and carries on", async () => {
    const { app, server, agent, feed } = open();
    const gate = feed(new NamedBarrierChannel(['a']), (event) => ({ name: nodeOf(event)!, value: true }));
    await server.send(started(), update('z', {}), update('a', {}));
    expect(app.errors).toMatchObject([{ code: 'usage', message: expect.stringMatching(/no name "z".*\["a"\]/) }]);
    expect([gate(), agent.error()]).toEqual([{ a: true }, undefined]);
  });

  it('stops with its component', async () => {
    const { app, server, feed } = open();
    const latest = feed(new LastValueChannel(), dataOf);
    await server.send(started(), custom(1));
    app.leave(latest);
    await server.send(custom(2));
    expect(latest()).toBe(1);
  });

  it('needs an injection context or an injector', async () => {
    const { app, server, agent } = open();
    expect(() => channelSignal(agent, new LastValueChannel(), dataOf)).toThrow(/channelSignal.*injection context/);
    const latest = channelSignal(agent, new LastValueChannel(), dataOf, { injector: app.injector });
    await server.send(started(), custom(1));
    expect(latest()).toBe(1);
  });
});

describe('Channel', () => {
  const snapshot = (data: State) => ({ event: 'values', data });

  it('reads a value, an object of keys, or either under a key', async () => {
    const { server, agent } = open();
    await server.send(started(), snapshot({ a: 1, b: 2, c: 3 }));
    expect(Channel.subscribeTo('a').toSignal(agent)()).toBe(1);
    expect(Channel.subscribeTo(['a', 'b']).toSignal(agent)()).toEqual({ a: 1, b: 2 });
    expect(Channel.subscribeTo('a', { key: 'x' }).toSignal(agent)()).toEqual({ x: 1 });
    expect(Channel.subscribeTo(['a'], { key: 'x' }).toSignal(agent)()).toEqual({ x: { a: 1 } });
    expect(Channel.subscribeTo('constructor').toSignal(agent)()).toBeUndefined();
    expect(Channel.subscribeTo(['a', 'b'], { tags: ['t'] })).toEqual({ channels: ['a', 'b'], tags: ['t'] });
  });

  it('fires only when one of its keys changes', async () => {
    const { server, agent } = open();
    const read = Channel.subscribeTo(['a', 'b'], { key: 'x' }).toSignal(agent);
    let runs = 0;
    const counted = computed(() => (read(), ++runs));
    const after = async (data: State) => (await server.send(snapshot(data)), counted());
    expect(await after({ a: [1], b: 2, c: 3 })).toBe(1);
    expect(await after({ a: [1], b: 2, c: 4 })).toBe(1);
    expect(await after({ a: [1, 2], b: 2, c: 4 })).toBe(2);
  });

  it('writes the named keys only, and refuses a name without a value', () => {
    expect(Channel.writeTo(['a'], { a: null, b: 2 })).toEqual({ channels: ['a'], values: { a: null } });
    expect(() => Channel.writeTo(['a', 'b'], { a: 1 } as never)).toThrow('names "b", but has no value');
  });
});
