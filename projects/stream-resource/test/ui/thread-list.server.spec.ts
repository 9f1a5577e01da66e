import { ThreadListHarness } from 'stream-resource/ui/testing';
import { say } from '../basics/fake-transport';
import { eventually } from '../support/eventually';
import { agentUrl, server } from '../support/server';
import { render } from './host';

async function renderList(assistantId: string) {
  const metadata = { owner: crypto.randomUUID() };
  const page = await render('<sr-thread-list [list]="list" /><sr-chat [agent]="agent" />', {
    options: { assistantId, apiUrl: agentUrl(), metadata, threadMetadata: metadata },
  });
  return { ...page, threads: await page.loader.getHarness(ThreadListHarness) };
}

it.each([
  ['sales.csv', 'text/csv'],
  ['photo.png', 'image/png'],
  ['report.pdf', 'application/pdf'],
])('names a thread that starts with only %s after it', async (name, type) => {
  const { chat, threads } = await renderList('echo');
  const composer = await chat.getComposer();
  await composer.attach(new File(['a,b'], name, { type }));
  await eventually(async () => expect(await composer.getAttachments()).toEqual([name]));
  await eventually(async () => {
    await composer.send();
    expect(await threads.getTitles()).toEqual([name]);
  });
});

it.each(['interruptAfter', 'interruptBefore'])(
  'marks a step-through by %s only until it has finished',
  async (option) => {
    const { agent, list, all } = await renderList('steps');
    const marks = async () => {
      await server.settled(agent.threadId());
      await list.reload();
      return (await all('li i')).map((mark) => mark.title);
    };
    await agent.submit(say('Go'), { [option]: '*' });
    expect(await marks()).toEqual(['Waiting for you']);
    while (agent.nextNodes().length) await agent.submit(null, { [option]: '*' });
    expect(await marks()).toEqual([]);
  },
);
