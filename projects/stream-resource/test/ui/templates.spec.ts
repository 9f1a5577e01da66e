import { ChangeDetectionStrategy, Component, ErrorHandler, input } from '@angular/core';
import { messageDraft } from 'stream-resource';
import { provideChatUi } from 'stream-resource/ui';
import { render } from './host';

const messages = [
  { role: 'user', content: 'Question' },
  { role: 'assistant', content: '**Answer**' },
];

describe('srMessageActions', () => {
  it('adds controls under each finished answer, beside those of the kit', async () => {
    const share = jest.fn();
    const { open, start, all } = await render(
      `<sr-chat [agent]="agent">
        <ng-template srMessageActions let-message><button class="own" (click)="fields.share(message.text)">Share</button></ng-template>
      </sr-chat>`,
      { fields: { share } },
    );
    await open({ messages });
    const run = await start();
    await run.sendTokens('Second');
    expect(await all('.own')).toHaveLength(1);
    await run.finish();
    for (const button of await all('.own')) button.click();
    expect(share.mock.calls).toEqual([['**Answer**'], ['Second']]);
    expect(await all('[data-action=regenerate]')).toHaveLength(2);
  });

  it("goes under the user's messages with the type human", async () => {
    const { open, texts } = await render(
      `<sr-chat [agent]="agent"><ng-template srMessageActions="human" let-message><b>{{ message.text }}</b></ng-template></sr-chat>`,
    );
    await open({ messages });
    expect(await texts('b')).toEqual(['Question']);
  });
});

describe('srMessage', () => {
  it('replaces the text as it streams, and leaves tool calls and editing', async () => {
    const { start, chat, server } = await render(
      `<sr-chat [agent]="agent"><ng-template srMessage let-message>{{ message.type }}: {{ message.text }}</ng-template></sr-chat>`,
    );
    const run = await start();
    await run.sendTokens('One');
    await run.sendTokens(' two');
    expect(await chat.getMessageTexts()).toEqual(['human: Hello', 'ai: One two']);
    await run.sendToolResult(await run.sendToolCall('find'), 'Found');
    await run.finish();
    expect(await chat.getToolCalls()).toHaveLength(1);
    await chat.edit('Again');
    expect((await server.expectRun()).input).toMatchObject({ messages: [{ content: 'Again' }] });
  });

  it('takes one type alone, and loses no words when it throws', async () => {
    const { open, chat } = await render(
      `<sr-chat [agent]="agent"><ng-template srMessage="human" let-message>{{ message.no.such }}</ng-template></sr-chat>`,
      { providers: [{ provide: ErrorHandler, useValue: { handleError: jest.fn() } }] },
    );
    await open({ messages });
    expect(await chat.getMessageTexts()).toEqual([expect.stringMatching(/could not be shown.*Question/), 'Answer']);
  });
});

it('srComposerActions adds a control that dictates into the draft', async () => {
  const dictate = () => messageDraft(agent).update((text) => `${text} and spoken`);
  const { agent, chat, texts, server } = await render(
    `<sr-chat [agent]="agent"><ng-template srComposerActions><button aria-label="Dictate" (click)="fields.dictate()">Mic</button></ng-template></sr-chat>`,
    { fields: { dictate } },
  );
  const composer = await chat.getComposer();
  await composer.setValue('Typed');
  await chat.pressAction('Dictate');
  expect(await texts('sr-composer sr-actions')).toEqual(['Mic']);
  expect(await composer.getValue()).toBe('Typed and spoken');
  await composer.send();
  expect((await server.expectRun()).input).toMatchObject({ messages: [{ content: 'Typed and spoken' }] });
});

it('replaces the icons that the app names, and keeps the rest', async () => {
  @Component({ template: '{{ name() }}', changeDetection: ChangeDetectionStrategy.OnPush })
  class Named {
    readonly name = input('');
  }
  @Component({ template: 'Go', changeDetection: ChangeDetectionStrategy.OnPush })
  class Plain {}

  const { open, texts, all } = await render(undefined, {
    providers: [provideChatUi({ icons: { redo: Named, edit: Named, up: Plain } })],
  });
  await open({ messages });
  expect((await texts('sr-icon[aria-hidden]')).filter(Boolean)).toEqual(['edit', 'redo', 'Go']);
  expect(await all('[data-name=copy] svg')).toHaveLength(2);
});

it('offers followUps only under a finished answer, and sends one', async () => {
  const { chat, start, server } = await render(
    `<sr-chat [agent]="agent" [followUps]="['Why?', { prompt: 'How?' }]" />`,
  );
  expect(await chat.getFollowUps()).toEqual([]);
  const run = await start();
  await run.sendTokens('Hi');
  expect(await chat.getFollowUps()).toEqual([]);
  await run.finish();
  expect(await chat.getFollowUps()).toEqual(['Why?', 'How?']);
  await chat.sendFollowUp('How?');
  const next = await server.expectRun();
  expect(next.input).toMatchObject({ messages: [{ content: 'How?' }] });
  await next.sendTokens('May I?');
  await next.interrupt('Proceed?');
  expect(await chat.getFollowUps()).toEqual([]);
});

it("srApproval replaces one tool's form, and the card still asks about the others", async () => {
  const { start, chat, all, texts, server } = await render(
    `<sr-chat [agent]="agent">
      <ng-template srApproval="pay" let-action let-decide="decide">
        <button class="own" (click)="decide({ type: 'reject', message: 'No' })">Refuse {{ action.args.to }}</button>
      </ng-template>
    </sr-chat>`,
  );
  const names = ['pay', 'mail'];
  await (
    await start()
  ).interrupt({
    actionRequests: names.map((name) => ({ name, args: { to: 'Ada' } })),
    reviewConfigs: names.map((actionName) => ({ actionName, allowedDecisions: ['approve', 'reject'] })),
  });
  expect(await texts('sr-approval button')).toEqual(['Refuse Ada']);
  (await all('.own'))[0].click();
  await (await chat.getApproval()).approve();
  expect(Object.values((await server.expectRun()).body.command.resume)).toEqual([
    { decisions: [{ type: 'reject', message: 'No' }, { type: 'approve' }] },
  ]);
});
