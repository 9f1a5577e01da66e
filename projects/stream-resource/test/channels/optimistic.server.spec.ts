import { Channel, channelSignal, NamedBarrierChannel, stateChannels, TopicChannel } from 'stream-resource/channels';
import { eventually } from '../support/eventually';
import { page } from '../support/page';
import { ROUTES, startProxy } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { type Logged, loggedChannels, type Reduced, say, texts } from './support';

const TURN = ['first', 'second', 'third'];

async function opened(channels = loggedChannels, streamMode?: 'updates') {
  const [proxy, threadId] = await Promise.all([startProxy(), server.seed('steps', 'One')]);
  const agent = page().open<Logged>({ apiUrl: proxy.url, assistantId: 'steps', threadId, channels, streamMode });
  await eventually(() => texts(agent).length === 2 && !agent.isLoading());
  return { proxy, agent };
}

describe('optimistic state', () => {
  it.each([undefined, 'updates'] as const)('shows input at once and rolls a refusal back (%s)', async (streamMode) => {
    const { proxy, agent } = await opened(loggedChannels, streamMode);
    proxy.on(ROUTES.startRun, { answer: { status: 403 } });
    const refused = agent.submit({ ...say('Two'), log: ['mine'], note: 'set' });
    expect(agent.value()).toMatchObject({ log: [...TURN, 'mine'], note: 'set' });
    expect(texts(agent)).toEqual(['One', 'Note: none', 'Two']);
    expect((await refused).status).toBe('error');
    expect([agent.value().log, agent.value().note]).toEqual([TURN, undefined]);

    const retried = agent.retry();
    await eventually(() => agent.value().log.includes('mine'));
    await retried;
    expect(agent.value().log).toEqual([...TURN, 'mine', ...TURN]);
  });

  it('shows updateState() at once, removals and edits included, and rolls a refusal back', async () => {
    const { proxy, agent } = await opened();
    const [question, answer] = agent.messages();
    const write = Channel.writeTo(['log', 'messages'], {
      log: ['mine'],
      messages: [
        { type: 'remove', id: question!.id! },
        { ...answer!, content: 'Edited' },
      ],
      note: 'not named',
    });
    proxy.on(ROUTES.updateState, { answer: { status: 403 } });
    for (const status of ['error', 'success']) {
      expect([agent.value().log, texts(agent)]).toEqual([TURN, ['One', 'Note: none']]);
      const written = agent.updateState(write);
      expect([agent.value().log, texts(agent)]).toEqual([[...TURN, 'mine'], ['Edited']]);
      expect(await written).toMatchObject({ status });
    }
    expect([agent.value().log, texts(agent), agent.value().note]).toEqual([[...TURN, 'mine'], ['Edited'], undefined]);
    expect(agent.messages()[0]!.key).toBe(answer!.key);
  });

  it("replaces a wrong guess with the server's state", async () => {
    const { agent } = await opened(stateChannels<Logged>());
    const written = agent.updateState({ log: ['mine'] });
    expect(agent.value().log).toEqual(['mine']);
    await written;
    expect(agent.value().log).toEqual([...TURN, 'mine']);
  });

  it('sends the input though its reducer throws, and names the key', async () => {
    const { agent } = await opened(stateChannels<Logged>({ log: () => JSON.parse('!') }));
    const sent = agent.submit({ ...say('Two'), log: ['mine'] });
    expect(agent.error()).toMatchObject({ code: 'usage', message: expect.stringContaining('"log"') });
    expect([agent.value().log, texts(agent).at(-1)]).toEqual([TURN, 'Two']);
    expect((await sent).status).toBe('success');
    expect(agent.value().log).toEqual([...TURN, 'mine', ...TURN]);
  });
});

describe('channelSignal on the real server', () => {
  it('opens a barrier when three parallel nodes have finished, and counts each once over a pause', async () => {
    const app = page();
    const config = { configurable: { askIn: 'a' } };
    const agent = app.open<Reduced>({ apiUrl: agentUrl(), assistantId: 'reducers', config });
    const { amounts, nodes } = app.create(() => ({
      amounts: channelSignal(agent, new NamedBarrierChannel(['a', 'b', 'c']), (event) =>
        event.type === 'update' && event.update.best ? { name: event.node, value: event.update.best } : undefined,
      ),
      nodes: channelSignal(agent, new TopicChannel<string>(), (event) => (event.type === 'update' ? event.node : [])),
    }));
    await agent.submit(say('Go'));
    expect(amounts()).toBeUndefined();
    await agent.submit(null, { resume: true });
    expect(amounts()).toEqual({ a: 10, b: 30, c: 20 });
    expect([...nodes()].sort()).toEqual(['a', 'b', 'c', 'finish', 'review', 'start']);
  });
});
