import { TestBed } from '@angular/core/testing';
import { sharedState, StreamResourceError } from 'stream-resource';
import { OVERRIDES } from 'stream-resource/internal';
import { assistantsResource } from 'stream-resource/assistants';
import { storeResource } from 'stream-resource/store';
import { threadsResource } from 'stream-resource/threads';
import { ask, scripted } from './support';

beforeEach(() => jest.useFakeTimers({ doNotFake: ['queueMicrotask'] }));
afterEach(() => jest.useRealTimers());

function setUp() {
  const { server, create, open } = scripted();
  const pass = (ms: number) => (jest.advanceTimersByTime(ms), server.settle());
  return { server, create, open, pass };
}

describe.each([
  ['threads', 'searchThreads', () => threadsResource()],
  ['assistants', 'requestJson', () => assistantsResource()],
  ['memories', 'requestJson', () => storeResource({ namespace: ['memories'] })],
] as const)('a list of %s', (_, request, construct) => {
  async function failing(...errors: StreamResourceError[]) {
    const { server, create, pass } = setUp();
    for (const error of errors) server.failNext(request, error);
    const list = create<ReturnType<typeof construct>>(construct);
    await server.settle();
    return { list, pass };
  }

  it('shows its error for as long as an outage lasts, and no longer', async () => {
    const { list, pass } = await failing(
      ...Array.from({ length: 9 }, () => new StreamResourceError('network', 'Down')),
    );
    for (let tries = 0; tries < 9; tries++) {
      expect(list.status()).toBe('error');
      await pass(10_000);
    }
    expect([list.status(), list.error()]).toEqual(['resolved', undefined]);
  });

  it('waits as long as the server asks', async () => {
    const { list, pass } = await failing(
      new StreamResourceError('http', 'Later', { status: 429, retryable: true, retryAfterMs: 30_000 }),
    );
    await pass(29_000);
    expect(list.status()).toBe('error');
    await pass(1000);
    expect(list.status()).toBe('resolved');
  });

  it('does not ask again after a refusal', async () => {
    const { list, pass } = await failing(new StreamResourceError('auth', 'No', { status: 403 }));
    await pass(60_000);
    expect(list.error()?.code).toBe('auth');
  });
});

it('refreshes a thread list twice for a burst of saves, and a store only for a run', async () => {
  const { server, create, open, pass } = setUp();
  const agent = open({ threadId: server.seedThread({ values: { document: '' } }) });
  const document = sharedState(agent, 'document');
  const transport = TestBed.inject(OVERRIDES).transport;
  const requests = [jest.spyOn(transport, 'searchThreads'), jest.spyOn(transport, 'requestJson')];
  const loads = () => requests.map(({ mock }) => mock.calls.length);
  create(() => [threadsResource(), storeResource({ namespace: ['memories'] })]);
  await server.settle();
  for (const text of ['a', 'ab', 'abc', 'abcd']) {
    document.set(text);
    await pass(500);
    expect(document.isDirty()).toBe(false);
  }
  expect(loads()).toEqual([2, 1]);
  await pass(5000);
  expect(loads()).toEqual([3, 1]);

  void agent.submit(ask('Go'));
  await (await server.expectRun()).finish();
  expect(loads()[1]).toBeGreaterThan(1);
});
