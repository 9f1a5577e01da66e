import { signal } from '@angular/core';
import { assistantsResource } from 'stream-resource/assistants';
import { storeResource } from 'stream-resource/store';
import { threadsResource } from 'stream-resource/threads';
import { ask, scripted } from './support';

it('scripts a static breakpoint, which a refresh shows and submit(null) passes', async () => {
  const { server, open } = scripted();
  const agent = open();
  const outcome = agent.submit(ask('Hi'));
  const run = await server.expectRun();
  await run.sendTokens('Planned');
  await run.breakpoint('tools', 'audit');
  await agent.reload();
  expect([(await outcome).status, agent.nextNodes(), agent.interrupts()]).toEqual([
    'interrupted',
    ['tools', 'audit'],
    [],
  ]);
  void agent.submit(null);
  await (await server.expectRun()).finish();
  expect([agent.nextNodes(), agent.messages().map(({ text }) => text)]).toEqual([[], ['Hi', 'Planned']]);
  server.verify();
});

it('serves an inbox', async () => {
  const { server, create, open } = scripted();
  server.seedThread({ title: 'Finished' });
  const threadId = server.seedThread({ title: 'Refund', interrupts: ['Pay?'] });
  const inbox = create(() => threadsResource({ status: 'interrupted' }));
  const agent = open({ threadId });
  await server.settle();
  expect(inbox.threads()).toMatchObject([{ title: 'Refund', interrupts: [{ value: 'Pay?' }] }]);
  void agent.submit(null, { resume: true });
  await (await server.expectRun()).finish();
  expect(inbox.threads()).toEqual([]);
});

it('serves assistants and the store', async () => {
  const { server, create } = scripted();
  server.seedAssistant({ graphId: 'research' });
  const id = server.seedAssistant({ graphId: 'chat', name: 'Ada' });
  server.seedStoreItem({ namespace: ['memories'], key: 'drink', value: { text: 'Likes tea' } });
  server.seedStoreItem({ namespace: ['other'], key: 'drink', value: { text: 'Likes tea' } });
  const query = signal('');
  const [all, chats] = create(() => [assistantsResource(), assistantsResource({ graphId: 'chat' })]);
  const store = create(() => storeResource({ namespace: ['memories'], query }));
  await store.put('pet', { text: 'Has a cat' });
  query.set('TEA');
  await store.reload();
  expect([all.assistants(), chats.assistants()]).toMatchObject([[{ id }, { name: 'research' }], [{ id }]]);
  expect(store.items()).toMatchObject([{ key: 'drink' }]);
  await store.delete('drink');
  await server.settle();
  server.failNext('requestJson');
  expect(await store.delete('pet')).toBe(false);
  expect(server.storedItems(['memories'])).toEqual([
    { namespace: ['memories'], key: 'pet', value: { text: 'Has a cat' } },
  ]);
});
