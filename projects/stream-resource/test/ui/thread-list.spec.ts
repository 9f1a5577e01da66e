import { signal } from '@angular/core';
import { ThreadListHarness } from 'stream-resource/ui/testing';
import { render } from './host';

async function renderList() {
  const threadId = signal<string | null>(null);
  const page = await render('<sr-thread-list [list]="list" [(threadId)]="fields.threadId" />', {
    fields: { threadId },
  });
  const ids = ['Ants', 'Bees', 'Cats', 'Dogs'].map((title) => page.server.seedThread({ assistantId: 'chat', title }));
  await page.list.reload();
  return { ...page, ids, threadId, threads: await page.loader.getHarness(ThreadListHarness) };
}

it('pages, searches and opens', async () => {
  const { threads, server, threadId, ids } = await renderList();
  expect(await threads.getTitles()).toHaveLength(3);
  await threads.loadMore();
  await server.settle();
  await threads.search(' aTs');
  expect(await threads.getTitles()).toEqual(['Cats']);
  await threads.open('Cats');
  expect([threadId(), await threads.getCurrent()]).toEqual([ids[2], 'Cats']);
  await threads.newThread();
  expect(threadId()).toBeNull();
});

it('leaves the open thread only once it is deleted, and tells of a failure at its row alone', async () => {
  const { threads, server, threadId, ids, texts } = await renderList();
  await threads.open('Cats');
  server.failNext('deleteThread');
  await threads.delete('Cats');
  expect(await texts(`[data-id="${ids[2]}"] [role=alert]`)).toEqual(await threads.getProblems());
  expect(await threads.getProblems()).toEqual(['Could not delete this thread. Try again.']);
  expect(threadId()).toBe(ids[2]);

  await threads.rename('Bees', 'Wasps');
  await threads.delete('Cats');
  await server.settle();
  expect([threadId(), await threads.getProblems()]).toEqual([null, []]);
  expect(server.storedThread(ids[1]).metadata).toMatchObject({ title: 'Wasps' });
});

it('offers a failed load again', async () => {
  const { threads, server, list } = await renderList();
  server.failNext('searchThreads');
  await list.reload();
  expect(await threads.getProblems()).toEqual(['The threads could not be loaded.']);
});

it('does not open the open thread again, but tells that its row was chosen', async () => {
  const [change, chosen] = [jest.fn(), jest.fn()];
  const { server, list, loader, fields } = await render(
    '<sr-thread-list [list]="list" [threadId]="fields.id()" (threadIdChange)="fields.change($event)" (chosen)="fields.chosen()" />',
    { fields: { change, chosen, id: signal(null) } },
  );
  fields.id.set(server.seedThread({ assistantId: 'chat', title: 'Ants' }));
  await list.reload();
  await (await loader.getHarness(ThreadListHarness)).open('Ants');
  expect(change).not.toHaveBeenCalled();
  expect(chosen).toHaveBeenCalledTimes(1);
});

it('keeps the focus in a title while its row moves', async () => {
  const { agent, server, ids, all, threads } = await renderList();
  agent.switchThread(ids[1]);
  await server.settle();
  (await all(`[data-id="${ids[1]}"] [data-action=rename]`))[0].click();
  const [box] = await all('.task input');
  void agent.submit({ messages: [{ role: 'user', content: 'Hi' }] });
  await (await server.expectRun()).finish();
  expect(await all('li:first-child input')).toEqual([box]);
  expect(await threads.getTitles()).toEqual(['Dogs', 'Cats']);
  expect(document.activeElement).toBe(box);
});
