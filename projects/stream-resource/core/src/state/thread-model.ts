import {
  type AgentEvent,
  asString,
  type Interrupt,
  type NodeStatus,
  type RunOutcome,
  type Snapshot,
  type Values,
  type Writer,
} from 'stream-resource/internal';
import {
  addInterrupts,
  interruptsOf,
  isEqual,
  NO_THREAD,
  pendingWritesOf,
  share,
  tasksOf,
  waitingTasksOf,
} from 'stream-resource/internal/client';
import { adoptSubgraphs } from './adopt-subgraphs';
import { Conversation } from './conversation';
import type { Draft, DraftSource } from './draft';
import { lastStep, sourceOf } from './namespace';
import { Nodes } from './nodes';
import type { RunFacts, RunStart } from './run-facts';
import type { Scope } from './scope';
import { Subgraphs } from './subgraphs';
import { outputOf } from './task-drafts';

/** `tokens`: a draft has grown, and nothing else has changed. `urgent`: it should not wait for the throttle. */
export type ViewChange = 'tokens' | 'other' | 'urgent';

/** Each publish costs as much as its step is large, so only a step's first messages skip the throttle. */
const URGENT_DRAFTS = 16;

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
  nextNodes: string[] = [];
  customEvent: unknown;
  /** The state as last fetched, without its values. Unset once a run has moved past it. */
  head: Snapshot | undefined;
  /** Whether the server has given a state. */
  hasState = false;
  #interrupts: Interrupt[] = [];
  /** Raised since `interrupts` was last read. */
  #raised: Interrupt[] = [];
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

  get interrupts(): Interrupt[] {
    if (this.#raised.length) this.#ask(addInterrupts(this.#interrupts, this.#raised));
    return this.#interrupts;
  }

  /** Whether the graph waits for the user. */
  get isPaused(): boolean {
    return this.interrupts.length > 0 || this.#isAtBreakpoint;
  }

  begin(start: RunStart): void {
    this.#run = { ...start, snapshots: 0, isStateless: start.continues && this.#run.isStateless };
    this.nodes = new Nodes();
    this.customEvent = this.#resumed = undefined;
    this.conversation.overlay.beginRun();
    if (!start.continues && !start.catchesUp) this.subgraphs.clear();
  }

  identify(runId: string): void {
    this.#run.runId = runId;
  }

  apply(event: AgentEvent): ViewChange {
    if (event.type === 'token' && this.conversation.overlay.extend(event.message, event.writer)) return 'tokens';
    const { snapshots, catchesUp, isStateless, isPaused } = this.#run;
    if (!snapshots && !catchesUp && !isStateless && /^(token|message|update|interrupt)$/.test(event.type)) {
      this.#run.isStateless = true;
      this.conversation.accept();
    }
    if (event.type === 'token' || event.type === 'message') return this.#message(event) ? 'urgent' : 'other';
    this.#fold(event);
    return event.type === 'interrupt' && !isPaused ? 'urgent' : 'other';
  }

  /** A root snapshot. It ends the step's overlay, or with `ends` only that part of it. */
  snapshot(values: Values, ends?: (source: DraftSource) => boolean): void {
    const { conversation } = this;
    const run = this.#run;
    if (this.#passesOverRepeat(values)) return;
    const isEnded = ({ source }: Draft): boolean => !ends || !source || ends(source);
    const isFirst = !run.snapshots;
    if (isFirst || !run.isPaused) run.snapshots++;
    const resumes = run.continues && isFirst;
    this.#resumed = resumes ? { from: values } : undefined;
    if (resumes) conversation.resume(values, pendingWritesOf(this.head), run.update);
    else if (run.isStateless && !run.isPaused && !ends) conversation.commitResult(values);
    else conversation.commit(values, isEnded);
    conversation.dropOptimistic();
    conversation.overlay.confirm();
    this.hasState = true;
    this.#takeOver();
    // A pause ends no step, though a snapshot may follow it.
    if (run.isPaused || resumes) conversation.overlay.remove(isLostInput);
    else conversation.overlay.remove(isEnded);
    if (run.isPaused || isFirst || ends) return;
    this.#ask([]);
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
    adoptSubgraphs(snapshot, this.subgraphs, this.conversation);
    if (place === 'running') return;
    // A state that does not list its tasks leaves the interrupts as the stream told them.
    if (snapshot.tasks || place === 'elsewhere') this.#ask(interruptsOf(snapshot));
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
        (draft) => !draft.isVisible || (draft.isFollowed && draft.isCutShort) || (isConfirmed && isLostInput(draft)),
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

  #passesOverRepeat(values: Values): boolean {
    const resumed = this.#resumed;
    if (!resumed?.isRepeated || !isEqual(resumed.from, values)) return false;
    resumed.isRepeated = false;
    return true;
  }

  #fold(event: AgentEvent): void {
    switch (event.type) {
      case 'snapshot':
        return event.path ? void this.#enter(event.path, event.values) : this.snapshot(event.values);
      case 'state':
        return this.conversation.change(event.values);
      case 'update':
        return this.#update(event);
      case 'task':
        return this.nodes.task(event.path, event.name, event.id, event.status);
      case 'interrupt':
        this.#takeOver();
        this.#raised.push(...event.interrupts);
        this.#run.isPaused = true;
        return this.subgraphs.raise(event.path ?? '', event.interrupts);
      case 'subgraph':
        if (event.status === 'running') this.#enter(event.path);
        this.subgraphs.report(event.path, event.status, event.toolCallId);
        return this.subgraphs.sign({ path: event.path, agent: event.label });
      case 'progress':
        return this.subgraphs.progress(event.path, event.toolCallId, event.data);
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
    const answered = run.answered && new Set(run.answered);
    this.#ask(this.interrupts.filter(({ id }) => answered?.has(id) === false));
  }

  #ask(interrupts: Interrupt[]): void {
    this.#interrupts = share(this.#interrupts, interrupts);
    this.#raised = [];
  }

  /** Returns whether a message has appeared that should show at once. */
  #message({ type, message, writer }: Extract<AgentEvent, { writer: Writer }>): boolean {
    const { overlay, transcript } = this.conversation;
    const { path } = writer;
    const scope = path ? this.#enter(path) : undefined;
    const source = sourceOf(writer, this.#run.runId, !!scope?.owner);
    const drafts = overlay.receive(message, source, writer, transcript, type === 'message');
    this.subgraphs.sign(writer);
    if (!drafts.length) return false;
    for (const draft of drafts) if (scope && scope.transcript.indexOf(draft.ids[0]) < 0) scope.drafts.add(draft);
    this.nodes.start(path, writer.node, lastStep(writer.task).taskId);
    const callId = asString(message['tool_call_id']);
    if (callId) this.subgraphs.result(callId, writer);
    return overlay.live.length <= URGENT_DRAFTS;
  }

  #update({ path, nodes, outputs }: Extract<AgentEvent, { type: 'update' }>): void {
    const { overlay, transcript } = this.conversation;
    const committed = path ? this.#enter(path).transcript : transcript;
    for (const node of nodes) {
      this.nodes.update(path, node);
      this.subgraphs.update(path, node);
      overlay.settle(path, node, outputOf(outputs, node, this.messagesKey), committed);
    }
  }

  #enter(path: string, snapshot?: Values): Scope {
    const { parent, name, taskId } = lastStep(path);
    this.nodes.start(parent, name, taskId);
    return this.subgraphs.enter(path, snapshot);
  }
}

/** Whether it is input that should be in the state by now, if the graph kept it at all. */
function isLostInput({ source, isPaused, isAccepted }: Draft): boolean {
  return !source && !isPaused && !isAccepted;
}
