import { setImmediate as drainPromises } from 'node:timers/promises';
import { NgZone } from '@angular/core';
import { page, type Page } from '../support/page';
import { isPython, labelOf, type StoredMessage } from './graph';
import { Network } from './network';
import { Published } from './published';
import { type Action, type Scenario, seeded } from './scenario';
import { isActive, type Run, Server } from './server';
import { type Agent, isLeftover, type State, Watcher } from './watcher';

const RECONNECT = { idleMs: 1000, maxDelayMs: 1000, giveUpMs: 4000 };
/** Far longer than any scenario needs. */
const PATIENCE_MS = 120_000;
const OTHER_THREAD = '00000000-0000-4000-8000-000000000000';

/** A user, a page, a network and a server, on fake timers. */
export class Simulation {
  readonly faults: string[] = [];
  readonly log: string[] = [];
  private readonly startedAt = Date.now();
  private readonly server: Server;
  private readonly network: Network;
  private page!: Page;
  private agent!: Agent;
  private watcher!: Watcher;
  private lastChecked: unknown;
  /** The ids of the two threads. The first has none until its first message creates it. */
  private readonly threadIds: (string | null)[] = [null, OTHER_THREAD];
  private current = 0;
  private readonly typed = new Map<string, { thread: number; watcher: Watcher }>();
  private readonly done = new Set<Action>();
  private readonly erased = new Set<string | undefined>();
  private readonly published = new Published();
  private unsettled = 0;
  /** The user or the network has ended the listening, so only `reload()` brings the view up to date. */
  private mayBeStale = false;

  constructor(private readonly scenario: Scenario) {
    const random = seeded(scenario.noise);
    Math.random = () => random(1000) / 1000;
    this.server = new Server(scenario, random, this.trace);
    this.network = new Network(this.server, scenario, random, this.trace);
  }

  async play(): Promise<void> {
    this.load();
    this.act('send');
    for (const [ms, action] of this.scenario.script) {
      await this.wait(ms);
      this.act(action);
    }
    await this.rest();
    this.network.loses = undefined;
    // A graph's error stays in place when the state after it is given up on.
    if (this.mayBeStale || (this.done.has('longOutage') && this.agent.error())) {
      this.track(this.agent.reload());
      await this.rest();
    }
    this.compare();
    // Sends wait behind an approval, so they settle only once it is answered.
    for (let left = 100; left-- && this.agent.interrupt() && !this.faults.length; this.compare()) {
      this.act('resume');
      await this.rest();
    }
    this.audit();
    this.page.close();
  }

  private readonly trace = (line: string) => void this.log.push(`${Date.now() - this.startedAt} ${line}`);

  private readonly report = (fault: string) => {
    this.trace(`FAULT ${fault}`);
    this.faults.push(fault);
  };

  private load(): void {
    this.watchAnew();
    this.page = page();
    const zone = this.page.injector.get(NgZone);
    const agent = (this.agent = this.page.open<State>({
      assistantId: 'agent',
      apiUrl: 'http://agent.test',
      threadId: this.threadIds[this.current],
      fetch: this.network.fetch,
      throttle: this.scenario.throttle,
      reconnect: RECONNECT,
      onCustomEvent: (event) => this.watcher.hear(event),
    }));
    // The library enters the zone for each publish, and for nothing else.
    zone.run = (publish) => {
      const result = publish();
      if (agent === this.agent) this.onPublish();
      return result;
    };
  }

  private onPublish(): void {
    const { agent } = this;
    this.threadIds[this.current] ??= agent.threadId();
    this.mayBeStale ||= !!agent.error() && agent.error()!.code !== 'graph';
    if (agent.messages() !== this.lastChecked) {
      this.trace(
        `  view ${agent.messages().map(({ key, text, delivery }) => `${key.slice(6)}:${labelOf(text)}${text.length}:${delivery}`)} ${agent.error()?.code ?? ''}`,
      );
    }
    this.lastChecked = agent.messages();
    this.watcher.check(agent);
  }

