import type { ResourceStatus } from '@angular/core';
import {
  type BaseMessage,
  type MessageOrigin,
  type QueuedSubmission,
  type RunOutcome,
  type Settings,
  type StreamResourceError,
  toList,
  type ToolCall,
  type UnsentSubmission,
  type Values,
} from 'stream-resource/internal';
import { defaultsIn, mismatchIn, shareFields, shareItems, toMessage, validate } from 'stream-resource/internal/client';
import type { Timeline } from '../state/checkpoint-tree';
import type { Draft } from '../state/draft';
import { addToGroup } from '../state/groups';
import type { Asking } from '../state/subgraphs';
import { ToolCalls } from '../state/tool-calls';
import type { Entry, Submission } from '../thread/outbox/entry';
import { isUsers, rowKeysOf } from '../thread/outbox/rules';
import type { ThreadView } from '../thread/thread-view';
import type { Subjects } from './signals';

export interface ProjectionHost {
  discard(id: string): void;
  /** `undefined` once the ref has left the thread. */
  resend(id: string): Promise<RunOutcome> | undefined;
  /** Runs a function of the app's, and reports what it throws. */
  guard<Result>(callback: () => Result): Result | undefined;
  /** An asynchronous schema has answered. */
  refresh(): void;
}

/** What a ref shows before any state, and under keys that the state lacks. */
export interface Initial {
  values: Values;
  messages: BaseMessage[];
}

/** @param refresh Called if an asynchronous schema adds its defaults later. */
export function initialOf(
  { messagesKey = 'messages', initialValues, schema }: Settings,
  refresh?: () => void,
): Initial {
  const given: Values = { [messagesKey]: [], ...initialValues };
  const messages = toList(given[messagesKey]).map((message, at) => toMessage(message, `initial-${at}`));
  const initial = { values: { ...given, [messagesKey]: messages }, messages };
  let isAsync = false;
  if (schema) {
    validate(schema, given, (result) => {
      initial.values = { ...defaultsIn(result, schema), ...initial.values };
      if (isAsync) refresh?.();
    });
  }
  isAsync = true;
  return initial;
}

/** Writes one ref's signals from its thread's view, with that ref's options. What did not change keeps its identity. */
export class Projection {
  readonly #settings: Settings;
  readonly #subjects: Subjects;
  readonly #messagesKey: string;
  readonly #host: ProjectionHost;
  readonly #initial: Initial;
  readonly #toolCalls = new ToolCalls();
  readonly #isShown = new WeakMap<MessageOrigin, boolean>();
  /** The items of `queue()` and `unsent()`, by the ids of their entries. */
  #queued = new Map<string, QueuedSubmission>();
  #unsent = new Map<string, UnsentSubmission>();
  #view!: ThreadView;
  /** The messages before the step in flight, and the drafts of that step which this ref shows. */
  #before: BaseMessage[] = [];
  #drafts: Draft[] = [];
  #timeline: Timeline | undefined;
  #validated: Values | undefined;
  #mismatch: StreamResourceError | undefined;

  constructor(settings: Settings, subjects: Subjects, host: ProjectionHost) {
    this.#settings = settings;
    this.#subjects = subjects;
    this.#messagesKey = settings.messagesKey ?? 'messages';
    this.#host = host;
    this.#initial = initialOf(settings, host.refresh);
  }

