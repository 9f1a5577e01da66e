import { NgZone } from '@angular/core';
import { page, type Page } from '../support/page';
import type { StoredMessage } from './checkpoints';
import { labelOf } from './graph';
import { Network } from './network';
import { Published } from './published';
import type { Action, Scenario } from './scenario';
import { isActive, type Run, Server } from './server';
import { type Story, tell } from './story';
import { type Agent, isLeftover, type State, Watcher } from './watcher';
import { isPython } from './world';

const RECONNECT = { idleMs: 1000, maxDelayMs: 1000, giveUpMs: 4000 };
const OTHER_THREAD = '00000000-0000-4000-8000-000000000000';

/** A user, a page, a network and a server, on fake timers. */
export class Simulation {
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

  constructor(
    private readonly scenario: Scenario,
    private readonly story: Story,
  ) {
    this.server = new Server(scenario, story.random, story.trace);
    this.network = new Network(this.server, scenario, story.random, story.trace);
  }

  async play(): Promise<void> {
    this.load();
    this.act('send');
    for (const [ms, action] of this.scenario.script) {
      await this.story.wait(ms);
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
    for (let left = 100; left-- && this.agent.interrupt() && !this.story.faults.length; this.compare()) {
      this.act('resume');
      await this.rest();
    }
    this.audit();
    this.page.close();
  }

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
      // The simulated server takes all input for the user's words.
      closeToolCalls: false,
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
      this.story.trace(
        `  view ${agent.messages().map(({ key, text, delivery }) => `${key.slice(6)}:${labelOf(text)}${text.length}:${delivery}`)} ${agent.error()?.code ?? ''}`,
      );
    }
    this.lastChecked = agent.messages();
    this.watcher.check(agent);
  }

  private watchAnew(): void {
    const isTypedHere = (label: string) => this.typed.get(label)?.thread === this.current;
    this.watcher = new Watcher(this.server, this.published, isTypedHere, this.story.report);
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
    this.story.trace(`USER ${action}`);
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
      (error) => this.story.report(`a promise rejected: ${error}`),
    );
  }

  private rest(): Promise<void> {
    return this.story.rest(this.network.downUntil - Date.now());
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
    this.story.expect('messages differ from the state', stored.map(essence), messages.map(essence));
    this.story.expect('values differ from the state', shownRest, rest);
    const asked = tasks.flatMap(({ result, interrupts }) => (result ? [] : interrupts.map(({ id }) => id)));
    this.story.expect(
      'interrupts differ from the state',
      agent
        .interrupts()
        .map(({ id }) => id)
        .sort(),
      asked.sort(),
    );
    this.story.expect(
      'it is still at work',
      [agent.isLoading(), agent.connection(), agent.runId()],
      [false, 'idle', null],
    );
    this.story.expect(
      'a message is unfinished',
      shown.filter(({ delivery }) => /ing$/.test(delivery)),
      [],
    );
    if (agent.messages() !== this.lastChecked && shown.length) this.story.report('a publish was not watched');
  }

  private audit(): void {
    const { agent, server, watcher } = this;
    const keys = server.runs.flatMap((run) => (run.isRolledBack ? [] : [run.body.metadata['stream_resource_key']]));
    this.story.expect('a published object has changed', this.published.changed, []);
    this.story.expect('one request made two runs', new Set(keys).size, keys.length);
    for (const [label, typed] of this.typed) {
      const runs = server.runs.filter(({ body }) => body.input?.messages?.[0]!.content === label);
      if (runs.filter((run) => run.hasStoredInput && !run.isRolledBack).length > 1) {
        this.story.report(`one send was run twice: ${label}`);
      }
      const isShown = agent.messages().some(({ text }) => text === label);
      // A page that is left takes its unsent input with it.
      if (
        typed.watcher === watcher &&
        !isShown &&
        !this.erased.has(label) &&
        !runs.some(({ isRolledBack }) => isRolledBack)
      ) {
        this.story.report(`what was typed is lost: ${label}`);
      }
    }
    // A clean cut at the end of a run cannot be told from a server that sends no `end`.
    if (!this.mayHaveGap && !this.mayBeStale && !this.done.has('cut')) {
      const sent = server.runs.flatMap(({ customEvents }) => customEvents.map((event) => JSON.stringify(event)));
      this.story.expect('custom events were missed', watcher.customEvents, sent);
    }
    this.story.expect('something is left over', [this.unsettled, this.network.open.length, agent.queue()], [0, 0, []]);
    this.story.expect('a run is still going', server.runs.some(isActive), false);
    this.story.expect('an error reached the ErrorHandler', this.page.errors.map(String), []);
  }
}

export function simulate(scenario: Scenario): Promise<void> {
  return tell(scenario, (story) => new Simulation(scenario, story).play());
}
