import { usageError } from '../protocol/error';
import type { ThreadState } from '../protocol/wire';
import { Branches } from '../state/branches';
import { CheckpointTree } from '../state/checkpoint-tree';
import { checkpointIdOf, tasksOf } from '../state/tasks';
import { findForks } from './fork-hints';
import { completeState } from './paused-state';
import type { Thread } from './thread';

/** What `history()` starts with, and `loadMoreHistory()` adds. */
const PAGE = 20;
/** A search for one checkpoint starts small and doubles, since each holds the whole state. */
const FIRST_SEARCH_PAGE = 6;
const LARGEST_PAGE = 100;

/** A thread's checkpoints, fetched as they are needed, and which branch of them is shown. */
export class History {
  /** `''` is the latest. */
  selected = '';
  /** The checkpoint that the active run forks from. */
  forkedAt: string | undefined;
  /** The older branch that the active run continues. */
  #continued = '';
  /** That run wrote no checkpoint, as when a resume pauses again. */
  #isStillOlder = false;
  readonly #thread: Thread;
  #tree = new CheckpointTree();
  #branches: Branches | undefined;
  /** How many checkpoints are thought to be newer than those loaded. */
  #behind = 0;
  #isRead = false;
  #isWatched = false;
  /** Messages whose versions have been asked for, and are not known yet. */
  readonly #wanted = new Set<string>();
  /** The checkpoints at which the thread has forked; `null` if its runs cannot tell. */
  #forks: string[] | null | undefined;
  #hasFailed = false;
  /** One request at a time, as each goes on from the last. */
  #chain: Promise<unknown> = Promise.resolve();

  constructor(thread: Thread) {
    this.#thread = thread;
  }

