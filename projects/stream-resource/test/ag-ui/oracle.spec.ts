// Generated runs go to us and to AG-UI's own client. Both must then send the same conversation and state.
import { HttpAgent } from '@ag-ui/client';
import fc from 'fast-check';
import type { BaseMessage } from 'stream-resource';
import { deepFreeze } from '../folds/deep-freeze';
import { propertySettings } from '../property/settings';
import { eventually } from '../support/eventually';
import { runsOf, steps } from './generated-runs';
import { connect, FINISHED, MemoryStorage, Script, STARTED } from './script';

const shown = (messages: BaseMessage[]) =>
  messages.map(({ type, text, reasoning, tool_calls }) =>
    JSON.stringify([type, text, reasoning, tool_calls?.map(({ id, name, args }) => [id, name, args]) ?? []]),
  );

/** At the end of a run a result may move up to its call, and reasoning join its answer, but no word may come or go. */
const contentOf = (messages: BaseMessage[]) => [
  messages.flatMap(({ reasoning }) => reasoning || []).join('\n\n'),
  ...shown(
    messages.filter(({ text, tool_calls }) => text || tool_calls).map((message) => ({ ...message, reasoning: '' })),
  ).sort(),
];

it('agrees with @ag-ui/client on messages and state', async () => {
  const turns = fc.array(steps, { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(turns, fc.integer({ min: 1, max: 12 }), async (given, burst) => {
    const storage = new MemoryStorage();
    const { agent, server, tab } = connect({}, { storage });
    const theirs = new Script();
    const oracle = new HttpAgent({ url: '/agent', fetch: theirs.fetch });

    for (const { question, events } of runsOf(given)) {
      theirs.run(events);
      oracle.addMessage(question);
      await oracle.runAgent();

      const live = server.live();
      const done = agent.submit({ messages: [question] });
      await live.send(STARTED);
      for (let at = 0; at < events.length; at += burst) {
        await live.send(events.slice(at, at + burst));
        deepFreeze(agent.value());
      }
      const streamed = contentOf(agent.messages());
      await live.send(FINISHED);
      expect((await done).status).toBe('success');
      expect(contentOf(agent.messages())).toEqual(streamed);
    }

    const refreshed = connect({ threadId: agent.threadId() }, { storage }, server);
    await eventually(() => !refreshed.agent.isLoading());
    expect(shown(refreshed.agent.messages())).toEqual(shown(agent.messages()));
    const { messages: _, ui = [], ...state } = refreshed.agent.value();
    expect(state).toEqual(oracle.state);
    expect(ui).toMatchObject(
      oracle.messages.flatMap((message) =>
        message.role === 'activity' ? { id: message.id, name: message.activityType, props: message.content } : [],
      ),
    );

    const last = { id: 'last', role: 'user', content: 'Thanks' } as const;
    oracle.addMessage(last);
    await Promise.all([oracle.runAgent(), refreshed.agent.submit({ messages: [last] })]);
    expect(server.last.messages).toEqual(theirs.last.messages);
    expect(server.last.state).toEqual(theirs.last.state);
    tab.close();
    refreshed.tab.close();
  });
  await fc.assert(property, propertySettings(60));
}, 600_000);
