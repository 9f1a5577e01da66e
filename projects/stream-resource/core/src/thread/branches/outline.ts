import type { RunRecord, Snapshot } from 'stream-resource/internal';
import { CheckpointTree, type CheckpointNode } from '../../state/checkpoint-tree';
import type { Conversation } from '../../state/conversation';
import type { Link } from '../link';

const PAGE = 100;

/**
 * The checkpoints around each fork that is older than the loaded stretch. Between them the thread runs straight, so
 * they give the shape of the whole tree for a fraction of its bytes.
 */
export class Outline {
  readonly #link: Link;
  readonly #conversation: Conversation;
  /** By run, oldest first: all its checkpoints, or only its last, where that ends a branch. */
  readonly #whole = new Map<string | undefined, readonly CheckpointNode[]>();
  readonly #last = new Map<string | undefined, readonly CheckpointNode[]>();
  /** Oldest first. */
  #nodes: readonly CheckpointNode[] = [];
  #joined: { stretch: CheckpointTree; tree: CheckpointTree } | undefined;

  constructor(link: Link, conversation: Conversation) {
    this.#link = link;
    this.#conversation = conversation;
  }

  /** The stretch and the outline as one tree, with each gap bridged. */
  joinedTo(stretch: CheckpointTree): CheckpointTree {
    if (this.#joined?.stretch !== stretch) this.#joined = { stretch, tree: stretch.bridgedTo(this.#nodes) };
    return this.#joined.tree;
  }

  /**
   * Changes nothing if the checkpoints do not bear out what the runs say.
   *
   * @param runs Every run, oldest first.
   * @param wanted A run to load besides.
   */
  async load(stretch: CheckpointTree, runs: readonly RunRecord[], wanted?: RunRecord): Promise<void> {
    const { id: before, runId } = stretch.nodes[0]!;
    const older = runs.slice(0, runs.findIndex(({ id }) => id === runId) + 1);
    const forks = new Set(runs.flatMap(({ forkedAt }) => forkedAt ?? []));
    const known = this.joinedTo(stretch);
    const forked = new Set<string | undefined>();
    for (const checkpointId of forks) {
      forked.add((known.get(checkpointId) ?? (await this.#link.call('snapshot', { checkpointId }))).runId);
    }
    // What a fork replaces starts in the run that wrote its checkpoint, or in the next.
    const isNeeded = (run: RunRecord, at: number): boolean =>
      run === wanted || !!run.forkedAt || forked.has(run.id) || (at > 0 && forked.has(older[at - 1]!.id));
    for (const run of older.filter(isNeeded)) {
      if (!this.#whole.has(run.id) && !(await this.#loadRun(run, before))) return;
    }

    const nodes = older.flatMap(({ id }) => this.#whole.get(id) ?? this.#last.get(id) ?? []);
    const ids = new Set([...nodes, ...stretch.nodes].map(({ id }) => id));
    if (![...forks].every((id) => ids.has(id))) return;
    this.#nodes = nodes;
    this.#joined = undefined;
  }

  /** False if the server does not choose by run, or the run did not fork where it says. */
  async #loadRun({ id: runId, forkedAt }: RunRecord, before: string | undefined): Promise<boolean> {
    const own: Snapshot[] = [];
    // A short page need not be the last.
    for (let isWhole = false; !isWhole;) {
      const page = await this.#link.call('history', { limit: PAGE, before, runId });
      if (page.some((other) => other.runId !== runId || other.checkpointId === before)) return false;
      own.push(...page);
      const first = page.at(-1);
      before = first?.checkpointId ?? before;
      isWhole = !first || !!first.input || first.parentId === forkedAt;
    }
    if (forkedAt) {
      if (own.length && own.at(-1)!.parentId !== forkedAt) return false;
      const left = await this.#link.call('history', { limit: 1, before });
      this.#last.set(left[0]?.runId, this.#read(left));
    }
    this.#whole.set(runId, this.#read(own));
    return true;
  }

  #read(page: readonly Snapshot[]): readonly CheckpointNode[] {
    return new CheckpointTree().withOlder(page, this.#conversation).nodes;
  }
}
