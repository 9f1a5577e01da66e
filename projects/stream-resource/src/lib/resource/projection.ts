import type { ResourceStatus } from '@angular/core';
import type { StreamResourceError } from '../protocol/error';
import { toList, type Values } from '../protocol/json';
import type { BaseMessage, MessageOrigin } from '../protocol/messages';
import type { QueuedSubmission } from '../protocol/progress';
import type { Branches } from '../state/branches';
import type { Draft } from '../state/draft';
import { toMessage } from '../state/message';
import { shareFields, shareItems } from '../state/share';
import { ToolCalls } from '../state/tool-calls';
import type { Submission } from '../thread/submission';
import type { ThreadView } from '../thread/thread-view';
import { defaultsIn, mismatchIn, validate } from './schema';
import { type SignalValues, emptyValues } from './signals';
import type { Settings } from './tokens';

export interface ProjectionHost {
  cancel(submission: Submission): void;
  /** Runs a function of the app's, and reports what it throws. */
  guard<Result>(callback: () => Result): Result | undefined;
  /** An asynchronous schema has answered. */
  refresh(): void;
}

/** Makes one ref's signal values from its thread's view. What did not change keeps its identity. */
export class Projection {
  #last: SignalValues;
  readonly #settings: Settings;
  readonly #messagesKey: string;
  readonly #host: ProjectionHost;
  readonly #toolCalls = new ToolCalls();
  readonly #queued = new WeakMap<Submission, QueuedSubmission>();
  readonly #isShown = new WeakMap<MessageOrigin, boolean>();
  #initial: Values;
  readonly #initialMessages: BaseMessage[];
  #values: Values | undefined;
  #base: BaseMessage[] | undefined;
  #tail: BaseMessage[] = [];
  #validated: Values | undefined;
  #mismatch: StreamResourceError | undefined;

  constructor(settings: Settings, host: ProjectionHost) {
    const messagesKey = (this.#messagesKey = settings.messagesKey ?? 'messages');
    this.#settings = settings;
    this.#host = host;
    this.#initial = { [messagesKey]: [], ...settings.initialValues };
    const messages = toList(this.#initial[messagesKey]).map((message, at) => toMessage(message, `initial-${at}`));
    this.#initialMessages = messages;
    let isAsync = false;
    if (settings.schema) {
      validate(settings.schema, this.#initial, (result) => {
        this.#initial = { ...defaultsIn(result), ...this.#initial };
        this.#values = undefined;
        if (isAsync) host.refresh();
      });
    }
    isAsync = true;
    this.#last = emptyValues({ ...this.#initial, [messagesKey]: messages }, messages);
  }

  get last(): SignalValues {
    return this.#last;
  }

  project(view: ThreadView): SignalValues {
    const last = this.#last;
    const messagesKey = this.#messagesKey;
    const { base, values, restoring, isLoading } = view;
    const shown: BaseMessage[] = [];
    for (const draft of view.tail) if (this.#shows(draft)) shown.push(draft.message);
    const tail = shareItems(this.#tail, shown);
    let { messages, value } = last;
    if (base !== this.#base || tail !== this.#tail || values !== this.#values) {
      const before = values[messagesKey] == null ? this.#initialMessages.concat(base) : base;
      messages = shareItems(messages, tail.length ? before.concat(tail) : before);
    }
    if (messages !== last.messages || values !== this.#values) {
      value = shareFields(value, { ...this.#initial, ...values, [messagesKey]: messages });
    }
    this.#base = base;
    this.#tail = tail;
    this.#values = values;
    this.#validate(view);

    const error = view.error ?? this.#mismatch;
    let status: ResourceStatus = error ? 'error' : view.stored ? 'resolved' : 'idle';
    if (isLoading) status = restoring ?? 'loading';
    const interrupts = shareItems(last.interrupts, view.interrupts);
    const { history, checkpoints, hasMoreHistory } = timelineOf(view.branches, last);
    return (this.#last = {
      value,
      messages,
      isLoading,
      status,
      error,
      snapshot: shareFields(last.snapshot, status === 'error' ? { status, error: error! } : { status, value }),
      interrupt: interrupts[0] ?? null,
      interrupts,
      history,
      checkpoints,
      hasMoreHistory,
      branch: view.branch,
      branches: view.branches,
      threadId: view.threadId,
      runId: view.runId,
      isThreadLoading: !!restoring,
      isThreadMissing: view.isThreadMissing,
      connection: view.connection,
      customEvent: view.customEvent,
      nextNodes: shareItems(last.nextNodes, view.nextNodes),
      queue: shareItems(
        last.queue,
        view.queued.map((submission) => this.#entryFor(submission)),
      ),
      toolCalls: this.#toolCalls.list(base, tail, view.openCalls),
      nodes: shareItems(last.nodes, view.nodes),
      subgraphs: shareItems(last.subgraphs, view.subgraphs),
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

  #entryFor(submission: Submission): QueuedSubmission {
    const entry = this.#queued.get(submission) ?? {
      input: submission.given,
      cancel: () => this.#host.cancel(submission),
    };
    this.#queued.set(submission, entry);
    return entry;
  }

  #validate({ stored }: ThreadView): void {
    const { schema } = this.#settings;
    if (!schema || !stored || stored.values === this.#validated) return;
    const { values, messages } = stored;
    this.#validated = values;
    let isAsync = false;
    validate(schema, { ...this.#initial, ...values, [this.#messagesKey]: messages }, (result) => {
      if (this.#validated !== values) return;
      this.#mismatch = mismatchIn(result);
      if (isAsync) this.#host.refresh();
    });
    isAsync = true;
  }
}

function timelineOf(
  { tree, tip }: Branches,
  last: SignalValues,
): Pick<SignalValues, 'history' | 'checkpoints' | 'hasMoreHistory'> {
  if (tree === last.branches?.tree && tip === last.branches.tip) return last;
  const path = tree.pathTo(tip);
  return {
    history: shareItems(
      last.history,
      path.map(({ state }) => state),
    ),
    checkpoints: shareItems(
      last.checkpoints,
      tree.nodes.map(({ state }) => state),
    ),
    hasMoreHistory: !!path[0] && !tree.isRooted(path[0]),
  };
}
