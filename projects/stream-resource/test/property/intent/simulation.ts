import { Browser } from '../../support/browser';
import { headOf, valuesAt } from '../checkpoints';
import { isActive, Server } from '../server';
import { type Story, tell } from '../story';
import { Audit } from './audit';
import { isInput, labelsIn, Ledger } from './ledger';
import type { Action, Mishap, Scenario, Step } from './scenario';
import { Tab } from './tab';
import { NAMED_THREAD, User } from './user';

/** More than the questions and the unsent input of any script. */
const MOST_ROUNDS = 150;

/** Two tabs and two users on one server. After the script the network heals, and each tab finishes what it holds. */
class Simulation {
  private readonly server: Server;
  private readonly ledger: Ledger;
  private readonly audit: Audit;
  private readonly browser = new Browser();
  private readonly users: User[] = [];

  constructor(
    private readonly scenario: Scenario,
    private readonly story: Story,
  ) {
    this.server = new Server(scenario, story.random, story.trace);
    this.ledger = new Ledger(this.server, story);
    this.audit = new Audit(this.server, scenario, this.ledger, story);
    story.onTick = () => this.users.forEach(({ tab }) => tab.draw());
  }

  async play(): Promise<void> {
    const { story, users, scenario } = this;
    await this.act(this.openTab(null), 'send');
    if (scenario.script.some(({ tab }) => tab)) {
      await story.rest();
      this.openTab(users[0]!.tab.agent.threadId());
    }
    for (const step of scenario.script) await this.take(step);
    await story.rest();
    this.audit.check();
    for (const { tab } of users) Object.assign(tab.network, { loses: undefined, downUntil: 0 });
    for (const user of users) if (!story.faults.length) await this.finish(user);
    this.audit.check();
    for (const { tab, unsettled } of users) {
      story.expect('something is left over', [unsettled, tab.network.open.length], [0, 0]);
      tab.close();
      story.expect('an error reached the ErrorHandler', tab.errors.map(String), []);
    }
    story.expect('a run is still going', this.server.runs.some(isActive), false);
  }

  private openTab(threadId: string | null): User {
    const { server, scenario, ledger, story } = this;
    const user = new User(
      new Tab(server, scenario, ledger, story, scenario.sharesBrowser ? this.browser.openTab() : undefined),
      server,
      ledger,
      story,
    );
    user.tab.load(threadId);
    this.users.push(user);
    return user;
  }

  private async take({ after, tab, mishap, action, pick }: Step): Promise<void> {
    const user = this.users[tab]!;
    const { network } = user.tab;
    await (after === 'rest' ? this.story.rest() : this.story.wait(after));
    const mishaps: Record<Mishap, () => unknown> = {
      none: () => {},
      offline: () => network.goDown(Infinity),
      loseRequest: () => (network.loses = 'request'),
      loseResponse: () => (network.loses = 'response'),
      reset: () => network.breakAll('reset'),
    };
    network.downUntil = 0;
    if (mishap !== 'none') this.story.trace(`TAB ${tab} ${mishap}`);
    mishaps[mishap]();
    await this.act(user, action, pick);
  }

  private async act(user: User, action: Action, pick = 0): Promise<void> {
    // Nobody can click before their page is drawn.
    while (!user.tab.isRendered) await this.story.wait(1);
    user.tab.draw();
    this.story.trace(`TAB ${this.users.indexOf(user)} ${action}`);
    user.act(action, pick);
  }

  /** Goes back to every thread, and sees all that was given through to the server. */
  private async finish(user: User): Promise<void> {
    const { tab } = user;
    const owed = () =>
      this.ledger.wishes.filter(
        (wish) => wish.visit === tab.visit && isInput(wish) && !wish.takenBack && !this.audit.storesOf(wish).length,
      );
    const listed = new Set<string>();
    const here = tab.agent.threadId();
    for (const threadId of new Set([here, ...this.server.threads.keys(), NAMED_THREAD, null])) {
      if (threadId !== here && !owed().length && !user.unsettled) break;
      this.story.trace(`TAB ${this.users.indexOf(user)} opens ${threadId}`);
      if (threadId === here) await this.act(user, 'reload');
      else tab.open(threadId);
      await this.story.rest();
      await this.drain(user);
      for (const { label } of tab.unsent) listed.add(label);
      this.compare(tab);
    }
    for (const { label } of owed()) if (!listed.has(label)) this.story.report(`input is lost: ${label}`);
  }

  /** Answers every question, and retries each unsent entry once. */
  private async drain(user: User): Promise<void> {
    const { tab } = user;
    const retried = new Set<string>();
    for (let left = MOST_ROUNDS; !this.story.faults.length; await this.story.rest()) {
      const at = tab.unsent.findIndex(({ label }) => !retried.has(label));
      if (!left--) this.story.report('an approval cannot be answered, or the queue is stuck');
      else if (tab.questions.length) await this.act(user, 'answerAll');
      // A write has dropped the approval that these wait behind, and left its step to be done.
      else if (tab.agent.queue().length) await this.act(user, 'continue');
      else if (at < 0) return;
      else {
        retried.add(tab.unsent[at]!.label);
        await this.act(user, 'retryUnsent', tab.unsent.length - 1 - at);
      }
    }
  }

  /** The view at rest against the server's state. */
  private compare({ agent, unsent, visit }: Tab): void {
    const { story } = this;
    const thread = this.server.threads.get(agent.threadId()!);
    if (thread && thread.user !== visit.user) return;
    const head = headOf(thread);
    const { messages = [], notes = [] } = head ? valuesAt(head) : {};
    const said = messages.filter(({ type }) => type === 'human').map(({ content }) => content);
    const rows = agent.messages().filter(({ type }) => type === 'human');
    const shown = rows.filter(({ delivery }) => delivery !== 'failed').map(({ text }) => text);
    story.expect('messages differ from the state', shown, said);
    story.expect('notes differ from the state', agent.value().notes ?? [], notes);
    story.expect('it is still at work', [agent.isLoading(), agent.queue()], [false, []]);
    // An edit has nowhere to go once its message has left the branch.
    const stuck = unsent.map(({ label }) => label).filter((label) => !label.startsWith('<edit'));
    story.expect('unsent input cannot be sent', stuck, []);
    const failed = rows.filter(({ delivery }) => delivery === 'failed').flatMap(({ text }) => labelsIn(text));
    const strays = failed.filter((label) => !unsent.some((entry) => entry.label === label));
    story.expect('a message is neither stored nor in unsent()', strays, []);
  }
}

export function simulate(scenario: Scenario): Promise<void> {
  return tell(scenario, (story) => new Simulation(scenario, story).play());
}
