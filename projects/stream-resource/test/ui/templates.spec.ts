import { ErrorHandler } from '@angular/core';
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