  private watchAnew(): void {
    const isTypedHere = (label: string) => this.typed.get(label)?.thread === this.current;
    this.watcher = new Watcher(this.server, this.published, isTypedHere, this.report);
  }

  private act(action: Action): void {
    const { agent, network } = this;
    const send = (multitaskStrategy?: 'interrupt' | 'rollback' | 'reject') => {
      const content = `<q${this.typed.size}>`;
      this.typed.set(content, { thread: this.current, watcher: this.watcher });
      this.track(agent.submit({ messages: [{ role: 'user', content }] }, { multitaskStrategy }));
    };
    const actions: Record<Action, () => unknown> = {
      send,
      sendInterrupting: () => send('interrupt'),
      sendRollingBack: () => {
        // A rollback erases the active send on purpose.
        const active = agent.messages().findLast(({ type, delivery }) => type === 'human' && delivery !== 'failed');
        this.watcher.forgive();
        send('rollback');
        this.watcher.forgive();
        if (!agent.messages().some(({ key }) => key === active?.key)) this.erased.add(active?.text);
      },
      sendRejecting: () => send('reject'),
      resume: () => agent.interrupt() && this.track(agent.submit(null, { resume: false })),
      stop: () => this.track(agent.stop()),
      disconnect: () => {
        this.mayBeStale = true;
        agent.disconnect();
      },
      reload: () => this.track(agent.reload()),
      retry: () => {
        this.watcher.hasRetried = true;
        this.track(agent.retry());
      },
      refresh: () => {
        this.page.close();
        this.load();
      },
      switch: () => {
        this.current = 1 - this.current;
        this.watchAnew();
        agent.switchThread(this.threadIds[this.current]!);
      },
      reset: () => network.breakAll('reset'),
      cut: () => network.breakAll('cut'),
      stall: () => network.stallAll(),
      outage: () => network.goDown(600),
      longOutage: () => network.goDown(2 * RECONNECT.giveUpMs),
      loseRequest: () => (network.loses = 'request'),
      loseResponse: () => (network.loses = 'response'),
      restart: () => {
        network.breakAll('reset');
        if (!isPython(this.scenario.dialect)) this.server.restart();
      },
    };
    this.trace(`USER ${action}`);
    this.done.add(action);
    actions[action]();
    this.watcher.mayHaveGap = this.mayHaveGap;
  }

  /** A lost connection alone loses no event, as long as the server can replay. */
  private get mayHaveGap(): boolean {
    const breaks = /^(reset|cut|stall|outage|loseResponse)$/;
    const isHarmless = (action: Action) =>
      /^(send|resume|retry|reload|loseRequest)$/.test(action) ||
      (breaks.test(action) && this.scenario.replay !== 'expired');
    return ![...this.done].every(isHarmless);
  }

  private track(promise: Promise<unknown>): void {
    this.unsettled++;
    promise.then(
      () => this.unsettled--,
      (error) => this.report(`a promise rejected: ${error}`),
    );
  }

  private async wait(ms: number): Promise<void> {
    if (ms) await drainPromises();
    let isOver = !ms;
    if (ms) setTimeout(() => (isOver = true), ms);
    while (!isOver && jest.getTimerCount()) await this.tick();
  }

  /** Waits until no timer is left, in the page or the server. */
  private async rest(): Promise<void> {
    await this.wait(Math.max(1, this.network.downUntil - Date.now()));
    const limit = Date.now() + PATIENCE_MS;
    while (jest.getTimerCount() && Date.now() < limit) await this.tick();
    if (jest.getTimerCount()) this.report('it never comes to rest');
  }

  /** Jest's own asynchronous ticks wait a real millisecond each. */
  private async tick(): Promise<void> {
    jest.advanceTimersToNextTimer();
    await drainPromises();
  }

