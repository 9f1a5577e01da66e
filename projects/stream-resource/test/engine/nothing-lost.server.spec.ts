import {
  answer,
  answerOf,
  expectInStep,
  gate,
  idle,
  posts,
  running,
  say,
  setUp,
  sized,
  statuses,
  streaming,
  tab,
  texts,
} from '../resilience/harness';
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { agentUrl, server } from '../support/server';
import { afterTurn, comeBack, leaveUntilClosed, offline, rows, unsentTexts } from './support';

describe('on the way back from another thread', () => {
  it.each([
    ['has ended', 20],
    ['is still going', 300],
  ])('queued messages have gone out, after the answer that %s', async (_, words) => {
    const { ref } = await setUp({ words: 1 });
    void ref.submit(say('go'), sized(words));
    const queued = ['b', 'c'].map((prompt) => ref.submit(say(prompt)));
    await streaming(ref);
    const threadId = ref.threadId();
    await leaveUntilClosed(ref);
    await comeBack(ref, threadId);
    expect((await Promise.all(queued)).map(({ status }) => status)).toEqual(['success', 'success']);
    await expectInStep(ref);
    expect(texts(ref)).toEqual(['go', answerOf(words), 'b', 'w0', 'c', 'w0']);
  });

  it('a stopped answer is in its place, though the thread has gone on', async () => {
    const { ref } = await running();
    await ref.stop();
    const [threadId, part] = [ref.threadId(), answer(ref)];
    await leaveUntilClosed(ref);
    await server.startRun(threadId, 'long', { input: say('theirs'), ...sized(1) });
    await server.settled(threadId);
    await comeBack(ref, threadId);
    expect(rows(ref)).toEqual(['go:done', `${part}:stopped`, 'theirs:done', 'w0:done']);
  });

  it("retry() puts the whole answer in a failed one's place", async () => {
    const { ref, threadId } = await afterTurn('fails_once');
    await leaveUntilClosed(ref);
    await comeBack(ref, threadId);
    expect([rows(ref), ref.error()?.code]).toEqual([['go:done', 'one two three:failed'], 'graph']);
    await ref.retry();
    expect(rows(ref)).toEqual(['go:done', 'You said: go:done']);
  });

  it.each(['an empty conversation', 'its new id'])(
    'a first message whose thread was being created is under %s',
    async (where) => {
      const [{ proxy, ref }, other] = await Promise.all([setUp({ assistantId: 'echo' }), server.seed('echo', 'other')]);
      const response = gate();
      proxy.on(ROUTES.createThread, { forward: true, fault: 'reset', wait: response.wait });
      const sent = ref.submit(say('first'));
      const { body } = await eventually(() => proxy.requests(ROUTES.createThread)[0] ?? false);
      await leaveUntilClosed(ref, other);
      response.open();
      await sent;
      await comeBack(ref, where === 'its new id' ? body.thread_id : null);
      expect(rows(ref)).toEqual(['first:failed']);
      await ref.unsent()[0].retry();
      expect([ref.threadId(), texts(ref)]).toEqual([body.thread_id, ['first', 'You said: first']]);
    },
  );

  it('a message that did arrive is not offered again', async () => {
    const { proxy, ref, threadId } = await afterTurn('echo', { reconnect: { idleMs: 3000 } });
    proxy.on(ROUTES.startRun, { forward: true, fault: 'stall' });
    void ref.submit(say('two'));
    await eventually(() => posts(proxy).length === 2);
    await leaveUntilClosed(ref);
    await server.settled(threadId);
    await comeBack(ref, threadId);
    await ref.retry();
    expect([ref.unsent(), posts(proxy).length]).toEqual([[], 2]);
    await expectInStep(ref);
  });

  it('any number of threads keep theirs', async () => {
    const fetch = async (url) =>
      /runs\?/.test(url)
        ? Response.json([])
        : /state/.test(url)
          ? Response.json({ values: {} })
          : new Response('', { status: 429 });
    const { ref } = await setUp({ fetch });
    for (let id = 0; id <= 50; id++) {
      ref.switchThread(`t${id}`);
      await ref.submit(say(`for ${id}`));
    }
    await leaveUntilClosed(ref);
    const kept = [];
    for (const id of ['t0', 't1', 't50']) kept.push(await comeBack(ref, id).then(() => unsentTexts(ref)));
    expect(kept).toEqual([['for 0'], ['for 1'], ['for 50']]);
  });
});

