import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { streamResource } from 'stream-resource';
import { started } from '../folds/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { FakeTransport, say, snapshot } from './fake-transport';

setFlagsFromString('--expose-gc');
const collectGarbage: () => void = runInNewContext('gc');

afterEach(() => jest.useRealTimers());

it('releases the conversation of a destroyed ref, while its injector lives on', async () => {
  const { injector } = page();
  const converse = async () => {
    const transport = new FakeTransport();
    const ref = streamResource({ assistantId: 'agent', transport, injector });
    await Promise.all([ref.submit(say('hi')), transport.send(snapshot(say('hi')), null)]);
    const message = new WeakRef(ref.messages()[0]!);
    jest.useFakeTimers();
    ref.destroy();
    // The thread outlives its last ref by a second.
    jest.runAllTimers();
    jest.useRealTimers();
    return message;
  };
  const message = await converse();
  await eventually(() => {
    collectGarbage();
    expect(message.deref()).toBeUndefined();
  }, 5000);
});

it('lets destroy() come twice, and after the injector has gone', async () => {
  const { script, agent } = await started();
  script.page.leave(agent);
  agent.destroy();
  agent.destroy();
  expect([await agent.submit(say('late')), script.bodies.length]).toEqual([{ status: 'stopped' }, 1]);
});

it.each([
  ['has been destroyed', (agent) => agent.destroy()],
  ['has switched thread', (agent) => agent.switchThread(null)],
])('cancels a waiting send through the entry of a ref that %s', async (_, leave) => {
  const { script, agent } = await started();
  const other = script.page.open({ assistantId: 'agent', transport: script.transport, threadId: agent.threadId() });
  const outcome = agent.submit(say('later'));
  const [entry] = agent.queue();
  leave(agent);
  expect(other.queue()).toHaveLength(1);
  entry!.cancel();
  expect(other.queue()).toEqual([]);
  expect(await outcome).toEqual({ status: 'stopped' });
  await script.end();
  expect(script.bodies).toHaveLength(1);
});
