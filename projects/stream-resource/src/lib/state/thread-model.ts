import type { AgentEvent, Writer } from '../backend/agent-event';
import type { Snapshot } from '../backend/snapshot';
import { asString, type Values } from '../protocol/json';
import type { NodeStatus, RunOutcome } from '../protocol/progress';
import type { Interrupt } from '../protocol/wire';
import { Conversation } from './conversation';
import type { Draft, Source } from './draft';
import { lastStep, sourceOf } from './namespace';
import { Nodes } from './nodes';
import { isEqual, share } from './share';
import { Subgraphs } from './subgraphs';
import { addInterrupts, interruptsOf, NO_THREAD, pendingWritesOf, tasksOf, waitingTasksOf } from './tasks';

/** What is known of a run before its first event. */
export interface RunStart {
  runId: string | null;
  /** It carries on with a step that was paused or has failed. */
  continues?: boolean;
  /** It is joined, and the view already shows a state that it may have written. */
  catchesUp?: boolean;
  /** The `update` of its command. */
  update?: Values | undefined;
  /** The interrupts that it answers, leaving the others pending. Without it, the run ends them all. */
  answered?: readonly string[] | undefined;
}

/** What the stream of one run has shown so far. */
export interface RunFacts extends RunStart {
  /** The server has started on it: `interrupts` no longer holds what it answered. */
  hasTakenOver?: boolean;
  /** How many root snapshots it has sent before a pause. The first shows that the server has stored its input. */
  snapshots: number;
  /** It has met an interrupt or a breakpoint. */
  isPaused?: boolean;
  /** An event could not be read. */
  isDamaged?: boolean;
}

/** `tokens`: a draft has grown, and nothing else has changed. `urgent`: it should not wait for the throttle. */
export type Change = 'tokens' | 'other' | 'urgent';

const END_STATUS: Record<RunOutcome['status'], NodeStatus> = {
  success: 'done',
  interrupted: 'interrupted',
  stopped: 'cancelled',
  error: 'error',
};

/** Folds a thread's events and fetched states into what is shown. No I/O and no timers. Only it writes its fields. */
export class ThreadModel {
  readonly conversation: Conversation;
  readonly subgraphs: Subgraphs;
  nodes = new Nodes();
  interrupts: Interrupt[] = [];
  nextNodes: string[] = [];
  customEvent: unknown;
  /** The state as last fetched, without its values. Unset once a run has moved past it. */
  head: Snapshot | undefined;
  /** Whether the server has given a state. */
  hasState = false;
  #run: RunFacts = { runId: null, snapshots: 0 };
  /** A resumed run's first snapshot, until its step ends. If the run starts over, it comes again. */
  #resumed: { from: Values; isRepeated?: boolean } | undefined;
  #isAtBreakpoint = false;

  constructor(readonly messagesKey: string) {
    const conversation = (this.conversation = new Conversation(messagesKey));
    this.subgraphs = new Subgraphs(conversation.keys, messagesKey, () => conversation);
  }

  /** The active run, or else the last. */
  get run(): Readonly<RunFacts> {
    return this.#run;
  }

  /** Whether the graph waits for the user. */
  get isPaused(): boolean {
    return this.interrupts.length > 0 || this.#isAtBreakpoint;
  }

  begin(start: RunStart): void {
    this.#run = { ...start, snapshots: 0 };
    this.nodes = new Nodes();
    this.customEvent = this.#resumed = undefined;
    this.conversation.overlay.beginRun();
    if (!start.continues && !start.catchesUp) this.subgraphs.clear();
  }

  identify(runId: string): void {
    this.#run.runId = runId;
  }

  apply(event: AgentEvent): Change {
    if (event.type === 'token' && this.conversation.overlay.extend(event.message, event.writer)) return 'tokens';
    if (event.type === 'token' || event.type === 'message') return this.#message(event) ? 'urgent' : 'other';
    this.#fold(event);
    return event.type === 'interrupt' ? 'urgent' : 'other';
  }

