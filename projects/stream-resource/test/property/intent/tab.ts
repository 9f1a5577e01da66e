import { effect, signal } from '@angular/core';
import type { BaseMessage, StreamResourceRef } from 'stream-resource';
import type { BrowserTab } from '../../support/browser';
import { page, type Page } from '../../support/page';
import { Network } from '../network';
import type { Server } from '../server';
import type { Story } from '../story';
import { labelsIn, type Ledger, type Visit } from './ledger';
import type { Scenario } from './scenario';

export type Agent = StreamResourceRef<{ messages: BaseMessage[]; notes?: string[] }>;

const RECONNECT = { idleMs: 1000, maxDelayMs: 1000, giveUpMs: 2000 };

/** An app in one browser tab, with a network of its own. It checks what its screen shows. */
export class Tab {
  readonly network: Network;
  readonly errors: unknown[] = [];
  agent!: Agent;
  visit!: Visit;
  private page!: Page;
  private readonly user = signal('ann');
  private readonly threadId = signal<string | null>(null);
  /** Effects run before a render, so until they have heard of a new user nothing is drawn for them. */
  private renderedFor = '';
  private lastDrawn: unknown[] = [];

  constructor(
    server: Server,
    private readonly scenario: Scenario,
    private readonly ledger: Ledger,
    private readonly story: Story,
    /** Absent where the tabs know nothing of each other, as on two devices. */
    private readonly browserTab?: BrowserTab,
  ) {
    this.network = new Network(server, scenario, story.random, story.trace);
    this.network.onRequest = (request) => ledger.checkRequest(request, this.visit);
  }

  get questions(): string[] {
    return this.agent.interrupts().map(({ value }) => value as string);
  }

  get unsent() {
    return this.agent.unsent().map((entry) => ({
      ...entry,
      label: labelsIn(JSON.stringify(entry.input))[0]!,
    }));
  }

  load(threadId: string | null): void {
    this.threadId.set(threadId);
    this.beginVisit(threadId);
    // What a reload keeps is for the property test of the outbox.
    this.page = this.browserTab?.load('reload', { storage: false }) ?? page();
    this.page.create(() => effect(() => (this.renderedFor = this.user())));
    this.mount();
  }

  refresh(): void {
    const threadId = this.agent.threadId() ?? this.threadId();
    this.close();
    this.load(threadId);
  }

  open(threadId: string | null): void {
    this.visit.threadIds.add(threadId);
    const isFollowed = this.scenario.namesThread && threadId !== this.threadId();
    this.threadId.set(threadId);
    // The call switches at once, but a second `null` would leave the empty conversation for good.
    if (threadId || !isFollowed) this.agent.switchThread(threadId);
  }

  changeUser(): void {
    this.user.update((user) => (user === 'ann' ? 'bob' : 'ann'));
    if (!this.scenario.namesThread) this.threadId.set(null);
    this.beginVisit(this.threadId());
  }

  /** Replaces the component, as a navigation does. */
  remount(): void {
    this.page.leave(this.agent);
    this.mount();
  }

  get isRendered(): boolean {
    return this.renderedFor === this.visit.user;
  }

  draw(): void {
    if (!this.isRendered) return;
    const { agent, visit, story } = this;
    const history = this.scenario.readsHistory ? agent.history() : undefined;
    const parts = [agent.value(), agent.interrupts(), agent.queue(), agent.unsent(), history, agent.error(), visit];
    if (parts.every((part, at) => part === this.lastDrawn[at])) return;
    this.lastDrawn = parts;
    if (history) for (const message of agent.messages()) agent.versions(message);
    for (const question of this.questions) if (!visit.shown.has(question)) visit.shown.set(question, Date.now());
    const rows = agent.messages().map(({ text, delivery }) => `${labelsIn(text)}${delivery}`);
    const waiting = [...agent.queue(), ...agent.unsent()].map(({ input }) => input);
    const values = [agent.value(), ...(history ?? []).map(({ values }) => values)];
    const text = JSON.stringify([rows, this.questions, waiting, values.map((value) => ({ ...value, messages: 0 }))]);
    story.trace(`  ${visit.user} sees ${text.slice(0, 300)} ${agent.error()?.message ?? ''}`);
    if (this.ledger.usersIn(text).some((user) => user !== visit.user))
      story.report(`${visit.user} sees another user's`);
  }

  close(): void {
    this.errors.push(...this.page.errors);
    this.browserTab?.close();
    this.page.close();
  }

  private beginVisit(threadId: string | null): void {
    if (this.visit) this.visit.isOver = true;
    const { network } = this;
    this.visit = { user: this.user(), network, threadIds: new Set([threadId]), shown: new Map(), isOver: false };
  }

  private mount(): void {
    const { namesThread, throttle } = this.scenario;
    this.agent = this.page.open({
      assistantId: 'agent',
      apiUrl: 'http://agent.test',
      threadId: namesThread ? this.threadId : undefined,
      onThreadId: (id) => this.open(id),
      userKey: this.user,
      headers: () => ({ authorization: this.user() }),
      fetch: this.network.fetch,
      throttle,
      reconnect: RECONNECT,
    });
    if (!namesThread && this.threadId()) this.agent.switchThread(this.threadId());
  }
}
