// Transports and servers that leave out what the real server sends: run ids, event ids, tasks, snapshots.
import { type RunRequest, type StreamEvent, StreamResourceError, type StreamTransport } from 'stream-resource';
import { ai, ask, event, human, token, values } from '../folds/script';
import { eventually } from '../support/eventually';
import { page } from '../support/page';

const [hi, more] = [human('h1', 'hi'), human('h2', 'more')];
const send = (message) => ({ messages: [message] });
const named = event('metadata', { run_id: 'run-1' });
const failure = event('error', 'boom');
const reset = new StreamResourceError('network', 'The connection was reset.');
const rows = (ref) => ref.messages().map(({ text, delivery }) => `${text}:${delivery}`);

async function* play(events: (StreamEvent | Error)[]) {
  for (const next of events) {
    if (next instanceof Error) throw next;
    yield JSON.parse(JSON.stringify(next));
  }
}

/** A ref whose runs send the given events, one list for each, and end. */
function open(runs: (StreamEvent | Error)[][], members: Partial<Record<keyof StreamTransport, unknown>> = {}) {
  const bodies: RunRequest['body'][] = [];
  const told: unknown[] = [];
  const stream = ({ body }: RunRequest) => play(runs[bodies.push(body) - 1]!);
  const ref = page().open({
    assistantId: 'agent',
    transport: { stream, ...members } as StreamTransport,
    throttle: false,
    reconnect: { maxDelayMs: 1 },
    onCustomEvent: (data) => told.push(data),
  });
  return { ref, bodies, told };
}

describe('runs without an id', () => {
  it('each tell their custom events, though an earlier run sent the same', async () => {
    const saving = event('custom', 'saving');
    const { ref, told } = open([
      [values([hi]), saving, reset],
      [values([hi, more]), saving, saving],
    ]);
    await ref.submit(send(hi));
    await ref.submit(send(more));
    expect(told).toEqual(['saving', 'saving', 'saving']);
  });

  it('keep a partial answer whose id the next run uses again', async () => {
    const { ref } = open([
      [values([hi]), token('a', 'Half'), failure],
      [values([hi, more]), token('a', 'Whole'), values([hi, more, ai('a', 'Whole')])],
    ]);
    await ref.submit(send(hi));
    await ref.submit(send(more));
    expect(rows(ref)).toEqual(['hi:done', 'Half:failed', 'more:done', 'Whole:done']);
    expect(new Set(ref.messages().map(({ key }) => key)).size).toBe(4);
  });

  it("drop their own partial answer on retry(), and no earlier turn's", async () => {
    const { ref } = open([
      [values([hi]), token('a1', 'First half'), failure],
      [values([hi, more]), token('a2', 'Second half'), failure],
      [values([hi, more]), token('a3', 'Whole'), values([hi, more, ai('a3', 'Whole')])],
    ]);
    await ref.submit(send(hi));
    await ref.submit(send(more));
    expect(await ref.retry()).toEqual({ status: 'success' });
    expect(rows(ref)).toEqual(['hi:done', 'First half:failed', 'more:done', 'Whole:done']);
  });

  it('drop the partial answers of two failed tries', async () => {
    const { ref } = open([
      [values([hi]), token('a1', 'One'), failure],
      [reset],
      [values([hi]), token('a2', 'Two'), failure],
      [values([hi]), values([hi, ai('a3', 'Whole')])],
    ]);
    await ref.submit(send(hi));
    for (const status of ['error', 'error', 'success']) expect((await ref.retry()).status).toBe(status);
    expect(rows(ref)).toEqual(['hi:done', 'Whole:done']);
  });

  it('are caught up with by history()', async () => {
    const stored: object[] = [];
    const store = (...messages: object[]) =>
      stored.unshift({
        values: { messages },
        checkpoint: { checkpoint_id: `c${stored.length + 1}` },
        parent_checkpoint: stored.length ? { checkpoint_id: `c${stored.length}` } : null,
      });
    const getHistory = async ({ before }) => (before ? [] : [...stored]);
    const { ref } = open([[values([hi])], [values([hi, more])]], { getHistory });
    const ids = () => ref.history().map(({ checkpoint }) => checkpoint.checkpoint_id);
    store(hi);
    await ref.submit(send(hi));
    await eventually(() => expect(ids()).toEqual(['c1']));
    store(hi, more);
    await ref.submit(send(more));
    expect(ids()).toEqual(['c1', 'c2']);
  });
});

