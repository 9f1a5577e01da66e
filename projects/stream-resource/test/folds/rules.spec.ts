import { StreamResourceError } from 'stream-resource';
import { ai, ask, chunk, event, pythonChunk, Script, started, task, token, values } from './script';

const refused = () => new StreamResourceError('http', 'Refused.', { status: 400 });

describe('a root snapshot is the truth', () => {
  it('replaces the previous one, edits and removals included', async () => {
    const { script, agent, hi } = await started();
    await script.emit(values([hi, ai('a', 'one'), ai('b', 'two')], { count: 1 }));
    const key = script.keyOf('two');
    await script.emit(values([ai('b', 'edited')]));
    expect(script.rows).toEqual(['edited:done']);
    expect(script.last.key).toBe(key);
    expect(agent.value()).not.toHaveProperty('count');
  });

  it('takes a field that an item of a list has gained or lost', async () => {
    const { script, agent, hi } = await started();
    for (const steps of [[{ n: 1 }], [{ n: 1, isDone: true }], [{ n: 1 }]]) {
      await script.emit(values([hi], { plan: { title: 'plan', steps } }));
      expect(agent.value().plan!.steps).toEqual(steps);
    }
  });

  it('keeps the identity of what did not change, and of nothing else', async () => {
    const { script, agent, hi } = await started();
    await script.emit(values([hi, ai('a', 'one')], { plan: { title: 'old', steps: [{ n: 1 }] } }));
    const before = agent.value();
    await script.emit(values([hi, ai('a', 'one')], { plan: { title: 'old', steps: [{ n: 1 }] } }));
    expect(agent.value()).toBe(before);
    await script.emit(values([ai('a', 'one')], { plan: { title: 'new', steps: [{ n: 1 }] } }));
    expect(script.last).toBe(before.messages[1]);
    expect(agent.value().plan!.steps).toBe(before.plan!.steps);
    expect([before.plan!.title, agent.value().plan!.title]).toEqual(['old', 'new']);
  });

  it('holds once what a new message repeats of an earlier one, and takes nothing else from it', async () => {
    const { script, agent, hi } = await started();
    const first = ai('a', 'one', { name: 'writer', response_metadata: { model: 'm' }, additional_kwargs: { n: 1 } });
    const second = ai('b', 'two', { response_metadata: { model: 'm' }, additional_kwargs: {} });
    await script.emit(values([hi, first]), values([hi, first, second]));
    const [, one, two] = agent.messages();
    expect(two!.response_metadata).toBe(one!.response_metadata);
    expect([two!.id, two!.text, two!.name, two!.additional_kwargs]).toEqual(['b', 'two', undefined, {}]);
  });
});

