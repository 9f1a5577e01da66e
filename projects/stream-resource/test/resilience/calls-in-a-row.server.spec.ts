// A user who acts again before the last action has had its effect.
import { eventually } from '../support/eventually';
import { ROUTES } from '../support/proxy';
import { server } from '../support/server';
import { deliveries, expectInStep, gate, posts, say, setUp, sized, streaming, texts } from './harness';

const statusesOf = async (outcomes) => (await Promise.all(outcomes)).map(({ status }) => status);
const prompts = (ref) =>
  ref.messages().flatMap(({ type, text, delivery }) => (type === 'human' ? `${text}:${delivery}` : []));

describe('retry() called twice', () => {
  it('repeats a failed node once', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'fails_once' });
    await ref.submit(say('hi'));
    await Promise.all([ref.retry(), ref.retry()]);
    expect([texts(ref), posts(proxy).length]).toEqual([['hi', 'You said: hi'], 2]);
    await expectInStep(ref);
  });

  it('does not reach back to a send that the user has moved on from', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    for (const prompt of ['abandoned', 'sent', 'wanted']) {
      if (prompt !== 'sent') proxy.on(ROUTES.startRun, { answer: { status: 400 } });
      await ref.submit(say(prompt));
    }
    await Promise.all([ref.retry(), ref.retry()]);
    expect(prompts(ref)).toEqual(['abandoned:failed', 'sent:done', 'wanted:done']);
  });
});

describe.each([
  ['an edit', (ref) => ref.edit(ref.messages()[0], 'changed'), ['changed', 'You said: changed']],
  ['a regeneration', (ref) => ref.regenerate(), ['hi', 'You said: hi']],
])('stop() during %s that still looks for its checkpoint', (_, fork, forked) => {
  it('starts no run, and leaves the branch and its history as they were', async () => {
    const { proxy, ref } = await setUp({ assistantId: 'echo' });
    await ref.submit(say('hi'));
    const lookup = gate();
    proxy.on(ROUTES.history, { wait: lookup.wait });
    const outcome = fork(ref);
    await eventually(() => proxy.requests(ROUTES.history).length > 0);
    await ref.stop();
    expect([await outcome, ref.isLoading()]).toEqual([{ status: 'stopped' }, false]);
    expect(texts(ref).slice(0, 2)).toEqual(['hi', 'You said: hi']);
    lookup.open();
    const { length } = await server.history(ref.threadId());
    await eventually(() => expect(ref.history()).toHaveLength(length));
    await ref.loadMoreHistory();
    expect([ref.history().length, posts(proxy).length]).toEqual([length, 1]);
    await ref.retry();
    expect(texts(ref)).toEqual(forked);
    await expectInStep(ref);
  });
});

describe('a send right after updateState()', () => {
  it.each(['interrupt', 'rollback', 'reject'] as const)('waits for the write under %s', async (multitaskStrategy) => {
    const { ref } = await setUp({ assistantId: 'steps', multitaskStrategy });
    await ref.submit(say('one'));
    const outcomes = [ref.updateState({ note: 'written' }), ref.submit(say('two'))];
    expect(await statusesOf(outcomes)).toEqual(['success', 'success']);
    expect(texts(ref)).toEqual(['one', 'Note: none', 'two', 'Note: written']);
  });

  it.each(['interrupt', 'rollback', 'reject'] as const)(
    'is no rival of a write that has not started, under %s',
    async (multitaskStrategy) => {
      const threadId = await server.seed('steps', 'one');
      const { ref } = await setUp({ assistantId: 'steps', threadId, multitaskStrategy });
      const outcomes = [ref.updateState({ note: 'written' }), ref.submit(say('two'))];
      expect(await statusesOf(outcomes)).toEqual(['success', 'success']);
      expect(texts(ref)).toEqual(['one', 'Note: none', 'two', 'Note: written']);
    },
  );

  it('replaces the run, but not a write that waited behind it', async () => {
    const { ref } = await setUp({ words: 1000, multitaskStrategy: 'interrupt' });
    const first = ref.submit(say('one'));
    await streaming(ref);
    const outcomes = [first, ref.updateState(say('written')), ref.submit(say('two'), sized(1))];
    expect(await statusesOf(outcomes)).toEqual(['stopped', 'success', 'success']);
    expect(await server.texts(ref.threadId())).toEqual(['one', 'written', 'two', 'w0']);
  });
});

describe('a third send', () => {
  it('replaces the second under interrupt, while the first is still being cancelled', async () => {
    const { proxy, ref } = await setUp({ words: 1000, multitaskStrategy: 'interrupt' });
    const first = ref.submit(say('one'));
    await streaming(ref);
    const outcomes = [first, ref.submit(say('two'), sized(1)), ref.submit(say('three'), sized(1))];
    expect(await statusesOf(outcomes)).toEqual(['stopped', 'stopped', 'success']);
    expect([prompts(ref), posts(proxy).length]).toEqual([['one:done', 'two:failed', 'three:done'], 2]);
  });

  it.each([
    ['interrupt', ['success', 'stopped', 'success']],
    ['reject', ['success', 'success', 'error']],
  ] as const)('competes under %s with a second that waits for a write', async (multitaskStrategy, expected) => {
    const { ref } = await setUp({ assistantId: 'steps', multitaskStrategy });
    await ref.submit(say('one'));
    const outcomes = [ref.updateState({ note: 'written' }), ref.submit(say('two')), ref.submit(say('three'))];
    expect(await statusesOf(outcomes)).toEqual(expected);
    expect([texts(ref).at(-1), deliveries(ref).filter((one) => one === 'failed').length]).toEqual(['Note: written', 1]);
  });
});
