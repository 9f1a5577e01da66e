import type { BaseMessage, MessageVersions } from 'stream-resource/internal';
import { isEqual } from 'stream-resource/internal/client';
import type { CheckpointTree, CheckpointNode } from './checkpoint-tree';
import { addToGroup } from './groups';

/** Where a message entered the thread: the oldest checkpoint that holds it, and its position there. */
export interface MessagePlace {
  node: CheckpointNode;
  at: number;
  /** How many messages the checkpoint adds before it. */
  offset: number;
}

/** A checkpoint that adds messages in the same place as another, and how many of its first ones are the same. */
type Rival = [node: CheckpointNode, common: number];

/** Relates the messages that are shown to the tree of checkpoints. Immutable, and worked out on first use. */
export class Branches {
  #entries: Map<string | number, MessagePlace> | undefined;
  #positions: Map<string, number> | undefined;
  #repeatedIds: Set<string | undefined> | undefined;
  #abandoned: MessageVersions | undefined;
  #earlier: { base: readonly BaseMessage[]; keys: Set<string> } | undefined;
  #turnStarts: number[] | undefined;
  readonly #knownTurns = new Map<number, boolean>();
  readonly #rivals = new Map<CheckpointNode, Rival[]>();
  /** By position: the versions that an answer hands on to the next message of its turn. */
  readonly #handedOn = new Map<number, MessageVersions | undefined>();
  readonly #versions = new Map<string, MessageVersions>();

  constructor(
    readonly tree: CheckpointTree,
    /** The newest checkpoint of what is shown. */
    readonly tip: CheckpointNode | undefined,
    readonly committed: readonly BaseMessage[],
  ) {}

  /** `undefined` if the message is in no checkpoint, or its place is further back than what is loaded. */
  entryOf(key: string): MessagePlace | undefined {
    const position = this.#positionOf(key);
    if (!this.#entries) {
      this.#entries = new Map();
      for (const node of this.tree.pathTo(this.tip)) {
        for (const [offset, at] of this.tree.addedBy(node).entries())
          this.#entries.set(this.#nameOf(node.messages, at), { node, at, offset });
      }
    }
    return position === undefined ? undefined : this.#entries.get(this.#nameOf(this.committed, position));
  }

  /** Whether enough is loaded to know where the message's turn starts, and so every version of it. */
  knows(key: string): boolean {
    const { tree, tip, committed } = this;
    if (tree.isComplete || !tip) return tree.isComplete;
    let start = 0;
    this.#turnStarts ??= committed.map(({ type }, at) => (type === 'human' ? (start = at) : start));
    const at = this.#turnStarts.at(this.#positionOf(key) ?? -1) ?? -1;
    if (!this.#knownTurns.has(at)) this.#knownTurns.set(at, this.#knowsTurn(at, tip));
    return this.#knownTurns.get(at)!;
  }

  #knowsTurn(at: number, tip: CheckpointNode): boolean {
    const { tree } = this;
    const question = this.committed[at];
    const entry = question && this.entryOf(question.key);
    const isStored = question?.id ? tip.messages.findLast(({ id }) => id === question.id) : tip.messages[at];
    if (!entry && isStored) return false;
    return tree.isRooted(this.#forkPoint(entry ? tree.get(entry.node.parentId) : tip) ?? entry!.node);
  }

  /** @param base The committed messages with those that were left behind. */
  versionsOf(message: BaseMessage, base: readonly BaseMessage[]): MessageVersions {
    let versions = this.#versions.get(message.key);
    if (!versions) {
      const position = this.#positionOf(message.key);
      if (position !== undefined || !this.#earlierIn(base).has(message.key)) {
        versions = this.#find(message, position ?? this.committed.length);
      }
      versions ??= { index: 0, branches: [this.tip?.id ?? ''] };
      this.#versions.set(message.key, versions);
    }
    return this.#withAbandoned(versions, message, base);
  }

  /** The keys before the last committed message. One of those that was left behind has no place in the tree. */
  #earlierIn(base: readonly BaseMessage[]): Set<string> {
    if (this.#earlier?.base !== base) {
      const before = base.slice(0, base.lastIndexOf(this.committed.at(-1)!) + 1);
      this.#earlier = { base, keys: new Set(before.map(({ key }) => key)) };
    }
    return this.#earlier.keys;
  }

  /** A regeneration that was stopped has left no answer to show versions on, so they go to the message before it. */
  #withAbandoned(own: MessageVersions, message: BaseMessage, base: readonly BaseMessage[]): MessageVersions {
    const { tree, tip } = this;
    const isLast = message.key === this.committed.at(-1)?.key && tip?.messages.length === this.committed.length;
    if (!isLast || tree.childrenOf(tip.id).length) return own;
    if (base.findLast(({ type, delivery }) => type !== 'human' || delivery !== 'failed')?.key !== message.key)
      return own;
    const others = this.#afterTip().branches.slice(0, -1);
    if (!others.length) return own;
    const branches = own.branches.flatMap((id, at) => (at === own.index ? [...others, tip.id] : id));
    return (this.#abandoned ??= { index: own.index + others.length, branches });
  }