describe('an end event without a status', () => {
  it('ends a run that has no id to ask about', async () => {
    const getRun = jest.fn();
    const { ref } = open([[values([hi, ai('a', 'Hello')]), event('end', null)]], { getRun });
    expect(await ref.submit(send(hi))).toEqual({ status: 'success' });
    expect([rows(ref), getRun.mock.calls]).toEqual([['hi:done', 'Hello:done'], []]);
  });

  it("leaves the outcome to the run's own status", async () => {
    const getRun = async () => ({ run_id: 'run-1', status: 'error' });
    const { ref } = open([[named, values([hi]), event('end', null)]], { getRun });
    expect(await ref.submit(send(hi))).toMatchObject({ status: 'error', error: { code: 'graph' } });
  });
});

describe('a state that holds only values', () => {
  const getState = async () => ({ values: { messages: [hi] } });

  it('leaves the interrupt that the stream told pending', async () => {
    const { ref, bodies } = open([[values([hi]), event('updates', ask('q'))], [values([hi])]], { getState });
    expect((await ref.submit(send(hi))).status).toBe('interrupted');
    expect(ref.interrupts()).toEqual([{ id: 'q', value: 'q?' }]);
    expect((await ref.submit(null, { resume: 'yes' })).status).toBe('success');
    expect([bodies[1]!.command, ref.interrupts()]).toEqual([{ resume: { q: 'yes' } }, []]);
  });

  it('does not pass for a finished step, so retry() continues', async () => {
    const { ref, bodies } = open([[values([hi]), failure], [values([hi, ai('a', 'Hello')])]], { getState });
    await ref.submit(send(hi));
    await ref.retry();
    expect([bodies[1]?.input ?? null, rows(ref)]).toEqual([null, ['hi:done', 'Hello:done']]);
  });
});

describe('a resume that sends no snapshot', () => {
  const paused = [values([hi]), event('updates', ask('q'))];

  it.each([
    ['no state', {}],
    ['a state without tasks', { getState: async () => ({ values: { messages: [hi, ai('a', 'Done')] } }) }],
  ])('ends its interrupt, on a transport with %s', async (_, members) => {
    const { ref } = open([paused, [token('a', 'Done')]], members);
    await ref.submit(send(hi));
    expect(await ref.submit(null, { resume: 'yes' })).toEqual({ status: 'success' });
    expect([ref.interrupts(), rows(ref)]).toEqual([[], ['hi:done', 'Done:done']]);
  });
});

describe('a lost run on a transport with only stream()', () => {
  const lost = [named, values([hi]), token('a1', 'Half'), reset];

  it('is continued by retry(), as it cannot be joined', async () => {
    const { ref, bodies } = open([lost, [values([hi]), values([hi, ai('a2', 'Whole')])]]);
    expect((await ref.submit(send(hi))).error?.code).toBe('network');
    expect(await ref.retry()).toEqual({ status: 'success' });
    expect([bodies[1]!.input ?? null, rows(ref)]).toEqual([null, ['hi:done', 'Whole:done']]);
  });

  it('is not cancelled by stop(), which would only fail', async () => {
    const { ref } = open([lost]);
    await ref.submit(send(hi));
    await ref.stop();
    expect(ref.error()?.code).toBe('network');
  });
});

describe('a lost run on a transport that cannot join', () => {
  it('is polled to its end by retry()', async () => {
    let status = 'running';
    const getRun = async () => {
      if (status === 'running') throw new StreamResourceError('auth', 'The token has expired.');
      return { run_id: 'run-1', status };
    };
    const getState = async () => ({ values: { messages: [hi, ai('a', 'Half and whole')] }, next: [], tasks: [] });
    const { ref, bodies } = open([[named, values([hi]), token('a', 'Half'), reset]], { getRun, getState });
    expect((await ref.submit(send(hi))).error?.code).toBe('auth');
    status = 'success';
    expect(await ref.retry()).toEqual({ status: 'success', runId: 'run-1' });
    expect([bodies.length, rows(ref)]).toEqual([1, ['hi:done', 'Half and whole:done']]);
  });
});

describe('a replay whose events have no ids', () => {
  it.each([
    ['with', [named]],
    ['without', []],
  ])('is taken once, %s a metadata event', async (_, opening) => {
    const start = [...opening, values([hi]), event('custom', 1), token('a', 'One ')];
    const rest = [token('a', 'two'), event('custom', 2), event('end', { status: 'success' })];
    const { ref, told } = open([], {
      stream: ({ onOpen }) => (onOpen('run-1'), play([...start, reset])),
      joinStream: () => play([...start, ...rest]),
    });
    await ref.submit(send(hi));
    expect([rows(ref), told]).toEqual([
      ['hi:done', 'One two:done'],
      [1, 2],
    ]);
  });
});
