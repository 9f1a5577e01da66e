// The document is a list of marks, each made once by the user, the agent or another tab. None may go unless the user
// chooses so in a conflict.
import fc from 'fast-check';
import { sharedState, StreamResourceError } from 'stream-resource';
import { TestServer } from '../../testing/src/test-server';
import { propertySettings } from '../property/settings';
import { page } from '../support/page';
import { ask } from './support';

const THREADS = ['one', 'two'];

const anyStep = fc.oneof(
  { weight: 6, arbitrary: fc.constant(['type']) },
  { weight: 6, arbitrary: fc.tuple(fc.constant('wait'), fc.constantFrom(0, 10, 20, 30, 500, 510, 1100, 5000)) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('play'), fc.constantFrom('write', 'finish', 'pause', 'fail')) },
  { weight: 2, arbitrary: fc.tuple(fc.constant('breakNext'), fc.constantFrom('request', 'write', 'answer', 'state')) },
  { weight: 1, arbitrary: fc.tuple(fc.constant('choose'), fc.constantFrom('mine', 'theirs', 'both')) },
  { weight: 6, arbitrary: fc.constantFrom(['send'], ['send'], ['save'], ['switch'], ['stop'], ['writeElsewhere']) },
);

class World {
  readonly app = page();
  readonly server = new TestServer('messages', () => {});
  /** The marks that each thread has to end up with, and those that it may hold. */
  readonly owed = { one: new Set<string>(), two: new Set<string>() };
  readonly made = { one: new Set<string>(), two: new Set<string>() };
  /** Those that the user has typed since coming to the thread. */
  inSight: string[] = [];
  readonly faults: string[] = [];
  readonly erasedApprovals: string[] = [];
  threadId = 'one';
  count = 0;
  inFlight = 0;
  readonly agent;
  readonly doc;

  constructor() {
    for (const id of THREADS) this.server.addThread(id, {}).seed({ values: { marks: [] } });
    const plain = ['getState', 'getHistory', 'listRuns', 'getRun', 'cancelRun', 'updateState', 'createThread'];
    const transport = {
      stream: (request) => this.server.stream(request),
      joinStream: (request) => this.server.joinStream(request),
      ...Object.fromEntries(plain.map((member) => [member, (request) => this.request(member, request)])),
    };
    this.agent = this.app.open({ assistantId: 'a', threadId: 'one', transport, initialValues: { marks: [] } });
    this.doc = sharedState(this.agent, 'marks');
  }

  stored(id = this.threadId): string[] {
    return this.server.threads.get(id).head.values.marks;
  }

  runOn(id: string) {
    return this.server.runs.find((run) => run.isOpen && run.thread.id === id);
  }

  /** Each request takes 10 ms to the server and 10 ms back. */
  async request(member: string, request) {
    const travel = async (...faults: unknown[]) => {
      await new Promise((resolve) => setTimeout(resolve, 10));
      if (faults.includes(this.faults[0] ?? 'none')) throw new StreamResourceError('network', this.faults.shift());
    };
    const isWrite = member === 'updateState';
    this.inFlight++;
    try {
      await travel('request', isWrite && 'write');
      if (isWrite && this.runOn(request.threadId)) throw new StreamResourceError('busy', 'Running', { status: 409 });
      const { tasks } = this.server.threads.get(request.threadId).head;
      if (isWrite && tasks.some(({ interrupts }) => interrupts.length)) this.erasedApprovals.push(request.threadId);
      const answer = await this.server[member](request);
      await travel(isWrite && 'answer', member === 'getState' && 'state');
      return answer;
    } finally {
      this.inFlight--;
    }
  }

  mark(by: string, id = this.threadId): string {
    const mark = `${by}${this.count++}`;
    for (const marks of [this.owed[id], this.made[id]]) marks.add(mark);
    return mark;
  }

  type() {
    const mark = this.mark('user');
    this.doc.update((marks) => [...marks, mark]);
    this.inSight.push(mark);
  }

  wait(ms: number) {
    return jest.advanceTimersByTimeAsync(ms);
  }

  save() {
    void this.doc.save();
  }

  send() {
    void (this.agent.interrupt() ? this.agent.submit(null, { resume: true }) : this.agent.submit(ask('Go')));
  }

  stop() {
    void this.agent.stop();
  }

  switch() {
    this.agent.switchThread((this.threadId = THREADS.find((id) => id !== this.threadId)));
    this.inSight = [];
  }

  breakNext(fault: string) {
    this.faults.push(fault);
  }

  play(move: string) {
    const run = this.server.runs.find(({ isOpen }) => isOpen);
    if (move === 'write') run?.step({ marks: [...run.values.marks, this.mark('agent', run.thread.id)] });
    else if (move === 'pause') run?.pause([{ id: `question${this.count++}`, value: 'Proceed?' }]);
    else run?.end(move === 'fail' ? 'error' : 'success', 'The graph failed');
  }

  /** No server can refuse a write for being late, so a tab that writes within one round trip of ours is left out. */
  async writeElsewhere() {
    const { threadId } = this;
    if (this.inFlight || this.runOn(threadId)) return;
    await this.server.updateState({ threadId, values: { marks: [...this.stored(), this.mark('tab')] } });
  }

  choose(choice: string) {
    const [mine, theirs] = [this.doc(), this.doc.conflict()];
    if (!theirs) return;
    const [kept, dropped] = choice === 'theirs' ? [theirs, mine] : [mine, theirs];
    if (choice === 'both') this.doc.set([...new Set([...theirs, ...mine, this.mark('user')])]);
    else for (const mark of dropped) if (!kept.includes(mark)) this.owed[this.threadId].delete(mark);
    if (choice === 'theirs') this.inSight = [];
    void (choice === 'theirs' ? this.doc.takeTheirs() : this.doc.keepMine());
  }

  /** The network heals, and the user sees to whatever is left on the open thread. */
  async tidyUp() {
    this.faults.length = 0;
    for (let round = 0; round < 6; round++) {
      while (this.server.runs.some(({ isOpen }) => isOpen)) this.play('finish');
      await this.wait(2000);
      for (const { cancel } of this.agent.queue()) cancel();
      if (this.agent.error()?.source === 'restore') void this.agent.reload();
      else if (this.agent.interrupt()) this.send();
      else if (this.doc.conflict()) this.choose('both');
      await this.wait(30_000);
    }
  }
}

beforeEach(() => jest.useFakeTimers({ doNotFake: ['queueMicrotask', 'nextTick'] }));
afterEach(() => jest.useRealTimers());

it('loses no keystroke, and no change of the agent, whatever comes between them', async () => {
  const play = async (steps) => {
    const world = new World();
    try {
      for (const [name, argument] of steps) {
        await world[name](argument);
        await world.wait(0);
        expect(world.doc()).toEqual(expect.arrayContaining(world.inSight));
        expect([...world.made[world.threadId]]).toEqual(expect.arrayContaining(world.doc()));
      }
      for (let left = THREADS.length; left; left--) {
        await world.tidyUp();
        expect([world.doc.isDirty(), world.doc.error()]).toEqual([false, undefined]);
        expect(world.stored()).toEqual(expect.arrayContaining([...world.owed[world.threadId]]));
        world.switch();
      }
      expect([world.erasedApprovals, world.app.errors]).toEqual([[], []]);
    } finally {
      world.app.close();
      jest.clearAllTimers();
    }
  };
  await fc.assert(fc.asyncProperty(fc.array(anyStep, { maxLength: 60, size: 'max' }), play), propertySettings(150));
}, 600_000);
