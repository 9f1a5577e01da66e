// What goes wrong only when two things happen together.
import { expectInStep, idle, posts, record, say, setUp, sized, tab, texts } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import { afterTurn, comeBack, leaveUntilClosed, offline, questions } from './support';

const resume = (value: unknown) => [null, { resume: value }] as const;
const late = { status: 'error', error: { reason: 'already-answered' } };
const withoutEvents = {
  rewriteEvent: ({ event, ...rest }) => (/metadata|end/.test(event) ? { event, ...rest } : null),
};

describe('Stop', () => {
  it('sends nothing that a retry was still looking for', async () => {
    const { proxy, ref } = await afterTurn('interrupt');
    proxy.on(ROUTES.startRun, { answer: { status: 504 } });
    await ref.submit(...resume('approve'));
    const retried = ref.retry();
    await ref.stop();
    expect([await retried, posts(proxy).length, questions(ref)]).toEqual([{ status: 'stopped' }, 2, ['Proceed?']]);
  });

  it('lets a later answer take the place of one that the server has lost by it', async () => {
    const { proxy, ref, threadId } = await afterTurn('after_resume', {}, 'slow');
    proxy.on(ROUTES.startRun, withoutEvents);
    void ref.submit(...resume('approve'));
    await eventually(() => !!ref.runId());
    await ref.stop();
    expect(questions(ref)).toEqual(['Proceed?']);
    const rejected = ref.submit(...resume('reject'));
    await eventually(() => !!ref.runId() || !ref.isLoading());
    expect([ref.error(), JSON.stringify(posts(proxy).at(-1)!.body)]).toEqual([
      undefined,
      expect.stringContaining(':"reject"}'),
    ]);
    await Promise.all([ref.stop(), rejected, server.settled(threadId)]);
  });

  it('does not bring back an answer that the user has replaced, though the later one failed', async () => {
    const { proxy, ref, threadId } = await afterTurn('after_resume', {}, 'slow');
    proxy.on(ROUTES.startRun, withoutEvents);
    void ref.submit(...resume('approve'));
    await eventually(() => !!ref.runId());
    await ref.stop();
    const mend = offline(proxy);
    await ref.submit(...resume('reject'));
    await leaveUntilClosed(ref);
    mend();
    await comeBack(ref, threadId);
    void ref.retry();
    await eventually(() => posts(proxy).length === 3);
    expect(JSON.stringify(posts(proxy)[2].body)).not.toContain('approve');
    await ref.stop();
  });

  it('that fails does not let the next send pass the approval which the run goes on to', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'interrupt' });
    proxy.on(ROUTES.startRun, { ...withoutEvents, afterEvents: 1, fault: 'stall' });
    proxy.on(ROUTES.cancelRun, { times: Infinity, answer: { status: 403 } });
    void ref.submit(say('go'));
    await eventually(() => !!ref.runId());
    await ref.stop();
    await server.settled(ref.threadId());
    void ref.submit(say('next'));
    await idle(ref);
    expect([questions(ref), ref.queue().length, posts(proxy).length]).toEqual([['Proceed?'], 1, 1]);
  });
});

describe('an answer', () => {
  it("does not land on the next question when another tab's run ends just after the state was fetched", async () => {
    const { proxy, ref, again, threadId } = await afterTurn('two_questions');
    const [before, other] = [await server.state(threadId), await again()];
    await other.submit(...resume('theirs'));
    const [, theirs] = await server.runs(threadId);
    // The first look at the thread sees it as it stood while their run was going.
    const looks = [/status=running/, ROUTES.getState];
    const endLook = () => void ends.forEach((end) => end());
    const ends = [[{ ...theirs, status: 'running' }], before].map((json, at) =>
      proxy.on(looks[at], { rewriteJson: () => (endLook(), json) }),
    );
    expect(await ref.submit(...resume('ours'))).toMatchObject(late);
    expect([questions(ref), posts(proxy).length]).toEqual([['Second?'], 2]);
  });

  it('is no success when it is passed over, and its run pauses at another question', async () => {
    const { proxy, ref, again } = await afterTurn('interrupt');
    const other = await again();
    // As from Python, or with a sibling: the pause comes with a snapshot.
    const rewriteEvent = (event) =>
      event.event === 'values' && event.data.__interrupt__ ? [event, { event: 'values', data: {} }] : event;
    proxy.on(ROUTES.startRun, { wait: () => other.submit(say('more')), rewriteEvent });
    expect(await ref.submit(...resume('ours'))).toMatchObject(late);
    expect([texts(ref), questions(ref)]).toEqual([['go', 'more'], ['Proceed?']]);
  });

  it("to a node's second question goes, though the answer to its first had the same id", async () => {
    const { proxy, ref } = await afterTurn('two_questions');
    const [{ id }] = ref.interrupts();
    const reuseId = (json) => JSON.parse(JSON.stringify(json).replace(/"id":"[\da-f]{32}"/g, `"id":"${id}"`));
    proxy.on(ROUTES.getState, { times: Infinity, rewriteJson: reuseId });
    proxy.on(ROUTES.startRun, { rewriteEvent: reuseId });
    void ref.submit(...resume(1));
    // Its run ends half a second after it has asked.
    await eventually(() => questions(ref)[0] === 'Second?');
    expect((await ref.submit(...resume(2))).status).toBe('success');
    expect(texts(ref)).toEqual(['go', 'Answers: [1,2]']);
  });
});

