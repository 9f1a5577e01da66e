import { ApplicationRef } from '@angular/core';
import { say } from '../basics/fake-transport';
import { Browser } from '../support/browser';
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
  await eventually(async () => expect(await texts('sr-user-message')).toEqual([expect.stringContaining('Not sent')]));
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

it('asks before a browser tool runs again that the page closed in', async () => {
  const locate = jest.fn(() => 'Oslo').mockReturnValueOnce(new Promise(() => undefined) as never);
  const tab = new Browser().openTab();
  function load(type: 'navigate' | 'reload') {
    const app = tab.load(type, { apiUrl: agentUrl(), browserTools: { get_location: locate } });
    const ref = app.open({ assistantId: 'browser_tools', rememberThread: true });
    app.injector.get(ApplicationRef).tick();
    return ref;
  }
  void load('navigate').submit(say('where'));
  await eventually(() => locate.mock.calls.length > 0);
  const agent = load('reload');
  const { chat, texts } = await render('<sr-chat [agent]="fields.agent" />', { fields: { agent } });
  await eventually(async () => expect(await chat.getError()).toMatch(/^The page closed while/));
  expect(await texts('sr-notices button')).toEqual(['Do it again']);
  expect(locate).toHaveBeenCalledTimes(1);

  await chat.retry();
  await eventually(async () => expect((await chat.getMessageTexts()).at(-1)).toContain('Oslo'));
  expect(await chat.getError()).toBeNull();
});
