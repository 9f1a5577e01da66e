import { setImmediate as drainPromises } from 'node:timers/promises';
import { type Random, seeded, type World } from './world';

/** Far longer than any scenario needs. */
const PATIENCE_MS = 120_000;

/** One case as it unfolds: its fake time, what has happened, and what went wrong. */
export class Story {
  readonly faults: string[] = [];
  readonly log: string[] = [];
  /** Called whenever the timers of one moment have fired, and their promises have settled. */
  onTick = () => {};
  private readonly startedAt = Date.now();

  constructor(readonly random: Random) {}

  readonly trace = (line: string) => void this.log.push(`${Date.now() - this.startedAt} ${line}`);

  readonly report = (fault: string) => {
    this.trace(`FAULT ${fault}`);
    this.faults.push(fault);
  };

  expect(fault: string, actual: unknown, expected: unknown): void {
    const [left, right] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (left !== right) this.report(`${fault}: ${left} is not ${right}`);
  }

  async wait(ms: number): Promise<void> {
    if (ms) await drainPromises();
    let isOver = !ms;
    if (ms) setTimeout(() => (isOver = true), ms);
    while (!isOver && jest.getTimerCount()) await this.tick();
  }

  /** Waits for `leastMs`, and then until no timer is left, in a page or the server. */
  async rest(leastMs = 1): Promise<void> {
    await this.wait(Math.max(1, leastMs));
    const limit = Date.now() + PATIENCE_MS;
    while (jest.getTimerCount() && Date.now() < limit) await this.tick();
    if (jest.getTimerCount()) this.report('it never comes to rest');
  }

  /** Jest's own asynchronous ticks wait a real millisecond each. */
  private async tick(): Promise<void> {
    jest.advanceTimersToNextTimer();
    await drainPromises();
    this.onTick();
  }
}

/** Plays one case on fake timers. Throws at the first fault, with all that led to it. */
export async function tell({ noise }: World, play: (story: Story) => Promise<void>): Promise<void> {
  const { random } = Math;
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask'] });
  const story = new Story(seeded(noise));
  Math.random = () => story.random(1000) / 1000;
  try {
    await play(story);
  } finally {
    jest.useRealTimers();
    Math.random = random;
  }
  const { faults, log } = story;
  const lines = log.slice(0, log.findIndex((line) => line.includes('FAULT')) + 1);
  if (faults.length) throw new Error([faults[0], ...lines].join('\n'));
}
