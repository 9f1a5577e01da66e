import { expectInStep, gate, idle, posts, running, say, setUp, sized, statuses, texts } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import { afterTurn, comeBack, leaveUntilClosed, offline, questions, rows, unsentTexts } from './support';

const resume = (value: unknown) => [null, { resume: value }] as const;
const late = { status: 'error', error: { reason: 'already-answered', source: 'run', retryable: false } };

describe('a later decision replaces one that was never accepted', () => {
  it.each([
    ['an answer', 'interrupt', (ref, word) => ref.submit(...resume(word)), ['go', 'Proceed? "last"']],
    ['an edit', 'echo', (ref, word) => ref.edit(ref.messages()[0], word), ['last', 'You said: last']],
    ['a regeneration', 'takes', (ref) => ref.regenerate(ref.messages()[1]), ['go', 'Take 2: go']],
  ])('for %s that failed', async (_, graph, decide, stored) => {
    const { proxy, ref, threadId } = await afterTurn(graph);
    const mend = offline(proxy);
    for (const word of ['first', 'last']) expect((await decide(ref, word)).status).toBe('error');
    expect(texts(ref)).not.toContain('first');
    mend();
    expect((await ref.retry()).status).toBe('success');
    await ref.retry();
    expect([await server.texts(threadId), (await server.runs(threadId)).length]).toEqual([stored, 2]);
    await expectInStep(ref);
  });

  it.each([
    ['answers', 'interrupt', (ref, word) => ref.submit(...resume(word)), ['go', 'Proceed? "last"']],
    ['edits', 'echo', (ref, word, [first]) => ref.edit(first, word), ['last', 'You said: last']],
    ['regenerations', 'takes', (ref, _, [, second]) => ref.regenerate(second), ['go', 'Take 2: go']],
  ])('for two %s in one tick', async (_, graph, decide, stored) => {
    const { ref, threadId } = await afterTurn(graph);
    const messages = ref.messages();
    const outcomes = await Promise.all(['first', 'last'].map((word) => decide(ref, word, messages)));
    expect([outcomes.map(({ status }) => status), await server.texts(threadId)]).toEqual([
      ['stopped', 'success'],
      stored,
    ]);
    await expectInStep(ref);
  });

  it('for an answer whose request is out, and then fails', async () => {
    const { proxy, ref } = await afterTurn('interrupt');
    const request = gate();
    proxy.on(ROUTES.startRun, { wait: request.wait, answer: { status: 429 } });
    void ref.submit(...resume('approve'));
    await eventually(() => posts(proxy).length === 2);
    const rejected = ref.submit(...resume('reject'));
    request.open();
    expect((await rejected).status).toBe('success');
    await ref.retry();
    expect([texts(ref), posts(proxy).length]).toEqual([['go', 'Proceed? "reject"'], 3]);
    await expectInStep(ref);
  });

  it('for an answer that the user passes by with a message', async () => {
    const { proxy, ref, threadId } = await afterTurn('interrupt');
    const mend = offline(proxy);
    await ref.submit(...resume('approve'));
    await ref.submit(say('never mind'));
    mend();
    await ref.retry();
    expect(await server.texts(threadId)).toEqual(['go', 'never mind']);
  });

  it('for an edit that did arrive, whose message the later one finds in its place', async () => {
    const { proxy, ref, threadId } = await afterTurn('echo');
    const [message] = ref.messages();
    proxy.on(ROUTES.startRun, { forward: true, fault: 'reset' });
    const mend = proxy.on(ROUTES.listRuns, { times: Infinity, fault: 'reset' });
    await ref.edit(message, 'first');
    mend();
    await server.settled(threadId);
    await ref.edit(message, 'last');
    expect(await server.texts(threadId)).toEqual(['last', 'You said: last']);
    await expectInStep(ref);
  });

  it('but not one to another question', async () => {
    const { proxy, ref } = await afterTurn('parallel_interrupts');
    const [left, right] = ref.interrupts();
    const mend = offline(proxy);
    for (const [{ id }, value] of [
      [left, 1],
      [right, 2],
      [left, 3],
    ])
      await ref.submit(null, { resume: value, interruptId: id });
    mend();
    await ref.retry();
    expect(texts(ref)).toEqual(['go', 'Left? 3', 'Right? 2']);
  });

  it('and keeps the text of an edit that a regeneration has overtaken', async () => {
    const { proxy, ref, threadId } = await afterTurn('takes');
    const mend = offline(proxy);
    await ref.edit(ref.messages()[0], 'changed');
    await ref.regenerate(ref.messages()[1]);
    mend();
    await ref.retry();
    expect([await server.texts(threadId), unsentTexts(ref)]).toEqual([['go', 'Take 2: go'], ['changed']]);
  });
});