it('switchThread(null) leaves a failed first message for good', async () => {
  const { proxy, ref } = await setUp();
  offline(proxy);
  await ref.submit(say('first'));
  await leaveUntilClosed(ref);
  ref.switchThread(null);
  expect([ref.messages(), ref.unsent(), ref.error()]).toEqual([[], [], undefined]);
});

it('unsent() lets each message be sent or discarded, after others have gone', async () => {
  const { proxy, ref, threadId } = await afterTurn('echo');
  proxy.on(ROUTES.startRun, { times: 3, answer: { status: 403 } });
  for (const prompt of ['a', 'b', 'c', 'sent']) await ref.submit(say(prompt));
  const [a, b, c] = ref.unsent();
  expect([a.input, a.messages, unsentTexts(ref)]).toEqual([say('a'), [ref.messages()[2]], ['a', 'b', 'c']]);
  a.discard();
  expect((await Promise.all([c.retry(), c.retry(), a.retry()])).map(({ status }) => status)).toEqual([
    'success',
    'stopped',
    'stopped',
  ]);
  expect(ref.unsent()).toEqual([b]);
  b.discard();
  await ref.retry();
  expect((await server.texts(threadId)).slice(2)).toEqual(['sent', 'You said: sent', 'c', 'You said: c']);
  await expectInStep(ref);
});

it('discard() takes the error along', async () => {
  const { proxy, ref } = await afterTurn('echo');
  proxy.on(ROUTES.startRun, { answer: { status: 403 } });
  await ref.submit(say('a'));
  ref.unsent()[0].discard();
  await expectInStep(ref);
});

it.each([
  ['switchThread()', (ref) => ref.switchThread(null)],
  ['reload()', (ref) => ref.reload()],
])('stop() during a slow restore cancels the run, though %s follows at once', async (_, follow) => {
  const { proxy, ref: first, page } = await running();
  page.close();
  const restore = gate();
  proxy.on(ROUTES.getState, { times: Infinity, wait: restore.wait });
  const { ref } = tab(proxy, { threadId: first.threadId() });
  void ref.stop();
  void follow(ref);
  expect(await statuses(first.threadId())).toEqual(['interrupted']);
  restore.open();
});

describe('after a refresh', () => {
  it.each([
    ['a failed node', 'fails_once', 'The first try failed', 'You said: go'],
    ['a node that failed after its approval', 'after_resume', 'It failed', 'Done.'],
  ])('%s shows its error, and retry() continues it', async (_, graph, cause, said) => {
    const { ref: first, again } = await afterTurn(graph);
    if (first.interrupt()) await first.submit(null, { resume: true });
    const ref = await again();
    expect(ref.error()).toMatchObject({ code: 'graph', source: 'run', message: expect.stringContaining(cause) });
    await ref.retry();
    expect([texts(ref), ref.error(), (await again()).error()]).toEqual([['go', said], undefined, undefined]);
  });

  it('a stopped run shows none', async () => {
    const { proxy, ref: first } = await running();
    await first.stop();
    const { ref } = tab(proxy, { threadId: first.threadId() });
    await idle(ref);
    expect([texts(ref), ref.error()]).toEqual([['go'], undefined]);
  });

  it.each([false, true])('versions() lead back from a regeneration that was stopped (edited: %s)', async (isEdited) => {
    let words = 1;
    const { ref: first, again } = await afterTurn('long', { config: () => ({ configurable: { words } }) });
    if (isEdited) await first.edit(first.messages()[0], 'go');
    await first.submit(say('later'));
    words = 3000;
    void first.regenerate(first.messages()[1]);
    await streaming(first);
    await first.stop();
    await eventually(() =>
      expect(first.versions(first.messages()[1])).toMatchObject({ index: 1, branches: { length: 2 } }),
    );
    expect(first.versions(first.messages()[0]).branches).toHaveLength(isEdited ? 2 : 1);

    const ref = await again();
    const versions = () => ref.versions(ref.messages()[0]);
    await eventually(() =>
      expect(versions()).toMatchObject({ index: isEdited ? 2 : 1, branches: { length: isEdited ? 3 : 2 } }),
    );
    await ref.setBranch(versions().branches[versions().index - 1]);
    expect(texts(ref)).toEqual(['go', 'w0', 'later', 'w0']);
  });
});

