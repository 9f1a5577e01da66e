import { setImmediate as drainPromises } from 'node:timers/promises';
import { threadsResource } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

it('stores the later of two titles, though the first request is the slower', async () => {
  let metadata = { title: 'Untitled' };
  let release!: () => void;
  const slow = new Promise<void>((resolve) => (release = resolve));
  const transport = {
    stream: jest.fn(),
    searchThreads: async () => [{ thread_id: 't', metadata }],
    updateThread: async (request) => {
      if (request.metadata.title === 'First') await slow;
      metadata = request.metadata;
    },
  };
  const list = page().create(() => threadsResource({ assistantId: 'chat', transport }));
  await eventually(() => list.threads().length > 0);
  const renames = [list.rename('t', 'First'), list.rename('t', 'Second')];
  await drainPromises();
  release();
  await Promise.all(renames);
  expect([metadata.title, list.threads()[0]!.title]).toEqual(['Second', 'Second']);
});
