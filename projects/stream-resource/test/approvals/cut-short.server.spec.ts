import { idle, questions, showVersion, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { itOnJs, server } from '../support/server';

/** Approves, and returns once the resumed node has failed, or for the prompt `slow` has been stopped. */
async function approveAndCutShort(agent) {
  const stops = texts(agent)[0] === 'slow';
  const resumed = agent.submit(null, { resume: true });
  if (stops) await eventually(() => texts(agent).length > 1).then(agent.stop);
  expect((await resumed).status).toBe(stops ? 'stopped' : 'error');
  await idle(agent);
}

describe.each(['fails', 'slow'])('an approval whose node %s and is cut short', (prompt) => {
  it('does not come back, and retry() finishes the node, with or without a refresh', async () => {
    const runs = [false, true].map(async (refreshes) => {
      const chat = tab('after_resume');
      await chat.agent.submit(user(prompt));
      await approveAndCutShort(chat.agent);
      const { agent } = refreshes ? await chat.refresh().then(() => chat) : chat;
      expect((await server.state(agent.threadId())).tasks[0].interrupts).toHaveLength(1);
      expect([agent.interrupts(), agent.nextNodes()]).toEqual([[], ['agent']]);
      expect((await agent.retry()).status).toBe('success');
      expect([texts(agent), agent.interrupts()]).toEqual([[prompt, 'Done.'], []]);
    });
    await Promise.all(runs);
  });

  it('leaves its older branch selected', async () => {
    const { agent } = tab('after_resume');
    await agent.submit(user(prompt));
    await agent.edit(agent.messages()[0], 'new');
    await showVersion(agent, 0, 0);
    const branch = agent.branch();
    await approveAndCutShort(agent);
    await eventually(() => expect([texts(agent)[0], agent.interrupts(), agent.branch()]).toEqual([prompt, [], branch]));
    await agent.setBranch('');
    expect([texts(agent), questions(agent)]).toEqual([['new'], ['Proceed?']]);
    await agent.setBranch(branch);
    expect(agent.interrupts()).toEqual([]);
    await agent.retry();
    expect(texts(agent)).toEqual([prompt, 'Done.']);
  });
});

// Python keeps the answer of a cancelled node, and so does not ask anew.
itOnJs('shows a stopped approval again once another client has made the graph ask anew', async () => {
  const chat = tab('after_resume');
  await chat.agent.submit(user('slow'));
  await approveAndCutShort(chat.agent);
  await server.startRun(chat.agent.threadId(), 'after_resume', { input: null });
  await server.settled(chat.agent.threadId());
  expect(questions(await chat.refresh())).toEqual(['Proceed?']);
});
