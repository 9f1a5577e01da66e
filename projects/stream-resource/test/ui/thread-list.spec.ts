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
