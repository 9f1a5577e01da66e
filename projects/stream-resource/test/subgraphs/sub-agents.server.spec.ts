import { questions, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';

/** Each sub-agent's status and words, under the task of the call that it is linked to. */
const byTask = (agent) =>
  Object.fromEntries(
    agent
      .subgraphs()
      .map(({ toolCallId, status, messages }) => [
        agent.toolCalls().find(({ id }) => id === toolCallId)?.args.task,
        [status, ...messages.map(({ text }) => text)],
      ]),
  );

/** The sub-agents' own messages that were in the conversation at some time before the run ended. */
async function chatterOf(agent) {
  const seen = new Set();
  await eventually(() => {
    for (const { key, origin } of agent.messages()) if (origin?.namespace.length) seen.add(key);
    return !agent.isLoading();
  });
  return seen.size;
}

describe.each(['subagents', 'subagents_tool_node'])('two sub-agents in the tools of %s', (graph) => {
  it('stay out of the conversation, each linked to its call', async () => {
    const { agent } = tab(graph, { throttle: false, config: { configurable: { delayMs: 20 } } });
    void agent.submit(user('go'));
    expect(await chatterOf(agent)).toBe(0);
    expect(texts(agent)).toEqual([
      'go',
      '',
      'Notes on cats.',
      'Notes on dogs.',
      'Results: Notes on cats. | Notes on dogs.',
    ]);
    expect(byTask(agent)).toEqual({
      cats: ['done', 'cats', 'Notes on cats.'],
      dogs: ['done', 'dogs', 'Notes on dogs.'],
    });
  });

  it('come back paused after a refresh, and finish', async () => {
    const chat = tab(graph, { config: { configurable: { ask: ['cats', 'dogs'] } } });
    await chat.agent.submit(user('go'));
    const paused = { cats: ['interrupted', 'cats', 'Notes on cats.'], dogs: ['interrupted', 'dogs', 'Notes on dogs.'] };
    const asked = questions(chat.agent);
    expect(byTask(chat.agent)).toEqual(paused);
    const agent = await chat.refresh();
    expect([texts(agent), questions(agent), byTask(agent)]).toEqual([['go', ''], asked, paused]);

    for (const resume of [1, 2]) {
      void agent.submit(null, { resume });
      expect(await chatterOf(agent)).toBe(0);
    }
    expect(texts(agent).at(-1)).toBe('Results: Confirmed cats: 1 | Confirmed dogs: 2');
    expect(byTask(agent)).toEqual({
      cats: ['done', 'cats', 'Notes on cats.', 'Confirmed cats: 1'],
      dogs: ['done', 'dogs', 'Notes on dogs.', 'Confirmed dogs: 2'],
    });
  });
});

describe('showMessage', () => {
  it("lets a sub-agent's words in while they last", async () => {
    const { agent } = tab('subagents', {
      showMessage: () => true,
      config: { configurable: { ask: ['cats', 'dogs'] } },
    });
    await agent.submit(user('go'));
    expect(texts(agent).slice(2).sort()).toEqual(['Notes on cats.', 'Notes on dogs.']);
    expect(agent.messages()[2].origin).toMatchObject({ node: 'work', namespace: [expect.stringMatching(/^tools:/)] });
  });

  it('keeps an internal model call out, by its tag', async () => {
    const showMessage = jest.fn(({ tags }) => !tags.includes('internal'));
    const { agent } = tab('internal_call', { showMessage, throttle: false, config: { configurable: { delayMs: 40 } } });
    void agent.submit(user('go'));
    await eventually(() => expect(texts(agent).join()).toContain('You'));
    expect(texts(agent)).toHaveLength(2);
    expect(showMessage.mock.results.map(({ value }) => value)).toEqual([false, true]);
  });
});
