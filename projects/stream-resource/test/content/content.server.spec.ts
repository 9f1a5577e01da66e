import { HumanMessage } from '@langchain/core/messages';
import { say } from '../basics/fake-transport';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';

const text = 'The answer is 42.';
const THINKING = ['standard', 'anthropic', 'openai', 'openai_kwargs', 'gemini', 'reasoning_content'];

async function restored(assistantId, threadId) {
  const agent = page().open({ assistantId, apiUrl: agentUrl(), threadId });
  await eventually(() => !agent.isLoading());
  return agent.messages();
}

describe('content on the real server', () => {
  it.each([...THINKING.map((shape) => [shape, 'Let me think.']), ['plain', ''], ['media', '']])(
    'reads the shape %s the same from its tokens and after a refresh',
    async (shape, reasoning) => {
      const proxy = await startProxy();
      // Without the last snapshot, all that the ref knows of the answer is what streamed.
      proxy.on(ROUTES.startRun, { fault: 'stall', afterEvents: ({ event }) => event === 'updates' });
      const agent = page().open({ assistantId: 'content', apiUrl: proxy.url });
      void agent.submit(say(shape));
      await eventually(async () => (await server.messages(agent.threadId())).length === 2);

      const [, stored] = await restored('content', agent.threadId());
      expect(stored).toMatchObject({ text, reasoning });
      await eventually(() => {
        const streamed = agent.messages()[1];
        expect(streamed).toMatchObject({ text, reasoning });
        // LangChain stores blocks without an index one for each token, where we let them run on.
        if (shape !== 'gemini') expect(streamed.content).toEqual(stored.content);
      });
    },
  );

  it('sends images and files whole, as plain blocks and as LangChain contentBlocks', async () => {
    const content = [
      { type: 'text', text: 'Look.' },
      { type: 'image', mimeType: 'image/png', data: 'aW1hZ2U=' },
      { type: 'file', mimeType: 'application/pdf', data: 'ZmlsZQ==', metadata: { filename: 'a.pdf' } },
    ];
    const instance = new HumanMessage({ contentBlocks: content });
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl() });
    const outcome = agent.submit({ messages: [{ role: 'user', content }, instance, instance.toJSON()] });
    const sent = Array(3).fill({ type: 'human', text: 'Look.', content });
    expect(agent.messages()).toMatchObject(sent);
    await outcome;
    expect((await restored('echo', agent.threadId())).slice(0, 3)).toMatchObject(sent);
  });

  it('carries signatures and usage into another thread', async () => {
    const [, answer] = await restored('content', await server.seed('content', 'anthropic'));
    const agent = page().open({ assistantId: 'echo', apiUrl: agentUrl() });
    await agent.submit({ messages: [answer, { role: 'user', content: 'Go on' }] });
    const [stored] = await server.messages(agent.threadId());
    expect(stored.content[0]).toMatchObject({ type: 'thinking', signature: 'c2lnbmVk' });
    expect(stored.usage_metadata.total_tokens).toBe(answer.usage_metadata.total_tokens);
    expect(Object.keys(stored).filter((key) => /^(key|text|reasoning|delivery|origin)$/.test(key))).toEqual([]);
  });
});
