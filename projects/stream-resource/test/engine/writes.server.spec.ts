import { gate, idle, posts, say, setUp, sized, streaming, texts } from '../resilience/harness';
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import { afterTurn, offline, questions } from './support';

const TURN = ['first', 'second', 'third'];
const writes = (proxy) => proxy.requests(ROUTES.updateState);
const logs = async (ref) => [ref.value().log, (await server.state(ref.threadId())).values.log];

describe('a write and an approval', () => {
  it('that it has waited for, in order with later writes', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'project_agent' });
    const run = ref.submit(say('go'));
    const written = [ref.updateState({ files: ['one'] }), ref.updateState({ files: ['two'] })];
    await run;
    expect([questions(ref), ref.isLoading(), ref.queue().length, writes(proxy)]).toEqual([
      ['Approve the plan?'],
      false,
      2,
      [],
    ]);
    await Promise.all([ref.submit(null, { resume: { approved: true } }), ...written]);
    expect(ref.value().files).toEqual(['main.ts', 'README.md', 'one', 'two']);
  });

  it('that another tab has raised', async () => {
    const { proxy, ref, again } = await afterTurn('project_agent');
    await ref.submit(null, { resume: { approved: false } });
    await (await again()).submit(say('again'));
    void ref.updateState({ progress: 1 });
    await eventually(() => questions(ref).length > 0 && !ref.isLoading());
    expect([ref.queue().length, writes(proxy)]).toEqual([1, []]);
  });

  it('that the user sees: it is refused, and stays unsent', async () => {
    const { proxy, ref } = await afterTurn('project_agent');
    const { error } = await ref.updateState({ progress: 7 });
    expect(error).toMatchObject({ code: 'busy', message: expect.stringContaining('command.update') });
    expect({ asked: questions(ref), writes: writes(proxy), unsent: ref.unsent().length }).toEqual({
      asked: ['Approve the plan?'],
      writes: [],
      unsent: 1,
    });
  });

  it('that the user sees: with asNode it goes at once, and the question is asked again when the run continues', async () => {
    const { ref, again } = await afterTurn('project_agent');
    expect(await ref.updateState({ progress: 7 }, { asNode: 'planner' })).toEqual({ status: 'success' });
    const view = (one) => [texts(one), one.value().progress, one.interrupts(), one.nextNodes()];
    expect(view(ref)).toEqual(view(await again()));
    expect(ref.value().progress).toBe(7);
    await ref.submit(null);
    expect(questions(ref)).toEqual(['Approve the plan?']);
  });
});

