import { checkpointOf } from 'stream-resource';
import { server } from '../support/server';
import { tab } from './tab';

it('finds the checkpoint that stored a message, past those that are loaded', async () => {
  const threadId = await server.seed('echo', ...'abcdefghi');
  const agent = await tab('echo').refresh(threadId);
  const oldestFirst = (await server.history(threadId)).reverse();
  const storedBy = (count: number) =>
    oldestFirst.find(({ values }) => values.messages?.length === count).checkpoint.checkpoint_id;
  expect(oldestFirst.length).toBeGreaterThan(20);

  expect(await checkpointOf(agent, agent.messages()[1])).toBe(storedBy(2));
  expect(await checkpointOf(agent, agent.messages()[17])).toBe(storedBy(18));
  expect(await checkpointOf(agent, agent.messages()[0], storedBy(4))).toBe(storedBy(1));
  expect(await checkpointOf(agent, agent.messages()[17], storedBy(4))).toBeUndefined();
  expect(await checkpointOf(agent, agent.messages()[0], 'unknown')).toBeUndefined();
});