  /** A root snapshot. It ends the step's overlay, or with `ends` only that part of it. */
  snapshot(values: Values, ends?: (source: Source) => boolean): void {
    const { conversation } = this;
    const run = this.#run;
    const resumed = this.#resumed;
    if (resumed?.isRepeated && isEqual(resumed.from, values)) {
      resumed.isRepeated = false;
      return;
    }
    const isEnded = ({ source }: Draft): boolean => !ends || !source || ends(source);
    const isFirst = !run.snapshots;
    if (isFirst || !run.isPaused) run.snapshots++;
    const resumes = run.continues && isFirst;
    this.#resumed = resumes ? { from: values } : undefined;
    if (resumes) conversation.resume(values, pendingWritesOf(this.head), run.update);
    else conversation.commit(values, isEnded);
    conversation.dropOptimistic();
    conversation.overlay.confirm();
    this.hasState = true;
    this.#takeOver();
    // A pause ends no step, though a snapshot may follow it.
    if (run.isPaused || resumes) conversation.overlay.remove((draft) => !draft.source && !draft.isPaused);
    else conversation.overlay.remove(isEnded);
    if (run.isPaused || isFirst || ends) return;
    this.interrupts = share(this.interrupts, []);
    this.nodes.endAll('done');
    this.subgraphs.endAll('done');
  }

  /**
   * A state that we fetched, which ends no step.
   *
   * @param place `running`: a run is at work on it. `elsewhere`: it is another branch's.
   */
  adopt(snapshot: Snapshot, place: 'idle' | 'running' | 'elsewhere'): void {
    const { values, next = [] } = snapshot;
    if (place === 'elsewhere') {
      this.begin({ runId: null });
      this.conversation.jump(values);
    } else this.conversation.adopt(snapshot);
    this.head = { ...snapshot, values: {}, state: { ...snapshot.state, values: {} } };
    this.hasState ||= !!snapshot.checkpointId || Object.keys(values).length > 0;
    this.nextNodes = share(this.nextNodes, place === 'running' ? [] : next);
    this.#adoptSubgraphs(snapshot, '');
    if (place === 'running') return;
    // A state that does not list its tasks leaves the interrupts as the stream told them.
    if (snapshot.tasks || place === 'elsewhere') this.interrupts = share(this.interrupts, interruptsOf(snapshot));
    this.#isAtBreakpoint &&= next.length > 0;
    this.conversation.overlay.confirm();
    if (!tasksOf(snapshot).length) this.conversation.overlay.remove((draft) => draft.isPaused);
    for (const { name, id } of waitingTasksOf(snapshot)) this.nodes.set('', name, id, 'interrupted');
    this.subgraphs.endAll(this.interrupts.length ? 'interrupted' : 'cancelled');
  }

  /** The work that is left waits for the user. A state does not tell that from a run that was cancelled. */
  pauseAtBreakpoint(): void {
    this.#isAtBreakpoint = this.nextNodes.length > 0 && !this.interrupts.length;
  }

  /** The server no longer has the thread. What the user typed stays. */
  forget(): void {
    this.conversation.overlay.kept.uproot();
    this.adopt(NO_THREAD, 'elsewhere');
    this.hasState = false;
  }

  /** @param isConfirmed Whether the server's final state is known, so that what it lacks was never meant to stay. */
  end(status: RunOutcome['status'], isConfirmed: boolean): void {
    const { overlay, transcript } = this.conversation;
    this.conversation.dropOptimistic();
    this.#resumed = undefined;
    if (status === 'success' && !isConfirmed) this.#takeOver();
    this.nodes.endAll(END_STATUS[status]);
    this.subgraphs.endAll(END_STATUS[status]);
    if (status === 'interrupted') {
      this.#isAtBreakpoint = !this.interrupts.length;
      overlay.remove(
        (draft) => draft.isInternal || !draft.isVisible || (isConfirmed && !draft.source && !draft.isPaused),
      );
      for (const draft of overlay.live) {
        draft.isPaused = draft.isClosed = true;
        draft.mark('done');
      }
    } else if (status === 'success' && isConfirmed) overlay.remove(() => true);
    else {
      const delivery = status === 'error' ? 'failed' : status === 'stopped' ? status : 'done';
      overlay.leaveBehind(delivery, transcript.messages, !!this.#run.runId);
    }
  }

  #fold(event: AgentEvent): void {
    switch (event.type) {
      case 'snapshot':
        return event.path ? void this.#enter(event.path, event.values) : this.snapshot(event.values);
      case 'state':
        return this.conversation.change(event.values);
      case 'update':
        return this.#update(event.path, event.nodes);
      case 'task':
        return this.nodes.task(event.path, event.name, event.id, event.status);
      case 'interrupt':
        this.#takeOver();
        this.interrupts = share(this.interrupts, addInterrupts(this.interrupts, event.interrupts));
        this.#run.isPaused = true;
        return;
      case 'custom':
        this.customEvent = event.data;
        return;
      case 'unreadable':
        this.#run.isDamaged = true;
        return;
      case 'restart':
        return this.#restart();
    }
  }

