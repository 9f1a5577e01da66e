import { startAgentServer } from '../../../../tools/servers/agent-server.mjs';
import { eventually } from '../support/eventually';
import { ROUTES, startProxy } from '../support/proxy';
import { AgentApi } from '../support/server';
import { answer, answerOf, expectInStep, gate, joins, posts, record, say, tab } from './harness';

const WORDS = 300;

it('follows a run through a restart of the server, whether it rejoins at once or late', async () => {
  const agent = await startAgentServer({ workers: 4 });
  try {
    const api = new AgentApi(agent.url);
    const [early, late] = [await startProxy({ target: agent.url }), await startProxy({ target: agent.url })];
    const options = { words: WORDS, reconnect: { maxDelayMs: 200 } };
    const { ref } = tab(early, options);
    const outcome = ref.submit(say('go'));
    await eventually(() => answer(ref).includes('w5'));
    const other = tab(late, { ...options, threadId: ref.threadId() }).ref;
    await eventually(() => answer(other).includes('w5'));
    const seen = [ref, other].map((each) => ({
      each,
      shown: record(() => answer(each)),
      lists: record(each.messages),
    }));
    const connection = record(ref.connection);

    // By the time that the second tab asks, its last event id is also one of the new attempt's.
    const rejoin = gate();
    late.on(ROUTES.joinRun, { wait: rejoin.wait, times: Infinity });
    late.reset(ROUTES.joinRun);
    await agent.restart();
    const lastId = +joins(late)[0].events.at(-1).id;
    await eventually(() => joins(early).some(({ events }) => +events.at(-1)?.id > lastId));
    rejoin.open();

    expect(await outcome).toMatchObject({ status: 'success' });
    for (const { each, shown, lists } of seen) {
      await expectInStep(each, api);
      // Each attempt is a new answer, so the text starts over once, and never mixes the two.
      expect(shown.filter((text) => !answerOf(WORDS).startsWith(text))).toEqual([]);
      expect(shown.filter((text, at) => text.length < shown[at - 1]?.length)).toHaveLength(1);
      expect(Math.max(...lists.map(({ length }) => length))).toBe(2);
      expect(answer(each)).toBe(answerOf(WORDS));
    }
    const attempts = joins(early).flatMap(({ events }) => events.filter(({ event }) => event === 'metadata'));
    expect(attempts.at(-1).data.attempt).toBe(2);
    expect(connection).toContain('reconnecting');
    expect([posts(early).length, (await api.runs(ref.threadId())).length]).toEqual([1, 1]);
  } finally {
    await agent.stop();
  }
}, 180_000);
