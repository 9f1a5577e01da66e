import { asString, type BaseMessage, type Values } from 'stream-resource/internal';
import { toMessage, typeOf } from 'stream-resource/internal/client';
import { continues, isChunk, isPiece, namesCall } from './continuation';
import { Draft, type DraftSource } from './draft';
import { Kept } from './kept';
import type { Keys } from './keys';
import { type NodeOutput, TaskDrafts } from './task-drafts';
import type { Transcript } from './transcript';

/** The messages that are shown but not committed: those of the step in flight, and those that were left behind. */
export class Overlay {
  /** Sent and streamed in this step, in order of appearance. */
  live: Draft[] = [];
  readonly kept = new Kept();
  readonly #keys: Keys;
  readonly #byId = new Map<unknown, Draft>();
  readonly #tasks = new TaskDrafts();
  /** Ids under which committed messages streamed in this run. */
  readonly #handedOver = new Set<string>();
  /** Left behind by a run whose last state we have not seen, so they may be in it. */
  #unconfirmed: Draft[] = [];

  constructor(keys: Keys) {
    this.#keys = keys;
  }

  beginRun(): void {
    this.#handedOver.clear();
  }

  add(draft: Draft, at = this.live.length): void {
    this.live.splice(at, 0, draft);
    for (const id of draft.ids) this.#byId.set(id, draft);
    this.#tasks.add(draft);
  }

  has(key: string): boolean {
    return this.kept.has(key) || this.live.some((draft) => draft.key === key);
  }

  remove(isGone: (draft: Draft) => boolean): void {
    this.live = this.live.filter((draft) => {
      if (!isGone(draft)) return true;
      for (const id of draft.ids) this.#byId.delete(id);
      this.#tasks.delete(draft);
      return false;
    });
  }

  /** The path of nearly every token: one more chunk from the same model call. False if it is anything else. */
  extend(chunk: Values, metadata: unknown): boolean {
    const draft = this.#byId.get(chunk['id']);
    if (!draft || draft.metadata !== metadata || draft.isClosed || draft.pieces || !draft.isVisible) return false;
    draft.add(chunk);
    return true;
  }