  /** The view at rest against the server's state. */
  private compare(): void {
    const { agent, server } = this;
    const { values, tasks } = server.stateOf(agent.threadId()!);
    const { messages = [], ...rest } = values as { messages?: StoredMessage[] };
    const essence = ({ id, content, tool_calls = [] }: Partial<StoredMessage>) => [
      id,
      content,
      tool_calls.map(({ id, args }) => [id, args]),
    ];
    // A pause ends no step, so what streamed before it stays in sight, from an attempt whose end was missed too.
    const isHeld = (text: string) => {
      const writing = tasks.length ? server.graph.writings.get(labelOf(text)) : undefined;
      const wasCutOff = writing && (writing.run as Run).hidRestart && writing.attempt < writing.run.attempt;
      return writing?.isUnstored || (wasCutOff && !messages.some(({ content }) => labelOf(content) === labelOf(text)));
    };
    const { messages: shown, ...shownRest } = agent.value();
    const stored = shown.filter((message) => !isLeftover(message) && !isHeld(message.text)) as StoredMessage[];
    this.expect('messages differ from the state', stored.map(essence), messages.map(essence));
    this.expect('values differ from the state', shownRest, rest);
    const asked = tasks.flatMap(({ result, interrupts }) => (result ? [] : interrupts.map(({ id }) => id)));
    this.expect(
      'interrupts differ from the state',
      agent
        .interrupts()
        .map(({ id }) => id)
        .sort(),
      asked.sort(),
    );
    this.expect('it is still at work', [agent.isLoading(), agent.connection(), agent.runId()], [false, 'idle', null]);
    this.expect(
      'a message is unfinished',
      shown.filter(({ delivery }) => /ing$/.test(delivery)),
      [],
    );
    if (agent.messages() !== this.lastChecked && shown.length) this.report('a publish was not watched');
  }

  private audit(): void {
    const { agent, server, watcher } = this;
    const keys = server.runs.flatMap((run) => (run.isRolledBack ? [] : [run.body.metadata['stream_resource_key']]));
    this.expect('a published object has changed', this.published.changed, []);
    this.expect('one request made two runs', new Set(keys).size, keys.length);
    for (const [label, typed] of this.typed) {
      const runs = server.runs.filter(({ body }) => body.input?.messages[0]!.content === label);
      if (runs.filter((run) => run.hasStoredInput && !run.isRolledBack).length > 1) {
        this.report(`one send was run twice: ${label}`);
      }
      const isShown = agent.messages().some(({ text }) => text === label);
      // A page that is left takes its unsent input with it.
      if (
        typed.watcher === watcher &&
        !isShown &&
        !this.erased.has(label) &&
        !runs.some(({ isRolledBack }) => isRolledBack)
      ) {
        this.report(`what was typed is lost: ${label}`);
      }
    }
    // A clean cut at the end of a run cannot be told from a server that sends no `end`.
    if (!this.mayHaveGap && !this.mayBeStale && !this.done.has('cut')) {
      const sent = server.runs.flatMap(({ customEvents }) => customEvents.map((event) => JSON.stringify(event)));
      this.expect('custom events were missed', watcher.customEvents, sent);
    }
    this.expect('something is left over', [this.unsettled, this.network.open.length, agent.queue()], [0, 0, []]);
    this.expect('a run is still going', server.runs.some(isActive), false);
    this.expect('an error reached the ErrorHandler', this.page.errors.map(String), []);
  }

  private expect(fault: string, actual: unknown, expected: unknown): void {
    const [left, right] = [JSON.stringify(actual), JSON.stringify(expected)];
    if (left !== right) this.report(`${fault}: ${left} is not ${right}`);
  }
}

/** Throws at the first fault, with all that led to it. */
export async function simulate(scenario: Scenario): Promise<void> {
  const { random } = Math;
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask'] });
  const simulation = new Simulation(scenario);
  try {
    await simulation.play();
  } finally {
    jest.useRealTimers();
    Math.random = random;
  }
  const { faults, log } = simulation;
  const story = log.slice(0, log.findIndex((line) => line.includes('FAULT')) + 1);
  if (faults.length) throw new Error([faults[0], ...story].join('\n'));
}
