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

it('scripts the progress of a tool, for a ref that asks for it', async () => {
  const { server, open } = scripted();
  for (const toolProgress of [true, false]) {
    const agent = open({ toolProgress });
    void agent.submit(ask('Hi'));
    const run = await server.expectRun();
    await run.sendToolProgress(await run.sendToolCall('index'), { percent: 40 });
    expect([agent.toolCalls()[0].status, agent.toolCalls()[0].progress]).toEqual([
      'pending',
      toolProgress ? { percent: 40 } : undefined,
    ]);
    await run.finish();
  }
});

it.each([true, false])('scripts sub-agents with an approval inside one (toolProgress: %s)', async (toolProgress) => {
  const { server, open } = scripted();
  const agent = open({ toolProgress });
  const shown = () =>
    agent
      .subgraphs()
      .map(({ label, toolCallId, status, messages }) => [label, toolCallId, status, messages.at(-1).text]);
  void agent.submit(ask('Hi'));
  const run = await server.expectRun();
  for (const id of ['read', 'wait', 'write']) await run.sendToolCall('task', { description: `Please ${id}` }, id);
  const [reader, , writer] = [
    await run.startSubAgent('read', 'reader'),
    await run.startSubAgent('wait'),
    await run.startSubAgent('write', 'writer'),
  ];
  await reader.sendTokens('Read ', 'it.');
  await writer.sendTokens('Saving.');
  await reader.finish();
  expect([shown()[0], shown()[2]]).toEqual([
    ['reader', 'read', 'done', 'Read it.'],
    ['writer', 'write', 'running', 'Saving.'],
  ]);
  const save = await writer.sendToolCall('save');
  await writer.interrupt('Save?');

  for (const refresh of [() => {}, agent.reload]) {
    await refresh();
    const { id } = agent.interrupt();
    const paused = agent.subgraphs().filter(({ interrupts }) => interrupts.length);
    expect(paused).toMatchObject([{ label: 'writer', toolCalls: [{ id: save, interruptId: id }] }]);
    expect([agent.toolCalls()[0].result?.text, agent.toolCalls()[2].interruptId]).toEqual(['Read it.', id]);
  }

  void agent.submit(null, { resume: true });
  const next = await server.expectRun();
  const resumed = await next.startSubAgent('write', 'writer');
  await resumed.sendToolResult(save, 'Saved');
  await resumed.finish('Written.');
  await (await next.startSubAgent('wait')).finish('Waited.');
  await next.sendTokens('All done.');
  await next.finish();
  expect(agent.messages().map(({ text }) => text)).toEqual(['Hi', '', 'Read it.', 'Written.', 'Waited.', 'All done.']);
  server.verify();
});
