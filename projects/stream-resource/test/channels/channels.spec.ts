import { AIMessage, HumanMessage, RemoveMessage } from '@langchain/core/messages';
import {
  addMessages,
  AnyValueChannel,
  appendList,
  type BaseChannel,
  BinaryOperatorAggregate,
  DynamicBarrierChannel,
  EphemeralChannel,
  LastValueChannel,
  maxValue,
  mergeObjects,
  NamedBarrierChannel,
  replaceValue,
  stateChannels,
  sumNumbers,
  TopicChannel,
  WaitForNamesChannel,
} from 'stream-resource/channels';

const report = (name: string, value: unknown) => ({ name, value });

/** A channel, its value at the start, and each step's updates with the value after it. */
const CASES: [string, () => BaseChannel<unknown>, unknown, ...[unknown[], unknown][]][] = [
  ['LastValueChannel', () => new LastValueChannel<unknown>('x'), 'x', [[1, 2], 2], [[], 2], [[null], null], [[], null]],
  ['AnyValueChannel', () => new AnyValueChannel(), undefined, [[1, 'a'], 'a'], [[], 'a'], [[{ b: 1 }], { b: 1 }]],
  [
    'TopicChannel',
    () => new TopicChannel(),
    [],
    [['a'], ['a']],
    [
      ['b', ['c', ['d']]],
      ['a', 'b', 'c', ['d']],
    ],
  ],
  ['a sum from 0', () => new BinaryOperatorAggregate(sumNumbers, 0), 0, [[10, 20, 30], 60], [[-60], 0], [[1], 1]],
  ['a maximum', () => new BinaryOperatorAggregate(maxValue), undefined, [[], undefined], [[-5, -7], -5]],
  ['EphemeralChannel', () => new EphemeralChannel('idle'), 'idle', [['a', 'b'], 'b'], [[], 'idle']],
  [
    'NamedBarrierChannel',
    () => new NamedBarrierChannel(['a', 'b']),
    undefined,
    [[report('a', 1), report('a', 2)], undefined],
    [[report('b', null)], { a: 2, b: null }],
    [[report('a', 3)], { a: 3, b: null }],
  ],
  ['WaitForNamesChannel', () => new WaitForNamesChannel(new Set(['a'])), undefined, [[report('a', 0)], { a: 0 }]],
  [
    'DynamicBarrierChannel',
    () => new DynamicBarrierChannel((values) => values.length >= 3),
    undefined,
    [[1, 2], undefined],
    [[[3]], [1, 2, [3]]],
  ],
];

describe.each(CASES)('%s', (_, create, start, ...steps) => {
  it('gives the value after each step, and never changes one that it gave', () => {
    const channel = create();
    const given = [channel.get(), ...steps.map(([updates]) => channel.update(Object.freeze(updates)))];
    expect(given).toEqual([start, ...steps.map(([, value]) => value)]);
    expect(channel.get()).toBe(given.at(-1));
  });

  it('carries on from a checkpoint that went through JSON, in a new channel', () => {
    const pattern = create();
    let stored = JSON.stringify({ checkpoint: pattern.checkpoint() });
    for (const [updates, value] of steps) {
      const channel = pattern.fromCheckpoint(JSON.parse(stored).checkpoint);
      expect(channel).toBeInstanceOf(pattern.constructor);
      expect(channel.update(updates)).toEqual(value);
      expect(channel.fromCheckpoint().get()).toEqual(start);
      stored = JSON.stringify({ checkpoint: channel.checkpoint() });
    }
    expect(pattern.get()).toEqual(start);
  });
});

describe('channels', () => {
  it('store no ephemeral value', () => {
    const channel = new EphemeralChannel();
    channel.update(['now']);
    expect(channel.checkpoint()).toBeNull();
  });

  it('stay as they were when an update throws', () => {
    const barrier = new NamedBarrierChannel(['a', 'b']);
    expect(() => barrier.update([report('a', 1), report('c', 1)])).toThrow(/no name "c".*\["a","b"\]/);
    expect(() => barrier.update(['a' as never])).toThrow('It takes { name, value }');
    expect(barrier.checkpoint()).toEqual({});

    const positive = (value: number) => (value < 0 ? JSON.parse('!') : value);
    const sum = new BinaryOperatorAggregate((total: number, next: number) => total + positive(next), 0);
    const collected = new DynamicBarrierChannel<number>((values) => values.every(positive));
    for (const channel of [sum, collected]) expect(() => channel.update([1, -1])).toThrow();
    expect([sum.checkpoint(), collected.checkpoint()]).toEqual([0, []]);
  });

  it('take __proto__ and constructor as names', () => {
    const barrier = new NamedBarrierChannel(['__proto__', 'constructor']);
    expect(barrier.update([report('__proto__', { a: 1 })])).toBeUndefined();
    expect(JSON.stringify(barrier.update([report('constructor', 2)]))).toBe('{"__proto__":{"a":1},"constructor":2}');
  });

  it.each([[TopicChannel], [0], [null], [{}]])('are all that stateChannels() takes, with reducers: not %p', (rule) => {
    expect(() => stateChannels({ sources: rule as never })).toThrow(/no rule for "sources".*new TopicChannel\(\)/);
  });
});

describe('reducers', () => {
  it('merge without changing their arguments', () => {
    const frozen = Object.freeze;
    expect(replaceValue(1, 2)).toBe(2);
    expect(sumNumbers(1, 2)).toBe(3);
    expect([maxValue(1, 2), maxValue(2, 1), maxValue(null as never, -1)]).toEqual([2, 2, -1]);
    expect(appendList(frozen<string[]>(['a']), frozen(['b', 'c']))).toEqual(['a', 'b', 'c']);
    expect(appendList(['a'], 'bc')).toEqual(['a', 'bc']);
    expect(mergeObjects<object>(frozen({ a: { x: 1 }, b: 1 }), frozen({ a: { y: 2 } }))).toEqual({ a: { y: 2 }, b: 1 });
  });

  it('merge __proto__ as a key', () => {
    const merged = mergeObjects({}, JSON.parse('{ "__proto__": { "polluted": true } }'));
    expect([Object.keys(merged), 'polluted' in merged]).toEqual([['__proto__'], false]);
  });

  it('append messages without an id as they are, however alike', () => {
    const message = { role: 'user', content: 'Again' };
    expect(addMessages(addMessages([message], message), [message])).toEqual([message, message, message]);
  });

  it('take LangChain instances', () => {
    const [question, answer] = [
      new HumanMessage({ id: '1', content: 'Hi' }),
      new AIMessage({ id: '2', content: 'No' }),
    ];
    const edited = { role: 'assistant', id: '2', content: 'Yes' };
    expect(addMessages<object>([question, answer], [new RemoveMessage({ id: '1' }), edited])).toEqual([edited]);
  });

  it('name a message that cannot be removed', () => {
    expect(() => addMessages([], { type: 'remove', id: 'gone' })).toThrow('no message "gone"');
  });
});
