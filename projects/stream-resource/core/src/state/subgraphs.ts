import type { Interrupt, NodeStatus, Subgraph, ToolCall, Values, Writer } from 'stream-resource/internal';
import { shareItems } from 'stream-resource/internal/client';
import { assignInterrupts } from './call-interrupts';
import { CallLinks, ownerAround } from './call-links';
import { addToGroup, setMember } from './groups';
import type { Keys } from './keys';
import { lastStep } from './namespace';
import { type Committed, type CallLink, Scope } from './scope';
import type { Annotate } from './tool-calls';

/** The interrupts that a ref shows. */
export interface Asking {
  interrupts: Interrupt[];
  /** No run is going, which could add to them. */
  isAtRest: boolean;
}

interface Grouped extends Asking {
  /** Each subgraph's interrupts, with those of the subgraphs inside it. */
  raised: Map<Scope, Interrupt[]>;
}

const NONE: Interrupt[] = [];

/** The state of each subgraph, apart from the root's, and what goes on inside tool calls. */
export class Subgraphs {
  readonly #scopes = new Map<string, Scope>();
  /** By the path and name of their node. */
  readonly #running = new Map<string, Set<Scope>>();
  readonly #links = new CallLinks();
  /** By the path of the conversation that holds the call, and its id. */
  readonly #progress = new Map<string, unknown>();
  /** The innermost subgraph that raised each interrupt. */
  readonly #askers = new Map<string, Scope>();
  readonly #keys: Keys;
  readonly #messagesKey: string;
  readonly #root: () => Committed;
  /** A subgraph without a name of its own inherits this one. */
  #rootAgent: string | undefined;
  #grouped: Grouped | undefined;
  #list: Subgraph[] = [];

  constructor(keys: Keys, messagesKey: string, root: () => Committed) {
    this.#keys = keys;
    this.#messagesKey = messagesKey;
    this.#root = root;
  }

