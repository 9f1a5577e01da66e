import { StreamResourceError } from 'stream-resource';
import { ask, scripted } from '../views/support';

it('cancels a run whose cancel failed, before the next send goes', async () => {
  const { server, open } = scripted();
  const agent = open({ reconnect: { maxDelayMs: 1 } });
  void agent.submit(ask('First'));
  const first = await server.expectRun();
  await first.sendTokens('Half');
  for (let tries = 3; tries--;) server.failNext('cancelRun', new StreamResourceError('network', 'Offline.'));
  await agent.stop();
  expect([agent.error()?.source, first.cancelled]).toEqual(['cancel', false]);

  void agent.submit(ask('Second'));
  await server.settle();
  expect(first.cancelled).toBe(true);
  await (await server.expectRun()).finish();
  server.verify();
});
