import { type BaseMessage, type RunRecord, toList } from 'stream-resource/internal';
import { idOf, toMessage } from 'stream-resource/internal/client';
import { Branches, type MessagePlace } from '../../state/branches';
import type { Timeline } from '../../state/checkpoint-tree';
import type { Conversation } from '../../state/conversation';
import type { Failures } from '../failures';
import type { Link } from '../link';
import { CheckpointStore } from './checkpoint-store';
import { LATEST, nextSelection, olderBranchIn, type Selection, type SelectionStep, tipOf, viewedIn } from './selection';

/** What `history()` starts with, and `loadMoreHistory()` adds. */
const PAGE = 20;
/** An outline takes about this many runs for each fork. Where that is all of them, paging takes fewer requests. */
const RUNS_PER_FORK = 3;
/** A search for a message further back starts with one checkpoint, as a page of them would not reach it. */
const RECENT_MESSAGES = 4;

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
    const tree = this.store.outlined;
    const tip = tree.get(tipOf(this.#selection)) ?? tree.nodes.at(-1);
    const { messages } = this.#conversation.transcript;
    const old = this.#branches;
    if (old?.tree === tree && old.tip === tip && old.committed === messages) return old;
    return (this.#branches = new Branches(tree, tip, messages));
  }

  get timeline(): Timeline {
    const { tree } = this.store;
    return { tree, tip: tree.get(this.branches.tip?.id) };
  }

  /** Whether enough is loaded to show this checkpoint. `history()` has no gaps, so what reads it needs more. */
  reaches(id: string | undefined): boolean {
    return !!(this.#demand === 'page' ? this.store.tree : this.store.outlined).get(id);
  }

  /** Loads the checkpoint that stored a message. It is asked before the view is cut, and holds on to the whole list. */
  async locate({ key, id, text }: BaseMessage): Promise<MessagePlace | undefined> {
    const { transcript, messagesKey } = this.#conversation;
    const find = (): [isKnown: boolean, entry: MessagePlace | undefined] => {
      const branches = new Branches(this.store.outlined, this.branches.tip, transcript.messages);
      const entry = branches.entryOf(key);
      const isExact = !entry || (!entry.node.isBridged && this.reaches(entry.node.parentId));
      return [branches.knows(key) && isExact, entry];
    };
    // Only a hint of where to look, so the text will do for input that came without an id.
    const isIt = (sent: unknown): boolean => (idOf(sent) ? idOf(sent) === id : toMessage(sent, '').text === text);
    const isRecent = transcript.messages.slice(-RECENT_MESSAGES).some((other) => other.key === key);
    if (!isRecent) await this.store.load(() => this.store.tree.nodes.length > 0, 1);
    await this.#seek(
      () => find()[0],
      undefined,
      ({ input }) => toList(input?.[messagesKey]).some(isIt),
    );
    return find()[1];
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
    const oldest = (): unknown => this.store.tree.pathTo(this.timeline.tip)[0];
    const before = oldest();
    this.#watch();
    // A page can hold nothing but other branches.
    return this.#report(() => this.store.load(() => oldest() !== before, PAGE));
  }

  /** The thread may have forked in ways that we have not seen. The view is on the latest branch, or stays on `viewed`. */
  reset(viewed?: string): void {
    this.move({ type: 'select', id: viewed });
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
        const hasPage = (): boolean => store.tree.nodes.length >= PAGE && !!this.timeline.tip;
        await store.load(() => this.#demand !== 'page' || hasPage(), PAGE);
      }
      if (!this.#wanted.size) return;
      const runs = this.#forks === 'unasked' && !store.tree.isComplete ? await this.#fetchLineage() : undefined;
      await this.#seek(() => [...this.#wanted].every((key) => this.knowsVersions(key)), runs);
      this.#wanted.clear();
    });
  }

  /**
   * Loads the newest checkpoints, then those around the forks, and only then all between, until `isEnough` holds.
   *
   * @param lineage Where it has just been fetched.
   */
  async #seek(isEnough: () => boolean, lineage?: RunRecord[], isWanted?: (run: RunRecord) => boolean): Promise<void> {
    const { store } = this;
    const isDone = (): boolean => store.tree.isComplete || isEnough();
    await store.load(() => store.tree.nodes.length > 0 || isEnough());
    const runs = isDone() || this.#forks === 'untold' ? [] : (lineage ?? (await this.#fetchLineage()));
    if (runs.length > RUNS_PER_FORK * runs.filter(({ forkedAt }) => forkedAt).length) {
      await store.loadOutline(runs, isWanted && runs.find(isWanted));
    }
    await store.load(isEnough);
  }

  async #fetchLineage(): Promise<RunRecord[]> {
    const runs = await this.#link.call('lineage', {}).catch(() => undefined);
    this.#forks = runs?.flatMap(({ forkedAt }) => forkedAt ?? []) ?? 'untold';
    return runs ?? [];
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
