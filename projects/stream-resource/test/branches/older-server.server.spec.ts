// JS server 1.5.1 keeps a fork's checkpoint in the thread's config, and would start every later run from it.
import { startAgentServer } from '../../../../tools/servers/agent-server.mjs';
import { ROUTES, startProxy } from '../support/proxy';
import { AgentApi } from '../support/server';
import { questions, showVersion, tab, texts, user } from './tab';

let older;
beforeAll(async () => void (older = await startAgentServer({ older: true, workers: 10 })), 120_000);
afterAll(() => older.stop());

const turns = (...prompts) => prompts.flatMap((prompt) => [prompt, `You said: ${prompt}`]);

async function edited(assistantId, apiUrl = older.url) {
  const chat = tab(assistantId, { apiUrl });
  await chat.agent.submit(user('old'));
  await chat.agent.edit(chat.agent.messages()[0], 'new');
  return chat;
}

it('drops the edited turn for a client that does not clear the fork', async () => {
  const api = new AgentApi(older.url);
  const threadId = (await edited('echo')).agent.threadId();
  await api.startRun(threadId, 'echo', { input: user('next') });
  await api.settled(threadId);
  expect(await api.texts(threadId)).toEqual(turns('next'));
});

it('keeps the latest turn where the first fork pauses again and writes no checkpoint', async () => {
  const chat = tab('two_questions', { apiUrl: older.url });
  await chat.agent.submit(user('old'));
  const { checkpoint } = await new AgentApi(older.url).state(chat.agent.threadId());
  await chat.agent.submit(user('later'));
  await chat.agent.submit(null, { resume: 'aside', checkpoint });
  await chat.agent.setBranch('');
  await chat.agent.submit(user('next'));
  expect(texts(await chat.refresh())).toEqual(['old', 'later', 'next']);
});

it('keeps the edited turn and a write after it while the history cannot be read', async () => {
  const proxy = await startProxy({ target: older.url });
  const chat = await edited('echo', proxy.url);
  await chat.agent.updateState(user('written'));
  const agent = await chat.refresh();
  proxy.on(ROUTES.history, { times: Infinity, answer: { status: 503 } });
  await agent.submit(user('next'));
  expect(texts(await chat.refresh())).toEqual([...turns('new'), 'written', ...turns('next')]);
});

describe.each([
  ['in one page', (chat) => chat.agent],
  ['with a refresh before it', (chat) => chat.refresh()],
])('the run after a fork, %s,', (_, reopen) => {
  it('keeps the edited turn', async () => {
    const chat = await edited('echo');
    for (const prompt of ['one', 'two']) await (await reopen(chat)).submit(user(prompt));
    expect(texts(await chat.refresh())).toEqual(turns('new', 'one', 'two'));
  });

  it('resumes the edited turn', async () => {
    const chat = await edited('interrupt');
    await (await reopen(chat)).submit(null, { resume: 1 });
    expect(texts(await chat.refresh())).toEqual(['new', 'Proceed? 1']);
  });

  it('keeps what was written to the state since', async () => {
    const chat = await edited('echo');
    await chat.agent.updateState(user('written'));
    await (await reopen(chat)).submit(user('next'));
    expect(texts(await chat.refresh())).toEqual([...turns('new'), 'written', ...turns('next')]);
  });

  it.each([0, 1])('stays on the latest branch, %i turns on, if an older one has paused again', async (later) => {
    const chat = await edited('two_questions');
    if (later) await chat.agent.submit(user('later'));
    await showVersion(chat.agent, 0, 0);
    await chat.agent.submit(null, { resume: 'aside' });
    await chat.agent.setBranch('');
    const agent = await reopen(chat);
    await agent.submit(null, { resume: 1 });
    expect(questions(agent)).toEqual(['Second?']);
    await agent.submit(null, { resume: 2 });
    expect(texts(await chat.refresh())).toEqual(['new', ...(later ? ['later'] : []), 'Answers: [1,2]']);
  });
});
