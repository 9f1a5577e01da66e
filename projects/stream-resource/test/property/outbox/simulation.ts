import { clearStoredData } from 'stream-resource';
import { Browser, type BrowserTab } from '../../support/browser';
import { labelsIn } from '../intent/ledger';
import { isChange, Network } from '../network';
import { type Request, Server } from '../server';
import { type Story, tell } from '../story';
import { AgUiServer } from './ag-ui-server';
import { App } from './app';
import type { Action, Scenario, Step } from './scenario';

/** Something that a user has typed. */
interface Input {
  user: string;
  app: App;
  /** The app's `released`, which a page load or a change of user replaces. */
  session: object;
  /** As it was on screen. */
  document: string[];
  /** The user has taken it back, or the manual says that it goes, as with a guest's closed tab. */
  mayBeGone?: boolean;
}

const THREAD_IN_KEY = /([\da-f-]{36})\/[^/]+$/;

/** One browser with up to three tabs. At the end all that the last user has typed must be in one place, once. */
class Simulation {
  private readonly browser = new Browser();
  private readonly server: Server;
  private readonly agUi = new AgUiServer();
  private readonly inputs = new Map<string, Input>();
  /** The labels that have been in a request. */
  private readonly posted = new Set<string>();
  private apps: App[] = [];
  private user = 'ann';
  /** The last user, if they have signed out and had their data cleared. */
  private signedOut: string | undefined;

  constructor(
    private readonly scenario: Scenario,
    private readonly story: Story,
  ) {
    this.server = new Server(scenario, story.random, story.trace);
    this.browser.storageMs = scenario.storageMs;
    story.onTick = () => this.apps.forEach((app) => this.checkScreen(app));
  }

  async play(): Promise<void> {
    this.open(this.browser.openTab());
    for (const step of this.scenario.script) await this.take(step);
    this.heal();
    await this.story.rest();
    this.checkStorage();
    if (!this.story.faults.length) await this.checkEverything();
    for (const app of this.apps) this.close(app);
  }

  private open(tab: BrowserTab, type: 'navigate' | 'reload' = 'navigate'): App {
    const { scenario, story } = this;
    const server = scenario.protocol === 'ag-ui' ? (this.agUi as unknown as Server) : this.server;
    const app = new App(tab, new Network(server, scenario, story.random, story.trace), scenario, () => this.user);
    app.network.onRequest = (request) => this.checkRequest(request, app);
    this.apps.push(app);
    app.load(type, this.user);
    return app;
  }

  private close(app: App): void {
    this.story.expect('an error reached the ErrorHandler', app.tab.page.errors.map(String), []);
    app.tab.close();
    this.apps = this.apps.filter((other) => other !== app);
  }

  private heal(): void {
    this.browser.fails = 'nothing';
    for (const { network } of this.apps) Object.assign(network, { loses: undefined, downUntil: 0 });
  }

  private async take({ after, tab, pick, mishap, action }: Step): Promise<void> {
    // A save that fails is tried again for ever, so an outage has to end before anything comes to rest.
    if (after === 'rest') await this.story.wait(3000).then(() => this.heal());
    await (after === 'rest' ? this.story.rest() : this.story.wait(after + 1));
    const app = this.apps.at(-1 - (tab % this.apps.length))!;
    this.story.trace(`TAB ${this.apps.indexOf(app)} ${mishap} ${action}`);
    app.network.downUntil = 0;
    this.browser.fails = mishap === 'fullStorage' ? 'writes' : 'nothing';
    if (mishap === 'offline') app.network.goDown(Infinity);
    else if (mishap.startsWith('lose')) app.network.loses = mishap === 'loseRequest' ? 'request' : 'response';
    // Nobody chats while their session has expired.
    await (app.user() || /reload|expire|changeUser/.test(action) ? this.actions(app, pick)[action]() : undefined);
  }

