import { signal } from '@angular/core';
import { uiMessages } from 'stream-resource';
import { ask, scripted } from './support';

async function started() {
  const { server, open } = scripted();
  const agent = open();
  const cards = uiMessages(agent);
  void agent.submit(ask('Hi'));
  return { server, open, agent, cards, run: await server.expectRun(), names: () => cards().map(({ name }) => name) };
}

it('keeps each card, and the list, while tokens stream and when the step is stored', async () => {
  const { agent, cards, run } = await started();
  await run.sendTokens('Look');
  const id = await run.sendUi('chart', { title: 'Sales' });
  await run.sendUi('note');
  const shown = cards();
  expect(shown[0]).toEqual({ id, name: 'chart', props: { title: 'Sales' }, messageKey: agent.messages()[1].key });
  await run.sendTokens(' here');
  await run.sendState({});
  expect(cards()).toBe(shown);
  await run.sendUi('chart', { points: [1] }, { id, merge: true });
  await run.finish();
  expect(cards()[0]).toEqual({ ...shown[0], props: { title: 'Sales', points: [1] } });
  expect(cards()[1]).toBe(shown[1]);
});

it("links a card to a message that comes later, in Python's spelling", async () => {
  const { agent, cards, run } = await started();
  await run.sendCustomEvent({ type: 'ui', id: 'a', name: 'map', props: null, metadata: { message_id: 'later' } });
  expect(cards()).toEqual([{ id: 'a', name: 'map', props: {}, messageKey: undefined }]);
  await run.sendState({ messages: [{ type: 'ai', id: 'later', content: 'There.' }] });
  expect(cards()[0].messageKey).toBe(agent.messages()[1].key);
});

it('skips events and stored items of the wrong shape, and the run goes on', async () => {
  const { agent, run, names } = await started();
  const good = { type: 'ui', id: 'a', name: 'good', props: {} };
  const bad = [null, 'ui', { ...good, id: 1 }, { ...good, name: null }, { ...good, props: [] }, { type: 'remove-ui' }];
  for (const event of [good, ...bad, [{ ...good, id: 'b' }]]) await run.sendCustomEvent(event);
  expect(names()).toEqual(['good']);
  await run.finish({ ui: [good, ...bad] });
  expect([names(), agent.error()]).toEqual([['good'], undefined]);
});

it('follows a removal that a node returns, and drops at the end what was never stored', async () => {
  const { run, names } = await started();
  for (const id of ['a', 'b']) await run.sendCustomEvent({ type: 'ui', id, name: id, props: {} });
  await run.sendEvent('updates', { agent: { ui: { type: 'remove-ui', id: 'a' } } });
  expect(names()).toEqual(['b']);
  await run.finish();
  expect(names()).toEqual([]);
});

it('keeps the cards of a stopped step until the next run, and none on another thread', async () => {
  const { server, agent, run, names } = await started();
  await run.sendUi('stored');
  await run.sendState({});
  await run.sendUi('left');
  await agent.stop();
  expect(names()).toEqual(['stored', 'left']);
  void agent.retry();
  const next = await server.expectRun();
  expect(names()).toEqual(['stored']);
  await next.sendUi('anew');
  expect(names()).toEqual(['stored', 'anew']);
  agent.switchThread(null);
  expect(names()).toEqual([]);
});

it('reads another key, folds unreduced writes, and follows a Signal of refs', async () => {
  const { server, open, agent, run } = await started();
  await run.sendUi('live');
  const write = { type: 'ui', id: 'a', name: 'a', props: { x: 1 } };
  const widgets = [write, { ...write, props: { y: 2 }, metadata: { merge: true } }];
  const other = open({ threadId: server.seedThread({ values: { widgets } }) });
  await server.settle();
  expect(uiMessages(other, { stateKey: 'widgets' })()).toMatchObject([{ props: { x: 1, y: 2 } }]);
  const chosen = signal(other);
  const cards = uiMessages(chosen);
  expect(cards()).toEqual([]);
  chosen.set(agent);
  expect(cards()).toMatchObject([{ name: 'live' }]);
});

it('keeps the live cards for a ref that replaces another in mid-run', async () => {
  const { server, open } = scripted();
  const first = open({ userKey: 'ada' });
  uiMessages(first);
  void first.submit(ask('Go'));
  const run = await server.expectRun();
  await run.sendUi('progress', {}, { id: 'a' });
  first.destroy();
  await run.sendUi('progress', {}, { id: 'b' });
  const cards = uiMessages(open({ userKey: 'ada', threadId: run.threadId }));
  expect(cards().map(({ id }) => id)).toEqual(['a', 'b']);
});
