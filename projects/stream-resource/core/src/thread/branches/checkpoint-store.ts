import type { RunRecord, Snapshot } from 'stream-resource/internal';
import { CheckpointTree } from '../../state/checkpoint-tree';
import type { Conversation } from '../../state/conversation';
import type { Link } from '../link';
import { Outline } from './outline';

/** A search for one checkpoint starts small and doubles, since each holds the whole state. */
const FIRST_SEARCH_PAGE = 6;
const LARGEST_PAGE = 100;
const LEAST_GROWTH = 1 / 4;

/** A thread's checkpoints, fetched as they are needed. */
export class CheckpointStore {
  readonly #link: Link;
  readonly #conversation: Conversation;
  #tree = new CheckpointTree();
  #outline: Outline;
  #behind = 0;
  /** One request at a time, as each goes on from the last. */
  #chain: Promise<unknown> = Promise.resolve();

  constructor(link: Link, conversation: Conversation) {
    this.#link = link;
    this.#conversation = conversation;
    this.#outline = new Outline(link, conversation);
  }

  /** The newest checkpoints, without a gap. */
  get tree(): CheckpointTree {
    return this.#tree;
  }

  /** Those, and what has been loaded around older forks. */
  get outlined(): CheckpointTree {
    return this.#outline.joinedTo(this.#tree);
  }

  /** How many checkpoints are thought to be newer than those loaded. */
  get behind(): number {
    return this.#behind;
  }

  fallBehind(steps: number): void {
    this.#behind += steps;
  }

  clear(): void {
    this.#tree = new CheckpointTree();
    this.#outline = new Outline(this.#link, this.#conversation);
  }

  /** Fetches what is new, then pages back until `isEnough` holds or nothing is left. */
  load(isEnough: () => boolean, limit = FIRST_SEARCH_PAGE): Promise<void> {
    return this.#inTurn(async () => {
      if (!this.#link.exists) return;
      const behind = this.#behind;
      if (behind) await this.#loadNewer(Math.min(behind, LARGEST_PAGE));
      this.#behind -= behind;
      for (; !this.#tree.isComplete && !isEnough(); limit = Math.min(limit * 2, LARGEST_PAGE)) {
        this.#tree = this.#tree.withOlder(await this.#fetchOlder(limit), this.#conversation);
      }
    });
  }

  /** Never rejects: paging finds all that this does. */
  loadOutline(runs: readonly RunRecord[], wanted?: RunRecord): Promise<void> {
    return this.#inTurn(() => this.#outline.load(this.#tree, runs, wanted)).catch(() => undefined);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#chain.then(work);
    this.#chain = done.catch(() => undefined);
    return done;
  }

  /** Growing the tree costs as much as it is large, so a large one grows by several pages at a time. */
  async #fetchOlder(limit: number): Promise<Snapshot[]> {
    const { nodes } = this.#tree;
    const older: Snapshot[] = [];
    for (let before = nodes[0]?.id; ;) {
      const page = await this.#link.call('history', { limit, before });
      const oldest = page.at(-1);
      older.push(...page);
      if (!oldest?.parentId || limit < LARGEST_PAGE || older.length >= nodes.length * LEAST_GROWTH) return older;
      before = oldest.checkpointId;
    }
  }

  async #loadNewer(limit: number): Promise<void> {
    const newest = this.#tree.nodes.at(-1);
    if (!newest) return this.clear();
    for (const newer: Snapshot[] = []; ; limit = Math.min(limit * 2, LARGEST_PAGE)) {
      const before = newer.at(-1)?.checkpointId;
      const page = await this.#link.call('history', { limit, before });
      const oldest = page.at(-1);
      if (!oldest || (before && oldest.checkpointId === before)) {
        // Nothing that we had is left.
        this.clear();
        this.#tree = this.#tree.withOlder(newer, this.#conversation);
        return;
      }
      newer.push(...page);
      if (this.#tree.get(oldest.checkpointId) || oldest.parentId === newest.id) {
        this.#tree = this.#tree.withNewer(newer, this.#conversation);
        return;
      }
    }
  }
}