it('takes a run that ended unheard as cancelled for paused, if its own checkpoint asks', async () => {
  const { proxy, ref } = await afterTurn('interrupt');
  await ref.submit(...resume('yes'));
  // Aegra ends a paused run in this way.
  const asAegra = ({ event, data }) =>
    event === 'end' ? { event, data: { status: 'interrupted' } } : event === 'metadata' ? { event, data } : null;
  proxy.on(ROUTES.startRun, { rewriteEvent: asAegra });
  expect((await ref.regenerate()).status).toBe('interrupted');
  await ref.retry();
  expect(posts(proxy)).toHaveLength(3);
});

it('holds a write that is made while an answer waits, if that answer then fails', async () => {
  const { proxy, ref } = await afterTurn('project_agent');
  proxy.on(ROUTES.startRun, { answer: { status: 429 } });
  void ref.reload();
  const answered = ref.submit(...resume({ approved: true }));
  void ref.updateState({ progress: 7 });
  await answered;
  await idle(ref);
  expect([questions(ref), proxy.requests(ROUTES.updateState)]).toEqual([['Approve the plan?'], []]);
});

describe('a write that may have arrived', () => {
  it.each([
    ['its own next write', (ref) => ref.updateState({ total: 10 }), { total: 1 }, { total: 11 }],
    [
      "another tab's write to the same key",
      (_, other) => other.updateState({ items: ['theirs'] }),
      { items: ['mine'] },
      { items: ['theirs', 'mine'] },
    ],
  ])('is not mistaken for %s', async (_, writeLater, lost, expected) => {
    const { proxy, ref } = await setUp({ assistantId: 'reducers' });
    await ref.updateState({ phase: 'begun' });
    const other = tab(proxy, { assistantId: 'reducers', threadId: ref.threadId() }).ref;
    proxy.on(ROUTES.updateState, { answer: { status: 504 } });
    expect((await ref.updateState(lost)).status).toBe('error');
    await writeLater(ref, other);
    expect((await ref.unsent()[0].retry()).status).toBe('success');
    expect((await server.state(ref.threadId())).values).toMatchObject(expected);
  });
});

describe('a message whose fate is unknown', () => {
  it('is not sent again after its run has failed unheard, and the state could not be fetched', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'fails_once' });
    const rewriteEvent = (event) => (/metadata|error/.test(event.event) ? event : null);
    proxy.on(ROUTES.startRun, { rewriteEvent });
    const mend = proxy.on(ROUTES.getState, { times: Infinity, fault: 'reset' });
    await ref.submit(say('go'));
    mend();
    expect((await ref.retry()).status).toBe('success');
    expect(posts(proxy)[1].body).toMatchObject({ input: null });
  });

  it('does not wait behind the approval that its own run has raised', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'interrupt' });
    proxy.on(ROUTES.startRun, { afterEvents: 1, fault: 'stall' });
    void ref.submit(say('go'));
    await eventually(() => !!ref.runId());
    ref.disconnect();
    await server.settled(ref.threadId());
    void ref.submit(say('next'));
    await idle(ref);
    const retried = ref.retry();
    await idle(ref);
    expect([texts(ref), questions(ref), ref.queue().length]).toEqual([['go'], ['Proceed?'], 1]);
    await retried;
  });

  it('never shows twice while its run is joined', async () => {
    const { proxy, ref, threadId } = await afterTurn('long');
    proxy.on(ROUTES.startRun, { forward: true, fault: 'stall' });
    void ref.submit(say('two'), sized(3000));
    await eventually(async () => (await server.texts(threadId)).includes('two'));
    ref.disconnect();
    const counts = record(() => texts(ref).filter((text) => text === 'two').length);
    await ref.reload();
    await eventually(() => !!ref.runId());
    await ref.stop();
    expect(counts).toEqual([1]);
  });

  it('is not sent again by retry() when it turns out to be stored on the way back to its thread', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'fails_once' });
    proxy.on(ROUTES.startRun, { afterEvents: 1, fault: 'stall' });
    void ref.submit(say('go'));
    await eventually(() => !!ref.runId());
    const threadId = ref.threadId();
    await leaveUntilClosed(ref);
    await server.settled(threadId);
    await comeBack(ref, threadId);
    expect((await ref.retry()).status).toBe('success');
    await expectInStep(ref);
  });
});
