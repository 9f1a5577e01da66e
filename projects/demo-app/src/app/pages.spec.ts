import { TestBed } from '@angular/core/testing';
import { provideRouter } from '@angular/router';
import { RouterTestingHarness } from '@angular/router/testing';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { routes } from './app.routes';

let server: StreamResourceTestingController;
let harness: RouterTestingHarness;

beforeEach(async () => {
  // jsdom has no layout. The browser tests cover scrolling.
  Object.assign(globalThis, { ResizeObserver: jest.fn(() => ({ observe: jest.fn(), disconnect: jest.fn() })) });
  TestBed.configureTestingModule({ providers: [provideRouter(routes), provideStreamResourceTesting()] });
  server = TestBed.inject(StreamResourceTestingController);
  harness = await RouterTestingHarness.create();
});

afterEach(() => server.verify());

async function all(selector) {
  await server.settle();
  await harness.fixture.whenStable();
  return [...harness.routeNativeElement.querySelectorAll(selector)];
}

async function texts(selector) {
  return (await all(selector)).map(({ textContent }) => textContent.replace(/\s+/g, ' ').trim());
}

async function click(label) {
  (await all('button')).find(({ textContent }) => textContent.trim() === label).click();
}

async function start(url, text) {
  await harness.navigateByUrl(url);
  const [box] = await all('app-composer textarea');
  box.value = text;
  box.form.requestSubmit();
  return server.expectRun();
}

describe('Chat', () => {
  it('shows the message at once, then the answer as it streams, and lists the thread', async () => {
    const run = await start('/chat', '  Hello ');
    expect(run.input).toMatchObject({ messages: [{ content: 'Hello' }] });
    await run.sendTokens('Hi ', '**there**');
    expect(await texts('article')).toEqual(['Hello', 'Hi there']);
    expect(await texts('[role=status]')).toEqual(['']);
    await run.finish();
    expect(await texts('[role=status]')).toEqual(['Hi there']);
    expect(await texts('app-thread-item')).toEqual(['Hello']);
  });

  it('keeps the reasoning open until the answer starts', async () => {
    const run = await start('/chat', 'Hello');
    await run.sendReasoning('Hmm');
    expect(await texts('details[open] p')).toEqual(['Hmm']);
    await run.sendTokens('Yes');
    expect(await texts('details:not([open]) p')).toEqual(['Hmm']);
    await run.finish();
  });

  it("shows a tool's arguments while they stream", async () => {
    const run = await start('/chat', 'Hello');
    const chunk = {
      type: 'ai',
      id: 'a',
      content: '',
      tool_call_chunks: [{ index: 0, id: 'c', name: 'find', args: '{"city":"Os' }],
    };
    await run.sendEvent('messages', [chunk, { langgraph_node: 'agent' }]);
    expect(await texts('app-tool-card :is(app-status-chip, dt, dd)')).toEqual(['Preparing', 'city', 'Os']);
    await run.finish();
  });

  it('collects a decision for each action, and refuses an edit that is not JSON', async () => {
    const run = await start('/chat', 'Pay');
    await run.interrupt({
      actionRequests: [
        { name: 'pay', args: { amount: 5 } },
        { name: 'notify', args: {} },
      ],
      reviewConfigs: [
        { actionName: 'pay', allowedDecisions: ['edit', 'reject'] },
        { actionName: 'notify', allowedDecisions: ['approve'] },
      ],
    });
    expect(await texts('app-approval-card button')).toEqual(['Edit', 'Reject']);
    await click('Edit');
    const [amount] = await all('app-args-editor textarea');
    amount.value = 'seven';
    await click('Approve with changes');
    expect(await texts('[role=alert]')).toEqual(['amount is not valid JSON.']);
    amount.value = '7';
    await click('Approve with changes');
    await server.expectNoRun();

    await click('Approve');
    const resumed = await server.expectRun();
    expect(resumed.resume).toEqual({
      decisions: [{ type: 'edit', editedAction: { name: 'pay', args: { amount: 7 } } }, { type: 'approve' }],
    });
    await resumed.finish();
  });

  it('sends the answers to several questions in one run', async () => {
    const run = await start('/chat', 'Book');
    await run.interrupt(
      { question: 'When?', choices: ['Now', 'Later'] },
      { question: 'Where?', choices: ['In', 'Out'] },
    );
    const [, later, inside] = await all('app-questions-card input');
    later.click();
    inside.click();
    await click('Answer');
    const resumed = await server.expectRun();
    expect(resumed.resume).toEqual({ [later.name]: 'Later', [inside.name]: 'In' });
    await resumed.finish();
  });

  it('shows an interrupt of another kind as it is', async () => {
    await (await start('/chat', 'Hello')).interrupt('Which one?');
    expect(await texts('app-approval-card pre')).toEqual(['"Which one?"']);
  });

  it('reports a thread that fails to open, and opens it on Retry', async () => {
    const id = server.seedThread({ assistantId: 'chat', values: { messages: [{ role: 'user', content: 'Stored' }] } });
    server.failNext('getState');
    await harness.navigateByUrl(`/chat?thread=${id}`);
    expect(await texts('[role=alert]')).toEqual([expect.stringContaining('getState')]);
    await click('Retry');
    expect(await texts('article')).toEqual(['Stored']);
  });
});

describe('Research', () => {
  it('shows parallel nodes and the state as they arrive', async () => {
    const run = await start('/research', 'Tides');
    await run.sendState({ plan: ['Look'], progress: 10 }, 'planner');
    await run.sendCustomEvent({ node: 'web', status: 'Searching' });
    await run.sendCustomEvent({ node: 'news', status: 'Reading' });
    expect(await texts('.node app-status-chip')).toEqual(['Done', 'Running', 'Waiting', 'Running', 'Waiting']);
    expect(await texts('[aria-label=Plan] li')).toEqual(['Look']);
    expect((await all('progress'))[0].value).toBe(10);
    await run.fail('No results');
    expect(await texts('[role=alert]')).toEqual([expect.stringContaining('No results')]);
  });
});
