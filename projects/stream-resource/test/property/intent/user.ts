import type { BaseMessage, RunOutcome } from 'stream-resource';
import type { Server } from '../server';
import type { Story } from '../story';
import { isInput, type Ledger, type Wish } from './ledger';
import type { Action } from './scenario';
import type { Tab } from './tab';

/** A thread that does not exist until somebody sends to it. */
export const NAMED_THREAD = '00000000-0000-4000-8000-000000000000';

const fromEnd = <T>(list: readonly T[], pick: number): T | undefined => list.at(-1 - (pick % list.length));

/** The person at a tab, who acts only on what it shows, and enters each wish in the ledger. */
export class User {
  unsettled = 0;
  /** The wish of the last action, if nothing else was going on: `retry()` after its failure can only mean that one. */
  private lastWish: Wish | undefined;

  constructor(
    readonly tab: Tab,
    private readonly server: Server,
    private readonly ledger: Ledger,
    private readonly story: Story,
  ) {}

  act(action: Action, pick = 0): void {
    const { tab, lastWish } = this;
    const { agent } = tab;
    this.lastWish = undefined;
    const actions: Record<Action, () => unknown> = {
      send: () => this.wish('send', (content) => agent.submit({ messages: [{ role: 'user', content }] })),
      write: () => this.wish('write', (note) => agent.updateState({ notes: [note] })),
      answer: () => this.answer(pick, (resume, interruptId) => agent.submit(null, { resume, interruptId })),
      answerByCommand: () => this.answer(-1, (resume) => agent.submit(null, { command: { resume } })),
      continue: () => agent.nextNodes().length && this.track(agent.submit(null)),
      answerAll: () => this.answerAll(),
      edit: () => this.fork('edit', pick, (message, text) => agent.edit(message, text)),
      regenerate: () => this.fork('regenerate', pick, (message) => agent.regenerate(message)),
      retry: () => this.retry(lastWish),
      retryUnsent: () => this.retryUnsent(pick),
      discard: () => this.discard(pick),
      stop: () => this.track(agent.stop()),
      disconnect: () => agent.disconnect(),
      reload: () => this.track(agent.reload()),
      refresh: () => tab.refresh(),
      switch: () => {
        const others = [...new Set([NAMED_THREAD, ...this.server.threads.keys()])].filter(
          (id) => id !== agent.threadId(),
        );
        if (others.length) tab.open(fromEnd(others, pick)!);
      },
      changeUser: () => tab.changeUser(),
      changeUserAndComponent: () => {
        tab.changeUser();
        tab.remount();
      },
    };
    actions[action]();
  }

  private wish(kind: Wish['kind'], call: (label: string) => Promise<RunOutcome>, target?: string): Wish {
    const wish = this.enter(kind, target);
    if (!this.unsettled) this.lastWish = wish;
    this.follow(call(wish.label), [wish]);
    return wish;
  }

  private enter(kind: Wish['kind'], target: string | undefined): Wish {
    const { visit, agent, questions, network } = this.tab;
    const wish = this.ledger.add({ kind, target, visit, threadId: agent.threadId(), seen: new Set(questions) });
    // Writes keep their order, so one that is made in sight of an approval takes the earlier ones past it.
    if (kind === 'write' || kind === 'send') this.seeAll((earlier) => earlier.kind === 'write');
    // A regeneration has no label on the wire, so one that may still be on its way cannot be told from the next.
    const isClear = kind !== 'regenerate' || !(this.unsettled || network.underway);
    if (target && isClear) this.ledger.replaceWith(wish);
    return wish;
  }

  /** With a `pick` of -1, the first. */
  private answer(pick: number, call: (answer: string, interruptId: string) => Promise<RunOutcome>): void {
    const interrupts = this.tab.agent.interrupts();
    const interrupt = pick < 0 ? interrupts[0] : fromEnd(interrupts, pick);
    if (interrupt) this.wish('answer', (answer) => call(answer, interrupt.id), interrupt.value as string);
  }

  private answerAll(): void {
    const { agent } = this.tab;
    const interrupts = agent.interrupts();
    const wishes = interrupts.map(({ value }) => this.enter('answer', value as string));
    const answers = Object.fromEntries(interrupts.map(({ id }, at) => [id, wishes[at]!.label]));
    if (wishes.length) this.follow(agent.resumeAll(answers), wishes);
  }

  private fork(
    kind: Wish['kind'],
    pick: number,
    call: (message: BaseMessage, label: string) => Promise<RunOutcome>,
  ): void {
    const stored = this.tab.agent.messages().filter(({ type, delivery }) => type === 'human' && delivery === 'done');
    const message = fromEnd(stored, pick);
    if (message) this.wish(kind, (label) => call(message, label), message.text);
  }

  private retry(lastWish: Wish | undefined): void {
    const { agent } = this.tab;
    this.seeAll(() => true);
    this.lastWish = this.unsettled ? undefined : lastWish;
    const error = lastWish?.outcomes.at(-1)?.error;
    // It may repeat older ones too, so its error need not be this one's, and nor need the next retry.
    const isTheirs = ({ error }: RunOutcome) => {
      if (error && !error.retryable) this.lastWish = undefined;
      return !error;
    };
    this.follow(agent.retry(), this.lastWish && error?.retryable ? [this.lastWish] : [], isTheirs);
  }

  private retryUnsent(pick: number): void {
    const entry = fromEnd(this.tab.unsent, pick);
    if (!entry) return;
    const wishes = this.ledger.namedIn(entry.label);
    this.story.trace(`  ${entry.label}`);
    this.seeAll((wish) => wishes.includes(wish) || wish.kind === 'write');
    this.follow(entry.retry(), wishes);
  }

  private discard(pick: number): void {
    const entry = fromEnd(this.tab.unsent, pick);
    if (!entry) return;
    this.story.trace(`  ${entry.label}`);
    for (const wish of this.ledger.namedIn(entry.label).filter(isInput)) wish.takenBack = 'discarded';
    entry.discard();
  }

  /** The user lets these wishes pass the approvals that are on the screen. */
  private seeAll(isMeant: (wish: Wish) => boolean): void {
    const { visit, questions } = this.tab;
    for (const wish of this.ledger.wishes.filter((wish) => wish.visit === visit && isMeant(wish))) {
      for (const question of questions) wish.seen.add(question);
    }
  }

  private follow(promise: Promise<RunOutcome>, wishes: Wish[], isTheirs = (_: RunOutcome) => true): void {
    this.track(
      promise.then((outcome) => {
        this.story.trace(
          `  ${wishes.map(({ label }) => label)} ends: ${outcome.status} ${outcome.error?.message ?? ''}`,
        );
        if (isTheirs(outcome)) for (const wish of wishes) wish.outcomes.push(outcome);
      }),
    );
  }

  private track(promise: Promise<unknown>): void {
    this.unsettled++;
    promise.then(
      () => this.unsettled--,
      (error) => this.story.report(`a promise rejected: ${error}`),
    );
  }
}
