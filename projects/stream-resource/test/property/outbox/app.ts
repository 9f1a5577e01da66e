import { ApplicationRef, signal, type WritableSignal } from '@angular/core';
import { messageDraft, type SharedState, sharedState, type StreamResourceRef } from 'stream-resource';
import { agUi } from 'stream-resource/ag-ui';
import type { BrowserTab } from '../../support/browser';
import { labelsIn } from '../intent/ledger';
import type { Network } from '../network';
import type { Scenario } from './scenario';

const RECONNECT = { idleMs: 1000, maxDelayMs: 1000, giveUpMs: 2000 };

/** A chat beside a document, in one tab. Everything that its user types is a label, such as `<message3>`. */
export class App {
  agent!: StreamResourceRef<{ messages: []; document: string[] }>;
  draft!: WritableSignal<string>;
  document!: SharedState<string[]>;
  /** `null` while the session has expired. */
  readonly user = signal<string | null>(null);
  /** The labels that the user has sent, or has asked to be retried, since the page was loaded. */
  released = new Set<string>();

  constructor(
    readonly tab: BrowserTab,
    readonly network: Network,
    private readonly scenario: Scenario,
    /** The browser's tabs share one cookie. */
    private readonly cookie: () => string,
  ) {}

  get unsent(): string[] {
    return labelsIn(JSON.stringify(this.agent.unsent().map(({ input }) => input)));
  }

  get stored(): string[] {
    const said = this.agent.messages().filter(({ type, delivery }) => type === 'human' && delivery === 'done');
    return said.flatMap(({ text }) => labelsIn(text));
  }

  /** All that is on the screen. */
  get shown(): string[] {
    const { agent } = this;
    const queue = agent.queue().map(({ input }) => input);
    return [
      ...this.unsent,
      ...labelsIn(JSON.stringify([agent.value(), queue, this.draft(), this.document(), this.document.conflict()])),
    ];
  }

  load(type: 'navigate' | 'reload', user: string | null): void {
    const { protocol, hasUserKey, throttle } = this.scenario;
    this.tab.close();
    this.user.set(user);
    this.released = new Set();
    this.tab.load(type, {
      apiUrl: protocol === 'ag-ui' ? 'http://agent.test/agent' : 'http://agent.test',
      protocol: protocol === 'ag-ui' ? agUi() : undefined,
      userKey: hasUserKey ? this.user : null,
      headers: () => ({ authorization: hasUserKey ? this.user() : this.cookie() }),
      fetch: this.network.fetch,
      reconnect: RECONNECT,
      throttle,
    });
    this.mount();
  }

  mount(): void {
    this.agent = this.tab.page.open({ assistantId: 'agent', rememberThread: true, initialValues: { document: [] } });
    this.draft = messageDraft(this.agent);
    this.document = sharedState(this.agent, 'document');
    this.render();
  }

  render(): void {
    this.tab.page.injector.get(ApplicationRef).tick();
  }
}