  /** The run's tokens come anew. */
  #restart(): void {
    this.conversation.overlay.remove(({ source, isPaused }) => !!source && !isPaused);
    this.subgraphs.clear();
    this.nodes = new Nodes();
    if (this.#resumed) this.#resumed.isRepeated = true;
  }

  #takeOver(): void {
    const run = this.#run;
    if (run.hasTakenOver) return;
    run.hasTakenOver = true;
    this.head = undefined;
    this.#isAtBreakpoint = false;
    this.nextNodes = share(this.nextNodes, []);
    const unanswered = this.interrupts.filter(({ id }) => run.answered && !run.answered.includes(id));
    this.interrupts = share(this.interrupts, unanswered);
  }

  /** Returns whether a message has appeared. */
  #message({ type, message, writer }: Extract<AgentEvent, { writer: Writer }>): boolean {
    const { overlay, transcript } = this.conversation;
    const { path } = writer;
    const scope = path ? this.#enter(path) : undefined;
    const source = sourceOf(writer, this.#run.runId, !!scope?.inTool);
    const draft = overlay.receive(message, source, writer, transcript, type === 'message');
    if (!draft) return false;
    if (scope && scope.transcript.indexOf(draft.ids[0]) < 0) scope.drafts.push(draft);
    this.nodes.start(path, writer.node, lastStep(writer.task).taskId);
    const callId = asString(message['tool_call_id']);
    if (callId) this.subgraphs.result(callId, source.rank[0] === '~' ? writer.task : undefined);
    return true;
  }

  #update(path: string, nodes: readonly string[]): void {
    if (path) this.#enter(path);
    for (const node of nodes) {
      this.nodes.update(path, node);
      this.subgraphs.update(path, node);
      const drafts = this.conversation.overlay.live.filter(
        ({ source }) => source?.origin.node === node && source.origin.namespace.join('|') === path,
      );
      // An update does not say which of a node's parallel tasks it ends.
      if (new Set(drafts.map(({ source }) => source!.task)).size === 1) for (const draft of drafts) draft.mark('done');
    }
  }

  #enter(path: string, snapshot?: Values): ReturnType<Subgraphs['enter']> {
    const { parent, name, taskId } = lastStep(path);
    this.nodes.start(parent, name, taskId);
    return this.subgraphs.enter(path, snapshot);
  }

  /** A paused subgraph's messages are only in its own state. */
  #adoptSubgraphs(snapshot: Snapshot, parent: string): void {
    for (const { id, name, subgraph, writes } of tasksOf(snapshot)) {
      if (!subgraph || writes) continue;
      const path = `${parent && `${parent}|`}${name}:${id}`;
      const { own, inTool } = this.subgraphs.enter(path, subgraph.values);
      const source = sourceOf({ node: name, path, task: '', tags: [], fromModel: false }, null, inTool);
      // What comes before its first answer is the task that it was handed.
      const first = own.findIndex(({ type }) => type === 'ai');
      for (const message of first < 0 ? [] : own.slice(first)) this.conversation.hold(message, undefined, source);
      this.#adoptSubgraphs(subgraph, path);
    }
  }
}
