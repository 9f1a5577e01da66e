import { StreamResourceError, type StreamTransport } from 'stream-resource';
import { appendList, stateChannels } from 'stream-resource/channels';
import { page } from '../support/page';
import { ended, scripted, started, type State, update } from './script';
import { say, watchWarnings } from './support';

watchWarnings();

/** `a>b` is a fixed edge, `a?b` a conditional one, and `^` the start. */
const graphOf = (edges: string) => ({
  edges: edges.split(' ').map(([source, kind, target]) => ({
    source: source === '^' ? '__start__' : source,
    target,
    conditional: kind === '?',
  })),
});

function open(getGraph: StreamTransport['getGraph']) {
  const server = scripted();
  const agent = page().open<State>({
    assistantId: 'agent',
    streamMode: 'updates',
    throttle: false,
    channels: stateChannels({ log: appendList }),
    transport: { ...server.transport, getGraph },
  });
  /** Plays a run whose nodes report in this order, and gives the order in which they were merged. */
  async function play(nodes: string) {
    const outcome = agent.submit(say('Go'));
    await server.send(started(), ...[...nodes].map((node) => update(node, { log: node })));
    const merged = (agent.value()['log'] as string[]).join('');
    await server.send(ended);
    await outcome;
    return merged;
  }
  return play;
}

it.each([
  ['a sequence', '^>c c>b b>a', 'cba', 'cba'],
  ['a fan from the start', '^>a ^>b ^>c', 'cab', 'abc'],
  ['a fan and a join', '^>z z>b z>c b>a c>a', 'zcba', 'zbca'],
  ['a conditional fan', '^>z z?b z?c', 'zcb', 'zbc'],
  ['two chains', '^>x ^>y x>a y>b', 'yxba', 'xyab'],
  ['chains of two lengths', '^>x ^>y y>a a>b x>c', 'yxcab', 'xyacb'],
  ['a loop around a fan', '^>z z>a z>b a>y b>y y?z', 'zbayzbay', 'zabyzaby'],
  ['an agent and its tools', '^>m m?t t>m', 'mtmtm', 'mtmtm'],
  ['a choice of two that follow each other', '^?b ^?a b>a', 'ba', 'ba'],
  ['a join with the step before', '^>z z>b z>a b>a', 'zba', 'zba'],
  ['a sibling that may also call its sibling', '^>a ^>b b?a', 'ba', 'ab'],
  ['the tasks of Send beside a node', '^>z z?w z>a', 'zwwa', 'zaww'],
  ['a jump that no edge shows', '^>z', 'zba', 'zba'],
])('merges %s as the server does', async (_, edges, arrived, merged) => {
  expect(await open(async () => graphOf(edges))(arrived)).toBe(merged);
});

it('asks once for a thread, and again only after a failure that may pass', async () => {
  const getGraph = jest
    .fn()
    .mockRejectedValueOnce(new StreamResourceError('network', 'Offline.'))
    .mockResolvedValue(graphOf('^>a ^>b'));
  const play = open(getGraph);
  expect([await play('ba'), await play('ba'), await play('ba')]).toEqual(['ba', 'ab', 'ab']);
  expect(getGraph).toHaveBeenCalledTimes(2);
});

it.each([
  ['is missing', undefined],
  ['never answers', () => new Promise<never>(() => {})],
  ['answers with something else', async () => ({ edges: [null, 7] }) as never],
])('runs all the same if getGraph %s', async (_, getGraph) => {
  expect(await open(getGraph)('ba')).toBe('ba');
});
