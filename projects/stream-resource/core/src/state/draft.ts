import type { BaseMessage, MessageDelivery, MessageOrigin, Values } from 'stream-resource/internal';
import { hasMedia } from 'stream-resource/internal/client';
import { Chunks } from './chunks';

/** The task that wrote a message. */
export interface DraftSource {
  origin: MessageOrigin;
  /** The task's own path, which ends in its `node:taskId`. */
  task: string;
  /** The node of the root graph that it runs under. */
  rootNode: string;
  /** Sorts as the server orders the writes of one step. */
  rank: string;
  /** Whether its node may have other tasks in this step. */
  isFannedOut: boolean;
  /** Whether it runs in a subgraph inside a tool call. */
  inTool: boolean;
  /** Whether a model wrote it, and not the node's own code. */
  fromModel: boolean;
}

/** A message that the server has not committed: one being sent, or one being streamed. */
export class Draft {
  /** Every id that it has gone by. */
  readonly ids: string[] = [];
  /** The writer of its latest chunk, by which the next one is recognised. */
  metadata: unknown;
  /** Its server tells chunks from whole messages by their type. */
  isChunked = false;
  /** Its last chunk has come. */
  isClosed = false;
  /** It belongs to a pause: its task starts over when the run resumes. */
  isPaused = false;
  /** Its task has ended without storing it, as with an internal model call. It no longer shows. */
  isInternal = false;
  /** Input that the graph works on without having stored it, as the functional API does. */
  isAccepted = false;
  /** Its chunks so far, for as long as it is a guess that they are one message. */
  pieces: Values[] | undefined;
  /** Its task has gone on to another message of its type, so it may have been an internal model call. */
  isFollowed = false;
  /** What the user already saw of it. A replay stays behind this until it has caught up. */
  seen: BaseMessage | undefined;
  /** Sorts as the server orders the writes of one step. */
  rank: string;
  #chunks: Chunks | undefined;
  #message: BaseMessage | undefined;
  #delivery: MessageDelivery = 'streaming';
  #isStale = false;
  #isVisible = false;

  constructor(
    public key: string,
    readonly type: BaseMessage['type'],
    readonly source?: DraftSource,
  ) {
    this.rank = source?.rank ?? '';
  }

  static of(message: BaseMessage, source?: DraftSource): Draft {
    const draft = new Draft(message.key, message.type, source);
    if (message.id) draft.ids.push(message.id);
    draft.replace(message);
    return draft;
  }

  /** False until a chunk has brought something to show. */
  get isVisible(): boolean {
    if (this.#isVisible || this.isInternal) return !this.isInternal;
    const { text, reasoning, tool_calls, content } = this.message;
    return (this.#isVisible = !!(text || reasoning || tool_calls?.length) || hasMedia(content));
  }

  get isFinished(): boolean {
    return this.isClosed || !!this.#chunks?.isFinished;
  }

  /** It makes a call, and nothing says that its model got to the end of it. */
  get isCutShort(): boolean {
    return this.#delivery === 'streaming' && !!this.#chunks?.hasCalls && !this.isFinished;
  }

  /** Built when it is read, so that a burst of tokens makes one object. */
  get message(): BaseMessage {
    if (this.#isStale) {
      this.#isStale = false;
      const delivery = this.#delivery;
      let message = this.#chunks?.toMessage(this.key, delivery, this.source?.origin) ?? this.#message!;
      if (this.seen && lengthOf(this.seen) > lengthOf(message)) message = this.seen;
      this.#message = message.delivery === delivery ? message : { ...message, delivery };
    }
    return this.#message!;
  }

  add(chunk: Values): void {
    (this.#chunks ??= new Chunks()).add(chunk);
    if (chunk['chunk_position']) this.isClosed = chunk['chunk_position'] === 'last';
    this.#delivery = this.isClosed ? 'done' : 'streaming';
    this.#isStale = true;
  }

  /** Forgets every chunk but this one. */
  restart(chunk: Values): void {
    this.#chunks = this.pieces = undefined;
    this.#isVisible = false;
    this.add(chunk);
  }

  /** Takes the whole message in place of the chunks so far. */
  replace(message: BaseMessage): void {
    this.#chunks = this.seen = this.pieces = undefined;
    this.#message = message;
    this.#delivery = message.delivery;
    this.#isStale = false;
    this.isClosed = this.#isVisible = true;
  }

  /** Its task has gone on. If its model failed in mid-call, that call must not look ready to run. */
  finish(): void {
    if (!this.isCutShort) this.mark('done');
  }

  mark(delivery: MessageDelivery): void {
    this.#isStale ||= delivery !== this.#delivery;
    this.#delivery = delivery;
  }
}

function lengthOf({ text, reasoning }: BaseMessage): number {
  return text.length + reasoning.length;
}
