import { signal } from '@angular/core';
import { CopilotHarness } from 'stream-resource/ui/testing';
import { say } from '../basics/fake-transport';
import { render } from './host';

async function renderCopilot(template = '<sr-copilot [agent]="agent" />', settings = {}) {
  const page = await render(template, settings);
  async function ask() {
    void page.agent.submit(say('Hi'));
    const run = await page.server.expectRun();
    await run.sendTokens('Hello');
    await page.fixture.whenStable();
    return run;
  }
  return { ...page, ask, copilot: await page.loader.getHarness(CopilotHarness) };
}

const escape = () =>
  document.activeElement.dispatchEvent(
    new KeyboardEvent('keydown', { key: 'Escape', bubbles: true, cancelable: true }),
  );

it('makes no chat until it opens, follows [(open)], and moves the focus in and back', async () => {
  const isOpen = signal(false);
  const { copilot, all } = await renderCopilot('<sr-copilot [agent]="agent" [(open)]="fields.isOpen" />', {
    fields: { isOpen },
  });
  expect(await all('sr-chat')).toEqual([]);
  isOpen.set(true);
  expect(await all('dialog[open] textarea')).toEqual([document.activeElement]);
  escape();
  expect(await all('.launcher')).toEqual([document.activeElement]);
  expect(await all('dialog[open]')).toEqual([]);
  expect(isOpen()).toBe(false);
  await copilot.open();
  expect(isOpen()).toBe(true);
});

it('takes no focus when it is open from the start, and makes room for itself while it is docked', async () => {
  const { copilot } = await renderCopilot('<sr-copilot mode="docked" [agent]="agent" [open]="true" />');
  expect(document.activeElement).toBe(document.body);
  expect(document.documentElement.style.paddingInlineEnd).toContain('--sr-copilot-width');
  await copilot.close();
  expect(document.documentElement.style.paddingInlineEnd).toBeFalsy();
});

it('leaves Escape to an editor or a form that is open, and keeps what is typed there while it is closed', async () => {
  const { copilot, ask, all } = await renderCopilot();
  await (await ask()).finish();
  await copilot.open();
  (await all('[data-action=edit]'))[0].click();
  await copilot.close();
  await copilot.open();
  (await all('sr-user-message textarea'))[0].focus();
  escape();
  expect(await all('sr-user-message textarea')).toEqual([]);

  await (
    await ask()
  ).interrupt({
    actionRequests: [{ name: 'pay', args: { to: 'Ada' } }],
    reviewConfigs: [{ actionName: 'pay', allowedDecisions: ['edit'] }],
  });
  (await all('sr-approval [data-action=edit]'))[0].click();
  expect(await all('sr-field')).toHaveLength(1);
  escape();
  expect(await all('sr-field')).toEqual([]);
  expect(await copilot.isOpen()).toBe(true);
});

describe('the launcher', () => {
  it('marks an answer that ends while the panel is closed, until it opens', async () => {
    const { copilot, ask } = await renderCopilot();
    await copilot.open();
    const run = await ask();
    await copilot.close();
    expect(await copilot.getNews()).toBeNull();
    await run.finish();
    expect(await copilot.getNews()).toBe('Assistant: New answer');
    await copilot.open();
    await copilot.close();
    expect(await copilot.getNews()).toBeNull();
  });

  it('marks an interrupt for as long as it waits', async () => {
    const { copilot, ask } = await renderCopilot();
    await (await ask()).interrupt('Proceed?');
    await copilot.open();
    await copilot.close();
    expect(await copilot.getNews()).toBe('Assistant: Waiting for you');
  });

  it('marks a failure', async () => {
    const { copilot, ask } = await renderCopilot();
    await (await ask()).fail('Broken');
    expect(await copilot.getNews()).toBe('Assistant: Failed');
  });

  it('marks no answer that was stored before, or that was for the last user', async () => {
    const { copilot, open, ask, user } = await renderCopilot();
    await open({ messages: [{ role: 'assistant', content: 'Old' }] });
    expect(await copilot.getNews()).toBeNull();
    await (await ask()).finish();
    expect(await copilot.getNews()).toBe('Assistant: New answer');
    user.set('bob');
    expect(await copilot.getNews()).toBeNull();
  });
});

it("lists the threads of the ref's assistant and threadMetadata, opens one, and starts a new chat", async () => {
  const metadata = { owner: 'ada' };
  const { copilot, server, agent } = await renderCopilot(undefined, { options: { threadMetadata: metadata } });
  server.seedThread({ assistantId: 'chat', title: 'Mine', metadata, messages: [{ role: 'user', content: 'Stored' }] });
  server.seedThread({ assistantId: 'chat', title: "Bob's", metadata: { owner: 'bob' } });
  server.seedThread({ assistantId: 'other', title: 'Of another assistant', metadata });
  const threads = await copilot.getThreads();
  await server.settle();
  expect(await threads.getTitles()).toEqual(['Mine']);
  await threads.open('Mine');
  await server.settle();
  expect(document.activeElement.localName).toBe('textarea');
  expect(await (await copilot.getChat()).getMessageTexts()).toEqual(['Stored']);
  await copilot.newChat();
  expect(agent.threadId()).toBeNull();
});

it("passes the chat's templates, inputs and ratings through", async () => {
  const rate = jest.fn();
  const { copilot, ask, texts } = await renderCopilot(
    `<sr-copilot heading="Orders" [agent]="agent" [followUps]="['Why?']" [showThreads]="false" (feedback)="fields.rate($event.rating)">
      <p srWelcome>Ask about an order</p>
      <ng-template srMessage="ai" let-message>{{ message.text }}!</ng-template>
    </sr-copilot>`,
    { fields: { rate } },
  );
  const chat = await copilot.getChat();
  expect(await texts('h2, h3, p[srWelcome], [data-action=threads]')).toEqual(['Orders', 'Ask about an order']);
  await (await ask()).finish();
  expect(await chat.getMessageTexts()).toEqual(['Hi', 'Hello!']);
  expect(await chat.getFollowUps()).toEqual(['Why?']);
  await chat.rate('up');
  expect(rate.mock.calls).toEqual([['up']]);
});
