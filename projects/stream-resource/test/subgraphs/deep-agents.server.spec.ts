import { pendingApprovals } from 'stream-resource';
import { startAgentServer } from '../../../../tools/servers/agent-server.mjs';
import { tab, user } from '../branches/tab';
import { changes, filmed } from '../content/frames';
import { isPython, itOnJs, server } from '../support/server';

/** Each sub-agent under its label, with the sub-agent that its call asks for. */
const team = (agent) =>
  Object.fromEntries(
    agent.subgraphs().map(({ label, toolCallId, status, toolCalls, interrupts }) => [
      label,
      {
        serves: agent.toolCalls().find(({ id }) => id === toolCallId).args.subagent_type,
        status,
        calls: toolCalls.map(({ name, status, interruptId }) => [name, status, interruptId]),
        interrupts: interrupts.map(({ id }) => id),
      },
    ]),
  );

const researched = { serves: 'researcher', status: 'done', calls: [['search', 'done', undefined]], interrupts: [] };
const published = { serves: 'writer', status: 'done', calls: [['publish', 'done', undefined]], interrupts: [] };
const waiting = (id) => ({
  serves: 'writer',
  status: 'interrupted',
  calls: [['publish', 'interrupted', id]],
  interrupts: [id],
});
const waits = (agent) => agent.toolCalls().map(({ status, interruptId }) => [status, interruptId]);
const approve = (agent) => pendingApprovals(agent)()[0].decide([{ type: 'approve' }]);

describe.each([true, false])('a deep agent with toolProgress %s', (toolProgress) => {
  it('gives each sub-agent its label, its calls and its approval', async () => {
    const { agent, frames } = filmed('deep', { stepMs: 300 }, { toolProgress });
    await agent.submit(user('go'));
    const { id } = agent.interrupt();
    expect(team(agent)).toEqual({ researcher: researched, writer: waiting(id) });
    expect(waits(agent)).toEqual([
      ['done', undefined],
      ['interrupted', id],
    ]);
    // The writer asks while the researcher is still at work.
    const asked = frames.find(({ calls }) => calls[1]?.interruptId);
    expect(asked.calls.map(({ status }) => status)).toEqual(['pending', 'interrupted']);
    expect(asked.subgraphs.map(({ status }) => status).sort()).toEqual(['interrupted', 'running']);

    const untouched = agent.subgraphs().find(({ label }) => label === 'researcher');
    expect(await approve(agent)).toMatchObject({ status: 'success' });
    expect(team(agent)).toEqual({ researcher: researched, writer: published });
    expect(agent.subgraphs()).toContain(untouched);
    expect(frames.flatMap(({ messages }) => messages.flatMap(({ origin }) => origin?.namespace ?? []))).toEqual([]);
  });

  it('has the paused sub-agent back after a refresh', async () => {
    const chat = tab('deep', { toolProgress });
    await chat.agent.submit(user('go'));
    const agent = await chat.refresh();
    const { id } = agent.interrupt();
    expect([team(agent), waits(agent)[1]]).toEqual([{ writer: waiting(id) }, ['interrupted', id]]);
    await approve(agent);
    expect(team(agent)).toEqual({ writer: published });
  });
});

it('gives two sub-agents of one kind a question each, and answers the one that is meant', async () => {
  const { agent } = filmed('deep', { team: ['writer', 'writer'] }, {});
  await agent.submit(user('go'));
  const ids = agent.toolCalls().map(({ interruptId }) => interruptId);
  expect([...ids].sort()).toEqual(
    agent
      .interrupts()
      .map(({ id }) => id)
      .sort(),
  );
  // Nothing tells these two apart on a server that does not name their calls.
  if (isPython) return;
  await agent.submit(null, { interruptId: ids[1], resume: { decisions: [{ type: 'approve' }] } });
  expect(waits(agent)).toEqual([
    ['interrupted', ids[0]],
    ['done', undefined],
  ]);
});

describe('toolProgress', () => {
  const steps = [[], [undefined], [{ percent: 50 }], [{ percent: 100 }], [undefined]];
  const progressIn = (calls = []) => calls.map(({ progress }) => progress);

  itOnJs("shows what a tool yields until its result, in a sub-agent's calls too", async () => {
    const plain = filmed('progress', {}, { toolProgress: true });
    await plain.agent.submit(user('go'));
    expect(changes(plain.frames.map(({ calls }) => progressIn(calls)))).toEqual(steps);

    const deep = filmed('deep', { team: ['researcher'] }, { toolProgress: true });
    await deep.agent.submit(user('go'));
    expect(changes(deep.frames.map(({ subgraphs }) => progressIn(subgraphs[0]?.toolCalls)))).toEqual(steps);
  });

  it('runs once for each send, on a server that refuses its modes too', async () => {
    const { agent } = tab('progress', { toolProgress: true });
    for (const text of ['one', 'two']) expect(await agent.submit(user(text))).toMatchObject({ status: 'success' });
    expect(await server.runs(agent.threadId())).toHaveLength(2);
  });

  itOnJs('keeps the progress on JS 1.5.1, which lacks only `lifecycle`, and is refused only once', async () => {
    const older = await startAgentServer({ older: true, workers: 4 });
    try {
      const statuses = [];
      const noting = async (url, init) => {
        const response = await fetch(url, init);
        if (url.endsWith('/runs/stream')) statuses.push(response.status);
        return response;
      };
      const { agent, frames } = filmed('deep', {}, { apiUrl: older.url, toolProgress: true, fetch: noting });
      await agent.submit(user('go'));
      await approve(agent);
      expect([team(agent), agent.error()]).toEqual([{ researcher: researched, writer: published }, undefined]);
      expect(statuses).toEqual([400, 200, 200]);
      const calls = frames.flatMap(({ subgraphs }) => subgraphs.flatMap(({ toolCalls }) => toolCalls));
      expect(progressIn(calls)).toContainEqual({ percent: 50 });
    } finally {
      await older.stop();
    }
  });
});

it("gives the root's calls the id of the approval that they wait for", async () => {
  const { agent } = tab('approval');
  await agent.submit(user('both'));
  expect(waits(agent)).toEqual(Array(2).fill(['interrupted', agent.interrupt().id]));
});