describe('an answer that comes after another', () => {
  it.each([
    ['has ended the run', 'interrupt', ['go', 'Proceed? "theirs"'], []],
    ["has led to the node's second question", 'two_questions', ['go'], ['Second?']],
  ])('tab that %s applies to nothing', async (_, graph, shown, asked) => {
    const { proxy, ref, again } = await afterTurn(graph);
    await (await again()).submit(...resume('theirs'));
    expect(await ref.submit(...resume('ours'))).toMatchObject(late);
    expect([texts(ref), questions(ref), ref.error()?.reason]).toEqual([shown, asked, 'already-answered']);
    await ref.retry();
    expect([posts(proxy).length, ref.error()]).toEqual([2, undefined]);
  });

  it("tab's, whose run is still going, ends at once and joins that run", async () => {
    const { ref, again, threadId } = await afterTurn('after_resume', {}, 'slow');
    const other = await again();
    void other.submit(...resume('theirs'));
    await eventually(() => texts(other).length > 1);
    expect(await ref.submit(...resume('ours'))).toMatchObject(late);
    await eventually(() => texts(ref)[1]?.startsWith('one') ?? false);
    await ref.stop();
    expect(await server.runs(threadId)).toHaveLength(2);
  });

  it.each([
    ['the server passes over it', {}],
    ['the server refuses it with 400', { answer: { status: 400, body: 'Cannot resume: not interrupted' } }],
  ])('that overtakes its request is no success when %s', async (_, rule) => {
    const { proxy, ref, again } = await afterTurn('interrupt');
    const other = await again();
    proxy.on(ROUTES.startRun, { wait: () => other.submit(...resume('theirs')), ...rule });
    expect(await ref.submit(...resume('ours'))).toMatchObject(late);
    expect([texts(ref), ref.interrupts()]).toEqual([['go', 'Proceed? "theirs"'], []]);
  });

  it.each([
    ['has ended', 'interrupt', false],
    ['is still going', 'after_resume', false],
    ['is still being looked for', 'interrupt', true],
  ])('of its own, whose response was lost and whose run %s, is reported as late', async (_, graph, isEarly) => {
    const { proxy, ref, threadId } = await afterTurn(graph, {}, 'slow');
    let mend;
    proxy.on(ROUTES.startRun, { forward: true, fault: 'reset', wait: async () => (mend = offline(proxy)) });
    const approved = ref.submit(...resume('approve'));
    await (isEarly ? eventually(() => !!mend) : approved);
    if (graph === 'interrupt') await eventually(async () => (await server.texts(threadId)).length > 1);
    mend();
    expect(
      await ref.submit(null, { resume: 'reject', interruptId: Object.keys(posts(proxy)[1].body.command.resume)[0] }),
    ).toMatchObject(late);
    await ref.stop();
    expect({ reason: ref.error()?.reason, posts: posts(proxy).length }).toEqual({
      reason: 'already-answered',
      posts: 2,
    });
  });

  it('to a sibling still goes', async () => {
    const { ref, again } = await afterTurn('parallel_interrupts');
    const [left, right] = ref.interrupts();
    await (await again()).submit(null, { resume: 1, interruptId: left.id });
    expect((await ref.submit(null, { resume: 2, interruptId: right.id })).status).toBe('success');
    expect(texts(ref)).toEqual(['go', 'Left? 1', 'Right? 2']);
  });

  it('click of its own does not land on the next question', async () => {
    const { proxy, ref } = await afterTurn('two_questions');
    const request = gate();
    proxy.on(ROUTES.startRun, { wait: request.wait });
    void ref.submit(...resume(1));
    await eventually(() => posts(proxy).length === 2);
    const second = ref.submit(...resume(2));
    request.open();
    expect(await second).toMatchObject(late);
    await idle(ref);
    expect([questions(ref), posts(proxy).length]).toEqual([['Second?'], 2]);
  });
});