describe('the overlay ends with its step', () => {
  it('shows input at once, under a UUID that the server keeps', async () => {
    const script = new Script();
    void script.agent.submit({ messages: [{ role: 'user', content: 'hi' }] });
    expect(script.rows).toEqual(['hi:sending']);
    const { id, key } = script.last;
    expect(id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
    await script.emit(values([{ type: 'human', id, content: 'hi' }]));
    expect(script.bodies[0]!.input).toEqual({ messages: [{ role: 'user', content: 'hi', id }] });
    expect(script.agent.messages()).toMatchObject([{ key, delivery: 'done' }]);
  });

  it('hands a streamed key to the committed message, and drops what was not committed', async () => {
    const { script, hi } = await started();
    await script.emit(token('x', 'routing'), token('a', 'answer'));
    expect(script.rows).toEqual(['hi:done', 'routing:done', 'answer:streaming']);
    const { key } = script.last;
    await script.emit(values([hi, ai('a', 'answer!')]));
    expect(script.rows).toEqual(['hi:done', 'answer!:done']);
    expect(script.last.key).toBe(key);
  });

  it('ends no step with a state that is fetched in mid-run', async () => {
    const { script, agent, hi } = await started();
    await script.emit(token('a', 'par'));
    const { key } = script.last;
    agent.disconnect();
    script.state = { values: { messages: [hi] }, tasks: [task('agent')], metadata: { run_id: 'run-1' } };
    script.running = [{ run_id: 'run-1', status: 'running' }];
    await agent.reload();
    expect(script.last).toMatchObject({ key, text: 'par' });
    await script.emit(event('metadata', { run_id: 'run-1' }), values([hi]), token('a', 'p'));
    expect(script.last).toMatchObject({ key, text: 'par' });
    await script.emit(token('a', 'artial'));
    expect(script.rows).toEqual(['hi:done', 'partial:streaming']);
    expect(script.last.key).toBe(key);
  });

  it("keeps a finished sibling's message through a pause and the resumed run's first snapshot", async () => {
    const { script, agent, hi } = await started();
    const note = ai('a', 'note');
    await script.emit(token('a', 'note', 'writer'), event('values', ask('ok')));
    const { key } = script.last;
    await script.end({
      values: { messages: [hi, note] },
      next: ['asker'],
      tasks: [task('asker', { interrupts: ask('ok').__interrupt__ }), task('writer', { result: { messages: [note] } })],
    });
    void agent.submit(null, { resume: true });
    for (const snapshot of [values([hi]), values([hi, note])]) {
      await script.emit(snapshot);
      expect(script.rows).toEqual(['hi:done', 'note:done']);
      expect(script.last.key).toBe(key);
    }
  });
});

describe('identity comes from ids, tasks and position', () => {
  it('keeps apart two messages with one text', async () => {
    const { script, hi } = await started();
    await script.emit(token('a', 'same'), values([hi, ai('a', 'same')]), token('b', 'same'));
    expect(script.rows).toEqual(['hi:done', 'same:done', 'same:streaming']);
  });

  it("continues a provider's id with an lc_run-- id, but not after a last chunk", async () => {
    const { script } = await started();
    await script.emit(pythonChunk('a', 'one'), pythonChunk('lc_run--1', ' two'));
    await script.emit(pythonChunk('b', 'three', { chunk_position: 'last' }), pythonChunk('lc_run--2', 'four'));
    expect(script.rows).toEqual(['hi:done', 'one two:done', 'three:done', 'four:streaming']);
  });

  it('makes no message of a chunk with nothing to show', async () => {
    const { script } = await started();
    await script.emit(token('a', ''), token('b', []), chunk(ai('c', '', { usage_metadata: { total_tokens: 1 } })));
    expect(script.rows).toEqual(['hi:done']);
  });

  it('ignores a chunk for a committed message, and an event whose id has come before', async () => {
    const { script, agent, hi } = await started();
    const repeated = { ...token('b', 'two'), id: '7' };
    await script.emit(values([hi, ai('a', 'one')]), repeated);
    const before = agent.messages();
    await script.emit(token('a', 'one'), repeated);
    expect(agent.messages()).toBe(before);
    expect(script.rows).toEqual(['hi:done', 'one:done', 'two:streaming']);
  });
});

describe('what the user saw or typed stays', () => {
  it.each(['stopped', 'failed'])('keeps a %s answer in its place through later turns', async (delivery) => {
    const { script, agent, hi } = await started();
    await script.emit(token('a', 'part'));
    const { key } = script.last;
    await (delivery === 'stopped' ? agent.stop() : script.end({ values: { messages: [hi] } }, 'error'));
    const again = await script.say('again', [hi]);
    await script.emit(token('b', 'whole'), values([hi, again, ai('b', 'whole')]));
    expect(script.rows).toEqual(['hi:done', `part:${delivery}`, 'again:done', 'whole:done']);
    expect(script.keyOf('part')).toBe(key);
  });

  it('keeps input that never reached the server, and sends it on retry()', async () => {
    const script = new Script();
    script.refusal = refused();
    await script.agent.submit({ messages: [{ role: 'user', content: 'hi' }] });
    expect(script.rows).toEqual(['hi:failed']);
    const { id, key } = script.last;
    void script.agent.retry();
    await script.emit(values([{ type: 'human', id, content: 'hi' }]));
    expect(script.bodies.map(({ input }) => input)).toEqual([{ messages: [{ role: 'user', content: 'hi', id }] }]);
    expect(script.agent.messages()).toMatchObject([{ key, delivery: 'done' }]);
  });
});

describe('interrupts', () => {
  async function paused() {
    const { script, agent, hi } = await started();
    await script.emit(event('values', ask('one')), event('values', ask('two')));
    const tasks = ['one', 'two'].map((id) => task(id, { interrupts: ask(id).__interrupt__ }));
    await script.end({ values: { messages: [hi] }, next: ['one', 'two'], tasks });
    return { script, agent, pending: () => agent.interrupts().map(({ id }) => id) };
  }

  it('accumulate by id, and never touch the state', async () => {
    const { script, agent } = await started();
    const before = agent.value();
    await script.emit(event('updates', ask('one')), event('values', ask('one')), event('values', ask('two')));
    expect(agent.interrupts()).toEqual(ask('one', 'two').__interrupt__);
    expect(agent.value()).toBe(before);
  });

  it.each([false, 0, '', null])('are answered with %p by id, the first by default', async (resume) => {
    const { script, agent, pending } = await paused();
    void agent.submit(null, { resume });
    await script.emit();
    expect(script.bodies[1]!.command!.resume).toEqual({ one: resume });
    expect(pending()).toEqual(['two']);
  });

  it('are answered by interruptId', async () => {
    const { script, agent, pending } = await paused();
    void agent.submit(null, { resume: 'yes', interruptId: 'two' });
    await script.emit();
    expect(script.bodies[1]!.command!.resume).toEqual({ two: 'yes' });
    expect(pending()).toEqual(['one']);
  });

  it('are pending again if the request fails', async () => {
    const { script, agent, pending } = await paused();
    script.refusal = refused();
    expect(await agent.submit(null, { resume: true })).toMatchObject({ status: 'error' });
    expect(pending()).toEqual(['one', 'two']);
  });
});

describe('one publish', () => {
  it('has written every signal by the time that a callback runs', async () => {
    const seen: unknown[] = [];
    const { script, agent, hi } = await started({
      onCustomEvent: () => seen.push(agent.customEvent()),
      onFinish: () => seen.push([agent.isLoading(), agent.status(), agent.runId(), agent.value().count]),
    });
    await script.emit(event('custom', 'half'), values([hi], { count: 1 }));
    await script.end();
    expect(seen).toEqual(['half', [false, 'resolved', null, 1]]);
  });

  it('holds tokens back for the throttle, but not an interrupt', async () => {
    const { script, agent } = await started({ throttle: 60_000 });
    await script.emit(token('a', 'one'), token('a', ' two'));
    expect(script.last.text).toBe('one');
    await script.emit(event('values', ask('ok')));
    expect([script.last.text, agent.interrupt()?.id]).toEqual(['one two', 'ok']);
  });

  it('shows the end at once', async () => {
    const { script, agent, hi } = await started({ throttle: 60_000 });
    await script.emit(values([hi, ai('a', 'one')]));
    await script.end();
    expect([script.rows, agent.isLoading()]).toEqual([['hi:done', 'one:done'], false]);
  });

  it('shows an error at once, and goes on publishing after it', async () => {
    const { script, agent, hi } = await started({ throttle: 60_000 });
    await script.end({ values: { messages: [hi] } }, 'error');
    expect([agent.error()?.code, agent.value().messages.length]).toEqual(['graph', 1]);
    void agent.submit({ messages: [{ role: 'user', content: 'again' }] });
    expect([agent.error(), agent.isLoading(), script.last.text]).toEqual([undefined, true, 'again']);
  });
});
