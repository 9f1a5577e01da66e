import { Branches } from '../../state/branches';
import type { Conversation } from '../../state/conversation';
import type { Failures } from '../failures';
import type { Link } from '../link';
import { CheckpointStore } from './checkpoint-store';
import { LATEST, nextSelection, olderBranchIn, type Selection, type SelectionStep, tipOf, viewedIn } from './selection';

/** What `history()` starts with, and `loadMoreHistory()` adds. */
const PAGE = 20;

/** Keeps as many checkpoints loaded as the app reads, and knows which branch of them is shown. */
export class History {
  readonly store: CheckpointStore;
  readonly #link: Link;
  readonly #conversation: Conversation;
  readonly #failures: Failures;
  readonly #publish: () => void;
  #selection: Selection = LATEST;
  #branches: Branches | undefined;
  /** `some`: versions or older pages have been asked for. `page`: something reads `history()`. */
  #demand: 'none' | 'some' | 'page' = 'none';
  /** Messages whose versions have been asked for, and are not known yet. */
  readonly #wanted = new Set<string>();
  /** The checkpoints at which the thread has forked. */
  #forks: string[] | 'unasked' | 'untold' = 'unasked';

  constructor(link: Link, conversation: Conversation, failures: Failures, publish: () => void) {
    this.store = new CheckpointStore(link, conversation);
    this.#link = link;
    this.#conversation = conversation;
    this.#failures = failures;
    this.#publish = publish;
  }

  /** The older branch that the user has chosen. */
  get viewed(): string | undefined {
    return viewedIn(this.#selection);
  }

  /** That, or the older branch that the active run continues. */
  get olderBranch(): string | undefined {
    return olderBranchIn(this.#selection);
  }

  get branches(): Branches {
    const { tree } = this.store;
    const tip = tree.get(tipOf(this.#selection)) ?? tree.nodes.at(-1);
    const { messages } = this.#conversation.transcript;
    const old = this.#branches;
    if (old?.tree === tree && old.tip === tip && old.committed === messages) return old;
    return (this.#branches = new Branches(tree, tip, messages));
  }

  move(step: SelectionStep): void {
    this.#selection = nextSelection(this.#selection, step);
  }

  /** Something reads `history()`. */
  read(): void {
    if (this.#demand === 'page') return;
    this.#demand = 'page';
    void this.#update();
  }

  knowsVersions(key: string): boolean {
    const { tree, behind } = this.store;
    if (!this.#link.can('history')) return true;
    if (behind && tree.nodes.length) return this.#demand !== 'none';
    return (Array.isArray(this.#forks) && this.#forks.every((id) => tree.get(id))) || this.branches.knows(key);
  }

  wantVersions(key: string): void {
    const isLoading = this.#wanted.size > 0;
    this.#watch();
    // Templates ask again after every publish, which must not become a loop of failing requests.
    if (this.#failures.has('history')) return;
    this.#wanted.add(key);
    if (!isLoading) void this.#update();
  }

  loadMore(): Promise<void> {
    const oldest = (): unknown => this.store.tree.pathTo(this.branches.tip)[0];
    const before = oldest();
    this.#watch();
    // A page can hold nothing but other branches.
    return this.#report(() => this.store.load(() => oldest() !== before, PAGE));
  }

  /** The view is on the latest branch, which may have forked in ways that we have not seen. */
  reset(): void {
    this.#selection = LATEST;
    this.#forks = 'unasked';
  }

  /** @param steps How many checkpoints a run or a write is thought to have added. */
  async catchUp(steps: number): Promise<void> {
    const selection = this.#selection;
    this.store.fallBehind(steps);
    if (steps && selection.state === 'forking' && Array.isArray(this.#forks)) this.#forks.push(selection.at);
    if (steps) await this.#update();
    // A restore does not wait for this, so the next run may have moved the selection already.
    if (selection !== LATEST) this.move({ type: 'settled' });
    if (this.#link.can('checkSaved')) await this.#checkSaved();
  }

  /** It never hides another failure, whose retry ends here again. */
  readonly #checkSaved = (): Promise<void> =>
    this.#link
      .call('checkSaved', {})
      .catch((error) => this.#failures.shown ?? this.#failures.report('write', error, { redo: this.#checkSaved }))
      .then(this.#publish);

  #watch(): void {
    if (this.#demand === 'none') this.#demand = 'some';
  }

  /** Loads what is being read. */
  #update(): Promise<void> {
    const { store } = this;
    if (this.#demand === 'none' || !this.#link.exists) return Promise.resolve();
    return this.#report(async () => {
      if (this.#demand === 'page' || store.tree.nodes.length) {
        await store.load(() => this.#demand !== 'page' || store.tree.nodes.length >= PAGE, PAGE);
      }
      if (!this.#wanted.size) return;
      if (this.#forks === 'unasked' && !store.tree.isComplete) {
        this.#forks = (await this.#link.call('forks', {}).catch(() => undefined)) ?? 'untold';
      }
      await store.load(() => [...this.#wanted].every((key) => this.knowsVersions(key)));
      this.#wanted.clear();
    });
  }

  #report(work: () => Promise<void>): Promise<void> {
    const done = work()
      .then(
        () => this.#failures.clear('history'),
        (error) => {
          this.#wanted.clear();
          this.#failures.report('history', error, { redo: () => this.#report(work) });
        },
      )
      .then(this.#publish);
    this.#link.platform.track(done);
    return done;
  }
}