  list(asking: Asking): Subgraph[] {
    const grouped = this.#group(asking);
    const views: Subgraph[] = [];
    for (const scope of this.#scopes.values()) {
      const interrupts = grouped.raised.get(scope) ?? NONE;
      views.push(scope.view(interrupts, (calls) => this.#annotate(calls, scope.owner, { ...grouped, interrupts })));
    }
    return (this.#list = shareItems(this.#list, views));
  }

  /** For the calls of the root's conversation. */
  annotator(asking: Asking): Annotate {
    return (calls) => this.#annotate(calls, '', this.#group(asking));
  }

  clear(): void {
    for (const map of [this.#scopes, this.#running, this.#links, this.#progress, this.#askers]) map.clear();
    this.#grouped = undefined;
  }

  /** The subgraph at `path`, which is running, as are those around it. */
  enter(path: string, snapshot?: Values): Scope {
    const known = this.#scopes.get(path);
    const scope = known ?? this.#create(path);
    for (let around: Scope | undefined = scope; around; around = around.outer) this.#setStatus(around, 'running');
    if (snapshot) scope.commit(snapshot, this.#messagesKey, this.#keys);
    if (!known) {
      // Another subgraph of the same task serves the same call.
      const first = this.#scopes.get(path.replace(/\|\d+$/, ''))?.link;
      this.#link(scope, first?.isSure ? first : this.#links.guess(scope, !!snapshot));
    }
    if (snapshot) this.#correctByName(scope);
    scope.touch();
    return scope;
  }

  /** Takes the name of the agent that writes. */
  sign({ path, agent }: Pick<Writer, 'path' | 'agent'>): void {
    const scope = this.#scopes.get(path);
    if (!path) this.#rootAgent ??= agent;
    if (!scope || !agent || scope.agent || agent === (scope.outer?.agent ?? this.#rootAgent)) return;
    scope.agent = agent;
    this.#correctByName(scope);
  }

  /** The server says how a subgraph stands, and perhaps which call it serves. */
  report(path: string, status: NodeStatus, toolCallId: string | undefined): void {
    const scope = this.#scopes.get(path);
    if (!scope) return;
    if (toolCallId) this.#reassign(scope, { call: this.#links.callWithId(scope, toolCallId), isSure: true });
    if (status !== 'running') this.#end(scope, status);
    scope.touch();
  }

  /** A tool's result. Where each call has a task of its own, that settles which subgraph served it. */
  result(toolCallId: string, { path, task, fanOut }: Writer): void {
    if (fanOut !== undefined && this.#scopes.has(task)) return this.report(task, 'done', toolCallId);
    for (const scope of this.#links.serving(this.#ownerOf(path), toolCallId)) {
      if (scope.status !== 'error') this.#end(scope, 'done');
    }
  }

  progress(path: string, toolCallId: string, data: unknown): void {
    this.#progress.set(`${this.#ownerOf(path)}|${toolCallId}`, data);
    this.#scopes.get(path)?.touch();
  }

  /** A subgraph's interrupt is told again by each graph around it. */
  raise(path: string, interrupts: readonly Interrupt[]): void {
    const scope = this.#scopes.get(path);
    for (const { id } of scope ? interrupts : []) {
      if (!this.#askers.get(id)?.path.startsWith(path)) this.#askers.set(id, scope!);
      this.#grouped = undefined;
    }
  }

  /** A node of the graph at `path` has returned. */
  update(path: string, name: string): void {
    const running = this.#running.get(`${path}|${name}`);
    for (const scope of running?.size === 1 ? running : []) if (!scope.link?.call) this.#end(scope, 'done');
  }

  /** The root's step is over. */
  endAll(status: NodeStatus): void {
    for (const running of this.#running.values()) for (const scope of running) this.#end(scope, status);
    this.#progress.clear();
  }

  #create(path: string): Scope {
    const { parent, name } = lastStep(path);
    const outer = parent ? this.enter(parent) : undefined;
    const scope = new Scope(path, name, outer, outer ?? this.#root());
    this.#scopes.set(path, scope);
    return scope;
  }

  #setStatus(scope: Scope, status: NodeStatus): void {
    scope.status = status;
    setMember(this.#running, `${scope.outer?.path ?? ''}|${scope.name}`, scope, status === 'running');
    if (scope.link) this.#links.link(scope, scope.link);
  }

  #end(scope: Scope, status: NodeStatus): void {
    scope.end(status);
    this.#setStatus(scope, status);
    scope.touch();
    for (const inner of scope.inner) if (inner.status === 'running') this.#end(inner, status);
  }

  #link(scope: Scope, link: CallLink | undefined): void {
    this.#links.link(scope, link);
    scope.touch();
  }

  /** A sub-agent that was wrongly taken for this call's gets the call that this one had. */
  #reassign(scope: Scope, link: CallLink): void {
    for (const other of this.#links.serving(ownerAround(scope), link.call?.id)) {
      if (other !== scope && !other.link!.isSure) this.#link(other, { call: scope.link?.call, isSure: false });
    }
    this.#link(scope, link);
  }

  #correctByName(scope: Scope): void {
    const call = this.#links.callNaming(scope);
    if (call) this.#reassign(scope, { call, isSure: false });
  }

  #ownerOf(path: string): string {
    return this.#scopes.get(path)?.owner ?? '';
  }

  #group({ interrupts, isAtRest }: Asking): Grouped {
    const old = this.#grouped;
    if (old?.isAtRest === isAtRest && shareItems(old.interrupts, interrupts) === old.interrupts) return old;
    const raised = new Map<Scope, Interrupt[]>();
    for (const interrupt of interrupts) {
      for (let scope = this.#askers.get(interrupt.id); scope; scope = scope.outer) {
        addToGroup(raised, scope, interrupt);
      }
    }
    return (this.#grouped = { interrupts, isAtRest, raised });
  }

  #annotate(calls: ToolCall[], owner: string, { interrupts, isAtRest, raised }: Grouped): void {
    for (const call of calls) {
      const progress = this.#progress.get(`${owner}|${call.id}`);
      if (progress !== undefined) call.progress = progress;
      if (call.status !== 'interrupted') continue;
      const serving = this.#links.serving(owner, call.id);
      const [inner] = serving.flatMap((scope) => raised.get(scope) ?? []);
      if (inner) call.interruptId = inner.id;
      // Another call's question does not hold this one up.
      else if (!isAtRest && serving.some(({ status }) => status === 'running')) call.status = 'pending';
    }
    const own = interrupts.filter(({ id }) => (this.#askers.get(id)?.owner ?? '') === owner);
    assignInterrupts(
      calls.filter(({ status }) => status === 'interrupted'),
      own,
      isAtRest,
    );
  }
}