it('a regeneration that was stopped can be reached again from the version before it', async () => {
  let words = 1;
  const { ref } = await afterTurn('long', { config: () => ({ configurable: { words } }) });
  words = 3000;
  void ref.regenerate();
  await streaming(ref);
  await ref.stop();
  const stopped = rows(ref);
  const versions = () => ref.versions(ref.messages()[1]);
  await eventually(() => versions().branches.length === 2);
  await ref.setBranch(versions().branches[0]);
  expect(versions()).toMatchObject({ index: 0, branches: { length: 2 } });
  await ref.setBranch(versions().branches[1]);
  expect(rows(ref)).toEqual(stopped);
});

describe('a thread that another client has deleted', () => {
  it.each([
    ['a send', (ref) => ref.submit(say('two')), ['two'], 1],
    ['an edit', (ref) => ref.edit(ref.messages()[0], 'two'), ['two'], 1],
    ['a write', (ref) => ref.updateState({ note: 'x' }), [], 1],
    ['reload()', (ref) => ref.reload(), [], 0],
  ])('is missing after %s, and the input stays', async (_, act, shown, unsent) => {
    const { ref, threadId } = await afterTurn('steps');
    await eventually(() => ref.history().length > 0);
    await fetch(`${agentUrl()}/threads/${threadId}`, { method: 'DELETE' });
    await act(ref);
    expect(ref.error()).toMatchObject({ code: 'not-found', reason: 'thread-deleted' });
    expect([ref.isThreadMissing(), texts(ref), ref.value().log, ref.history(), ref.unsent().length]).toEqual([
      true,
      shown,
      undefined,
      [],
      unsent,
    ]);
  });

  it('is made anew by retry()', async () => {
    const { ref, threadId } = await afterTurn('echo');
    await fetch(`${agentUrl()}/threads/${threadId}`, { method: 'DELETE' });
    await ref.submit(say('two'));
    await ref.retry();
    expect([await server.texts(threadId), ref.isThreadMissing()]).toEqual([['two', 'You said: two'], false]);
    await expectInStep(ref);
  });

  it("is not what a gateway's 404 page means", async () => {
    const { proxy, ref } = await afterTurn('echo');
    proxy.on(ROUTES.any, { times: Infinity, answer: { status: 404, body: '<html>Not found</html>' } });
    await ref.submit(say('two'));
    await ref.reload();
    expect([ref.error()?.reason, ref.isThreadMissing(), texts(ref)]).toEqual([
      'wrong-server',
      false,
      ['go', 'You said: go', 'two'],
    ]);
  });
});

it('discard() holds for a thread that has been left', async () => {
  const { proxy, ref, threadId } = await afterTurn('echo');
  proxy.on(ROUTES.startRun, { answer: { status: 429 } });
  await ref.submit(say('oops'));
  const [entry] = ref.unsent();
  await leaveUntilClosed(ref);
  entry.discard();
  await comeBack(ref, threadId);
  expect([ref.unsent(), texts(ref)]).toEqual([[], ['go', 'You said: go']]);
});