describe('command.resume', () => {
  it.each([false, { approved: true }])('answers with %j', async (value) => {
    const { ref } = await afterTurn('interrupt');
    await ref.submit(null, { command: { resume: value } });
    expect(texts(ref)).toEqual(['go', `Proceed? ${JSON.stringify(value)}`]);
  });

  it('takes answers by id, and refuses what is stale or ambiguous', async () => {
    const { ref } = await afterTurn('parallel_interrupts');
    const [left, right] = ref.interrupts();
    for (const options of [{ command: { resume: { ['0'.repeat(32)]: 1 } } }, { resume: 1, command: { resume: 2 } }]) {
      expect((await ref.submit(null, options)).error).toMatchObject({ code: 'usage', source: 'call' });
    }
    await ref.submit(null, { command: { resume: { [right.id]: 'R', [left.id]: 'L' } } });
    expect(rows(ref)).toEqual(['go:done', 'Left? "L":done', 'Right? "R":done']);
  });
});

describe('only the newest way to settle a pause is retried', () => {
  it('a message, after a continuation at a breakpoint', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'steps' });
    await ref.submit(say('go'), { interruptBefore: ['second'] });
    const mend = offline(proxy);
    await ref.submit(null);
    await ref.submit(say('never mind'), { interruptBefore: ['second'] });
    mend();
    await ref.retry();
    expect((await server.state(ref.threadId())).values.log).toEqual(['first', 'first']);
  });

  it.each([
    ['a message', (ref) => ref.submit(say('never mind')), 1],
    ['a write', (ref) => ref.updateState(say('note')), 1],
    ['a regeneration', (ref) => ref.regenerate(), 0],
  ])('an answer, after %s', async (_, earlier, unsent) => {
    const { proxy, ref, threadId } = await afterTurn('interrupt');
    const mend = offline(proxy);
    await earlier(ref);
    await ref.submit(...resume('yes'));
    mend();
    expect((await ref.retry()).status).toBe('success');
    expect([await server.texts(threadId), ref.unsent().length]).toEqual([['go', 'Proceed? "yes"'], unsent]);
  });
});

it('an edit replaces one that failed on an earlier visit', async () => {
  const { proxy, ref, threadId } = await afterTurn('echo');
  const mend = offline(proxy);
  await ref.edit(ref.messages()[0], 'first');
  mend();
  await leaveUntilClosed(ref);
  await comeBack(ref, threadId);
  await ref.edit(ref.messages()[0], 'last');
  expect([ref.unsent(), texts(ref)]).toEqual([[], ['last', 'You said: last']]);
});

it('retry() repeats a setBranch() that failed, and no edit of long ago', async () => {
  const { proxy, ref, threadId } = await afterTurn('echo');
  const [{ checkpoint }] = await server.history(threadId);
  for (const act of [() => ref.edit(ref.messages()[0], 'abandoned'), () => ref.setBranch(checkpoint.checkpoint_id)]) {
    const mend = offline(proxy);
    await act();
    mend();
    if (ref.error()?.source === 'run') await ref.submit(say('two'));
  }
  expect(await Promise.all([ref.retry(), ref.retry()])).toEqual([{ status: 'success' }, { status: 'success' }]);
  expect([posts(proxy).length, unsentTexts(ref), ref.error()]).toEqual([2, ['abandoned'], undefined]);
});

it('a stop that failed is repeated before what is sent next, and its run is not carried on', async () => {
  const { proxy, ref } = await running();
  const mend = offline(proxy);
  await ref.stop();
  await ref.submit(say('next'), sized(1));
  mend();
  await ref.retry();
  expect([await statuses(ref.threadId()), ref.error()]).toEqual([['interrupted', 'success'], undefined]);
});
