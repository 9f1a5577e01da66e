import { TestBed } from '@angular/core/testing';
import { provideRouter } from '@angular/router';
import { RouterTestingHarness } from '@angular/router/testing';
import { provideStreamResourceTesting, StreamResourceTestingController } from 'stream-resource/testing';
import { routes } from './app.routes';

let server: StreamResourceTestingController;
let harness: RouterTestingHarness;

beforeEach(async () => {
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

async function start(url, text) {
  await harness.navigateByUrl(url);
  const [box] = await all('textarea');
  box.value = text;
  box.dispatchEvent(new Event('input'));
  box.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
  return server.expectRun();
}

describe('Chat', () => {
  it('shows the message at once, then the answer as it streams, and lists the thread', async () => {
    const run = await start('/chat', '  Hello ');
    expect(run.input).toMatchObject({ messages: [{ content: 'Hello' }] });
    await run.sendTokens('Hi ', '**there**');
    expect(await texts('sr-message')).toEqual(['Hello', 'Hi there']);
    expect(await texts('[role=status]')).toEqual(['']);
    await run.finish();
    expect(await texts('[role=status]')).toEqual(['Hi there']);
    expect(await texts('sr-thread-list li')).toEqual(['Hello']);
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
    expect(await texts('sr-notices')).toEqual([expect.stringContaining('No results')]);
  });
});
