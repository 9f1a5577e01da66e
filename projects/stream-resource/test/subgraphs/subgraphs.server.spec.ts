import { idle, questions, showVersion, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { server } from '../support/server';

const names = (namespace) => namespace.map((step) => step.split(':')[0]);
const progress = (agent) =>
  agent.nodes().map(({ namespace, name, status }) => `${[...names(namespace), name].join('/')} ${status}`);
const outline = (agent) =>
  agent
    .subgraphs()
    .map((subgraph) => [names(subgraph.namespace), subgraph.status, texts({ messages: () => subgraph.messages })]);

describe('a subgraph that is a node', () => {
  it("streams into the conversation, and keeps its state apart from the root's", async () => {
    const { agent } = tab('subgraph', { throttle: false, config: { configurable: { delayMs: 40 } } });
    const outcome = agent.submit(user('go'));
    const rootKeys = new Set();
    await eventually(() => Object.keys(agent.value()).forEach((key) => rootKeys.add(key)) ?? !agent.isLoading());
    await outcome;
    expect([...rootKeys].sort()).toEqual(['log', 'messages', 'note']);
    expect(texts(agent)).toEqual(['go', 'Child answer.', 'Parent done.']);
    const [child] = agent.subgraphs();
    expect(outline(agent)).toEqual([[['child'], 'done', ['Child answer.']]]);
    expect(child).toMatchObject({ name: 'child', toolCallId: undefined, value: { scratch: 'child only' } });
    const { runId } = await outcome;
    expect(agent.messages().map(({ origin }) => origin)).toMatchObject([
      undefined,
      { node: 'reply', namespace: child.namespace, runId },
      { node: 'finish', namespace: [], runId },
    ]);
  });

  it.each([
    ['subgraph_interrupt', [[['child'], 'interrupted', ['Child draft.']]]],
    [
      'nested_interrupt',
      [
        [['outer'], 'interrupted', []],
        [['outer', 'child'], 'interrupted', ['Child draft.']],
      ],
    ],
  ])('%s keeps its messages through a pause', async (graph, paused) => {
    const runs = [false, true].map(async (refreshes) => {
      const chat = tab(graph);
      await chat.agent.submit(user('go'));
      const agent = refreshes ? await chat.refresh() : chat.agent;
      expect([texts(agent), questions(agent), outline(agent)]).toEqual([['go', 'Child draft.'], ['Publish?'], paused]);
      const { key, delivery } = agent.messages()[1];
      expect(delivery).toBe('done');

      const seen = new Set();
      void agent.submit(null, { resume: true });
      await eventually(() => seen.add(agent.messages()[1]?.key) && !agent.isLoading());
      expect([...seen]).toEqual([key]);
      expect(texts(agent)).toEqual(['go', 'Child draft.', 'Publish? true', 'Parent done.']);
      expect(outline(agent).at(-1)).toEqual([paused.at(-1)[0], 'done', ['Child draft.', 'Publish? true']]);
    });
    await Promise.all(runs);
  });

  it('resumes where it paused, on a new branch and on an older one', async () => {
    const { agent } = tab('subgraph_interrupt');
    await agent.submit(user('old'));
    const drafts = [agent.messages()[1].id];
    await agent.edit(agent.messages()[0], 'new');
    drafts.push(agent.messages()[1].id);
    for (const version of [1, 0]) {
      await showVersion(agent, 0, version);
      expect(texts(agent)).toEqual([['old', 'new'][version], 'Child draft.']);
      await agent.submit(null, { resume: version });
      expect(texts(agent).slice(1)).toEqual(['Child draft.', `Publish? ${version}`, 'Parent done.']);
      expect(agent.messages()[1].id).toBe(drafts[version]);
    }
  });

  it('is joined by a refresh in the middle of its answer', async () => {
    const chat = tab('subgraph', { config: { configurable: { delayMs: 250 } } });
    void chat.agent.submit(user('go'));
    await eventually(() => texts(chat.agent).length === 2);
    await idle(await chat.refresh());
    expect(texts(chat.agent)).toEqual(['go', 'Child answer.', 'Parent done.']);
    expect(chat.agent.value()).not.toHaveProperty('scratch');
  });
});

describe('nodes', () => {
  it.each([[undefined], [['values', 'messages', 'updates', 'tasks']]])(
    'follow a run in the modes %j',
    async (streamMode) => {
      const run = async (graph: string) => {
        const { agent } = tab(graph, { streamMode });
        await agent.submit(user('go'));
        return progress(agent).sort();
      };
      expect(await Promise.all(['subgraph', 'subgraph_interrupt', 'interrupt_sibling', 'throws'].map(run))).toEqual([
        ['child done', 'child/prepare done', 'child/reply done', 'finish done', 'start done'],
        ['child interrupted', ...(streamMode ? ['child/ask interrupted'] : []), 'child/draft done'],
        ['ask interrupted', 'work done'],
        ['agent error'],
      ]);
    },
  );

  it('show a silent node as running only with the tasks mode, and as cancelled after a stop', async () => {
    const run = async (streamMode) => {
      const { agent } = tab('quiet_tool', { streamMode, config: { configurable: { quietMs: 30_000 } } });
      void agent.submit(user('go'));
      await eventually(() => expect(progress(agent)).toEqual(['agent done', ...(streamMode ? ['tools running'] : [])]));
      await eventually(async () => (await server.messages(agent.threadId())).length === 2);
      await agent.stop();
      return progress(agent);
    };
    expect(await Promise.all([run(undefined), run(['tasks'])])).toEqual([
      ['agent done'],
      ['agent done', 'tools cancelled'],
    ]);
  });
});
