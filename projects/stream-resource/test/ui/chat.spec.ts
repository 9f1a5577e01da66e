import { ChangeDetectionStrategy, Component, ErrorHandler, input, signal } from '@angular/core';
import { StreamResourceError } from 'stream-resource';
import { provideChatUi } from 'stream-resource/ui';
import { VersionPickerHarness } from 'stream-resource/ui/testing';
import { eventually } from '../support/eventually';
import { render } from './host';

const user = (content: unknown) => ({ role: 'user', content });
const ai = (content: unknown, more = {}) => ({ role: 'assistant', content, ...more });

describe('messages', () => {
  it('keep the reasoning open until the answer starts', async () => {
    const { start, texts, chat } = await render();
    const run = await start();
    await run.sendReasoning('Hmm');
    expect(await texts('details[open] p')).toEqual(['Hmm']);
    await run.sendTokens('Yes');
    expect(await texts('details:not([open]) p')).toEqual(['Hmm']);
    const [answer] = await chat.getMessages({ type: 'ai', text: 'Yes' });
    expect([await answer.getReasoning(), await answer.getDelivery()]).toEqual(['Hmm', 'streaming']);
  });

  it.each([
    { type: 'image', mimeType: 'image/png', data: 'AAAA' },
    { type: 'image', mime_type: 'image/png', base64: 'AAAA', url: null },
    { type: 'image', source_type: 'base64', mime_type: 'image/png', data: 'AAAA' },
    { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    { type: 'image_url', image_url: 'data:image/png;base64,AAAA' },
  ])('show the image %j', async (block) => {
    const { open, all } = await render();
    await open({ messages: [user([block])] });
    expect((await all('img')).map((image) => image.getAttribute('src'))).toEqual(['data:image/png;base64,AAAA']);
  });

  it('load no remote image, and link to no script', async () => {
    const { open, all, texts } = await render();
    const annotations = [
      { url: 'javascript:alert(1)', title: 'Bad' },
      { url: 'https://a.test/1' },
      { url: 'https://a.test/1' },
    ];
    const content = [
      { type: 'text', text: 'See', annotations },
      { type: 'image', url: 'https://b.test/secret.png' },
      { type: 'file', url: 'javascript:alert(1)', filename: 'a.pdf' },
    ];
    await open({ messages: [ai(content)] });
    expect(await all('img')).toEqual([]);
    expect((await all('[href]:not(.sr-mark)')).map((link) => link.getAttribute('href'))).toEqual([
      'https://b.test/secret.png',
      'https://a.test/1',
    ]);
    expect(await texts('[aria-label=Sources] .name')).toEqual(['Bad', 'a.test']);
  });

  it("show a sub-agent under the latest turn's call, though an earlier one had its id", async () => {
    const { start, texts } = await render();
    const first = await start();
    await first.sendToolCall('task', {}, 'call');
    await first.sendToolResult('call', 'Old result');
    await first.finish();
    const second = await start();
    await second.sendToolCall('task', {}, 'call');
    await (await second.startSubAgent('call')).sendTokens('At work');
    expect(await texts('sr-tool-call')).toEqual([
      expect.not.stringContaining('At work'),
      expect.stringContaining('At work'),
    ]);
  });

  it('of a long thread show latest first, and a token renders only its own turn', async () => {
    const { agent, open, all, start, server, fixture } = await render();
    const messages = Array.from({ length: 100 }, (_, at) => [user(`Q${at}`), ai(`A${at}`)]).flat();
    const rendered = new Set<string>();
    const profile = (globalThis as never)['ng']['ɵsetProfiler'] as (profiler: unknown) => void;
    profile((_event: number, view: { row?: () => { turn: { question: { text: string } } } }) => {
      if (view?.constructor?.name === 'Turn' && isReady(view)) rendered.add(view.row().turn.question.text);
    });
    try {
      await open({ messages });
      await eventually(async () => expect(await all('sr-message')).toHaveLength(200));
      expect([...rendered].slice(0, 20).sort()).toEqual(Array.from({ length: 20 }, (_, at) => `Q${80 + at}`));

      const run = await start('Last');
      await run.sendTokens('One');
      await fixture.whenStable();
      rendered.clear();
      await run.sendTokens(' two');
      await run.sendToolCall('find', { city: 'Oslo' });
      await server.settle();
      await fixture.whenStable();
      expect(agent.messages().at(-1).text).toBe('One two');
      expect([...rendered]).toEqual(['Last']);
    } finally {
      profile(null);
    }
  });
});

/** A required input throws until it is set. */
function isReady(view: { row?: () => unknown }) {
  try {
    return !!view.row();
  } catch {
    return false;
  }
}

describe('actions', () => {
  it('edit a question with its attachments, and walk the versions', async () => {
    const { open, chat, server } = await render();
    const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
    await open({ messages: [user([{ type: 'text', text: 'One' }, image]), ai('First')] });
    await chat.edit('Two');
    const run = await server.expectRun();
    expect(run.input).toMatchObject({ messages: [{ content: [{ type: 'text', text: 'Two' }, image] }] });
    await run.sendTokens('Second');
    await run.finish();
    await server.settle();
    const versions = await chat.getHarness(VersionPickerHarness);
    expect(await versions.getText()).toBe('2/2');
    await versions.previous();
    await server.settle();
    expect(await chat.getMessageTexts()).toEqual(['One', 'First']);
  });

  it('remove a file in an edit, and send no message that is left empty', async () => {
    const { open, chat, server } = await render();
    const [first, second] = ['AAAA', 'BBBB'].map((data) => ({ type: 'image', mimeType: 'image/png', data }));
    await open({ messages: [user([first, second]), ai('Two images')] });
    await chat.edit('', { removeFiles: [0] });
    const run = await server.expectRun();
    expect(run.input).toMatchObject({ messages: [{ content: [second] }] });
    await run.finish();
    await chat.edit('', { removeFiles: [0] });
    await server.expectNoRun();
  });

  it('offer a rating only to an app that listens, and give it the run', async () => {
    const rate = jest.fn();
    const { start, chat, all } = await render(
      '<sr-chat [agent]="agent" (feedback)="fields.rate($event)" /><sr-messages [agent]="agent" />',
      { fields: { rate } },
    );
    const run = await start();
    await run.sendTokens('Hi');
    await run.finish();
    await chat.rate('down');
    expect(rate.mock.calls).toMatchObject([
      [{ rating: 'down', runId: run.runId, threadId: run.threadId, message: { text: 'Hi' } }],
    ]);
    expect(await all('[aria-pressed]')).toHaveLength(2);
    expect(await all('[data-action=regenerate]')).toHaveLength(2);
  });

  it('continue from a breakpoint', async () => {
    const { start, chat, server } = await render();
    await (await start()).breakpoint('writer');
    await chat.continue();
    expect((await server.expectRun()).input).toBeNull();
  });

  it('send, edit and discard each unsent message', async () => {
    const { chat, server } = await render('<sr-chat [agent]="agent" [toInput]="fields.toInput" />', {
      fields: { toInput: (message: unknown) => ({ tone: 'dry', messages: [message] }) },
    });
    for (const text of ['One', 'Two', 'Three']) {
      server.failNext('stream');
      await chat.send(text);
      await server.settle();
    }
    await chat.discardUnsent();
    await chat.edit('Two, edited');
    const edited = await server.expectRun();
    expect(edited.input).toMatchObject({ tone: 'dry', messages: [{ content: 'Two, edited' }] });
    await edited.finish();
    await chat.sendUnsent();
    await (await server.expectRun()).finish();
    expect(await chat.getMessageTexts()).toEqual(['Two, edited', 'One']);
  });
});

describe('errors', () => {
  it('are in plain words, and a thread that fails to open shows no welcome', async () => {
    const { open, chat, server, texts } = await render();
    server.failNext('getState', new StreamResourceError('auth', 'Check your headers.', { status: 401 }));
    await open({ messages: [user('Stored')] });
    expect(await chat.getError()).toBe('You are signed out, or have no access to this thread.');
    expect(await texts('details:not([open]) p')).toEqual([expect.stringContaining('Check your headers.')]);
    expect(await texts('h2')).toEqual([]);
    await chat.retry();
    await server.settle();
    expect(await chat.getMessageTexts()).toEqual(['Stored']);
  });
});

describe('the composer', () => {
  it('keeps a draft for each thread, takes it along when the thread gets its id, and drops it with the user', async () => {
    const { agent, chat, open, server, user } = await render();
    const composer = await chat.getComposer();
    await composer.setValue('For a new thread');
    const id = await open({ messages: [ai('Hi')] });
    expect(await composer.getValue()).toBe('');
    await composer.setValue('For this one');
    agent.switchThread(null);
    expect(await composer.getValue()).toBe('For a new thread');

    server.failNext('createThread');
    agent.submit({ messages: [{ role: 'user', content: 'First' }] });
    await server.settle();
    expect([agent.threadId(), await composer.getValue()]).toEqual([null, 'For a new thread']);
    await chat.retry();
    await (await server.expectRun()).finish();
    expect(await composer.getValue()).toBe('For a new thread');
    agent.switchThread(null);
    expect(await composer.getValue()).toBe('');
    await composer.setValue('Private');

    for (const next of ['bob', 'ada']) {
      user.set(next);
      expect(await composer.getValue()).toBe('');
      agent.switchThread(id);
      await server.settle();
      expect(await composer.getValue()).toBe('');
    }
  });

  it('keeps the draft when a write starts the thread', async () => {
    const { agent, chat } = await render();
    const composer = await chat.getComposer();
    await composer.setValue('Half a thought');
    await agent.updateState({ document: 'Notes' } as never);
    expect([agent.threadId(), await composer.getValue()]).toEqual([expect.any(String), 'Half a thought']);
  });

  it('waits for an upload, aborts one that is removed, and keeps the draft when one fails', async () => {
    const uploads = [];
    const upload = (_file: File, signal: AbortSignal) =>
      new Promise((resolve, reject) => uploads.push({ resolve, reject, signal }));
    const { chat, server, all } = await render('<sr-chat accept=".TXT" [agent]="agent" [upload]="fields.upload" />', {
      fields: { upload },
    });
    const composer = await chat.getComposer();
    await composer.attach(...['a.txt', 'b.txt', 'c.txt'].map((name) => new File(['x'], name)));
    await composer.send('Read these');
    expect(await composer.getNotices()).toEqual(['Wait until the files are attached, then send.']);
    await server.expectNoRun();

    (await all('[aria-label="Remove c.txt"]'))[0].click();
    expect(uploads.map(({ signal }) => signal.aborted)).toEqual([false, false, true]);
    uploads[0].resolve({ type: 'file', id: 'a' });
    uploads[1].reject(new Error('Full'));
    await server.settle();
    expect(await composer.getNotices()).toContain('b.txt could not be attached. Try again.');
    expect(await composer.getAttachments()).toEqual(['a.txt']);
    await composer.send();
    expect((await server.expectRun()).input).toMatchObject({
      messages: [
        {
          content: [
            { type: 'text', text: 'Read these' },
            { type: 'file', id: 'a' },
          ],
        },
      ],
    });
  });

  it('tells of an upload that throws at once', async () => {
    const upload = () => {
      throw new Error('Signed out');
    };
    const { chat } = await render('<sr-chat [agent]="agent" [upload]="fields.upload" />', { fields: { upload } });
    const composer = await chat.getComposer();
    await composer.attach(new File(['x'], 'a.png', { type: 'image/png' }));
    expect(await composer.getNotices()).toEqual(['a.png could not be attached. Try again.']);
  });

  it('lists the queue, and stops', async () => {
    const { start, chat } = await render();
    const run = await start();
    const composer = await chat.getComposer();
    for (const text of ['Two', 'Three']) await composer.send(text);
    await composer.cancelQueued('Two');
    expect(await composer.getQueue()).toEqual(['Three']);
    await composer.stop();
    await eventually(() => expect(run.cancelled).toBe(true));
  });
});

describe('tools', () => {
  it('show their arguments while they stream', async () => {
    const { start, chat } = await render();
    const run = await start();
    const tool_call_chunks = [{ index: 0, id: 'c', name: 'find', args: '{"city":"Os' }];
    await run.sendEvent('messages', [
      { type: 'ai', id: 'a', content: '', tool_call_chunks },
      { langgraph_node: 'agent' },
    ]);
    const [call] = await chat.getToolCalls({ name: 'find' });
    expect([await call.getStatus(), await call.getArgs()]).toEqual(['streaming', { city: 'Os' }]);
  });

  it('fold a huge result', async () => {
    const { start, all } = await render();
    const run = await start();
    await run.sendToolResult(await run.sendToolCall('read'), 'x'.repeat(5e6));
    const length = async () => (await all('.result div'))[0].textContent.length;
    expect(await length()).toBe(1001);
    (await all('.result button'))[0].click();
    expect(await length()).toBe(51_001);
  });

  it.each([
    ['User rejected the tool call for `pay` with id call_1', {}, 'rejected', ''],
    ['Too dear', { lc_data: { decision: 'reject' } }, 'rejected', 'Too dear'],
    ['The user rejected this action. Reason: Too dear', {}, 'rejected', 'Reason: Too dear'],
    ['{"approved":false,"reason":"The user rejected this action. Reason: No"}', {}, 'rejected', 'Reason: No'],
    ['{"approved":false}', {}, 'rejected', ''],
    ['The bank rejected it', {}, 'error', 'The bank rejected it'],
  ])('tell a rejection from a failure: %s', async (content, additional_kwargs, status, shown) => {
    const { open, chat, texts } = await render();
    const result = { type: 'tool', tool_call_id: 'call_1', status: 'error', content, additional_kwargs };
    await open({ messages: [ai('', { tool_calls: [{ id: 'call_1', name: 'pay', args: {} }] }), result] });
    expect(await (await chat.getToolCalls())[0].getStatus()).toBe(status);
    expect((await texts('.result')).join()).toBe(shown);
  });
});

describe('views of the app', () => {
  @Component({ template: '{{ title() }} {{ unit() }}', changeDetection: ChangeDetectionStrategy.OnPush })
  class Chart {
    readonly title = input('');
    readonly unit = input('kg');
  }

  it('are components by name, which get only the inputs that they declare', async () => {
    const { start, texts } = await render(undefined, {
      providers: [provideChatUi({ components: { ui: { chart: Chart } } })],
    });
    const run = await start();
    const id = await run.sendUi('chart', { title: 'Sales', innerHTML: '<b>' });
    await run.sendUi('constructor');
    expect(await texts('sr-guarded-view')).toEqual(['Sales kg']);
    await run.sendUi('chart', { unit: 't' }, { id, merge: true });
    expect(await texts('sr-guarded-view')).toEqual(['Sales t']);
  });

  it('spoil only their own card when they throw, and get another try', async () => {
    const handleError = jest.fn();
    const { start, chat, texts } = await render(
      `<sr-chat [agent]="agent">
        <ng-template srTool="find" let-call>Found {{ call.result.text }}</ng-template>
        <ng-template srTool let-call>Any {{ call.name }}</ng-template>
      </sr-chat>`,
      { providers: [{ provide: ErrorHandler, useValue: { handleError } }] },
    );
    const run = await start();
    const id = await run.sendToolCall('find', { city: 'Oslo' });
    await run.sendToolCall('other');
    expect(await texts('sr-tool-call')).toEqual([expect.stringMatching(/^This could not be shown.*Oslo/), 'Any other']);
    await run.sendToolResult(id, 'it');
    await run.sendTokens('Done');
    expect(await texts('sr-tool-call')).toEqual(['Found it', 'Any other']);
    expect((await chat.getMessageTexts()).at(-1)).toBe('Done');
    expect(handleError).toHaveBeenCalledTimes(1);
  });
});

it('follows labels that change', async () => {
  const labels = signal({ welcome: 'Hei' });
  const { texts } = await render(undefined, { providers: [provideChatUi(() => ({ labels }))] });
  expect(await texts('h2')).toEqual(['Hei']);
  labels.set({ welcome: undefined });
  expect(await texts('h2')).toEqual(['How can I help?']);
});

it('shows an error with Retry in <sr-notices> alone', async () => {
  const { agent, server, all } = await render('<sr-notices [agent]="agent" />');
  void agent.submit({ messages: [{ role: 'user', content: 'Hi' }] });
  await (await server.expectRun()).fail('Broken');
  expect(await all('[role=alert]')).toHaveLength(1);
  (await all('[data-action=retry]'))[0].click();
  await (await server.expectRun()).finish();
  expect(await all('[role=alert]')).toEqual([]);
});
