import fc from 'fast-check';
import {
  addMessages,
  appendList,
  BinaryOperatorAggregate,
  stateChannels,
  TopicChannel,
} from 'stream-resource/channels';
import { ended, running, update } from './script';

const id = fc.constantFrom('a', 'b', 'c');
const message = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({ type: fc.constant('ai'), id: fc.option(id, { nil: undefined }), content: fc.nat() }),
  },
  fc.record({ type: fc.constant('remove'), id: fc.constantFrom('a', '__remove_all__') }),
);
const updates = fc.array(fc.oneof(message, fc.array(message, { maxLength: 3 })), { maxLength: 5 });

function outcome(work: () => unknown) {
  try {
    return work();
  } catch (error) {
    return String(error);
  }
}

describe('many updates of a list in one step', () => {
  it.each([addMessages, appendList])('give what %p gives for one after the other', (given) => {
    const reducer = given as (current: unknown[], update: unknown) => unknown[];
    const start = [{ type: 'human', id: 'a', content: 'Hi' }];
    fc.assert(
      fc.property(updates, (step) => {
        const together = outcome(() => new BinaryOperatorAggregate(reducer, start).update(step));
        expect(together).toEqual(outcome(() => step.reduce(reducer, start)));
      }),
      { seed: 6, numRuns: 300 },
    );
  });

  it('go through the earlier messages once, and not once each', () => {
    const readsFor = (count: number) => {
      let reads = 0;
      const earlier = Object.defineProperty({ type: 'human', content: 'Hi' }, 'id', { get: () => `${reads++}` });
      const step = Array.from({ length: count }, (_, at) => [{ type: 'ai', id: `task-${at}`, content: 'Done' }]);
      new BinaryOperatorAggregate<object[]>(addMessages, [earlier]).update(step);
      return reads;
    };
    expect(readsFor(50)).toBe(readsFor(1));
  });
});

it.each([
  ['a topic', new TopicChannel()],
  ['appendList', appendList],
])('lets an Overwrite replace the items of %s', async (_, log) => {
  const { server, agent } = await running({ channels: stateChannels({ log }) }, { log: ['a'] });
  await server.send(update('reset', { log: { __overwrite__: ['z'] } }));
  expect(agent.value()['log']).toEqual(['z']);
  server.values = { log: ['z'] };
  await server.send(ended);
});
