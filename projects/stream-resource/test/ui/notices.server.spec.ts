import { eventually } from '../support/eventually';
import { agentUrl } from '../support/server';
import { render } from './host';

const NOT_FOUND = 'This thread does not exist, or it has been deleted.';

it('says that a thread with a bad id does not exist, also after a send, and offers no Retry', async () => {
  const { agent, chat, texts } = await render(undefined, {
    options: { assistantId: 'echo', apiUrl: agentUrl(), threadId: 'no-uuid' },
  });
  await eventually(async () => expect(await texts('h2')).toEqual(['Not found']));
  await chat.send('Hi');
  await eventually(async () => expect(await texts('sr-question')).toEqual([expect.stringContaining('Not sent')]));
  expect(await chat.getError()).toBe(NOT_FOUND);
  expect(await texts('sr-notices [data-action=retry]')).toEqual([]);
  agent.switchThread(null);
  expect(await chat.getError()).toBeNull();
});

it('promises no answer while a send hangs', async () => {
  const hanging = (url: string, init: RequestInit) =>
    url.includes('/runs')
      ? new Promise((_, reject) => init.signal.addEventListener('abort', () => reject(init.signal.reason)))
      : fetch(url, init);
  const { agent, texts } = await render('<sr-notices [agent]="agent" />', {
    options: { assistantId: 'echo', apiUrl: agentUrl(), fetch: hanging, reconnect: { idleMs: 300 } },
  });
  void agent.submit({ messages: [{ role: 'user', content: 'Hi' }] });
  await eventually(async () =>
    expect(await texts('[role=alert]')).toEqual(['The agent is not responding. Still trying…']),
  );
  void agent.stop();
  await eventually(async () => expect((await texts('[role=alert]')).join()).not.toContain('Still trying'));
});
