import { asString, type Values } from '../protocol/json';
import type { BaseMessage } from '../protocol/messages';
import { Draft, type Source } from './draft';
import { Kept } from './kept';
import type { Keys } from './keys';
import { toMessage, typeOf } from './message';
import type { Transcript } from './transcript';

/** The messages that are shown but not committed: those of the step in flight, and those that were left behind. */
export class Overlay {
  /** Sent and streamed in this step, in order of appearance. */
  live: Draft[] = [];
  readonly kept = new Kept();
  readonly #keys: Keys;
  readonly #byId = new Map<unknown, Draft>();
  readonly #latestOfTask = new Map<string, Draft>();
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
  }

  has(key: string): boolean {
    return [...this.live, ...this.kept.drafts].some((draft) => draft.key === key);
  }

  remove(isGone: (draft: Draft) => boolean): void {
    this.live = this.live.filter((draft) => {
      if (!isGone(draft)) return true;
      for (const id of draft.ids) this.#byId.delete(id);
      if (draft.source && this.#latestOfTask.get(draft.source.task) === draft) {
        this.#latestOfTask.delete(draft.source.task);
      }
      return false;
    });
  }

  /** The path of nearly every token: one more chunk from the same model call. False if it is anything else. */
  extend(chunk: Values, metadata: unknown): boolean {
    const draft = this.#byId.get(chunk['id']);
    if (!draft || draft.metadata !== metadata || draft.isClosed || !draft.isVisible) return false;
    draft.add(chunk);
    return true;
  }

  /** Takes a chunk or a whole message. Returns its draft if that has just appeared. */
  receive(raw: Values, source: Source, metadata: unknown, committed: Transcript, isWhole: boolean): Draft | undefined {
    const id = asString(raw['id']);
    const type = typeOf(raw);
    if (type === 'remove' || (id && (committed.indexOf(id) >= 0 || this.#handedOver.has(id)))) return undefined;
    const latest = this.#latestOfTask.get(source.task);
    const known = this.#byId.get(id);
    if (known && !known.isPaused && known.source?.task !== source.task) return undefined;
    const continued = known ?? (type === 'ai' && latest && continues(latest, raw, source) ? latest : undefined);
    const draft = continued && !continued.isPaused ? continued : this.#start(type, source, known);
    const wasVisible = draft === continued && draft.isVisible;
    if (id && !draft.ids.includes(id)) {
      draft.ids.push(id);
      this.#byId.set(id, draft);
    }
    draft.seen ??= this.#reclaim(draft, id, known);

    const isRestated = draft.source!.fromModel && !source.fromModel;
    // A node that stores its model's answer under a new id sends it again. It may also have added a message of its
    // own, which then shows with the snapshot.
    if (isRestated && !known) draft.mark('done');
    else if (isWhole || type !== 'ai' || isRestated || (draft.isChunked && !isChunk(raw))) {
      draft.replace(toMessage(raw, draft.key, 'done', source.origin));
    } else {
      draft.metadata = metadata;
      draft.isChunked ||= isChunk(raw);
      draft.add(raw);
    }

    if (wasVisible || !draft.isVisible) return undefined;
    this.#supersede(draft);
    return draft;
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

  #start(type: BaseMessage['type'], source: Source, paused: Draft | undefined): Draft {
    const draft = new Draft(this.#keys.mint(), type, source);
    this.add(draft, paused && this.live.indexOf(paused));
    this.remove((old) => old === paused);
    this.#latestOfTask.set(source.task, draft);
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

  /** A task has moved on from its earlier messages. A resumed one runs from its start, so those come again. */
  #supersede(draft: Draft): void {
    const earlier = this.live.filter((old) => old !== draft && old.source?.task === draft.source!.task);
    for (const old of earlier) {
      old.mark('done');
      old.isFollowed ||= old.type === draft.type;
    }
    this.remove((old) => old.isPaused && old.isFollowed && earlier.includes(old));
  }
}

/** Whether a chunk with an id that is not known yet, or with none, belongs to the task's latest message. */
function continues(latest: Draft, chunk: Values, source: Source): boolean {
  const id = asString(chunk['id']);
  if (latest.type !== 'ai') return false;
  if (latest.source!.fromModel && !source.fromModel) return latest.isVisible;
  if (latest.isClosed) return false;
  // From Python, only the first chunk may carry the provider's id, and the empty last one may have a third.
  if (chunk['chunk_position'] === 'last' && !(chunk['content'] as string | undefined)?.length) return true;
  return !id || (id.startsWith('lc_run--') && !latest.ids.some((old) => old.startsWith('lc_run--')));
}

function isChunk({ type }: Values): boolean {
  return !!asString(type)?.endsWith('Chunk');
}
