import { signal } from '@angular/core';
import { threadsResource, type ThreadsResourceOptions } from 'stream-resource/threads';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { ask } from './support';

async function setUp() {
  const proxy = await startProxy();
  const metadata = { user: crypto.randomUUID() };
  const app = page();
  const start = (assistantId: string, options = {}) =>
    app.open({ assistantId, apiUrl: proxy.url, threadMetadata: metadata, ...options });
  const list = (options: ThreadsResourceOptions) =>
    app.create(() => threadsResource({ apiUrl: proxy.url, metadata, ...options }));
  return { proxy, app, start, list };
}

const questions = (inbox) => inbox.threads().map((row) => [row.title, ...row.interrupts.map(({ value }) => value)]);

it('lists the paused threads of every assistant with their questions, and follows the answers', async () => {
  const { start, list } = await setUp();
  const [one, two] = [start('interrupt'), start('parallel_interrupts')];
  await one.submit(ask('One'));
  await two.submit(ask('Two'));
  await start('echo').submit(ask('Finished'));
  const inbox = list({ status: 'interrupted' });
  await eventually(() =>
    expect(questions(inbox)).toEqual([
      ['Two', { question: 'Left?' }, { question: 'Right?' }],
      ['One', { question: 'Proceed?' }],
    ]),
  );
  expect(inbox.threads()[1].interrupts).toEqual(one.interrupts());
  await one.submit(null, { resume: true });
  await two.submit(null, { resume: true, interruptId: inbox.threads()[0].interrupts[0].id });
  await eventually(() => expect(questions(inbox)).toEqual([['Two', { question: 'Right?' }]]));
});

it('reads the state once where the rows have no interrupts, as on Aegra', async () => {
  const { proxy, start, list } = await setUp();
  await start('interrupt').submit(ask('One'));
  proxy.on(/search/, { times: Infinity, rewriteJson: (rows) => rows.map(({ interrupts, ...row }) => row) });
  const before = proxy.requests(ROUTES.getState).length;
  const inbox = list({ status: 'interrupted' });
  await inbox.reload();
  await inbox.reload();
  expect(questions(inbox)).toEqual([['One', { question: 'Proceed?' }]]);
  expect(proxy.requests(ROUTES.getState)).toHaveLength(before + 1);
});

it('searches titles, whatever their case and accents', async () => {
  const { start, list } = await setUp();
  for (const title of ['Crème brûlée in Łódź', 'Große Straße', 'Cream tea']) await start('echo').submit(ask(title));
  const search = signal('');
  const found = list({ search });
  const titlesFor = async (text: string) => {
    search.set(text);
    await found.reload();
    return found.threads().map(({ title }) => title);
  };
  expect(await titlesFor(' lodz  CREME')).toEqual(['Crème brûlée in Łódź']);
  expect(await titlesFor('strasse')).toEqual(['Große Straße']);
  expect(await titlesFor('CRÉ')).toEqual(['Cream tea', 'Crème brûlée in Łódź']);
  expect(await titlesFor('.*')).toEqual([]);
});

it('stops saying busy when a run that the page has left ends', async () => {
  const { app, start, list } = await setUp();
  const sidebar = list({});
  const agent = start('quiet_tool', { config: { configurable: { quietMs: 3000 } } });
  void agent.submit(ask('Wait'));
  await eventually(() => sidebar.threads()[0]?.status === 'busy');
  app.leave(agent);
  await eventually(() => sidebar.threads()[0].status === 'idle');
});

it('says so when the server cannot search threads', async () => {
  const { proxy, list } = await setUp();
  proxy.on(/search/, { answer: { status: 404 }, times: Infinity });
  const inbox = list({});
  await inbox.reload();
  expect(inbox.error()).toMatchObject({ status: 404, message: expect.stringContaining('no search for threads') });
  expect(() => list({ status: 'paused' as never })).toThrow('status is "paused"');
});

it("lists a node's second question", async () => {
  const { start, list } = await setUp();
  const agent = start('two_questions');
  await agent.submit(ask('Twice'));
  await agent.submit(null, { resume: true });
  const inbox = list({ status: 'interrupted' });
  await eventually(() => expect(questions(inbox)).toEqual([['Twice', { question: 'Second?' }]]));
});