  private actions(app: App, pick: number): Record<Action, () => unknown> {
    const { agent, draft, document, tab } = app;
    return {
      send: () => {
        const content = draft() + this.enter('message', app);
        for (const label of labelsIn(content)) app.released.add(label);
        void agent.submit({ messages: [{ role: 'user', content }] });
        draft.set('');
      },
      type: () => draft.update((text) => text + this.enter('draft', app)),
      editDocument: () => document.update((marks) => [...marks, this.enter('mark', app)]),
      stop: () => void agent.stop(),
      retry: () => {
        for (const label of this.inputs.keys()) app.released.add(label);
        void agent.retry();
      },
      discard: () => {
        const entry = agent.unsent().at(-1 - pick);
        this.excuse((_, label) => !!entry && JSON.stringify(entry.input).includes(label));
        entry?.discard();
      },
      newChat: () => {
        // On a conversation without an id, that is how the user drops a first message that has failed.
        if (!agent.threadId()) this.excuse((_, label) => app.unsent.includes(label));
        agent.switchThread(null);
      },
      switchThread: () => this.threadIds().at(-1 - pick) && agent.switchThread(this.threadIds().at(-1 - pick)!),
      replaceComponent: () => {
        // A guest's empty conversation goes with its ref, like the text in a form. Only its document is saved.
        if (!this.scenario.hasUserKey)
          this.excuse(
            (input, label) => input.app === app && !label.startsWith('<mark') && !this.isInThread(app, label),
          );
        tab.page.leave(agent);
        app.mount();
      },
      reload: () => app.load('reload', app.user()),
      reopen: async () => {
        await this.leave(app);
        this.open(this.browser.openTab());
      },
      duplicate: () => this.apps.length < 3 && this.open(tab.duplicate(), 'reload'),
      expire: () => this.scenario.hasUserKey && this.signIn(app, app.user() ? null : this.user),
      changeUser: () => this.changeUser(),
      signOut: async () => {
        const { user } = this;
        const { hasUserKey } = this.scenario;
        // A page that goes before this has resolved may leave some of it.
        void clearStoredData(hasUserKey ? user : null, { injector: tab.page.injector }).then(() => {
          if (hasUserKey && this.user !== user) this.signedOut = user;
        });
        await this.changeUser();
      },
    };
  }

  private isInThread(app: App, label: string): boolean {
    return !!app.agent.threadId() && app.shown.includes(label);
  }

  /** A hand needs a moment to close a tab. The user may lose only what the browser has warned of, or a guest's own. */
  private async leave(app: App): Promise<void> {
    await this.story.wait(10 * this.scenario.storageMs);
    const isWarned = app.tab.asksBeforeLeaving || this.browser.hasFailed;
    if (isWarned || !this.scenario.hasUserKey) this.excuse(() => true);
    this.close(app);
  }

  private signIn(app: App, user: string | null): void {
    app.user.set(user);
    app.released = new Set();
    this.checkScreen(app);
    app.render();
  }

  private async changeUser(): Promise<void> {
    this.excuse(() => true);
    const next = this.user === 'ann' ? 'bob' : 'ann';
    if (!this.scenario.hasUserKey) for (const app of this.apps) app.tab.close();
    this.user = next;
    this.signedOut = undefined;
    for (const app of this.apps) {
      if (this.scenario.hasUserKey) this.signIn(app, next);
      else app.load('navigate', next);
    }
  }

  private enter(kind: string, app: App): string {
    const label = `<${kind}${this.inputs.size}>`;
    this.inputs.set(label, { user: this.user, app, session: app.released, document: app.document() });
    this.story.trace(`  ${label}`);
    return label;
  }

  private excuse(isMeant: (input: Input, label: string) => boolean): void {
    for (const [label, input] of this.inputs) input.mayBeGone ||= isMeant(input, label);
  }

  private threadIds(): string[] {
    const stored = [...this.browser.records.keys()].flatMap((key) =>
      key.includes('/threads/') ? (THREAD_IN_KEY.exec(key)?.[1] ?? []) : [],
    );
    const waiting = [...this.browser.records.keys()].filter(
      (key) => key.includes('/outbox/') && !key.endsWith('.first'),
    );
    return [
      ...new Set([...this.server.threads.keys(), ...stored, ...waiting.map((key) => THREAD_IN_KEY.exec(key)![1]!)]),
    ];
  }

  /** The agent's words are labels too, and nobody's input. */
  private foreignTo(user: string | null | undefined, labels: string[]): string | undefined {
    return labels.find((label) => this.inputs.has(label) && this.inputs.get(label)!.user !== user);
  }

  private checkScreen(app: App): void {
    const foreign = this.foreignTo(app.user(), app.shown);
    if (foreign) this.story.report(`${app.user()} sees another user's: ${foreign}`);
  }

  private checkRequest(request: Request, app: App): void {
    const foreign = this.foreignTo(request.user, labelsIn(request.text));
    if (foreign) this.story.report(`${request.user} sends another user's: ${foreign}`);
    const body = isChange(request) ? JSON.parse(request.text) : {};
    const unasked = labelsIn(`${(body.input ?? body).messages?.at(-1)?.content}`).find(
      (label) => !app.released.has(label),
    );
    if (unasked) this.story.report(`a message goes out by itself: ${unasked}`);
    for (const label of labelsIn(request.text)) this.posted.add(label);
    const message = labelsIn(`${body.input?.messages?.at(-1)?.content}`).at(-1);
    if (message && app.shown.includes(message)) this.checkSavedBefore(message, app);
  }