  /** An answer with no alternatives of its own has those of the answer before it in its turn. */
  #find(message: BaseMessage, position: number): MessageVersions | undefined {
    const own = this.#alternativesTo(message, position);
    if (own || message.type === 'human') return own;
    let at = position - 1;
    let found: MessageVersions | undefined;
    for (; at >= 0 && this.committed[at]!.type !== 'human'; at--) {
      found = this.#handedOn.get(at) ?? this.#alternativesTo(this.committed[at]!, at);
      if (found || this.#handedOn.has(at)) break;
    }
    while (++at < position) this.#handedOn.set(at, found);
    return found;
  }

  #alternativesTo({ key }: BaseMessage, at: number): MessageVersions | undefined {
    const entry = this.entryOf(key);
    const versions = entry ? this.#around(entry) : at === this.tip?.messages.length ? this.#afterTip() : undefined;
    return versions && versions.branches.length > 1 ? versions : undefined;
  }

  #around({ node, at, offset }: MessagePlace): MessageVersions {
    const nthIn = (adding: CheckpointNode, nth: number): BaseMessage | undefined =>
      adding.messages[this.tree.addedBy(adding)[nth]!];
    const agree = (a: CheckpointNode, b: CheckpointNode, nth: number): boolean =>
      a === b || isSameMessage(nthIn(a, nth), nthIn(b, nth));
    if (!this.#rivals.has(node)) {
      const rivals = this.#firstAdding(this.tree.get(node.parentId), node).map((rival): Rival => {
        const differs = this.tree.addedBy(node).findIndex((_, nth) => !agree(node, rival, nth));
        return [rival, differs < 0 ? Infinity : differs];
      });
      this.#rivals.set(node, rivals);
    }
    // One input can hold several messages. Its versions belong to the first that differs.
    const rivals = this.#rivals.get(node)!.flatMap(([rival, common]) => (common < offset ? [] : rival));
    const versions: CheckpointNode[] = [];
    const placesById = new Map<string | undefined, number[]>();
    for (const rival of rivals) {
      const id = nthIn(rival, offset)?.id;
      const same = id ? placesById.get(id)?.find((place) => agree(versions[place]!, rival, offset)) : undefined;
      if (same === undefined) addToGroup(placesById, id, versions.length);
      versions[same ?? versions.length] = rival;
    }
    const unanswered = !offset && node.messages[at]!.type !== 'human' ? this.#latestBeside(node) : [];
    return {
      index: versions.findIndex((version) => agree(version, node, offset)),
      branches: [...versions.map((version) => this.tree.leafOf(version).id), ...unanswered],
    };
  }

  /** The latest branch, if it ends where this checkpoint adds an answer, as after a regeneration that was stopped. */
  #latestBeside(node: CheckpointNode): string[] {
    const latest = this.tree.nodes.at(-1)!;
    return this.#forkPoint(latest) === this.#forkPoint(this.tree.get(node.parentId)) ? [latest.id] : [];
  }

  /** For a message that is being written, or was left behind, where a fork starts. */
  #afterTip(): MessageVersions {
    const branches = this.#firstAdding(this.tip).map((node) => this.tree.leafOf(node).id);
    return { index: branches.length, branches: [...branches, ''] };
  }

  /** The checkpoints, oldest first, that add the next message after those of `from`, on any branch. */
  #firstAdding(from: CheckpointNode | undefined, fallback?: CheckpointNode): CheckpointNode[] {
    const top = this.#forkPoint(from);
    if (!top) return fallback ? [fallback] : [];
    const found: CheckpointNode[] = [];
    for (const open = [...this.tree.childrenOf(top.id)]; open.length;) {
      const node = open.pop()!;
      if (this.tree.addedBy(node).length) found.push(node);
      else for (const child of this.tree.childrenOf(node.id)) open.push(child);
    }
    return this.tree.oldestFirst(found);
  }

  /** The oldest loaded checkpoint with the same messages as this one. Edits of one message fork anywhere below it. */
  #forkPoint(from: CheckpointNode | undefined): CheckpointNode | undefined {
    let top = from;
    for (let steps = this.tree.nodes.length; top && steps-- && !this.tree.addedBy(top).length;) {
      const parent = this.tree.get(top.parentId);
      if (!parent) break;
      top = parent;
    }
    return top;
  }

  /** A message goes by its id, or by its position where it has none or shares it with another. */
  #nameOf(messages: readonly BaseMessage[], at: number): string | number {
    const { id } = messages[at]!;
    this.#repeatedIds ??= repeatedIdsIn(this.committed);
    return id && !this.#repeatedIds.has(id) ? id : at;
  }

  #positionOf(key: string): number | undefined {
    return (this.#positions ??= new Map(this.committed.map((message, at) => [message.key, at]))).get(key);
  }
}

function repeatedIdsIn(messages: readonly BaseMessage[]): Set<string | undefined> {
  const seen = new Set<string | undefined>();
  return new Set(messages.map(({ id }) => id).filter((id) => seen.size === seen.add(id).size));
}

/** Other clients keep a message's id when they edit it, so the id alone does not make two the same version. */
function isSameMessage(a: BaseMessage | undefined, b: BaseMessage | undefined): boolean {
  return !!a?.id && a.id === b?.id && isEqual(a.content, b.content);
}