  get branches(): Branches {
    const tree = this.#tree;
    const tip = tree.get(this.forkedAt ?? (this.#continued || this.selected)) ?? tree.nodes.at(-1);
    const { messages } = this.#thread.model.conversation.transcript;
    const old = this.#branches;
    if (old?.tree === tree && old.tip === tip && old.committed === messages) return old;
    return (this.#branches = new Branches(tree, tip, messages));
  }

  /** Something reads `history()`. */
  read(): void {
    if (this.#isRead) return;
    this.#isRead = this.#isWatched = true;
    void this.update();
  }

  knowsVersions(key: string): boolean {
    const tree = this.#tree;
    if (this.#behind && tree.nodes.length) return this.#isWatched;
    return !!this.#forks?.every((id) => tree.get(id)) || this.branches.knows(key);
  }

  wantVersions(key: string): void {
    const isLoading = this.#wanted.size > 0;
    this.#isWatched = true;
    if (this.#hasFailed) return;
    this.#wanted.add(key);
    if (!isLoading) void this.update();
  }

  /** Loads what is being read. A failure goes to `error()`. */
  update(): Promise<void> {
    const thread = this.#thread;
    if (!this.#isWatched || !thread.exists) return Promise.resolve();
    return this.#report(async () => {
      if (this.#isRead || this.#tree.nodes.length) {
        await this.load(() => !this.#isRead || this.#tree.nodes.length >= PAGE, PAGE);
      }
      if (!this.#wanted.size) return;
      if (this.#forks === undefined && !this.#tree.isComplete) this.#forks = await findForks(thread);
      await this.load(() => [...this.#wanted].every((key) => this.knowsVersions(key)));
      this.#wanted.clear();
    });
  }

  loadMore(): Promise<void> {
    const oldest = (): unknown => this.#tree.pathTo(this.branches.tip)[0];
    const before = oldest();
    this.#isWatched = true;
    // A page can hold nothing but other branches.
    return this.#report(() => this.load(() => oldest() !== before, PAGE));
  }

  /** Fetches what is new, then pages back until `isEnough` holds or nothing is left. */
  load(isEnough: () => boolean, limit = FIRST_SEARCH_PAGE): Promise<void> {
    const thread = this.#thread;
    const loaded = this.#chain.then(async () => {
      if (!thread.exists) return;
      await this.#loadNewer();
      for (; !this.#tree.isComplete && !isEnough(); limit = Math.min(limit * 2, LARGEST_PAGE)) {
        const page = await thread.call('getHistory', { limit, before: this.#tree.nodes[0]?.id });
        this.#tree = this.#tree.withOlder(page, thread.model.conversation);
      }
    });
    this.#chain = loaded.catch(() => undefined);
    return loaded;
  }

  /** A run is making the selected branch the latest. */
  follow(): void {
    this.#continued ||= this.selected;
    this.selected = '';
  }

  /** The view is on the latest branch, which may have forked in ways that we have not seen. */
  reset(): void {
    this.selected = this.#continued = '';
    this.#forks = undefined;
  }

  /** The state that the last run has left. It is not the thread's head if that run wrote no checkpoint. */
  async fetchState(signal = this.#thread.signal): Promise<ThreadState> {
    const thread = this.#thread;
    let state = await thread.call('getState', {}, signal);
    const checkpointId = this.selected || this.#continued;
    this.#isStillOlder = !!checkpointId && checkpointIdOf(state) === this.#tree.nodes.at(-1)?.id;
    if (this.#isStillOlder) state = await thread.call('getState', { checkpointId }, signal);
    else this.selected = '';
    const { run, interrupts } = thread.model;
    return completeState(thread, state, signal, run.isPaused || !run.hasTakenOver ? interrupts : undefined);
  }

  /** @param steps How many checkpoints the run is thought to have written. */
  async afterRun(steps: number): Promise<void> {
    this.#behind += steps;
    this.#hasFailed = false;
    if (steps && this.forkedAt) this.#forks?.push(this.forkedAt);
    if (this.#isStillOlder) this.selected ||= this.#continued;
    this.#isStillOlder = false;
    if (steps) await this.update();
    this.forkedAt = undefined;
    this.#continued = '';
  }

  async select(id: string): Promise<void> {
    const thread = this.#thread;
    if (!id && !this.selected) return;
    if (this.#behind || (id && !this.#tree.get(id))) await this.load(() => !id || !!this.#tree.get(id));
    const latest = this.#tree.nodes.at(-1);
    const node = id ? this.#tree.get(id) : latest;
    if (!node) throw usageError(`This thread has no branch "${id}". Take an id from versions(message).branches.`);
    const leaf = this.#tree.leafOf(node);
    const selected = leaf === latest ? '' : leaf.id;
    if (selected === this.selected) return;
    let state: ThreadState = { ...leaf.state, values: leaf.values };
    // A paused checkpoint changes with each answer, and history leaves out its subgraphs.
    if (tasksOf(state).length && thread.can('getState')) {
      state = await thread.call('getState', { checkpointId: selected || undefined });
      state = await completeState(thread, state, thread.signal);
    }
    this.selected = selected;
    thread.model.adopt(state, 'elsewhere');
  }

  async #loadNewer(): Promise<void> {
    const thread = this.#thread;
    const behind = this.#behind;
    const newest = this.#tree.nodes.at(-1);
    if (behind && !newest) this.#tree = new CheckpointTree();
    const newer: ThreadState[] = [];
    for (let limit = Math.min(behind, LARGEST_PAGE); behind && newest; limit = Math.min(limit * 2, LARGEST_PAGE)) {
      const last = newer.at(-1);
      const page = await thread.call('getHistory', { limit, before: last && checkpointIdOf(last) });
      const isStuck = !page.length || (!!last && checkpointIdOf(page.at(-1)!) === checkpointIdOf(last));
      // Nothing that we had is left.
      if (isStuck) this.#tree = new CheckpointTree().withOlder(newer, thread.model.conversation);
      if (isStuck) break;
      newer.push(...page);
      const oldest = page.at(-1)!;
      if (!this.#tree.get(checkpointIdOf(oldest)) && oldest.parent_checkpoint?.checkpoint_id !== newest.id) continue;
      this.#tree = this.#tree.withNewer(newer, thread.model.conversation);
      break;
    }
    this.#behind -= behind;
  }

  #report(work: () => Promise<void>): Promise<void> {
    const thread = this.#thread;
    const done = work()
      .catch((error) => {
        // Templates ask again after every publish, which must not become a loop of failing requests.
        this.#hasFailed = true;
        this.#wanted.clear();
        if (!thread.failure) thread.fail(error, () => ((this.#hasFailed = false), this.#report(work)));
      })
      .then(() => thread.publisher.now());
    thread.platform.track(done);
    return done;
  }
}