  /** The agent must read the document as it stood when the user sent the message, unless that could not be saved. */
  private checkSavedBefore(message: string, { document }: App): void {
    if (document.conflict() || document.error()) return;
    const left = this.inputs.get(message)!.document.find((mark) => !this.posted.has(mark));
    if (left) this.story.report(`a message goes out before an earlier edit: ${message} before ${left}`);
  }

  /** All has come to rest, and the network is back. */
  private checkStorage(): void {
    const keys = [...this.browser.records.keys()];
    this.story.expect(
      'something is stored after a sign-out',
      keys.filter((key) => key.includes(`@${this.signedOut}/`)),
      [],
    );
    // A lone edit can be in no conflict, so the page in which it was typed has saved it by itself.
    const [edit, second] = [...this.inputs].filter(([label]) => label.startsWith('<mark')).map(([, input]) => input);
    if (!edit || second || !this.apps.includes(edit.app) || edit.app.released !== edit.session) return;
    // After a change of user, it may have been typed into the last one's thread, which the server refuses.
    if (this.scenario.script.some(({ action }) => action === 'changeUser' || action === 'signOut')) return;
    this.story.expect(
      'an edit is never saved',
      keys.filter((key) => key.includes('.value')),
      [],
    );
  }

  /** A user looks in a new tab, and a guest in each that is open. They send what is unsent, and merge each conflict. */
  private async checkEverything(): Promise<void> {
    if (this.scenario.hasUserKey) {
      for (const app of this.apps) await this.leave(app);
      this.open(this.browser.openTab());
    }
    /** Where each label has ended up. A message that is in one place twice has a number added. */
    const places = new Map<string, Set<string>>();
    const note = (labels: string[], place: string) =>
      labels.forEach((label, at) =>
        places.set(label, (places.get(label) ?? new Set()).add(`${place} ${at - labels.indexOf(label)}`)),
      );
    for (const app of this.apps) {
      // Each tab that was closed may have left an empty conversation, and a page load brings back one.
      for (let found = true, loads = 0; found; loads++) {
        if (loads > this.scenario.script.length + 1) this.story.report(`it comes back after each load: ${app.shown}`);
        app.load('reload', this.user);
        if (app.agent.threadId()) app.agent.switchThread(null);
        await this.story.rest();
        found = app.shown.length > 0 && !this.story.faults.length;
        await this.finishThread(app, note);
      }
    }
    for (const app of this.apps) {
      for (const threadId of this.threadIds()) {
        app.agent.switchThread(threadId);
        await this.story.rest();
        await this.finishThread(app, note);
      }
    }
    for (const [label, { mayBeGone }] of this.inputs) {
      const count = places.get(label)?.size ?? 0;
      if (count > 1) this.story.report(`input is there twice: ${label} in ${[...places.get(label)!]}`);
      if (!count && !mayBeGone) this.story.report(`input is lost: ${label}`);
    }
  }

  private async finishThread(app: App, note: (labels: string[], place: string) => void): Promise<void> {
    const { agent, draft, document } = app;
    note(labelsIn(draft()), `a draft ${this.story.log.length}`);
    draft.set('');
    for (let left = 3; document.conflict() && left--;) {
      document.set([...new Set([...document.conflict()!, ...document()])]);
      void document.keepMine();
      await this.story.rest();
    }
    for (const label of app.unsent) app.released.add(label);
    for (const entry of agent.unsent()) {
      void entry.retry();
      await this.story.rest();
    }
    await this.story.rest();
    // The thread may be another user's, which the server refuses.
    if (agent.isThreadMissing() || !agent.threadId()) return this.dropUnsent(app, note);
    this.story.expect('something stays unsent or unsaved', [app.unsent, document.isDirty()], [[], false]);
    note([...app.stored, ...document()], agent.threadId()!);
  }

  private dropUnsent({ agent, unsent, document }: App, note: (labels: string[], place: string) => void): void {
    note([...unsent, ...document()], `unsent ${this.story.log.length}`);
    for (const entry of agent.unsent()) entry.discard();
    document.takeTheirs();
  }
}

export function simulate(scenario: Scenario): Promise<void> {
  return tell(scenario, (story) => new Simulation(scenario, story).play());
}
