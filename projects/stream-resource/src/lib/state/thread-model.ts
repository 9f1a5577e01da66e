import { asString, filterKeys, isRecord, toList, type Values } from '../protocol/json';
import type { NodeStatus, RunOutcome } from '../protocol/progress';
import type { Interrupt, StreamEvent, ThreadState } from '../protocol/wire';
import { CatchUp } from './catch-up';
import { Conversation } from './conversation';
import type { Draft, Source } from './draft';
import { lastStep, sourceOf, splitEventName } from './namespace';
import { Nodes } from './nodes';
import { isEqual, share } from './share';
import { Subgraphs } from './subgraphs';
import * as tasks from './tasks';

/** What the stream of one run has shown so far. */
export interface RunFacts {
  runId: string | null;
  /** It carries on with a step that was paused or has failed. */
  continues: boolean;
  /** The `update` of its command. */
  update?: Values | undefined;
  /** The interrupts that it answers, leaving the others pending. Without it, the run ends them all. */
  answered?: readonly string[] | undefined;
  /** The server has started on it: `interrupts` no longer holds what it answered. */
  hasTakenOver?: boolean;
  /** How many root snapshots it has sent. The first shows that the server has stored its input. */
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

/** Folds a thread's events and fetched states into what is shown. No I/O and no timers. */
export class ThreadModel {
  readonly conversation: Conversation;
  readonly subgraphs: Subgraphs;
  nodes = new Nodes();
  interrupts: Interrupt[] = [];
  nextNodes: string[] = [];
  customEvent: unknown;
  /** The state as last fetched, without its values. Unset once a run has moved past it. */
  head: Partial<ThreadState> | undefined;
  /** Whether the server has given a state. */
  hasState = false;
  run: RunFacts = { runId: null, continues: false, snapshots: 0 };
  #catchUp: CatchUp | undefined;
  /** A resumed run's first snapshot, until its step ends. If the run starts over, it comes again. */
  #resumed: { from: Values; isRepeated?: boolean } | undefined;
  /** Set from outside too: a state does not tell a breakpoint from a run that was cancelled. */
  isAtBreakpoint = false;

  constructor(readonly messagesKey: string) {
    const conversation = (this.conversation = new Conversation(messagesKey));
    this.subgraphs = new Subgraphs(conversation.keys, messagesKey, () => conversation);
  }

  /** Whether the graph waits for the user. */
  get isPaused(): boolean {
    return this.interrupts.length > 0 || this.isAtBreakpoint;
  }

  /** @param fetched For a run that is joined: the state to catch up with. */
  begin(run: RunFacts, fetched?: ThreadState): void {
    this.run = run;
    this.nodes = new Nodes();
    this.customEvent = this.#resumed = undefined;
    this.conversation.overlay.beginRun();
    if (!run.continues && !fetched) this.subgraphs.clear();
    this.#catchUp = fetched && new CatchUp(fetched, run.runId!, this.messagesKey);
  }

