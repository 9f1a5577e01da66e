import {
  asString,
  type BaseMessage,
  type Interrupt,
  type MessageToolCall,
  type NodeStatus,
  type Subgraph,
  toList,
  type Values,
} from 'stream-resource/internal';
import { share, shareFields, shareItems } from 'stream-resource/internal/client';
import type { Draft } from './draft';
import type { Keys } from './keys';
import { namespaceOf } from './namespace';
import { type Annotate, ToolCalls } from './tool-calls';
import type { Transcript } from './transcript';

/** A graph's committed state. */
export interface Committed {
  values: Values;
  transcript: Transcript;
}

/** The tool call that a subgraph serves. */
export interface CallLink {
  call: Partial<MessageToolCall> | undefined;
  /** The server has said so. Otherwise it is a guess, which later events may correct. */
  isSure: boolean;
}

/** One subgraph's state. */
export class Scope implements Committed {
  values: Values;
  transcript: Transcript;
  /** What it started from: these messages are not its own. */
  readonly inherited: Transcript;
  /** Its committed messages. */
  own: BaseMessage[] = [];
  /** Streamed since its last snapshot. */
  readonly drafts = new Set<Draft>();
  readonly inner: Scope[] = [];
  status: NodeStatus = 'running';
  /** Set if a tool has started it. */
  link: CallLink | undefined;
  /** The name of its agent, as its events give it. */
  agent: string | undefined;
  readonly #calls = new ToolCalls();
  /** What had streamed when it ended. It goes when the subgraph is resumed. */
  #left: BaseMessage[] = [];
  #hasState = false;
  #view: Subgraph;
  #isStale = true;
  #asked: Interrupt[] | undefined;

  /** @param from The parent's state, so that the two share what the child inherits. */
  constructor(
    readonly path: string,
    readonly name: string,
    readonly outer: Scope | undefined,
    from: Committed,
  ) {
    this.values = from.values;
    this.transcript = this.inherited = from.transcript;
    this.#view = {
      namespace: namespaceOf(path),
      name,
      toolCallId: undefined,
      status: 'running',
      value: {},
      messages: [],
      label: name,
      toolCalls: [],
      interrupts: [],
    };
    outer?.inner.push(this);
  }

  /** The path of the sub-agent whose conversation it takes part in, or `''` for the root graph's. */
  get owner(): string {
    return this.link ? this.path : (this.outer?.owner ?? '');
  }

  /** A sub-agent also signs its answers, which is all that a fetched state tells. `model` stands for no name. */
  get agentName(): string | undefined {
    const signed = this.link && this.own.find(({ type }) => type === 'ai')?.name;
    return this.agent ?? (signed === 'model' ? undefined : asString(signed));
  }

  get messages(): BaseMessage[] {
    const messages = this.own.concat(this.status === 'running' ? [] : this.#left);
    for (const draft of this.drafts) if (draft.isVisible) messages.push(draft.message);
    return shareItems(this.#view.messages, messages);
  }

  /** What it shows has changed, and with it perhaps the calls of those around it. */
  touch(): void {
    this.#isStale = true;
    this.outer?.touch();
  }

  commit(snapshot: Values, messagesKey: string, keys: Keys): void {
    const { inherited } = this;
    const drafts = [...this.drafts];
    this.values = share(this.values, snapshot);
    this.transcript = this.transcript.next(toList(this.values[messagesKey]), keys, drafts, drafts);
    this.own = this.transcript.messages.filter((message, at) =>
      message.id ? inherited.indexOf(message.id) < 0 : message !== inherited.messages[at],
    );
    const byKey = new Map(drafts.length ? this.own.map((message) => [message.key, message]) : []);
    for (const draft of drafts) {
      const stored = byKey.get(draft.key);
      draft.isInternal = !stored;
      if (stored) draft.replace(stored);
      if (stored?.id && !draft.ids.includes(stored.id)) draft.ids.push(stored.id);
    }
    this.drafts.clear();
    this.#left = [];
    this.#hasState = true;
  }

  /** Keeps what has streamed as it stands, though the drafts may go on to another fate in the root's overlay. */
  end(status: NodeStatus): void {
    const delivery = status === 'error' ? 'failed' : status === 'cancelled' ? 'stopped' : 'done';
    for (const draft of this.drafts) draft.mark(delivery);
    this.#left = this.messages.slice(this.own.length);
    this.drafts.clear();
  }

  /** @param interrupts Those that it has raised. A new array makes it look at its calls again. */
  view(interrupts: Interrupt[], annotate: Annotate): Subgraph {
    const old = this.#view;
    const isStale = this.#isStale || interrupts !== this.#asked;
    const messages = isStale || this.drafts.size ? this.messages : old.messages;
    if (!isStale && messages === old.messages) return old;
    this.#isStale = false;
    this.#asked = interrupts;
    const call = this.link?.call;
    const status = this.status === 'running' && interrupts.length ? 'interrupted' : this.status;
    const open = status === 'running' ? 'pending' : status === 'interrupted' ? status : 'cancelled';
    return (this.#view = shareFields(old, {
      ...old,
      // Every sub-agent of a deep agent is started by one tool, which takes the name as an argument.
      label: asString(call?.args?.['subagent_type']) ?? this.agentName ?? call?.name ?? this.name,
      toolCallId: call?.id,
      status,
      value: this.#hasState ? this.values : old.value,
      messages,
      toolCalls: this.#calls.list(this.own, messages.slice(this.own.length), open, annotate),
      interrupts: shareItems(old.interrupts, interrupts),
    }));
  }
}
