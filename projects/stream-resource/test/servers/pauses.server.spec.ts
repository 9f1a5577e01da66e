// Python gives a node's second question the id of its first, and its state tells less of a pause than that of JS.
import { signal } from '@angular/core';
import { questions, showVersion, tab, texts, user } from '../branches/tab';
import { ROUTES, startProxy } from '../support/proxy';
import { itOnJs, server } from '../support/server';

const answer = (agent, question: string, resume: unknown) =>
  agent.submit(null, { resume, interruptId: agent.interrupts().find(({ value }) => value.question === question).id });

/** A tab on a server that no longer has the events of runs that are over. */
async function tabWithoutReplay(graph: string, options = {}) {
  const proxy = await startProxy();
  proxy.on(ROUTES.joinRun, { times: Infinity, rewriteEvent: () => null });
  return tab(graph, { apiUrl: proxy.url, ...options });
}

it("does not apply a late answer to a node's second question", async () => {
  const threadId = await server.seed('two_questions', 'go');
  const [quick, late] = await Promise.all([1, 2].map(() => tab('two_questions').refresh(threadId)));
  await quick.submit(null, { resume: 'quick' });
  expect(await late.submit(null, { resume: 'late' })).toMatchObject({ error: { reason: 'already-answered' } });
  expect(questions(late)).toEqual(['Second?']);
  await late.submit(null, { resume: 'second' });
  expect(await server.texts(threadId)).toEqual(['go', 'Answers: ["quick","second"]']);
});

describe('once the events of the last run have expired', () => {
  it('a second question still shows beside its sibling, and can be answered', async () => {
    const chat = await tabWithoutReplay('silent_answer');
    await chat.agent.submit(user('go'));
    await answer(chat.agent, 'First?', 1);
    expect(questions(await chat.refresh()).sort()).toEqual(['Quiet?', 'Second?']);
    await answer(chat.agent, 'Second?', 2);
    expect(await answer(chat.agent, 'Quiet?', 3)).toMatchObject({ status: 'success' });
    expect(texts(chat.agent)).toEqual(['go', 'Answers: [1,2]']);
  });

  it("a sub-agent's question still shows, and its words come back with the answer", async () => {
    const chat = await tabWithoutReplay('subagents', { config: { configurable: { ask: ['cats'] } } });
    await chat.agent.submit(user('go'));
    const agent = await chat.refresh();
    expect([questions(agent), agent.error()]).toEqual([['Keep cats?'], undefined]);
    await agent.submit(null, { resume: 1 });
    const said = agent.subgraphs().flatMap(({ messages }) => messages.map(({ text }) => text));
    expect(said).toEqual(expect.arrayContaining(['Notes on cats.', 'Confirmed cats: 1']));
  });
});

it('resumes a nested subgraph on an older branch where it paused', async () => {
  const { agent } = tab('nested_interrupt');
  await agent.submit(user('old'));
  await agent.edit(agent.messages()[0], 'new');
  await showVersion(agent, 0, 0);
  expect(await agent.submit(null, { resume: 1 })).toMatchObject({ status: 'success' });
  expect(await server.texts(agent.threadId())).toEqual(['old', 'Child draft.', 'Publish? 1', 'Parent done.']);
});

it('keeps the pause of a regeneration whose first take had none', async () => {
  const config = signal({ configurable: { asks: false } });
  const chat = tab('typed_question', { config });
  await chat.agent.submit(user('go'));
  config.set({ configurable: { asks: true } });
  expect(await chat.agent.regenerate()).toMatchObject({ status: 'interrupted' });
  expect([texts(await chat.refresh()), questions(chat.agent)]).toEqual([['go'], ['How many?']]);
  await chat.agent.submit(null, { resume: { seats: 2 } });
  expect(texts(chat.agent)).toEqual(['go', 'Seats: 2']);
});

// The Python library 1.1.3 has no such option.
itOnJs('gives an interrupt the schema of its answer, also after a refresh', async () => {
  const chat = tab('typed_question');
  await chat.agent.submit(user('go'));
  for (const agent of [chat.agent, await chat.refresh()]) {
    expect(agent.interrupt().responseSchema).toMatchObject({ type: 'object', required: ['seats'] });
  }
});