  /** The server has started the run over, so its tokens come anew. */
  restart(): void {
    this.conversation.overlay.remove(({ source, isPaused }) => !!source && !isPaused);
    this.subgraphs.clear();
    this.nodes = new Nodes();
    if (this.#resumed) this.#resumed.isRepeated = true;
    // We may have had a late snapshot of the new attempt before we knew of it, and its replay must not rewind that.
    this.#catchUp = new CatchUp({ values: this.conversation.values } as ThreadState, this.run.runId!, this.messagesKey);
  }

  apply({ event, data }: StreamEvent): Change {
    const isToken = event.startsWith('messages') && Array.isArray(data) && !!data[0];
    if (isToken && this.conversation.overlay.extend(data[0], data[1])) return 'tokens';
    return this.#fold(event, data) ? 'urgent' : 'other';
  }

  /** A root snapshot. It ends the step's overlay, or with `ends` only that part of it. */
  snapshot(values: Values, ends?: (source: Source) => boolean): void {
    const { conversation, run } = this;
    const resumed = this.#resumed;
    if (resumed?.isRepeated && isEqual(resumed.from, values)) {
      resumed.isRepeated = false;
      return;
    }
    const isEnded = ({ source }: Draft): boolean => !ends || !source || ends(source);
    const isFirst = !run.snapshots++;
    const resumes = run.continues && isFirst;
    this.#resumed = resumes ? { from: values } : undefined;
    if (resumes) conversation.resume(values, tasks.pendingWritesOf(this.head ?? {}), run.update);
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
  adopt(state: ThreadState, place: 'idle' | 'running' | 'elsewhere'): void {
    const { conversation } = this;
    const values = withoutInterrupts(tasks.valuesOf(state));
    if (place === 'elsewhere') {
      this.begin({ runId: null, continues: false, snapshots: 0 });
      conversation.jump(values);
    } else conversation.adopt(values, state);
    this.head = { ...state, values: {} };
    this.hasState ||= !!tasks.checkpointIdOf(state) || Object.keys(values).length > 0;
    this.nextNodes = share(this.nextNodes, place === 'running' ? [] : tasks.nextNodesOf(state));
    if (place !== 'running') {
      // A state that does not list its tasks leaves the interrupts as the stream told them.
      if (state.tasks || !state.values || place === 'elsewhere') {
        this.interrupts = share(this.interrupts, tasks.interruptsOf(state));
      }
      this.isAtBreakpoint &&= this.nextNodes.length > 0;
      conversation.overlay.confirm();
      if (!tasks.tasksOf(state).length) conversation.overlay.remove((draft) => draft.isPaused);
      for (const { name, id } of tasks.waitingTasksOf(state)) this.nodes.set('', name, id, 'interrupted');
    }
    this.#adoptSubgraphs(state, '');
    if (place !== 'running') this.subgraphs.endAll(this.interrupts.length ? 'interrupted' : 'cancelled');
  }

  /** @param isConfirmed Whether the server's final state is known, so that what it lacks was never meant to stay. */
  end(status: RunOutcome['status'], isConfirmed: boolean): void {
    const { overlay, transcript } = this.conversation;
    this.conversation.dropOptimistic();
    this.#catchUp = this.#resumed = undefined;
    if (status === 'success' && !isConfirmed) this.#takeOver();
    this.nodes.endAll(END_STATUS[status]);
    this.subgraphs.endAll(END_STATUS[status]);
    if (status === 'interrupted') {
      this.isAtBreakpoint = !this.interrupts.length;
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
      overlay.leaveBehind(delivery, transcript.messages, !!this.run.runId);
    }
  }

  /** Returns whether the event should show at once. */
  #fold(event: string, data: unknown): boolean {
    const [mode, path] = splitEventName(event);
    if (this.#catchUp?.isDone) this.#catchUp = undefined;
    if (this.#catchUp?.covers(mode, path, data)) return false;
    if (mode === 'messages') {
      if (Array.isArray(data) && isRecord(data[0])) return this.#message(data[0], data[1], path);
    } else if (mode === 'custom') {
      if (data !== undefined) this.customEvent = data;
      return false;
    } else if (mode === 'values' || mode === 'updates' || mode === 'tasks') {
      if (isRecord(data)) return this.#step(mode, path, data);
    } else return false;
    this.run.isDamaged = true;
    return false;
  }

  #takeOver(): void {
    const { run } = this;
    if (run.hasTakenOver) return;
    run.hasTakenOver = true;
    this.head = undefined;
    this.isAtBreakpoint = false;
    this.nextNodes = share(this.nextNodes, []);
    const unanswered = this.interrupts.filter(({ id }) => run.answered && !run.answered.includes(id));
    this.interrupts = share(this.interrupts, unanswered);
  }

  #message(raw: Values, given: unknown, path: string): boolean {
    const { overlay, transcript } = this.conversation;
    const metadata = isRecord(given) ? given : {};
    const scope = path ? this.#enter(path) : undefined;
    const source = sourceOf(metadata, path, this.run.runId, !!scope?.inTool);
    const draft = overlay.receive(raw, source, given, transcript);
    if (!draft) return false;
    if (scope && scope.transcript.indexOf(draft.ids[0]) < 0) scope.drafts.push(draft);
    this.nodes.start(path, source.origin.node, lastStep(source.task).taskId);
    const callId = asString(raw['tool_call_id']);
    if (callId) this.subgraphs.result(callId, source.rank[0] === '~' ? source.task : undefined);
    return true;
  }

  #step(mode: string, path: string, data: Values): boolean {
    const asks = Object.hasOwn(data, '__interrupt__');
    if (asks) {
      this.#takeOver();
      const added = tasks.toInterrupts(data['__interrupt__']);
      this.interrupts = share(this.interrupts, tasks.addInterrupts(this.interrupts, added));
      this.run.isPaused = true;
    }
    const values = asks ? withoutInterrupts(data) : data;
    if (mode === 'tasks') this.nodes.task(path, data);
    else if (mode === 'updates') this.#update(path, values);
    // On JS an interrupt's `values` holds no state.
    else if (asks && !Object.keys(values).length) return true;
    else if (path) this.#enter(path, values);
    else if (Array.isArray(values[this.messagesKey] ?? [])) this.snapshot(values);
    else this.run.isDamaged = true;
    return asks;
  }

  #update(path: string, updates: Values): void {
    if (path) this.#enter(path);
    if (isRecord(updates['__metadata__']) && updates['__metadata__']['cached']) return;
    for (const node of Object.keys(updates).filter((name) => !name.startsWith('__'))) {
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
  #adoptSubgraphs(state: Partial<ThreadState>, parent: string): void {
    for (const { id, name, state: inner, result } of tasks.tasksOf(state)) {
      if (!isRecord(inner) || !isRecord(inner['values']) || toList(result && Object.keys(result)).length) continue;
      const path = `${parent && `${parent}|`}${name}:${id}`;
      const { own, inTool } = this.subgraphs.enter(path, inner['values']);
      const source = { ...sourceOf({ langgraph_node: name }, path, null, inTool), task: '' };
      // What comes before its first answer is the task that it was handed.
      const first = own.findIndex(({ type }) => type === 'ai');
      for (const message of first < 0 ? [] : own.slice(first)) this.conversation.hold(message, undefined, source);
      this.#adoptSubgraphs(inner, path);
    }
  }
}

function withoutInterrupts(values: Values): Values {
  return filterKeys(values, (key) => key !== '__interrupt__');
}
