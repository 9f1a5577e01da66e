// The same updates go to our channels and to LangGraph's.
import { RemoveMessage } from '@langchain/core/messages';
import { EmptyChannelError, messagesStateReducer, REMOVE_ALL_MESSAGES } from '@langchain/langgraph';
import * as theirs from '@langchain/langgraph/channels';
import fc from 'fast-check';
import * as ours from 'stream-resource/channels';

const SETTINGS = { seed: 6, numRuns: 300 };
const THROWS = Symbol('throws');

interface Reference {
  update(values: never[]): unknown;
  get(): unknown;
}

function attempt(work: () => unknown, empty?: unknown) {
  try {
    return work();
  } catch (error) {
    return error instanceof EmptyChannelError ? empty : THROWS;
  }
}

/** Ours is rebuilt from its checkpoint before each step, as a fold does. */
function expectSame(channel: ours.BaseChannel<unknown>, reference: Reference, steps: unknown[][], empty?: unknown) {
  for (const updates of steps) {
    channel = channel.fromCheckpoint(channel.checkpoint());
    const expected = attempt(() => (reference.update(updates as never[]), reference.get()), empty);
    expect(attempt(() => channel.update(updates))).toEqual(expected);
    if (expected === THROWS) return;
  }
}

const stepsOf = <T>(update: fc.Arbitrary<T>, minLength = 0, maxLength = 4) =>
  fc.array(fc.array(update, { minLength, maxLength }), { minLength: 1, maxLength: 6 });
const json = fc.jsonValue({ maxDepth: 2 });
const check = <T>(input: fc.Arbitrary<T>, test: (value: T) => void) => fc.assert(fc.property(input, test), SETTINGS);

describe('agreement with LangGraph', () => {
  it('LastValueChannel, for one update a step', () => {
    check(fc.tuple(stepsOf(json, 0, 1), fc.option(json, { nil: undefined })), ([steps, start]) => {
      const reference = new theirs.LastValue(start === undefined ? undefined : () => start);
      expectSame(new ours.LastValueChannel(start), reference, steps);
    });
  });

  it('AnyValueChannel, for steps that write it', () => {
    check(stepsOf(json, 1), (steps) => expectSame(new ours.AnyValueChannel(), new theirs.AnyValue(), steps));
  });

  it('EphemeralChannel', () => {
    check(stepsOf(json), (steps) => expectSame(new ours.EphemeralChannel(), new theirs.EphemeralValue(false), steps));
  });

  it('TopicChannel', () => {
    check(stepsOf(fc.oneof(json, fc.array(json))), (steps) =>
      expectSame(new ours.TopicChannel(), new theirs.Topic({ accumulate: true }), steps, []),
    );
  });

  const record = fc.dictionary(fc.constantFrom('a', 'b', 'c', '__proto__'), json);
  // Each of our reducers, beside what a graph's author would write.
  it.each<[string, unknown, (a: never, b: never) => unknown, fc.Arbitrary<unknown>]>([
    ['sumNumbers', ours.sumNumbers, (a: number, b: number) => a + b, fc.integer()],
    ['maxValue', ours.maxValue, (a: number, b: number) => (a > b ? a : b), fc.integer()],
    ['replaceValue', ours.replaceValue, (_, b) => b, json],
    ['appendList', ours.appendList, (a: unknown[], b: unknown[]) => a.concat(b), fc.array(json, { maxLength: 3 })],
    ['mergeObjects', ours.mergeObjects, (a, b) => Object.fromEntries([a, b].flatMap(Object.entries)), record],
  ])('BinaryOperatorAggregate with %s', (_, reducer, operator, value) => {
    const update = fc.oneof(
      { weight: 8, arbitrary: value },
      { weight: 1, arbitrary: value.map((one) => ({ __overwrite__: one })) },
      { weight: 1, arbitrary: value.map((one) => ({ type: '__overwrite__', value: one })) },
    );
    check(fc.tuple(stepsOf(update), fc.option(value, { nil: undefined })), ([steps, start]) => {
      const reference = new theirs.BinaryOperatorAggregate(operator as never, () => start);
      expectSame(new ours.BinaryOperatorAggregate(reducer as ours.BinaryOperator<unknown>, start), reference, steps);
    });
  });

  it('the barriers open and refuse at the same updates', () => {
    const name = fc.constantFrom('a', 'b', 'c', 'a', 'b', 'c', 'd');
    check(fc.tuple(fc.uniqueArray(name, { minLength: 1 }), stepsOf(name)), ([names, steps]) => {
      const named = [new ours.NamedBarrierChannel(names), new theirs.NamedBarrierValue(new Set(names))] as const;
      for (const step of steps) {
        const expected = attempt(() => (named[1].update(step), named[1].isAvailable()));
        expect(attempt(() => !!named[0].update(step.map((name) => ({ name, value: 1 }))))).toBe(expected);
        if (expected === THROWS) break;
      }
      const dynamic = new ours.DynamicBarrierChannel((seen) => names.every((name) => seen.includes(name)));
      const reference = new theirs.DynamicBarrierValue<string>();
      reference.update([{ __names: names }]);
      for (const step of steps) expect(!!dynamic.update(step)).toBe((reference.update(step), reference.isAvailable()));
    });
  });

  it('addMessages', () => {
    const id = fc.constantFrom('1', '2', '3', '4');
    const role = fc.constantFrom('user', 'assistant');
    const message = fc.oneof(
      { weight: 12, arbitrary: fc.record({ id, role, content: fc.string() }, { requiredKeys: ['role', 'content'] }) },
      { weight: 2, arbitrary: id.map((id) => ({ type: 'remove', id })) },
      { weight: 1, arbitrary: fc.constant({ type: 'remove', id: REMOVE_ALL_MESSAGES }) },
    );
    type Given = { id?: string; type?: string; content?: unknown };
    const instance = (one: Given) => (one.type === 'remove' ? new RemoveMessage({ id: one.id! }) : { ...one });
    // LangGraph gives a message without an id a random one.
    const gist = (list: unknown) =>
      list === THROWS ? list : (list as Given[]).map(({ id, content }) => [id?.length === 1 && id, content ?? []]);
    check(fc.array(fc.oneof(message, fc.array(message)), { maxLength: 8 }), (updates: (Given | Given[])[]) => {
      let [mine, reference]: unknown[] = [[], []];
      for (const update of updates) {
        const given = Array.isArray(update) ? update.map(instance) : instance(update);
        reference = attempt(() => messagesStateReducer(reference as never, given as never));
        mine = attempt(() => ours.addMessages(Object.freeze(mine as Given[]), update));
        expect(gist(mine)).toEqual(gist(reference));
        // A removal that follows "remove all" stays in the list, and no server gets further with that.
        if (mine === THROWS || (mine as Given[]).some(({ type }) => type === 'remove')) return;
      }
    });
  });
});
