import { say } from '../basics/fake-transport';
import { idle, tab, texts } from '../branches/tab';
import { ROUTES, startProxy } from '../support/proxy';
import { changes, filmed } from './frames';

const ANSWER = 'A short draft.';
const rows = (agent) => agent.messages().map(({ text, delivery }) => `${text}:${delivery}`);

describe.each(['state', 'list', 'string'])('an entrypoint that returns a %s', (returns) => {
  it.each([false, true])('keeps each question in its place, when asking is %s', async (ask) => {
    const { agent, frames } = filmed('functional', { returns, ask });
    for (const question of ['one', 'two']) {
      await agent.submit(say(question));
      if (!ask) continue;
      expect([texts(agent).slice(-2), agent.interrupt()?.value]).toEqual([[question, ANSWER], 'Send?']);
      await agent.submit(null, { resume: true });
    }
    expect(rows(agent)).toEqual(['one', ANSWER, 'two', ANSWER].map((text) => `${text}:done`));
    expect([agent.error(), agent.unsent(), agent.subgraphs(), agent.interrupts()]).toEqual([undefined, [], [], []]);
    const keys = agent.messages().map(({ key }) => key);
    const shown = changes(frames.map(({ messages }) => messages.map(({ key }) => key)));
    expect(shown).toEqual([1, 2, 3, 4].map((count) => keys.slice(0, count)));
  });
});

it('shows the question as sent once the answer streams, and before a result that leaves it out', async () => {
  const { agent, frames } = filmed('functional', { returns: 'answer' });
  await agent.submit(say('go'));
  expect(frames.find(({ texts }) => texts.length > 1).messages[0].delivery).toBe('done');
  expect(rows(agent)).toEqual(['go:done', `${ANSWER}:done`]);
});

it('puts a result that is no object under `result`, also after a refresh', async () => {
  const chat = tab('functional', { config: { configurable: { returns: 'string' } } });
  await chat.agent.submit(say('go'));
  expect(chat.agent.value().result).toBe(ANSWER);
  const { agent } = tab('functional', { threadId: chat.agent.threadId() });
  await idle(agent);
  expect(agent.value().result).toBe(ANSWER);
});

it('shows the question again after a refresh at a pause', async () => {
  const chat = tab('functional', { config: { configurable: { ask: true } } });
  for (const [question, before] of [
    ['one', []],
    ['two', ['one', ANSWER]],
  ]) {
    await chat.agent.submit(say(question));
    const agent = await chat.refresh();
    expect([texts(agent), agent.interrupt()?.value]).toEqual([[...before, question], 'Send?']);
    const { key } = agent.messages().at(-1);
    await agent.submit(null, { resume: true });
    expect([texts(agent), agent.messages().at(-2).key]).toEqual([[...before, question, ANSWER], key]);
  }
});

describe('on a server that answers 500 for its state', () => {
  async function open(configurable) {
    const proxy = await startProxy();
    proxy.on(ROUTES.getState, { answer: { status: 500, body: 'Internal Server Error' }, times: Infinity });
    return { ...tab('functional', { apiUrl: proxy.url, config: { configurable } }), apiUrl: proxy.url };
  }

  it('pauses at once, and can be answered', async () => {
    const { agent } = await open({ ask: true, returns: 'string' });
    expect(await agent.submit(say('go'))).toMatchObject({ status: 'interrupted' });
    expect([texts(agent), agent.interrupt()?.value]).toEqual([['go', ANSWER], 'Send?']);
    expect(await agent.submit(null, { resume: true })).toMatchObject({ status: 'success' });
    expect([texts(agent), agent.value().result, agent.error()]).toEqual([['go', ANSWER], ANSWER, undefined]);
  });

  it('fails a restore at once, and names the cause', async () => {
    const chat = await open({ returns: 'string' });
    await chat.agent.submit(say('go'));
    const { agent } = tab('functional', { apiUrl: chat.apiUrl, threadId: chat.agent.threadId() });
    await idle(agent);
    expect(agent.error()).toMatchObject({ status: 500, message: expect.stringContaining('entrypoint') });
  });
});