describe('a write is applied once', () => {
  it.each([
    ['offline', offline],
    ['refused', (proxy) => proxy.on(ROUTES.updateState, { answer: { status: 403 } })],
    ['lost on its way', (proxy) => proxy.on(ROUTES.updateState, { answer: { status: 504 } })],
  ])('by retry() after it was %s', async (_, breakIt) => {
    const { proxy, ref } = await afterTurn('steps');
    const mend = breakIt(proxy);
    expect((await ref.updateState({ log: ['mine'] })).error?.source).toBe('write');
    expect(ref.unsent()).toMatchObject([{ input: { log: ['mine'] }, messages: [] }]);
    mend();
    expect(await Promise.all([ref.retry(), ref.retry()])).toEqual([{ status: 'success' }, { status: 'success' }]);
    expect([await logs(ref), ref.unsent(), ref.error()]).toEqual([Array(2).fill([...TURN, 'mine']), [], undefined]);
  });

  it('when its answer is lost', async () => {
    const { proxy, ref } = await afterTurn('steps');
    proxy.on(ROUTES.updateState, { forward: true, fault: 'reset' });
    expect(await ref.updateState({ log: ['mine'] })).toEqual({ status: 'success' });
    expect(await logs(ref)).toEqual(Array(2).fill([...TURN, 'mine']));
  });

  it.each([
    ['it arrived', { forward: true }],
    ['it did not', {}],
  ])('when the network goes with its answer, another client writes and runs, and %s', async (_, rule) => {
    const { proxy, ref, again } = await afterTurn('steps');
    const other = await again();
    let mend;
    proxy.on(ROUTES.updateState, { ...rule, fault: 'reset', wait: async () => (mend = offline(proxy)) });
    expect((await ref.updateState({ log: ['mine'] })).status).toBe('error');
    mend();
    await other.updateState({ note: 'theirs' });
    await other.submit(say('more'));
    await ref.retry();
    const [shown, stored] = await logs(ref);
    expect([shown, stored.filter((line) => line === 'mine')]).toEqual([stored, ['mine']]);
  });

  it('when it is stopped on its way', async () => {
    const { proxy, ref } = await afterTurn('steps');
    const request = gate();
    proxy.on(ROUTES.updateState, { wait: request.wait });
    const written = ref.updateState({ log: ['mine'] });
    await eventually(() => writes(proxy).length > 0);
    expect([ref.isLoading(), ref.isRunning()]).toEqual([true, false]);
    const stopped = ref.stop();
    expect([await written, ref.isLoading()]).toEqual([{ status: 'stopped' }, false]);
    request.open();
    await stopped;
    await ref.retry();
    expect([await logs(ref), ref.unsent()]).toEqual([Array(2).fill([...TURN, 'mine']), []]);
  });

  it('when the state cannot be fetched after it', async () => {
    const { proxy, ref } = await afterTurn('steps');
    let mend;
    proxy.on(ROUTES.updateState, { wait: async () => (mend = offline(proxy)) });
    expect([await ref.updateState({ log: ['mine'] }), ref.error()?.source]).toEqual([{ status: 'success' }, 'restore']);
    mend();
    await ref.retry();
    expect([await logs(ref), ref.error()]).toEqual([Array(2).fill([...TURN, 'mine']), undefined]);
  });
});

it('keeps a write that waited when the user stops', async () => {
  const { ref } = await setUp();
  void ref.submit(say('go'), sized(3000));
  const written = ref.updateState(say('note'));
  await streaming(ref);
  await ref.stop();
  expect(await written).toEqual({ status: 'stopped' });
  await ref.unsent()[0].retry();
  expect(await server.texts(ref.threadId())).toEqual(['go', 'note']);
});

it('retries a failed write, and not the run that was stopped before it', async () => {
  const { proxy, ref } = await setUp();
  void ref.submit(say('go'), sized(3000));
  await streaming(ref);
  await ref.stop();
  proxy.on(ROUTES.updateState, { answer: { status: 403 } });
  expect((await ref.updateState(say('note'))).status).toBe('error');
  expect(await ref.retry()).toEqual({ status: 'success' });
  expect([await server.texts(ref.threadId()), posts(proxy).length]).toEqual([['go', 'note'], 1]);
});

it('does not put a failed write over a later one', async () => {
  const { proxy, ref } = await afterTurn('steps');
  proxy.on(ROUTES.updateState, { answer: { status: 403 } });
  await ref.updateState({ note: 'old' });
  await ref.updateState({ note: 'new' });
  await ref.retry();
  proxy.on(ROUTES.startRun, { answer: { status: 403 } });
  await ref.submit(say('again'));
  await ref.retry();
  await idle(ref);
  expect([texts(ref).at(-1), ref.unsent().map(({ input }) => input), posts(proxy).length]).toEqual([
    'Note: new',
    [{ note: 'old' }],
    3,
  ]);
});

it.each([
  ['by its first message', undefined, 'Plan a trip'],
  ['unless it has a title', { title: 'Own' }, 'Own'],
])('names a thread that began with a write %s', async (_, threadMetadata, title) => {
  const { ref } = await setUp({ assistantId: 'steps', threadMetadata });
  await ref.updateState({ note: 'first' });
  for (const prompt of ['Plan a trip', 'Second']) await ref.submit(say(prompt));
  expect((await server.request(`/threads/${ref.threadId()}`)).metadata.title).toBe(title);
});
