import { expectCounters, questions, showVersion, tab, texts, user } from '../branches/tab';
import { eventually } from '../support/eventually';
import { server } from '../support/server';

const answer = (agent, question: string, resume: unknown) =>
  agent.submit(null, { resume, interruptId: agent.interrupts().find(({ value }) => value.question === question).id });

describe('several interrupts', () => {
  it('are answered in one run by resumeAll()', async () => {
    const chat = tab('parallel_interrupts');
    await chat.agent.submit(user('go'));
    expect(questions(chat.agent)).toEqual(['Left?', 'Right?']);
    const [left, right] = (await chat.refresh()).interrupts();
    await chat.agent.resumeAll({ [left.id]: 'L', [right.id]: false });
    expect(texts(chat.agent)).toEqual(['go', 'Left? "L"', 'Right? false']);
    expect(await server.runs(chat.agent.threadId())).toHaveLength(2);
  });

  it('may be answered one after the other without waiting', async () => {
    const { agent } = tab('parallel_interrupts');
    await agent.submit(user('go'));
    const outcomes = Promise.all([agent.submit(null, { resume: 1 }), agent.submit(null, { resume: 2 })]);
    expect(agent.interrupts()).toEqual([]);
    expect((await outcomes).map(({ status }) => status)).toEqual(['interrupted', 'success']);
    expect(texts(agent)).toEqual(['go', 'Left? 1', 'Right? 2']);
  });

  // Each step is the question to answer, and those that are pending afterwards.
  it.each([
    ['parallel_interrupts', [['Right?', 'Left?'], ['Left?']], ['Left? 1', 'Right? 0']],
    ['two_questions', [['First?', 'Second?'], ['Second?']], ['Answers: [0,1]']],
    ['interrupt_sibling', [['Proceed?']], ['Proceed? 0', 'Sibling finished.']],
    ['sent_interrupts', [['Keep cats?', 'Keep dogs?'], ['Keep dogs?']], ['Checked.']],
    ['silent_answer', [['Quiet?', 'First?'], ['First?', 'Second?'], ['Second?']], ['Answers: [1,2]']],
    ['silent_answer', [['First?', 'Quiet?', 'Second?'], ['Quiet?', 'Second?'], ['Second?']], ['Answers: [0,2]']],
  ])('of %s never come back when answered as %j', async (graph, steps, said) => {
    const runs = [false, true].map(async (refreshes) => {
      const chat = tab(graph);
      await chat.agent.submit(user('go'));
      for (const [step, [question, ...pending]] of steps.entries()) {
        const { status } = await answer(chat.agent, question, step);
        expect(status).toBe(pending.length ? 'interrupted' : 'success');
        const shown = texts(chat.agent);
        expect(questions(chat.agent).sort()).toEqual(pending);
        if (refreshes) await chat.refresh();
        expect([questions(chat.agent).sort(), texts(chat.agent)]).toEqual([pending, shown]);
      }
      expect(texts(chat.agent)).toEqual(['go', ...said]);
    });
    await Promise.all(runs);
  });
});

describe('an interrupt on an older branch', () => {
  it('comes with its branch, and stays there when the resume pauses again', async () => {
    const chat = tab('two_questions');
    await chat.agent.submit(user('old'));
    const { id } = chat.agent.interrupt();
    await chat.agent.edit(chat.agent.messages()[0], 'new');
    const agent = await chat.refresh();
    expect(agent.interrupt().id).not.toBe(id);
    await showVersion(agent, 0, 0);
    expect(agent.interrupt().id).toBe(id);

    const branch = agent.branch();
    expect((await agent.submit(null, { resume: 1 })).status).toBe('interrupted');
    expect([texts(agent), questions(agent), agent.branch()]).toEqual([['old'], ['Second?'], branch]);
    await agent.setBranch('');
    expect([texts(agent), questions(agent)]).toEqual([['new'], ['First?']]);

    const seen = new Set();
    const selected = agent.setBranch(branch);
    await eventually(() => seen.add(`${texts(agent)} ${questions(agent)}`) && agent.branch() === branch);
    await selected;
    expect([...seen]).toEqual(['new First?', 'old Second?']);
    await agent.submit(null, { resume: 2 });
    expect([texts(agent), agent.branch()]).toEqual([['old', 'Answers: [1,2]'], '']);
    expect(texts(await chat.refresh())).toEqual(['old', 'Answers: [1,2]']);
    await expectCounters(chat.agent, ['1/2', '1/1']);
  });

  it('is asked again by a regeneration', async () => {
    const chat = tab('interrupt');
    await chat.agent.submit(user('go'));
    await chat.agent.submit(null, { resume: 'first' });
    expect((await chat.agent.regenerate()).status).toBe('interrupted');
    for (const agent of [chat.agent, await chat.refresh()]) {
      expect([texts(agent), questions(agent)]).toEqual([['go'], ['Proceed?']]);
    }
    await chat.agent.submit(null, { resume: 'second' });
    expect(texts(chat.agent)).toEqual(['go', 'Proceed? "second"']);
    await expectCounters(chat.agent, ['1/1', '2/2']);
  });
});
