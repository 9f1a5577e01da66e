import { isRecord, toList, type Values } from '../protocol/json';
import type { BaseMessage, MessageToolCall } from '../protocol/messages';
import type { NodeStatus, Subgraph } from '../protocol/progress';
import type { Draft } from './draft';
import type { Keys } from './keys';
import { lastStep, namespaceOf } from './namespace';
import { share, shareFields, shareItems } from './share';
import { openCallsOf } from './tool-calls';
import type { Transcript } from './transcript';

/** A graph's committed state. */
export interface Committed {
  values: Values;
  transcript: Transcript;
}

export interface Scope extends Committed {
  path: string;
  parent: string;
  /** What it started from: these messages are not its own. */
  inherited: Transcript;
  /** Its committed messages. */
  own: BaseMessage[];
  /** Streamed since its last snapshot. */
  drafts: Draft[];
  inTool: boolean;
  view: Subgraph;
}

/** The state of each subgraph, apart from the root's. */
export class Subgraphs {
  readonly #scopes = new Map<string, Scope>();
  readonly #keys: Keys;
  readonly #messagesKey: string;
  readonly #root: () => Committed;
  #list: Subgraph[] = [];

  constructor(keys: Keys, messagesKey: string, root: () => Committed) {
    this.#keys = keys;
    this.#messagesKey = messagesKey;
    this.#root = root;
  }

  get list(): Subgraph[] {
    const views = [...this.#scopes.values()].map((scope) => {
      if (scope.drafts.length) this.#change(scope, { messages: messagesOf(scope) });
      return scope.view;
    });
    return (this.#list = shareItems(this.#list, views));
  }

  clear(): void {
    this.#scopes.clear();
  }

  /** The subgraph at `path`, which is running, as are those around it. */
  enter(path: string, snapshot?: Values): Scope {
    const { parent, name } = lastStep(path);
    const outer = parent ? this.enter(parent) : undefined;
    let scope = this.#scopes.get(path);
    const isNew = !scope;
    if (!scope) {
      // Starting from the parent's state lets the two share what the child inherits.
      const { values, transcript } = outer ?? this.#root();
      const view: Subgraph = {
        namespace: namespaceOf(path),
        name,
        toolCallId: undefined,
        status: 'running',
        value: {},
        messages: [],
      };
      scope = { path, parent, values, transcript, inherited: transcript, own: [], drafts: [], inTool: false, view };
      this.#scopes.set(path, scope);
    }
    if (snapshot) this.#commit(scope, snapshot);
    if (isNew) this.#link(scope, outer, !!snapshot);
    this.#change(scope, { status: 'running' });
    return scope;
  }

  /** A tool's result. Under `Send` each call has a task of its own, which settles which subgraph served it. */
  result(toolCallId: string, task: string | undefined): void {
    const scopes = [...this.#scopes.values()];
    const served = task ? this.#scopes.get(task) : undefined;
    const guessed = scopes.filter(({ view }) => view.toolCallId === toolCallId && view.status !== 'done');
    if (served) {
      for (const scope of guessed) if (scope !== served) this.#change(scope, { toolCallId: served.view.toolCallId });
      this.#change(served, { toolCallId });
    }
    for (const scope of served ? [served] : guessed) this.#end(scope, 'done');
  }

  /** A node of the graph at `path` has returned. */
  update(path: string, name: string): void {
    const running = this.#running().filter(({ parent, view }) => parent === path && view.name === name);
    if (running.length === 1 && !running[0]!.view.toolCallId) this.#end(running[0]!, 'done');
  }

  endAll(status: NodeStatus): void {
    for (const scope of this.#running()) this.#end(scope, status);
  }

  #running(): Scope[] {
    return [...this.#scopes.values()].filter(({ view }) => view.status === 'running');
  }

  #end(scope: Scope, status: NodeStatus): void {
    const delivery = status === 'error' ? 'failed' : status === 'cancelled' ? 'stopped' : 'done';
    for (const draft of scope.drafts) draft.mark(delivery);
    this.#change(scope, { status, messages: messagesOf(scope) });
    scope.drafts = [];
    for (const inner of this.#running()) if (inner.parent === scope.path) this.#end(inner, status);
  }

  #commit(scope: Scope, snapshot: Values): void {
    const { inherited, drafts } = scope;
    const values = (scope.values = share(scope.values, snapshot));
    scope.transcript = scope.transcript.next(toList(values[this.#messagesKey]), this.#keys, drafts, drafts);
    scope.own = scope.transcript.messages.filter((message, at) =>
      message.id ? inherited.indexOf(message.id) < 0 : message !== inherited.messages[at],
    );
    for (const draft of drafts) {
      const stored = scope.own.findLast(({ key }) => key === draft.key);
      draft.isInternal = !stored;
      draft.mark('done');
      if (stored) draft.replace(stored);
      if (stored?.id && !draft.ids.includes(stored.id)) draft.ids.push(stored.id);
    }
    scope.drafts = [];
    this.#change(scope, { value: values, messages: messagesOf(scope) });
  }

  /** No event says that a subgraph runs in a tool, or for which call. The parent's open calls tell. */
  #link(scope: Scope, outer: Scope | undefined, hasSnapshot: boolean): void {
    const calls = openCallsOf(outer ? outer.view.messages : scope.inherited.messages);
    const { name } = scope.view;
    // A subgraph that is a node of its own is handed the conversation; a tool hands it a task.
    const carriesOn = hasSnapshot && scope.own.length < scope.transcript.messages.length;
    const isTool = name === 'tools' || (calls.length > 0 && (!carriesOn || /tool/i.test(name)));
    scope.inTool = isTool || !!outer?.inTool;
    if (!isTool) return;
    const taken = new Set(this.#running().map(({ view }) => view.toolCallId));
    const free = calls.filter(({ id }) => !taken.has(id));
    const given = hasSnapshot ? stringsIn([scope.own.map(({ text }) => text), scope.values]).join('\n') : '';
    const score = ({ args }: MessageToolCall): number =>
      stringsIn(args).reduce((sum, text) => sum + (given.includes(text) ? text.length : 0), 0);
    const best = (free.length ? free : calls).sort((a, b) => score(b) - score(a))[0];
    this.#change(scope, { toolCallId: best?.id });
  }

  #change(scope: Scope, changes: Partial<Subgraph>): void {
    scope.view = shareFields(scope.view, { ...scope.view, ...changes });
  }
}

function messagesOf({ view, own, drafts }: Scope): BaseMessage[] {
  return shareItems(view.messages, own.concat(drafts.map((draft) => draft.message)));
}

function stringsIn(value: unknown, depth = 2): string[] {
  if (typeof value === 'string') return [value];
  const parts = isRecord(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  return depth ? parts.flatMap((part) => stringsIn(part, depth - 1)) : [];
}