  /** Takes a chunk or a whole message. Returns the drafts that have just appeared. */
  receive(raw: Values, source: DraftSource, writer: unknown, committed: Transcript, isWhole: boolean): Draft[] {
    const id = asString(raw['id']);
    if (typeOf(raw) === 'remove' || (id && this.#isRepeat(id, source, committed))) return [];
    const known = this.#byId.get(id);
    const parted = known?.pieces && isPiece(raw, source) && namesCall(id, known.pieces) ? this.#part(known) : [];
    return parted.concat(this.#take(raw, source, writer, isWhole) ?? []);
  }

  /** A node of the graph at `path` has returned. */
  settle(path: string, node: string, output: NodeOutput, committed: Transcript): void {
    this.#tasks.settle(
      path,
      node,
      output,
      (id) => this.#byId.get(id),
      (id) => committed.indexOf(id) >= 0,
    );
  }

  /**
   * Makes the transcript of a snapshot, and drops the drafts that handed their keys to it.
   *
   * @param mayBeIn Which drafts may also take a new message that does not have their id.
   */
  handOver(previous: Transcript, raw: readonly unknown[], mayBeIn: (draft: Draft) => boolean): Transcript {
    const drafts = [...this.kept.drafts, ...this.live];
    const candidates = [...this.#unconfirmed, ...this.live].filter(mayBeIn);
    const positional = candidates.filter((draft) => draft.isVisible && !draft.source?.inTool);
    const next = previous.next(raw, this.#keys, drafts, positional);
    if (drafts.length) {
      const stored = new Set(next.messages.map(({ key }) => key));
      for (const { key, ids } of drafts) if (stored.has(key)) for (const id of ids) this.#handedOver.add(id);
      this.remove(({ key }) => stored.has(key));
      this.kept.follow(previous.messages, next.messages, stored);
    }
    return next;
  }

  /** The server has said what it stored. */
  confirm(): void {
    this.#unconfirmed = [];
  }

  /** Keeps the messages of a step that did not finish. Those of an earlier pause still belong to that pause. */
  leaveBehind(delivery: 'stopped' | 'failed' | 'done', committed: readonly BaseMessage[], mayBeStored: boolean): void {
    const left = this.live.filter((draft) => !draft.isPaused && draft.isVisible);
    for (const draft of left) draft.mark(draft.source || delivery === 'done' ? delivery : 'failed');
    this.remove((draft) => !draft.isPaused);
    this.kept.add(left, committed);
    if (mayBeStored) this.#unconfirmed = left;
  }

  #start(type: BaseMessage['type'], source: DraftSource, paused: Draft | undefined): Draft {
    const draft = new Draft(this.#keys.mint(), type, source);
    this.add(draft, paused && this.live.indexOf(paused));
    if (paused) this.remove((old) => old === paused);
    return draft;
  }

  /** A message that streams a second time, in a replay, takes the key of what the user saw of it. */
  #reclaim(draft: Draft, id: string | undefined, known: Draft | undefined): BaseMessage | undefined {
    if (!id || known === draft) return undefined;
    const earlier = known ?? this.kept.drafts.find(({ ids, source }) => source && ids.includes(id));
    const runId = draft.source?.origin.runId;
    if (!earlier || known || (runId && runId === earlier.source?.origin.runId)) {
      this.kept.remove((old) => old === earlier);
      this.#unconfirmed = this.#unconfirmed.filter((old) => old !== earlier);
      draft.key = earlier?.key ?? draft.key;
      return earlier?.message;
    }
    // Another run reuses the id. The message that was left behind is not this one.
    earlier.ids.length = 0;
    return undefined;
  }

  /** A node that returns a message sends it again, though another task or an earlier run has written it. */
  #isRepeat(id: string, source: DraftSource, committed: Transcript): boolean {
    if (committed.indexOf(id) >= 0 || this.#handedOver.has(id)) return true;
    const known = this.#byId.get(id);
    if (known) return known.source?.task !== source.task && (!known.isPaused || isRestated(known, source));
    return this.kept.drafts.some((old) => old.ids.includes(id) && isRestated(old, source));
  }

  /** Returns the message's draft if that has just appeared. */
  #take(raw: Values, source: DraftSource, writer: unknown, isWhole: boolean): Draft | undefined {
    const id = asString(raw['id']);
    const type = typeOf(raw) as BaseMessage['type'];
    const known = this.#byId.get(id);
    const latest = type === 'ai' ? this.#tasks.latestOf(source.task) : undefined;
    const continued = known ?? (latest && continues(latest, raw, source) ? latest : undefined);
    const draft = continued && !continued.isPaused ? continued : this.#start(type, source, known);
    const wasVisible = draft === continued && draft.isVisible;
    if (id && draft !== known) {
      draft.ids.push(id);
      this.#byId.set(id, draft);
    }
    draft.seen ??= this.#reclaim(draft, id, known);
    if (!isPiece(raw, source)) draft.pieces = undefined;
    else if (draft === continued) draft.pieces?.push(raw);
    else draft.pieces = [raw];

    // A node that stores its model's answer under a new id sends it again. It may also have added a message of its
    // own, which then shows with the snapshot.
    if (isRestated(draft, source) && !known) draft.mark('done');
    else if (isWhole || type !== 'ai') draft.replace(toMessage(raw, draft.key, 'done', source.origin));
    else write(draft, raw, source, writer);
    return wasVisible || !draft.isVisible ? undefined : this.#supersede(draft);
  }

  /** Undoes a guess: these chunks were of several model calls, each with an id of its own. */
  #part(draft: Draft): Draft[] {
    const { pieces = [], source, metadata } = draft;
    draft.pieces = undefined;
    if (pieces.length < 2) return [];
    for (const id of draft.ids.splice(1)) this.#byId.delete(id);
    draft.restart(pieces[0]!);
    return pieces.slice(1).flatMap((piece) => {
      const appeared = this.#take(piece, source!, metadata, false);
      this.#byId.get(piece['id'])!.pieces = undefined;
      return appeared ?? [];
    });
  }

  /** A resumed task runs from its start, so its earlier messages come again. */
  #supersede(draft: Draft): Draft {
    const repeated = this.#tasks.supersede(draft).filter(({ isPaused }) => isPaused);
    if (repeated.length) this.remove((old) => repeated.includes(old));
    return draft;
  }
}

function isRestated(draft: Draft, source: DraftSource): boolean {
  return !!draft.source?.fromModel && !source.fromModel;
}

/** Some servers type a whole message as they do a chunk. What came before it tells. */
function write(draft: Draft, raw: Values, source: DraftSource, writer: unknown): void {
  if (isRestated(draft, source) || (draft.isChunked && !isChunk(raw))) {
    return draft.replace(toMessage(raw, draft.key, 'done', source.origin));
  }
  draft.metadata = writer;
  draft.isChunked ||= isChunk(raw);
  draft.add(raw);
}