  show(view: ThreadView): void {
    const { of } = this.#subjects;
    const messagesKey = this.#messagesKey;
    const { values, restoring, isLoading, interrupts, branches } = view;
    const before = this.#view as ThreadView | undefined;
    const isSameQueue = view.waiting === before?.waiting && view.starting === before.starting;
    const hidden = new Set(view.kept.filter((draft) => !this.#shows(draft)).map(({ key }) => key));
    const base = hidden.size ? view.base.filter(({ key }) => !hidden.has(key)) : view.base;
    this.#view = hidden.size ? { ...view, base } : view;
    this.#before = values[messagesKey] == null ? this.#initial.messages.concat(base) : base;
    this.#drafts = view.tail.filter((draft) => this.#shows(draft));
    this.#validate(view);

    const tail = this.#drafts.map(({ message }) => message);
    const messages = shareItems(of.messages.value, tail.length ? this.#before.concat(tail) : this.#before);
    const value = shareFields(of.value.value, { ...this.#initial.values, ...values, [messagesKey]: messages });
    const error = view.error ?? this.#mismatch;
    const settled = error ? 'error' : view.stored ? 'resolved' : 'idle';
    const status: ResourceStatus = isLoading ? (restoring ?? 'loading') : settled;
    this.#showTimeline(view.timeline);
    // Apart, since V8 is slow to add fields to a spread, and a state that streams comes here at every publish.
    this.#subjects.write(view.plain);
    this.#subjects.write({
      value,
      messages,
      isLoading,
      status,
      error,
      interrupt: interrupts[0] ?? null,
      interrupts,
      branches,
      layers: { settled: this.#before, drafts: view.tail },
      entries: view.entries,
      isThreadLoading: !!restoring,
      queue: isSameQueue ? of.queue.value : this.#queueOf(view),
      unsent: this.#unsentOf(view.unsent, messages),
      toolCalls: this.#pairing(tail),
      subgraphs: view.subgraphs.list(askingOf(view)),
    });
  }

  /** The path of nearly every publish: since the last `show()`, drafts have grown and nothing else has changed. */
  showTokens(): void {
    const { of } = this.#subjects;
    const shown = of.messages.value;
    const tail: BaseMessage[] = [];
    let hasGrown = false;
    let hasCalls = false;
    // Not `map()`: V8 gives its result another shape once this is optimised, and then has to compile it again.
    for (let at = 0; at < this.#drafts.length; at++) {
      const { message } = this.#drafts[at]!;
      hasGrown ||= message !== shown[this.#before.length + at];
      hasCalls ||= !!message.tool_calls;
      tail.push(message);
    }
    if (hasGrown) {
      const messages = this.#before.concat(tail);
      const value = { ...of.value.value };
      value[this.#messagesKey] = messages;
      of.messages.next(messages);
      of.value.next(value);
      if (hasCalls) of.toolCalls.next(this.#pairing(tail));
    }
    if (tail.length < this.#view.tail.length) of.layers.next({ ...of.layers.value });
    if (of.subgraphs.value.length) this.#subjects.write({ subgraphs: this.#view.subgraphs.list(askingOf(this.#view)) });
  }

  showEntries(entries: readonly Entry[]): void {
    this.#subjects.write({ entries });
  }

  #pairing(tail: BaseMessage[]): () => ToolCall[] {
    const view = this.#view;
    return () => this.#toolCalls.list(view.base, tail, view.openCalls, view.subgraphs.annotator(askingOf(view)));
  }

  #showTimeline({ tree, tip }: Timeline): void {
    if (tree === this.#timeline?.tree && tip === this.#timeline.tip) return;
    this.#timeline = { tree, tip };
    const path = tree.pathTo(tip);
    this.#subjects.write({
      history: path.map(({ state }) => state),
      checkpoints: tree.nodes.map(({ state }) => state),
      hasMoreHistory: !!path[0] && !tree.isRooted(path[0]),
    });
  }

  #shows({ isVisible, source }: Draft): boolean {
    const { showMessage } = this.#settings;
    if (!isVisible || !source || !showMessage) return isVisible && !source?.inTool;
    let isShown = this.#isShown.get(source.origin);
    if (isShown === undefined) {
      isShown = this.#host.guard(() => !!showMessage(source.origin)) ?? !source.inTool;
      this.#isShown.set(source.origin, isShown);
    }
    return isShown;
  }

  #queueOf({ waiting, starting }: ThreadView): QueuedSubmission[] {
    const old = this.#queued;
    this.#queued = new Map();
    for (const entry of waiting) {
      const { id, given: input } = entry;
      if (entry === starting || !isUsers(entry)) continue;
      this.#queued.set(id, old.get(id) ?? { input, cancel: () => this.#host.discard(id) });
    }
    return [...this.#queued.values()];
  }

  #unsentOf(unsent: readonly Submission[], shown: readonly BaseMessage[]): UnsentSubmission[] {
    const owners = new Map(unsent.flatMap((entry) => rowKeysOf(entry).map((key) => [key, entry.id] as const)));
    const rows = new Map<string | undefined, BaseMessage[]>();
    for (const message of owners.size ? shown : []) addToGroup(rows, owners.get(message.key), message);
    const itemOf = ({ id, given, input }: Submission): UnsentSubmission => {
      const [old, messages] = [this.#unsent.get(id), rows.get(id) ?? []];
      if (old && shareItems(old.messages, messages) === old.messages) return old;
      const retry = (): Promise<RunOutcome> => this.#host.resend(id) ?? Promise.resolve({ status: 'stopped' });
      return { input: given ?? input, messages, retry, discard: () => this.#host.discard(id) };
    };
    this.#unsent = new Map(unsent.map((entry) => [entry.id, itemOf(entry)]));
    return [...this.#unsent.values()];
  }

  #validate({ stored }: ThreadView): void {
    const { schema } = this.#settings;
    if (!schema || !stored || stored.values === this.#validated) return;
    const { values, messages } = stored;
    this.#validated = values;
    let isAsync = false;
    validate(schema, { ...this.#initial.values, ...values, [this.#messagesKey]: messages }, (result) => {
      if (this.#validated !== values) return;
      this.#mismatch = mismatchIn(result);
      if (isAsync) this.#host.refresh();
    });
    isAsync = true;
  }
}

function askingOf({ interrupts, plain }: ThreadView): Asking {
  return { interrupts, isAtRest: plain.connection === 'idle' };
}
