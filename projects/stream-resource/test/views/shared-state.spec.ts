import { ChangeDetectionStrategy, Component, signal } from '@angular/core';
import { TestBed } from '@angular/core/testing';
import { FormsModule } from '@angular/forms';
import { sharedState, streamResource } from 'stream-resource';
import { ask, scripted } from './support';

const LINGER_MS = 1000;

beforeEach(() => jest.useFakeTimers({ doNotFake: ['queueMicrotask'] }));
afterEach(() => jest.useRealTimers());

async function setUp(options = {}, ...providers) {
  const { server, open } = scripted(...providers);
  const [a, b] = ['A', 'B'].map((document) => server.seedThread({ values: { document } }));
  const agent = open({ threadId: a, ...options });
  await server.settle();
  const pass = (ms: number) => (jest.advanceTimersByTime(ms), server.settle());
  const stored = (id = a) => server.storedThread(id).values.document;
  return { server, open, agent, doc: sharedState(agent, 'document'), a, b, pass, stored };
}

it('works with [(ngModel)]', async () => {
  jest.useRealTimers();
  const { server } = scripted();
  const threadId = server.seedThread({ values: { document: 'Stored' } });
  @Component({
    imports: [FormsModule],
    changeDetection: ChangeDetectionStrategy.OnPush,
    template: '<textarea [(ngModel)]="doc"></textarea>',
  })
  class Canvas {
    agent = streamResource({ assistantId: 'writer', threadId });
    doc = sharedState(this.agent, 'document');
  }
  const fixture = TestBed.createComponent(Canvas);
  await fixture.whenStable();
  await server.settle();
  const box = fixture.nativeElement.querySelector('textarea');
  expect(box.value).toBe('Stored');
  box.value = 'Typed';
  box.dispatchEvent(new Event('input'));
  void fixture.componentInstance.agent.submit(ask('Go'));
  const run = await server.expectRun();
  expect(server.storedThread(threadId).values.document).toBe('Typed');
  await run.finish({ document: 'Rewritten' });
  await fixture.whenStable();
  expect(box.value).toBe('Rewritten');
});

it('waits for a pause in typing, and saves nothing that was undone', async () => {
  const { doc, pass, stored } = await setUp();
  for (const text of ['A1', 'A12']) {
    doc.set(text);
    await pass(499);
  }
  expect(stored()).toBe('A');
  await pass(1);
  doc.set('A123');
  doc.set('A12');
  expect([stored(), doc.isDirty()]).toEqual(['A12', false]);
});

it('saves when the ref leaves the thread, or is destroyed', async () => {
  const { server, agent, doc, b, stored } = await setUp();
  doc.set('A typed');
  agent.switchThread(b);
  await server.settle();
  expect([doc(), stored()]).toEqual(['B', 'A typed']);
  doc.set('B typed');
  agent.destroy();
  await server.settle();
  expect(stored(b)).toBe('B typed');
});

it('keeps what it could not save over a switch, for any ref, and saves it on the way back', async () => {
  const { server, open, agent, doc, a, b, pass, stored } = await setUp();
  void agent.submit(ask('Go'));
  const run = await server.expectRun();
  doc.set('A typed');
  agent.switchThread(b);
  await pass(LINGER_MS);
  expect([doc(), doc.isDirty()]).toEqual(['B', false]);
  agent.switchThread(a);
  const other = sharedState(open({ threadId: a }), 'document');
  await server.settle();
  expect([doc(), other(), doc.conflict(), stored()]).toEqual(['A typed', 'A typed', undefined, 'A']);
  await run.finish();
  expect([stored(), other.isDirty()]).toEqual(['A typed', false]);
});

it('offers an earlier edit as the other side, if the user types before it is back', async () => {
  const { server, agent, doc, a, b, pass, stored } = await setUp();
  doc.set('A typed');
  server.failNext('updateState');
  agent.switchThread(b);
  await server.settle();
  await pass(LINGER_MS);
  agent.switchThread(a);
  doc.set('hasty');
  await server.settle();
  expect([doc(), doc.conflict()]).toEqual(['hasty', 'A typed']);
  doc.takeTheirs();
  await server.settle();
  expect([doc(), stored()]).toEqual(['A typed', 'A typed']);
});

it("neither shows nor sends the last user's edits", async () => {
  const userKey = signal('ada');
  const { doc, pass, stored } = await setUp({ userKey });
  doc.set('Private');
  userKey.set('bob');
  expect([doc(), doc.isDirty()]).toEqual([undefined, false]);
  TestBed.tick();
  await pass(2 * LINGER_MS);
  expect([doc(), stored()]).toEqual(['A', 'A']);
});

it('lets a send go when its save fails, and refuses what cannot be saved', async () => {
  const { server, agent, doc, stored } = await setUp();
  doc.set('Typed');
  server.failNext('updateState');
  void agent.submit(ask('Go'));
  await (await server.expectRun()).finish();
  expect([doc(), doc.error()?.status, stored()]).toEqual(['Typed', 400, 'A']);
  doc.set(1n);
  expect([await doc.save(), doc.error()?.code]).toEqual([false, 'usage']);
  expect(() => sharedState(agent, 'messages').set([])).toThrow('cannot edit the messages');
  expect(() => sharedState(agent, 'document', { debounceMs: NaN })).toThrow('debounceMs is NaN');
});

it('saves before each try of a send', async () => {
  const { server, agent, doc, stored } = await setUp();
  doc.set('Typed');
  server.failNext('updateState');
  server.failNext('stream');
  expect((await agent.submit(ask('Go'))).status).toBe('error');
  void agent.retry();
  await server.expectRun();
  expect(stored()).toBe('Typed');
});

it('does not write an edit that is dropped while its save reads the state', async () => {
  const { server, doc, stored } = await setUp();
  doc.set('Typed');
  const saved = doc.save();
  doc.takeTheirs();
  await server.settle();
  expect([await saved, doc(), stored(), doc.error()]).toEqual([false, 'A', 'A', undefined]);
});

it('keeps an approval when the send that was to drop it is taken back', async () => {
  const { server, agent, doc, stored } = await setUp();
  void agent.submit(ask('Go'));
  await (await server.expectRun()).interrupt('Proceed?');
  doc.set('Typed');
  void agent.submit(ask('Never mind'));
  void agent.stop();
  await server.settle();
  expect([agent.interrupt()?.value, doc(), stored()]).toEqual(['Proceed?', 'Typed', 'A']);
});

it('waits at a breakpoint that it has not seen', async () => {
  const { server, agent, doc, a, stored } = await setUp();
  await server.startRun(a, ask('From another tab')).breakpoint('tools');
  doc.set('Typed');
  expect([await doc.save(), agent.nextNodes(), doc(), stored()]).toEqual([false, ['tools'], 'Typed', 'A']);
});
