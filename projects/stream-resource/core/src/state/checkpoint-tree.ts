import { type BaseMessage, type Snapshot, type ThreadState, toList, type Values } from 'stream-resource/internal';
import { share } from 'stream-resource/internal/client';
import type { Conversation } from './conversation';
import { addToGroup } from './groups';
import type { Committed } from './scope';
import { Transcript } from './transcript';

/** A loaded checkpoint. */
export interface CheckpointNode extends Snapshot {
  id: string;
  messages: BaseMessage[];
  /** For `history()`, with our messages in its values. */
  state: ThreadState;
  /** The positions of the messages that it adds to its parent's. Worked out on first use. */
  added?: number[] | undefined;
  /** Its `parentId` is that of its nearest loaded ancestor, and it adds all the messages since. */
  isBridged?: boolean;
}

/** What `history()` and `checkpoints()` list. */
export interface Timeline {
  tree: CheckpointTree;
  /** The newest checkpoint of what is shown, once the tree reaches it. */
  tip: CheckpointNode | undefined;
}

/** The checkpoints loaded so far, of all branches. Unless bridged, they are an unbroken stretch of the newest. Immutable. */
export class CheckpointTree {
  readonly #positions: Map<string | undefined, number>;
  readonly #children = new Map<string | undefined, CheckpointNode[]>();
  readonly #leaves = new Map<CheckpointNode, CheckpointNode>();

  constructor(
    /** Oldest first. */
    readonly nodes: readonly CheckpointNode[] = [],
    /** Nothing older is left on the server. */
    readonly isComplete = false,
  ) {
    this.#positions = new Map(nodes.map(({ id }, at) => [id, at]));
    for (const node of nodes) addToGroup(this.#children, node.parentId, node);
    // A leaf is newer than all above it, so a walk up from each, newest first, gives every node its newest.
    for (const leaf of [...nodes].reverse()) {
      for (let node = this.get(leaf.id); node && !this.#leaves.has(node); node = this.get(node.parentId)) {
        this.#leaves.set(node, leaf);
      }
    }
  }

  get(id: string | undefined): CheckpointNode | undefined {
    return this.nodes[this.#positions.get(id)!];
  }

  oldestFirst(nodes: CheckpointNode[]): CheckpointNode[] {
    return nodes.sort((a, b) => this.#positions.get(a.id)! - this.#positions.get(b.id)!);
  }

  childrenOf(id: string | undefined): readonly CheckpointNode[] {
    return this.#children.get(id) ?? [];
  }

  /** The newest checkpoint that descends from this one. */
  leafOf(node: CheckpointNode): CheckpointNode {
    return this.#leaves.get(node) ?? node;
  }

  /** The loaded ancestors of a checkpoint and itself, oldest first. */
  pathTo(tip: CheckpointNode | undefined): CheckpointNode[] {
    const path: CheckpointNode[] = [];
    for (let node = tip; node && path.length < this.nodes.length; node = this.get(node.parentId)) path.push(node);
    return path.reverse();
  }

  /** Whether the checkpoint's parent is loaded, or it has none to load. */
  isRooted(node: CheckpointNode): boolean {
    return !node.parentId || this.isComplete || !!this.get(node.parentId);
  }

  /** The positions of the messages that first appear in a checkpoint. None while its parent is still to be loaded. */
  addedBy(node: CheckpointNode): readonly number[] {
    if (node.added || !this.isRooted(node)) return node.added ?? [];
    const before = this.get(node.parentId)?.messages ?? [];
    const isAppended = before.every((message, at) => message === node.messages[at]);
    const ids = new Set(isAppended ? [] : before.map(({ id }) => id));
    return (node.added = node.messages.flatMap(({ id }, at) =>
      (id && !isAppended ? ids.has(id) : at < before.length) ? [] : [at],
    ));
  }

  /** @param page Newest first, as the server sends it. */
  withOlder(page: readonly Snapshot[], live: Conversation): CheckpointTree {
    const unknown = page.filter(({ checkpointId }) => !this.get(checkpointId));
    const older = this.#read(unknown, this.nodes[0], live).reverse();
    // A short page need not be the last.
    return new CheckpointTree([...older, ...this.nodes], !older[0]?.parentId);
  }

  /** @param page Newest first, reaching back to a loaded checkpoint or to the child of the newest. */
  withNewer(page: readonly Snapshot[], live: Conversation): CheckpointTree {
    const newer = this.#read([...page].reverse(), undefined, live);
    const before = this.nodes.slice(0, this.#positions.get(newer[0]?.id));
    return new CheckpointTree([...before, ...newer], this.isComplete);
  }

  /**
   * This stretch and older checkpoints as one complete tree. It stays as it is if it has forked from one of the gaps.
   *
   * @param outline Oldest first. No fork starts or ends in its gaps.
   */
  bridgedTo(outline: readonly CheckpointNode[]): CheckpointTree {
    const older = this.isComplete ? [] : outline.filter(({ id }) => !this.get(id));
    if (!older.length) return this;
    const nodes = [...older, ...this.nodes];
    const ids = new Set(nodes.map(({ id }) => id));
    const hasParent = ({ parentId }: CheckpointNode): boolean => !parentId || ids.has(parentId);
    if (!this.nodes.slice(1).every(hasParent)) return this;
    const bridge = (node: CheckpointNode, at: number): CheckpointNode =>
      hasParent(node) ? node : { ...node, parentId: nodes[at - 1]?.id, added: undefined, isBridged: true };
    return new CheckpointTree(nodes.map(bridge), true);
  }

  /** Each checkpoint holds the whole state, so it shares what it can with its nearest relative. */
  #read(states: readonly Snapshot[], previous: CheckpointNode | undefined, live: Conversation): CheckpointNode[] {
    const { messagesKey, keys } = live;
    const read = new Map<string | undefined, CheckpointNode>();
    const rawIn = (values: Values): readonly unknown[] => toList(values[messagesKey]);
    return states.flatMap((given) => {
      const { checkpointId: id, parentId } = given;
      if (!id) return [];
      const known = this.get(id);
      const relative = known ?? read.get(id) ?? this.childrenOf(id)[0] ?? previous;
      const near: Committed = relative
        ? { values: relative.values, transcript: new Transcript(rawIn(relative.values), relative.messages) }
        : live;
      const values = share(near.values, given.values);
      const { messages } = near.transcript.next(rawIn(values), keys);
      const state = share(known?.state, { ...given.state, values: { ...values, [messagesKey]: messages } });
      previous = state === known?.state ? known : { ...given, id, values, messages, state };
      read.set(parentId, previous);
      return [previous];
    });
  }
}
